"""A course's odds: the reply to `/fleet`."""

from functools import partial
from math import isnan, nan

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.common import basis, joined, podium, short_of_finishes
from bot.present.odds import last_season_hint
from bot.present.voice import Markup, Voice
from bot.service.forecasts.fleet import FleetView
from bot.service.forecasts.forecast import Forecast, NextRaceOdds
from model.forecaster import MIN_FINISHES


def fleet_card(say: Voice, fleet: FleetView) -> Card:
    forecast = fleet.forecast
    card = Card(say("fleet.title", course=forecast.title, season=forecast.season_name))
    if next_race := fleet.next_race:
        _add_next_race(say, card, fleet, next_race)
    elif fleet.outlooks:
        _add_if_all_sail(say, card, fleet)
    elif fleet.too_early:
        _add_finish_counts(say, card, forecast)
    else:
        card.add(too_few(say, fleet))
    _add_who_is_left_out(say, card, fleet)
    card.add(last_season_hint(say, forecast) if fleet.waiting or not fleet.outlooks else "")
    card.add(basis(say, forecast))
    return card


def among(say: Voice, fleet: FleetView) -> Markup:
    """Which boats the odds are shared between."""
    count = len(fleet.outlooks)
    if fleet.lineup.complete:
        return say("fleet.among_named", count=count)
    everyone = count == len(fleet.forecast.qualified)
    return say("fleet.among" if everyone else "fleet.among_racing", count=count)


def too_few(say: Voice, fleet: FleetView) -> Markup:
    """Why a fleet has no odds."""
    return say("fleet.too_early" if fleet.too_early else "fleet.too_few")


def next_race_heading(say: Voice, fleet: FleetView) -> Markup:
    """Name the race that the odds are for: by its day if a calendar gives it, else its weekday."""
    race = fleet.upcoming
    if not race or race.weekday is None:
        return say("fleet.heading")
    if race.listed_day:
        return say("fleet.heading_on", date=race.listed_day)
    return say("programme.next_weekday", weekday=say.weekday(race.weekday))


def another_boat(say: Voice, odds: NextRaceOdds) -> str:
    """The line for all the boats that are short of finishes, if any may come."""
    return say("fleet.another_boat", chance=odds.another_boat) if odds.another_boat else ""


def _add_next_race(say: Voice, card: Card, fleet: FleetView, odds: NextRaceOdds) -> None:
    outlooks = {each.boat: each for each in fleet.outlooks}
    key = "fleet.all_sail" if len(outlooks) > 3 else "fleet.all_sail_small"
    lines = []
    for boat, chance in odds.chances.items():
        line = say("fleet.line_small", boat=boat, chance=chance)
        if outlook := outlooks.get(boat):
            if_all_sail = say(key, chance=outlook.win.probability, top=outlook.top_three)
            line = joined(line, if_all_sail, by="\n")
        lines.append(line)
    series = fleet.upcoming and fleet.upcoming.series
    series_name = say.show(series.record.name) if series else ""
    card.add(next_race_heading(say, fleet), series_name, *lines, another_boat(say, odds))
    card.footer = say("fleet.next_footer")
    if fleet.outlooks:
        card.add(say("fleet.if_all_sail", among=among(say, fleet)))
        card.chart = _heat_map(say.plain, fleet)


def _add_if_all_sail(say: Voice, card: Card, fleet: FleetView) -> None:
    key = "fleet.line" if len(fleet.outlooks) > 3 else "fleet.line_small"
    lines = (
        say(key, boat=each.boat, chance=each.win.probability, top=each.top_three)
        for each in fleet.outlooks
    )
    heading = say("fleet.heading_over") if fleet.season_is_over else next_race_heading(say, fleet)
    card.add(heading, among(say, fleet), *lines)
    card.chart = _heat_map(say.plain, fleet)
    card.footer = say("fleet.footer")


def _add_who_is_left_out(say: Voice, card: Card, fleet: FleetView) -> None:
    forecast = fleet.forecast
    lineup = fleet.lineup
    if not lineup.complete:
        card.add(
            say("sailing.sailing", boats=sorted(lineup.sailing)) if lineup.sailing else "",
            say("sailing.ashore", boats=sorted(lineup.ashore)) if lineup.ashore else "",
        )
        if away := [boat for boat in fleet.away if boat not in lineup.ashore]:
            dated = all(race.date for race in forecast.lately)
            card.add(say("fleet.away" if dated else "fleet.away_undated", boats=away))
    if unseen := sorted(lineup.sailing - forecast.entered):
        card.add(say("sailing.not_entered", boats=unseen))
    if fleet.waiting:
        lines = (short_of_finishes(say, forecast, boat) for boat in fleet.waiting)
        heading = "fleet.short" if fleet.season_is_over else "fleet.waiting"
        card.add(say(heading), *lines)


def _add_finish_counts(say: Voice, card: Card, forecast: Forecast) -> None:
    if race := forecast.last_race:
        card.add(say("fleet.latest", race=say.race(race)), *podium(say, race))
    card.add(say("fleet.too_early"))
    if forecast.qualified:
        lines = (
            say("fleet.finishes", boat=boat, count=forecast.finishes[boat])
            for boat in forecast.qualified
        )
        card.add(say("fleet.ready"), *lines)
    plain = say.plain
    boats = [*forecast.qualified, *forecast.waiting]
    rows = tuple((boat, forecast.finishes[boat]) for boat in boats[: charts.MAX_BOATS])
    titles = charts.Titles(
        forecast.title, plain("fleet.counts_chart"), _first_of(plain, len(rows), len(boats))
    )
    alt = plain("fleet.counts_alt", boats=[f"{boat} {count}" for boat, count in rows])
    card.chart = Chart(partial(charts.counts, titles, rows, MIN_FINISHES), alt)


def _first_of(say: Voice, shown: int, boats: int) -> str:
    return say("fleet.first_of", shown=shown, boats=boats) if shown < boats else ""


def _cell_text(chance: float) -> str:
    """A whole percentage that claims no certainty, or nothing for a boat against itself."""
    return "" if isnan(chance) else str(min(max(round(chance * 100), 1), 99))


def _heat_map(say: Voice, fleet: FleetView) -> Chart:
    forecast = fleet.forecast
    chances = fleet.pair_chances
    boats = tuple(outlook.boat for outlook in fleet.outlooks[: len(chances)])
    shares = tuple(
        tuple(nan if i == j else p for j, p in enumerate(row)) for i, row in enumerate(chances)
    )
    texts = tuple(tuple(_cell_text(share) for share in row) for row in shares)
    titles = charts.Titles(
        forecast.title,
        say("fleet.heat_map"),
        f"{say('fleet.heat_map_axis')} {_first_of(say, len(boats), len(fleet.outlooks))}",
    )
    alt = say("fleet.heat_map_alt", boat=boats[0], opponent=boats[1], chance=chances[0][1])
    return Chart(partial(charts.matrix, titles, boats, shares, texts), alt)
