"""One boat's season, and which boat is a member's own."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.finder import Asker, BoatFinder
from bot.service.forecasts.fleet import FleetView, Lineups
from bot.service.forecasts.forecast import Forecast, Matchup, Outlook
from bot.service.forecasts.when import Moment, When, moment_of
from bot.service.members.fleet import fleet_as_asked
from bot.service.members.progress import Improvement, progress
from bot.service.results.boats import Boat
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings, running_all
from bot.service.series.table import Line
from bot.service.series.titles import Stakes
from bot.service.series.wins import Wins, wins
from model.records import Entry
from storage import members


class Outing(NamedTuple):
    """A race that a boat came to, with its place or its code."""

    race: RaceSheet
    place: int | None
    finishers: int
    code: str


class InSeries(NamedTuple):
    """A boat's standing in one series."""

    standings: Standings
    line: Line
    chance: float | None  # of the title, while that is open
    stakes: Stakes | None


@dataclass(frozen=True)
class Profile:
    """All that `/boat` says of one boat."""

    forecast: Forecast
    boat: str
    outings: list[Outing]  # the races that it came to
    fleet: FleetView
    outlook: Outlook | None
    rival: Matchup | None
    progress: list[Improvement]
    wins: Wins
    series: list[InSeries]  # the one that is running, and its class's


def profiles(
    context: Context, typed: str | None, when: When, asker: Asker, lineups: Lineups
) -> list[Profile]:
    """Return the season's profile of each boat that a typed name fits, or of the asker's own."""
    finder = BoatFinder(context, when, asker)
    said = {} if when.date else lineups
    found = []
    for boat in finder.few(typed) if typed else finder.require_own():
        forecast = finder.forecast_of(boat)
        fleet = fleet_as_asked(context, forecast, when, lineups)
        moment = moment_of(forecast, when)
        found.append(_profile(fleet, boat.name, _in_series(context, moment, said, boat.name)))
    return found


def _in_series(context: Context, moment: Moment, lineups: Lineups, boat: str) -> list[InSeries]:
    """Return the boat's standing in her main series of the latest race day, and in its class."""
    entered = [
        (standings, line)
        for standings in running_all(context, moment, lineups)
        if (line := standings.line_of(boat))
    ]
    found = []
    for standings, line in entered:
        if standings is entered[0][0] or standings.series.whole is entered[0][0].series:
            stakes = standings.stakes(line)
            chance = standings.chance(line) if stakes else None
            found.append(InSeries(standings, line, chance.title if chance else None, stakes))
    return found


def _profile(fleet: FleetView, boat: str, series: list[InSeries]) -> Profile:
    """Return a boat's profile: her results, prospects, nearest rival, progress and wins."""
    forecast = fleet.forecast
    outings = [
        Outing(race, race.places.get(boat), len(race.places), result.code)
        for race in forecast.races
        if (result := race.results.get(boat)) and result.code != "DNC"
    ]
    outlook = next((outlook for outlook in fleet.outlooks if outlook.boat == boat), None)
    return Profile(
        forecast,
        boat,
        outings,
        fleet,
        outlook,
        nearest_rival(fleet, boat),
        progress(forecast, boat),
        wins(forecast.races, boat),
        series,
    )


def nearest_rival(fleet: FleetView, boat: str) -> Matchup | None:
    """Return the boat's most even matchup. A boat that is away is chosen only if all are."""
    with_odds = [matchup for matchup in fleet.forecast.matchups_of(boat) if matchup.chance]
    return min(with_odds, key=lambda matchup: matchup.opponent in fleet.away, default=None)


async def own_boats(context: Context, user_id: int) -> list[Boat]:
    """Return a member's own boat. There are several if she was split, or sails two courses."""
    async with context.database.read() as sql:
        entry_ids = await members.entries_of(sql, context.club.id, user_id)
    return list(
        dict.fromkeys(b for entry_id in entry_ids for b in context.results.boats_of(entry_id))
    )


async def set_own_boat(context: Context, user_id: int, typed: str | None) -> Boat | None:
    """Remember a member's boat, or forget it with None. A boat of this season comes first.

    Should the boat be split later, the member goes with every part that the name fits.
    """
    if typed is None:
        await remember_entries(context, user_id, [])
        return None
    finder = BoatFinder(context, When(), Asker())
    boat = (finder.index if finder.match(typed) else context.results.every_boat).one(typed)
    await remember_entries(context, user_id, boat.entries_named(typed) or boat.entries)
    return boat


async def remember_entries(context: Context, user_id: int, entries: Iterable[Entry]) -> None:
    """Tie a member to these entries, in place of any earlier ones."""
    async with context.database.write() as sql:
        await members.set_entries_of(sql, context.club.id, user_id, [entry.id for entry in entries])
