"""One boat's season, and which boat is a member's own."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.forecast import Forecast, Matchup, Outlook
from bot.service.forecasts.odds import Asker, BoatFinder
from bot.service.forecasts.when import When, forecasts, names_in
from bot.service.logbook import one_boat
from model.results import Race
from storage import clubs


class Outing(NamedTuple):
    race: Race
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
    return [
        _profile(forecast, boat)
        for forecast, boat in BoatFinder(context, when, asker).entries(typed)
    ]


def _profile(forecast: Forecast, boat: str) -> Profile:
    outings = [
        Outing(race, race.places.get(boat), len(race.places), result.code)
        for race in forecast.races
        for result in race.results
        if result.boat == boat and result.code != "DNC"
    ]
    outlook = next((each for each in forecast.outlooks if each.boat == boat), None)
    rival = next((matchup for matchup in forecast.matchups_of(boat) if matchup.chance), None)
    return Profile(forecast, boat, outings, outlook, rival)


async def own_boat(context: Context, user_id: int) -> str | None:
    async with context.database.read() as sql:
        boat = await clubs.boat_of(sql, context.club.id, user_id)
    return boat and (context.book.known_as(boat) or boat)


async def set_own_boat(context: Context, user_id: int, typed: str | None) -> str | None:
    """Remember a member's boat, or forget it with None."""
    boat = None
    if typed is not None:
        current = names_in(context, forecasts(context, When()))
        boat = context.book.known_as(typed) or one_boat(
            current if current.match(typed) else context.book.every_name, typed
        )
    async with context.database.write() as sql:
        await clubs.set_boat_of(sql, context.club.id, user_id, boat)
    return boat
