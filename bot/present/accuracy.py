"""Scores, in a sailor's words and as a table."""

from functools import partial

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.title_accuracy import title_lines
from bot.present.voice import Markup, Voice
from bot.service.forecasts.accuracy import Evaluation, NextRaceAccuracy, Tuning
from bot.service.series.accuracy import TitleAccuracy
from model.orders import Floats
from model.scored_pairs import brier, log_loss

_AGAINST_RECORDS = {
    "better": "accuracy.better",
    "unproven": "accuracy.unproven",
    "worse": "accuracy.worse",
}
_AGAINST_MODEL = {
    "better": "accuracy.own_better",
    "unproven": "accuracy.models_level",
    "worse": "accuracy.other_better",
}


def accuracy_card(
    say: Voice, own: Evaluation, other: Evaluation, titles: TitleAccuracy | None
) -> Card:
    names = {"model": Markup(own.forecaster.name), "other": Markup(other.forecaster.name)}
    card = Card(
        say("accuracy.title", seasons=list(own.seasons)),
        footer=say("accuracy.footer"),
        chart=calibration_chart(say.plain, own),
    )
    right = sum(band.ahead for band in own.bands)
    card.add(
        say("accuracy.intro", races=len(own.races), pairs=len(own.pairs()), right=right, **names)
    )
    card.add(
        say("accuracy.bands"),
        *(
            say(
                "accuracy.band",
                low=round(b.low * 100),
                high=round(b.high * 100),
                ahead=b.ahead,
                pairs=b.pairs,
            )
            for b in own.bands
        ),
    )
    card.add(
        say(
            "accuracy.scores",
            own=own.means["log_loss"],
            theirs=other.means["log_loss"],
            baseline=own.means["baseline_log_loss"],
            **names,
        )
    )
    between = own.advantage_over(other)
    card.add(
        against_the_records(say, own),
        say(_AGAINST_MODEL[own.verdict(between)], **names),
    )
    if own.next_race:
        card.add(*next_race_lines(say, own.next_race))
    if titles:
        card.add(*title_lines(say, titles))
    card.add(*cautions(say, own, other))
    return card


def against_the_records(say: Voice, result: Evaluation) -> Markup:
    """Whether the model is proven better or worse than going by the pairs' records."""
    key = _AGAINST_RECORDS[result.verdict(result.advantage)]
    return say(key, model=Markup(result.forecaster.name))


def next_race_lines(say: Voice, accuracy: NextRaceAccuracy) -> list[str]:
    races, own, if_all_sail = accuracy
    return [
        say("accuracy.winners", races=races),
        say("accuracy.winner_favourites", given=own.favourite_chance, won=own.favourite_won),
        say("accuracy.winner_scores", own=own.brier, if_all_sail=if_all_sail.brier),
    ]


def cautions(say: Voice, own: Evaluation, *others: Evaluation) -> list[str]:
    """Reasons to take the scores with a pinch of salt. Some lines may be empty."""
    tuned = sorted({season for each in (own, *others) for season in each.tuned_seasons})
    return [
        say("accuracy.even", courses=own.even_courses) if own.even_courses else "",
        say("accuracy.tuned", seasons=tuned) if tuned else "",
        say("accuracy.shortened") if any(each.shortened for each in (own, *others)) else "",
        say("accuracy.defaults") if any(each.overlaps_defaults for each in (own, *others)) else "",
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
        card.add(*next_race_lines(say, result.next_race))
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
