"""Scores, in a sailor's words and as a table."""

from functools import partial

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.title_accuracy import title_lines
from bot.present.voice import Markup, Voice
from bot.service.forecasts.accuracy import CourseScore, Evaluation, NextRaceAccuracy, Tuning
from bot.service.series.accuracy import TitleAccuracy
from model.evaluation import CalibrationBand
from model.orders import Floats
from model.scored_pairs import brier, log_loss

_AGAINST_RECORDS = {
    "better": "accuracy.better",
    "unproven": "accuracy.unproven",
    "worse": "accuracy.worse",
}
_AGAINST_MODEL = {
    "better": "scores.own_better",
    "unproven": "scores.models_level",
    "worse": "scores.other_better",
}
_OTHER_IS_BETTER = {"form": "accuracy.form_better", "season": "accuracy.season_better"}


def accuracy_card(
    say: Voice, own: Evaluation, other: Evaluation, titles: TitleAccuracy | None
) -> Card:
    """Return how the odds did, in a sailor's words. The terminal adds the statistician's scores."""
    card = Card(
        say("accuracy.title", seasons=list(own.seasons)),
        footer=say("accuracy.matchups"),
        chart=calibration_chart(say.plain, own),
    )
    card.add(*course_verdicts(say, own))
    card.add(say("accuracy.bands"), *(_band_line(say, band) for band in own.bands))
    if own.next_race:
        card.add(*_next_race_lines(say, own.next_race))
    if titles:
        card.add(*title_lines(say, titles))
    card.add(against_the_records(say, own), _about_earlier_seasons(say, own, other))
    if say.discord:
        card.add(_tuning_caution(say, own))
    else:
        card.add(*_error_scores(say, own, other))
        card.add(*cautions(say, own, other))
    return card


def course_verdicts(say: Voice, result: Evaluation) -> list[Markup]:
    """Return one plain sentence for each course, on how far its odds can be trusted."""
    return [_course_verdict(say, score) for score in result.course_scores]


def _course_verdict(say: Voice, score: CourseScore) -> Markup:
    if not score.matchups:
        return say("verdict.no_odds", course=score.course)
    if not score.has_enough_races:
        ahead, matchups = score.favourite_ahead, score.matchups
        return say("verdict.too_few", course=score.course, ahead=ahead, matchups=matchups)
    if score.is_too_even:
        return say("verdict.too_even", course=score.course)
    in_a_hundred = round(100 * score.favourite_ahead / score.matchups)
    return say("verdict.favourite", course=score.course, ahead=in_a_hundred)


def _band_line(say: Voice, band: CalibrationBand) -> Markup:
    low, high = round(band.low * 100), round(band.high * 100)
    return say("accuracy.band", low=low, high=high, ahead=band.ahead, pairs=band.pairs)


def against_the_records(say: Voice, result: Evaluation) -> Markup:
    """Return whether the odds are proven better or worse than going by the pairs' records."""
    return say(_AGAINST_RECORDS[result.verdict(result.advantage)])


def _about_earlier_seasons(say: Voice, own: Evaluation, other: Evaluation) -> str:
    """Return a line if the model that the club does not use is proven better."""
    if own.verdict(own.advantage_over(other)) != "worse":
        return ""
    return say(_OTHER_IS_BETTER[other.forecaster.name])


def _next_race_lines(say: Voice, accuracy: NextRaceAccuracy) -> list[str]:
    races, own, if_all_sail = accuracy
    lines: list[str] = [
        say("accuracy.winners", races=races),
        say("accuracy.favourites", given=own.favourite_chance, won=own.favourite_won),
    ]
    if not say.discord:
        lines.append(say("scores.winner", own=own.brier, if_all_sail=if_all_sail.brier))
    return lines


def _error_scores(say: Voice, own: Evaluation, other: Evaluation) -> list[str]:
    names = {"model": Markup(own.forecaster.name), "other": Markup(other.forecaster.name)}
    right = sum(band.ahead for band in own.bands)
    return [
        say("accuracy.intro", races=len(own.races), pairs=len(own.pairs()), right=right, **names),
        say(
            "scores.models",
            own=own.means["log_loss"],
            theirs=other.means["log_loss"],
            baseline=own.means["baseline_log_loss"],
            **names,
        ),
        say(_AGAINST_MODEL[own.verdict(own.advantage_over(other))], **names),
        say("accuracy.footer"),
    ]


def _tuning_caution(say: Voice, *results: Evaluation) -> str:
    tuned = sorted({season for each in results for season in each.tuned_seasons})
    return say("accuracy.tuned", seasons=tuned) if tuned else ""


def cautions(say: Voice, *results: Evaluation) -> list[str]:
    """Return reasons to take the error scores with a pinch of salt. Some lines may be empty."""
    return [
        _tuning_caution(say, *results),
        say("scores.shortened") if any(each.shortened for each in results) else "",
        say("scores.defaults") if any(each.overlaps_defaults for each in results) else "",
    ]


def evaluation_card(say: Voice, result: Evaluation) -> Card:
    forecaster = result.forecaster
    name = Markup(forecaster.label)
    card = Card(
        say(
            "evaluate.title",
            seasons=list(result.seasons),
            races=len(result.races),
            pairs=len(result.pairs()),
        )
    )
    means = result.means
    card.add(_scores(say, name, means["log_loss"], means["brier"], result.pairs()))
    baseline = (means["baseline_log_loss"], means["baseline_brier"], result.pairs(baseline=True))
    card.add(_scores(say, say("evaluate.baseline"), *baseline))
    card.add(
        *(
            say("evaluate.course", course=course, loss=loss)
            for course, loss in result.by_course.items()
        )
    )
    low, high = result.advantage
    card.add(
        say("evaluate.advantage", low=low, high=high),
        against_the_records(say, result),
    )
    if result.next_race:
        card.add(*_next_race_lines(say, result.next_race))
    card.add(*course_verdicts(say, result))
    card.add(*cautions(say, result))
    card.chart = calibration_chart(say, result)
    return card


def _scores(say: Voice, name: str, race_loss: float, race_brier: float, pairs: Floats) -> str:
    by_pair = {"pair_loss": log_loss(pairs), "pair_brier": brier(pairs)}
    return say("evaluate.scores", name=name, loss=race_loss, brier=race_brier, **by_pair)


def tuning_card(say: Voice, tuning: Tuning) -> Card:
    card = Card()
    card.add(
        *(say("tune.line", prior_sd=sd, loss=loss) for sd, loss in tuning.losses.items()),
        say("tune.chosen", prior_sd=f"{tuning.chosen:g}", season=tuning.season),
    )
    return card


def calibration_chart(say: Voice, result: Evaluation) -> Chart:
    points = tuple((band.forecast, band.ahead / band.pairs, band.pairs) for band in result.bands)
    titles = charts.Titles(
        say("accuracy.chart"), say("accuracy.chart_subtitle"), say("accuracy.chart_axis")
    )
    alt = say(
        "accuracy.chart_alt",
        points=[
            f"{say.show(stated, 'chance')}: {say.show(seen, '0%')}" for stated, seen, _ in points
        ],
    )
    return Chart(partial(charts.calibration, titles, points), alt)
