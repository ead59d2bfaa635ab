"""Scores, in a sailor's words and as a table."""

from functools import partial

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.title_accuracy import title_lines
from bot.present.voice import Markup, Voice
from bot.service.forecasts.accuracy import Evaluation, Tuning
from bot.service.series.accuracy import TitleAccuracy
from model.evaluation import brier, log_loss

_AGAINST_RECORDS = {1: "accuracy.better", 0: "accuracy.unproven", -1: "accuracy.worse"}
_AGAINST_MODEL = {1: "accuracy.own_better", 0: "accuracy.models_level", -1: "accuracy.other_better"}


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
            own=own.mean(log_loss),
            theirs=other.mean(log_loss),
            baseline=own.mean(log_loss, baseline=True),
            **names,
        )
    )
    between = own.advantage_over([scored.forecast for _, scored in other.races])
    card.add(
        say(_AGAINST_RECORDS[own.verdict(own.advantage)], **names),
        say(_AGAINST_MODEL[own.verdict(between)], **names),
    )
    if titles:
        card.add(*title_lines(say, titles))
    card.add(*_cautions(say, own, other))
    return card


def _cautions(say: Voice, own: Evaluation, *others: Evaluation) -> list[str]:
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
    for label, baseline in ((name, False), (say("evaluate.baseline"), True)):
        pairs = result.pairs(baseline)
        scores = {"loss": result.mean(log_loss, baseline), "brier": result.mean(brier, baseline)}
        card.add(
            say(
                "evaluate.scores",
                name=label,
                pair_loss=log_loss(pairs),
                pair_brier=brier(pairs),
                **scores,
            )
        )
    card.add(
        *(
            say("evaluate.course", course=course, loss=loss)
            for course, loss in result.by_course.items()
        )
    )
    low, high = result.advantage
    card.add(
        say("evaluate.advantage", low=low, high=high),
        say(_AGAINST_RECORDS[result.verdict(result.advantage)], model=Markup(forecaster.name)),
    )
    card.add(*_cautions(say, result))
    card.chart = calibration_chart(say, result)
    return card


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
