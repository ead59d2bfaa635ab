"""Whether a boat is improving: how it does against the same rivals, then and now."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from bot.service.forecasts.forecast import Forecast
from bot.service.forecasts.record import tally
from bot.service.results.sheet import RaceSheet
from model.forecaster import qualifies

SHUFFLES = 4000
SEED = 42
LUCK = 0.05  # a change that luck gives more often than this is within the noise
MARCH = 3
MAY = 5
JUNE = 6

Since = Literal["spring", "first_half", "last_season"]


class Improvement(NamedTuple):
    """A boat's results against the same rivals, in an earlier period and now."""

    since: Since
    before: float  # the share of its rivals that it beat, in an average race
    now: float
    is_noise: bool


def progress(forecast: Forecast, boat: str) -> list[Improvement]:
    """Return how the boat's results against the same rivals have changed, in up to two ways.

    The season's second half is compared with its first, and the season with the one before.
    """
    races = [race for race in forecast.races if race.order]
    if not races:
        return []
    half = (len(races) + 1) // 2
    last_season = [race for race in forecast.results.races if race.season == forecast.season - 1]
    found = (
        _compare(boat, _name_of_first_half(races, half), races[:half], races[half:]),
        _compare(boat, "last_season", last_season, races),
    )
    return [improvement for improvement in found if improvement]


def _name_of_first_half(races: Sequence[RaceSheet], half: int) -> Since:
    """Return what to call the season's first `half` races: "spring", or else "first_half".

    It is spring if they began in March to May and were over by the end of June, and the summer has
    come.
    """
    months = [race.date.month for race in races if race.date]
    if len(months) < len(races):
        return "first_half"
    in_spring = MARCH <= months[0] <= MAY and months[half - 1] <= JUNE
    return "spring" if in_spring and months[-1] > MAY else "first_half"


def _compare(
    boat: str, since: Since, earlier: Sequence[RaceSheet], later: Sequence[RaceSheet]
) -> Improvement | None:
    """Return the boat's share of rivals beaten, earlier and later, or None with too few races.

    Only rivals of both periods count, or a boat would improve whenever a faster one left.
    """
    rivals = _met(boat, earlier) & _met(boat, later)
    before = _shares(boat, earlier, rivals)
    now = _shares(boat, later, rivals)
    if not qualifies(min(len(before), len(now))):
        return None
    is_noise = chance_of_luck(before, now) > LUCK
    return Improvement(since, float(np.mean(before)), float(np.mean(now)), is_noise)


def _met(boat: str, races: Sequence[RaceSheet]) -> set[str]:
    """Return the boats that finished any of these races that `boat` finished, herself included."""
    return {rival for race in races if boat in race.places for rival in race.places}


def _shares(boat: str, races: Sequence[RaceSheet], rivals: set[str]) -> list[float]:
    """Return the share of these rivals that the boat beat, in each race in which she met any."""
    tallies = (tally(boat, [race], rivals) for race in races)
    return [in_race.share for in_race in tallies if in_race.met]


def chance_of_luck(before: Sequence[float], now: Sequence[float]) -> float:
    """Return how often luck alone would part the means of `before` and `now` this far.

    It is a two-sided permutation test, which shuffles the races between the periods.
    """
    shuffled = np.random.default_rng(SEED).permuted(np.tile([*before, *now], (SHUFFLES, 1)), axis=1)
    gaps = shuffled[:, : len(before)].mean(axis=1) - shuffled[:, len(before) :].mean(axis=1)
    return float(np.mean(np.abs(gaps) >= abs(np.mean(before) - np.mean(now)) - 1e-9))
