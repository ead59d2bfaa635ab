"""Which pairs of a race a forecast is scored on. They do not depend on the model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model.forecaster import MIN_FINISHES
from model.orders import Floats, Ints, Order, finishers, steps


class ScoredPairs(NamedTuple):
    """Who beat whom, and the chance of that by the pair's record this season."""

    ahead: Ints
    behind: Ints
    baseline: Floats


def scored_pairs(season: Sequence[Order], boats: int, start: int = 0) -> Iterator[ScoredPairs]:
    """For each race from `start` on: finishers that did not tie, with three earlier finishes."""
    wins = np.zeros(boats * boats, dtype=np.int32)
    finishes = np.zeros(boats, dtype=np.intp)
    for sailed, order in enumerate(season):
        field = np.array(finishers(order), dtype=np.intp)
        step = np.array(steps(order))
        beat = step[:, None] < step
        cells = field[:, None] * boats + field
        if sailed >= start:
            known = finishes[field] >= MIN_FINISHES
            scored = beat & known & known[:, None]
            ahead, behind = np.nonzero(scored)
            won = wins[cells[scored]]
            lost = wins[cells.T[scored]]
            yield ScoredPairs(field[ahead], field[behind], (won + 0.5) / (won + lost + 1))
        wins[cells[beat]] += 1
        finishes[field] += 1


def log_loss(chances: Floats) -> float:
    """The mean log loss of the chances that were given to what then happened."""
    return float(-np.log(chances).mean())


def brier(chances: Floats) -> float:
    """The mean Brier score of the same."""
    return float(((1 - chances) ** 2).mean())
