"""Who turns up, which decides many titles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.orders import Floats, Order, finishers
from model.series.points import started_without_finishing
from model.series.races import SeriesSoFar

HALF_LIFE = 8  # races


class Turnout(NamedTuple):
    """Each boat's chance of finishing a race is Beta(finishes, misses)."""

    finishes: Floats
    misses: Floats


def turnout(boats: Sequence[int], orders: Sequence[Order]) -> Turnout:
    """From Jeffreys' prior of a half each, with recent races weighing most."""
    fields = [set(finishers(order)) for order in orders if order]
    weights = 0.5 ** (np.arange(len(fields))[::-1] / HALF_LIFE)
    finished = np.array([[boat in field for field in fields] for boat in boats], dtype=bool)
    return Turnout(0.5 + (finished * weights).sum(axis=1), 0.5 + (~finished * weights).sum(axis=1))


def retiring_share(series: SeriesSoFar) -> float:
    """Of the fleet's missed finishes, the share in which the boat came to the start."""
    races = [race for race in series.races if race.order]
    entries = len(series.entries)
    misses = sum(entries - len(finishers(race.order)) for race in races)
    retired = sum(len(started_without_finishing(race)) for race in races)
    return retired / misses if misses else 0.0
