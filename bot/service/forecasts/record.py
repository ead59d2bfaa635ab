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
        """Return the share of the meetings that the boat won, or 0 if there were none."""
        return self.beaten / self.met if self.met else 0.0


def share_of_win(place: int, rivals_place: int) -> float:
    """Return 1 for finishing ahead of a rival, a half for a tie, and 0 for finishing behind."""
    if place == rivals_place:
        return 0.5
    return 1.0 if place < rivals_place else 0.0


def tally(boat: str, races: Iterable[RaceSheet], rivals: Container[str]) -> Tally:
    """Return how often the boat met these rivals in these races, and how often she beat them."""
    outcomes = [
        share_of_win(race.places[boat], place)
        for race in races
        if boat in race.places
        for rival, place in race.places.items()
        if rival != boat and rival in rivals
    ]
    return Tally(sum(outcomes), len(outcomes))


class Showing(NamedTuple):
    """How one boat of a pair has done this season."""

    boat: str
    against_the_rest: Tally
    margin: float  # places, on average, in the races in which it was ahead of the other


class Disagreement(NamedTuple):
    """A pair in which the favourite is not the boat with the better record."""

    favourite: Showing
    record_holder: Showing


def against_the_record(matchup: Matchup) -> Disagreement | None:
    """Return how both boats have done, if the favourite has the worse head-to-head record.

    Return None if the chance and the record agree.
    """
    if not matchup.goes_against_the_record:
        return None
    one = _showing(matchup, matchup.boat, matchup.opponent)
    other = _showing(matchup, matchup.opponent, matchup.boat)
    return Disagreement(other, one) if matchup.wins > matchup.losses else Disagreement(one, other)


def _showing(matchup: Matchup, boat: str, other: str) -> Showing:
    """Return how `boat` has done against the rest, and by how many places she beats `other`."""
    forecast = matchup.forecast
    meetings = [race.places for race in forecast.races if {boat, other} <= race.places.keys()]
    margins = [places[other] - places[boat] for places in meetings if places[boat] < places[other]]
    rest = tally(boat, forecast.races, forecast.entered - {other})
    return Showing(boat, rest, fmean(margins) if margins else 0.0)
