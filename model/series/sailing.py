"""Sailing the races that are left: who turns up, who is ahead, and what each boat scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.belief import Belief
from model.orders import Flags, Floats, finishers
from model.series.points import started_without_finishing
from model.series.races import SeriesSoFar
from model.turnout import Turnout

DRIFT_SD = 0.5  # how far a boat's strength for the rest of a series may be from today's
STREAK = 0.35  # the chance that a boat turns up, or stays away, just as in the race before
FAR = 40.0  # beyond any strength and luck
PILOT_DRAWS = 1024


class SimulatedFleet(NamedTuple):
    """What is believed and supposed about the races to come, with a row for each boat."""

    belief: Belief
    turnout: Turnout
    retiring_share: float  # of missed finishes, those that score the starters plus one
    wins_next: Flags
    finishes_next: Flags  # a winner too
    ashore_next: Flags
    next_turnout: Floats  # each boat's chance of finishing the next race, over its usual one


def with_drift(belief: Belief) -> Belief:
    """The belief about strengths over the rest of a series, which is less sure than today's."""
    drift = DRIFT_SD**2 * np.eye(len(belief.mean))
    return type(belief)(belief.mean, belief.covariance + drift)


def retiring_share(series: SeriesSoFar) -> float:
    """Of the fleet's missed finishes, the share that scored the starters plus one."""
    if series.rules.non_finishers != "starters":
        return 0.0
    races = [race for race in series.races if race.order]
    entries = len(series.entries)
    misses = sum(entries - len(finishers(race.order)) for race in races)
    retired = sum(len(started_without_finishing(race)) for race in races)
    return retired / misses if misses else 0.0


def supposing_a_win(fleet: SimulatedFleet, random: np.random.Generator) -> SimulatedFleet:
    """A win is also news: the boat is likelier to be strong, and its rivals to have stayed away.

    Both are moved to their means over pilot races, each weighted by the chance of that win.
    """
    belief = fleet.belief
    normals = random.standard_normal((PILOT_DRAWS, len(belief.mean)))
    strengths = belief.strengths(np.vstack([normals, -normals]))
    rolls = random.random(normals.shape)
    finished = np.vstack([rolls, 1 - rolls]) < fleet.turnout.chance
    finished = (finished | fleet.finishes_next) & ~fleet.ashore_next

    wins = belief.win_chances(strengths - FAR * ~finished)[:, fleet.wins_next.argmax()]
    weights = (wins + 1e-300) / (wins + 1e-300).sum()
    return fleet._replace(
        belief=type(belief)(weights @ strengths, belief.covariance),
        next_turnout=weights @ finished / np.maximum(finished.mean(axis=0), 1e-9),
    )


def sail(fleet: SimulatedFleet, races: int, draws: int, random: np.random.Generator) -> Floats:
    """Points (draws, boats, races). Strengths and turnout are drawn once for each ending.

    A race that nobody finishes is 0 for every boat. Single precision halves the time.
    """
    boats = len(fleet.belief.mean)
    strengths = fleet.belief.strengths(random.standard_normal((draws, boats)))
    missed, retired = _misses(fleet, races, draws, random)

    waits = -np.log(np.maximum(random.random(missed.shape, dtype=np.float32), 1e-9))
    showing = strengths.astype(np.float32)[:, None, :] + fleet.belief.luck(waits)
    showing[:, 0, fleet.wins_next] = FAR
    showing -= missed * np.float32(2 * FAR)

    did_not_come = np.int32(boats + 1)
    points = np.maximum(_places(showing), missed * did_not_come)
    if fleet.retiring_share:
        starters = (~missed | retired).sum(axis=2, keepdims=True)
        points = np.where(retired, starters + 1, points)
    points[missed.all(axis=2)] = 0
    return np.ascontiguousarray(points.transpose(0, 2, 1), dtype=np.float64)


def _misses(
    fleet: SimulatedFleet, races: int, draws: int, random: np.random.Generator
) -> tuple[Flags, Flags]:
    """Who does not finish (draws, races, boats), and which of those came to the start.

    A boat finishes if its roll is below its chance of finishing.
    """
    boats = len(fleet.belief.mean)
    finishes = fleet.turnout.finishes + fleet.finishes_next
    misses = fleet.turnout.misses + fleet.ashore_next
    finishing = random.beta(finishes, misses, (draws, 1, boats)).astype(np.float32)

    rolls = random.random((draws, races, boats), dtype=np.float32)
    rolls[:, 0] /= np.maximum(fleet.next_turnout, 1e-9)
    rolls[:, 0, fleet.finishes_next] = -np.inf
    rolls[:, 0, fleet.ashore_next] = np.inf
    as_before = random.random((races - 1, draws, boats), dtype=np.float32) < STREAK
    for race in range(1, races):
        rolls[:, race] = np.where(as_before[race - 1], rolls[:, race - 1], rolls[:, race])

    missed = rolls >= finishing
    return missed, missed & (rolls < finishing + (1 - finishing) * fleet.retiring_share)


def _places(showing: NDArray[np.floating]) -> NDArray[np.int32]:
    """1 for the best showing along the last axis, 2 for the next, and so on.

    Sorting integers that carry a label in their low bits is several times faster than argsort.
    """
    boats = showing.shape[-1]
    label_bits = boats.bit_length()
    label = (1 << label_bits) - 1
    numbers = np.arange(boats, dtype=np.int32)

    steps = (showing.clip(-FAR, FAR) * (-(2 ** (30 - label_bits)) / FAR)).astype(np.int32)
    first_home_first = np.sort(steps << label_bits | numbers) & label
    return np.asarray(np.sort(first_home_first << label_bits | (numbers + 1)) & label)
