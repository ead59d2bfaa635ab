"""The one story that a post may tell: a boat that beat one which it had little chance against."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.forecast import Forecast
from bot.service.forecasts.upcoming import fleet_before
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet

UPSET_CHANCE = 0.1


class Upset(NamedTuple):
    """A boat that beat one which it had little chance against."""

    chance: float  # the winner's, before the race
    winner: str
    loser: str
    race: RaceSheet


def greatest_upset(
    context: Context, course: CourseResults, races: Sequence[RaceSheet]
) -> Upset | None:
    """Return the least likely upset in these races, or None if nothing was really surprising."""
    upsets: list[Upset] = []
    for race in races:
        before = fleet_before(context, course, race).forecast
        if not before.too_early:
            upsets += _upsets(before, race)
    return min(upsets, key=lambda upset: upset.chance, default=None)


def _upsets(before: Forecast, race: RaceSheet) -> Iterator[Upset]:
    """Yield the long shots that came off, for boats in the first half of the fleet.

    The outsider must have sailed well: to pass a boat that had a mishap is no feat.
    """
    places = race.places
    boats = [boat for boat in before.qualified if boat in places]
    for winner, row in zip(boats, before.pair_chances(boats), strict=True):
        if places[winner] <= len(places) / 2:
            for loser, chance in zip(boats, row, strict=True):
                if places[winner] < places[loser] and chance <= UPSET_CHANCE:
                    yield Upset(chance, winner, loser, race)
