"""The best result against the odds, and an upset or a rivalry if there is a real one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView
from bot.service.forecasts.forecast import Forecast, Matchup, forecast_before
from bot.service.members.race import Surprise, race_view
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings

UPSET_CHANCE = 0.1
RIVALRY_CHANCE = 0.6  # at most, for the favourite
RIVALRY_POINTS = 3
RIVALRY_MEETINGS = 3
RIVALRY_RECORD = 2  # the most by which one may lead the other
RIVALRY_PLACES = 5
RUN_IN = 2  # with this few races left, a close table makes rivals of any two leaders


class Upset(NamedTuple):
    """A boat that beat one which it had little chance against."""

    chance: float  # the winner's, before the race
    winner: str
    loser: str
    race: RaceSheet


class Rivalry(NamedTuple):
    """Neighbours near the top of the table who are close on points, and evenly matched."""

    matchup: Matchup  # of the boat that is higher in the table
    rank: int
    points_apart: float


def best_against_the_odds(context: Context, races: Sequence[RaceSheet]) -> Surprise | None:
    """As `/race` tells it. None if no boat did clearly better than expected."""
    surprises = [each for race in races for each in race_view(context, race).surprises or ()]
    return max(surprises, key=lambda each: each.expected - each.place, default=None)


def real_upset(context: Context, course: CourseResults, races: Sequence[RaceSheet]) -> Upset | None:
    upsets: list[Upset] = []
    for race in races:
        before = forecast_before(course, race, context.settings.forecaster)
        if not before.too_early:
            upsets += _upsets(before, race)
    return min(upsets, key=lambda upset: upset.chance, default=None)


def _upsets(before: Forecast, race: RaceSheet) -> Iterator[Upset]:
    """The outsider must have sailed well: to pass a boat that had a mishap is no feat."""
    places = race.places
    boats = [boat for boat in before.qualified if boat in places]
    for winner, row in zip(boats, before.pair_chances(boats), strict=True):
        if places[winner] <= len(places) / 2:
            for loser, chance in zip(boats, row, strict=True):
                if places[winner] < places[loser] and chance <= UPSET_CHANCE:
                    yield Upset(chance, winner, loser, race)


def real_rivalry(fleet: FleetView, standings: Standings) -> Rivalry | None:
    racing = set(fleet.starters)
    has_known_end = standings.rules.races_from in ("stated", "last_season")
    in_run_in = has_known_end and 0 < (standings.races_left or 0) <= RUN_IN
    for above, below in pairwise(standings.lines[: RIVALRY_PLACES + 1]):
        points_apart = round(abs(above.net - below.net), 2)
        if points_apart > RIVALRY_POINTS or len({above.boat, below.boat} & racing) < 2:
            continue
        matchup = fleet.forecast.matchup(above.boat, below.boat)
        if _is_even(matchup) or (above.rank == 1 and in_run_in):
            return Rivalry(matchup, above.rank, points_apart)
    return None


def _is_even(matchup: Matchup) -> bool:
    return (
        matchup.lopsidedness <= RIVALRY_CHANCE - 0.5
        and matchup.wins + matchup.losses >= RIVALRY_MEETINGS
        and abs(matchup.wins - matchup.losses) <= RIVALRY_RECORD
        and not matchup.goes_against_the_record
    )
