"""A course's odds: the reply to `/fleet`, and the weekly post."""

from functools import partial
from math import nan

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.common import basis, podium, short_of_finishes
from bot.present.odds import last_season_hint
from bot.present.voice import Markup, Voice
from bot.service.forecasts.fleet import FleetView
from bot.service.forecasts.forecast import Forecast
from bot.service.posting.report import Report
from model.forecaster import MIN_FINISHES

MAX_RACES_SHOWN = 3


def fleet_card(say: Voice, fleet: FleetView) -> Card:
    forecast = fleet.forecast
    card = Card(say("fleet.title", course=forecast.course, season=forecast.season_name))
    if not fleet.outlooks:
        if forecast.last_race:
            card.add(
                say("fleet.latest", race=say.race(forecast.last_race)),
                *podium(say, forecast.last_race),
            )
        _add_finish_counts(say, card, forecast)
    else:
        key = "fleet.line" if len(forecast.qualified) > 3 else "fleet.line_small"
        lines = [
            say(key, boat=o.boat, chance=o.win.probability, top=o.top_three) for o in fleet.outlooks
        ]
        card.add(say("fleet.heading", count=len(lines)), *lines)
        _add_waiting(say, card, forecast)
        card.add(last_season_hint(say, forecast) if forecast.waiting else "")
        card.chart = _heat_map(say.plain, fleet)
        card.footer = say("fleet.footer")
    card.add(basis(say, forecast))
    return card


def weekly_card(say: Voice, report: Report, corrected: bool = False) -> Card:
    card = Card(
        say(
            "post.corrected_title" if corrected else "post.title",
            course=report.course,
            date=report.day,
        )
    )
    forecast = report.forecast
    if not forecast:
        card.add(say("post.withdrawn"))
        return card
    for race in [race for race in report.races if race.order][-MAX_RACES_SHOWN:]:
        heading = (
            say("post.race", label=race.label) if len(report.races) > 1 else say("post.top_three")
        )
        card.add(heading, *podium(say, race))
    if not forecast.outlooks:
        _add_finish_counts(say, card, forecast)
    else:
        lines = [
            say(
                "post.line",
                boat=o.boat,
                chance=o.win.probability,
                change=_change(say, report, o.boat),
            ).rstrip()
            for o in forecast.outlooks
        ]
        card.add(say("fleet.heading", count=len(lines)), *lines)
        card.chart = _win_chart(say.plain, forecast)
        card.footer = "\n".join(
            [say("fleet.footer"), *([say("post.footer")] if report.changes else [])]
        )
    if upset := report.upset:
        card.add(say("post.upset", winner=upset.winner, loser=upset.loser, chance=upset.chance))
    if (duel := report.duel) and duel.chance:
        chance = duel.chance.probability
        card.add(
            say(
                "post.duel", boat=duel.boat, opponent=duel.opponent, chance=chance, other=1 - chance
            )
        )
    if forecast.outlooks:
        _add_waiting(say, card, forecast)
    card.add(basis(say, forecast))
    return card


def _change(say: Voice, report: Report, boat: str) -> Markup:
    if boat not in report.changes:
        return say("post.new") if report.changes else Markup()
    points = round(report.changes[boat] * 100, 1)
    return Markup(f"{'▲' if points > 0 else '▼'}{say.show(abs(points), '0.0')}" if points else "")


def _add_waiting(say: Voice, card: Card, forecast: Forecast) -> None:
    if forecast.waiting:
        card.add(
            say("fleet.waiting"),
            *(short_of_finishes(say, forecast, boat) for boat in forecast.waiting),
        )


def _add_finish_counts(say: Voice, card: Card, forecast: Forecast) -> None:
    card.add(say("fleet.too_early"), last_season_hint(say, forecast))
    if forecast.qualified:
        card.add(
            say("fleet.ready"),
            *(
                say("fleet.finishes", boat=b, count=forecast.finishes[b])
                for b in forecast.qualified
            ),
        )
    _add_waiting(say, card, forecast)
    plain = say.plain
    boats = [*forecast.qualified, *forecast.waiting]
    rows = tuple((boat, forecast.finishes[boat]) for boat in boats[: charts.MAX_BOATS])
    titles = charts.Titles(forecast.course, plain("fleet.counts_chart"), _shown(plain, len(boats)))
    alt = plain("fleet.counts_alt", boats=[f"{boat} {count}" for boat, count in rows])
    card.chart = Chart(partial(charts.counts, titles, rows, MIN_FINISHES), alt)


def _shown(say: Voice, boats: int) -> str:
    return (
        say("fleet.first_of", shown=charts.MAX_BOATS, boats=boats)
        if boats > charts.MAX_BOATS
        else ""
    )


def _win_chart(say: Voice, forecast: Forecast) -> Chart:
    outlooks = forecast.outlooks
    bands = tuple(
        charts.Band(o.boat, *o.win, say.show(o.win.probability, "chance"))
        for o in outlooks[: charts.MAX_BOATS]
    )
    titles = charts.Titles(
        forecast.course,
        say("post.chart", count=len(outlooks)),
        f"{say('post.chart_axis')} {_shown(say, len(outlooks))}",
    )
    alt = say(
        "post.chart_alt",
        course=forecast.course,
        boats=[f"{band.label} {band.text}" for band in bands],
    )
    ticks = tuple((tick, say.show(tick, "0.#%")) for tick in (0.001, 0.01, 0.1, 1.0))
    return Chart(partial(charts.intervals, titles, bands, ticks), alt)


def _heat_map(say: Voice, fleet: FleetView) -> Chart:
    forecast = fleet.forecast
    chances = fleet.pair_chances
    boats = tuple(outlook.boat for outlook in fleet.outlooks[: len(chances)])
    shares = tuple(
        tuple(nan if i == j else p for j, p in enumerate(row)) for i, row in enumerate(chances)
    )
    texts = tuple(
        tuple("" if p is nan else str(min(max(round(p * 100), 1), 99)) for p in row)
        for row in shares
    )
    titles = charts.Titles(
        forecast.course,
        say("fleet.heat_map"),
        f"{say('fleet.heat_map_axis')} {_shown(say, len(forecast.outlooks))}",
    )
    alt = say("fleet.heat_map_alt", boat=boats[0], opponent=boats[1], chance=chances[0][1])
    return Chart(partial(charts.matrix, titles, boats, shares, texts), alt)
