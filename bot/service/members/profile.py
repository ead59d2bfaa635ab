"""One boat's season, and which boat is a member's own."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.finder import Asker, BoatFinder
from bot.service.forecasts.forecast import Forecast, Matchup, Outlook
from bot.service.forecasts.when import When
from bot.service.results.boats import Boat
from bot.service.results.sheet import RaceSheet
from storage import members


class Outing(NamedTuple):
    race: RaceSheet
    place: int | None
    finishers: int
    code: str


@dataclass(frozen=True)
class Profile:
    forecast: Forecast
    boat: str
    outings: list[Outing]  # the races that it came to
    outlook: Outlook | None
    rival: Matchup | None


def profiles(context: Context, typed: str, when: When, asker: Asker) -> list[Profile]:
    finder = BoatFinder(context, when, asker)
    return [_profile(finder.forecast_of(boat), boat.name) for boat in finder.few(typed)]


def _profile(forecast: Forecast, boat: str) -> Profile:
    outings = [
        Outing(race, race.places.get(boat), len(race.places), result.code)
        for race in forecast.races
        if (result := race.results.get(boat)) and result.code != "DNC"
    ]
    outlook = next((each for each in forecast.outlooks if each.boat == boat), None)
    rival = next((matchup for matchup in forecast.matchups_of(boat) if matchup.chance), None)
    return Profile(forecast, boat, outings, outlook, rival)


async def own_boats(context: Context, user_id: int) -> list[Boat]:
    async with context.database.read() as sql:
        entry_ids = await members.entries_of(sql, context.club.id, user_id)
    return list(dict.fromkeys(filter(None, map(context.results.boat_of, entry_ids))))


async def set_own_boat(context: Context, user_id: int, typed: str | None) -> Boat | None:
    """Remember a member's boat, or forget it with None. A boat of this season comes first."""
    boat = None
    if typed is not None:
        finder = BoatFinder(context, When(), Asker())
        boat = (finder.index if finder.match(typed) else context.results.every_boat).one(typed)
    async with context.database.write() as sql:
        await members.set_entries_of(sql, context.club.id, user_id, [boat.lead.id] if boat else [])
    return boat
