"""Why a chance goes against a pair's own record: how each has done against the rest."""

from collections.abc import Container, Iterable
from statistics import fmean
from typing import NamedTuple

from bot.service.forecasts.forecast import Matchup
from bot.service.results.sheet import RaceSheet


class Tally(NamedTuple):
    """A boat's meetings with rivals, in races that both finished. A tie is half a win."""

    beaten: float
    met: int

    @property
    def share(self) -> float:
        return self.beaten / self.met if self.met else 0.0


def tally(boat: str, races: Iterable[RaceSheet], rivals: Container[str]) -> Tally:
    outcomes = [
        (race.places[boat] < place) + (race.places[boat] == place) / 2
        for race in races
        if boat in race.places
        for rival, place in race.places.items()
        if rival != boat and rival in rivals
    ]
    return Tally(sum(outcomes), len(outcomes))


class Side(NamedTuple):
    boat: str
    against_the_rest: Tally
    margin: float  # places, on average, in the races in which it was ahead of the other


class Comparison(NamedTuple):
    favourite: Side
    record_holder: Side


def against_the_record(matchup: Matchup) -> Comparison | None:
    """None if the chance and the record agree."""
    if not matchup.goes_against_the_record:
        return None
    one = _side(matchup, matchup.boat, matchup.opponent)
    other = _side(matchup, matchup.opponent, matchup.boat)
    return Comparison(other, one) if matchup.wins > matchup.losses else Comparison(one, other)


def _side(matchup: Matchup, boat: str, other: str) -> Side:
    forecast = matchup.forecast
    meetings = [race.places for race in forecast.races if {boat, other} <= race.places.keys()]
    margins = [places[other] - places[boat] for places in meetings if places[boat] < places[other]]
    rest = tally(boat, forecast.races, forecast.entered - {other})
    return Side(boat, rest, fmean(margins) if margins else 0.0)
