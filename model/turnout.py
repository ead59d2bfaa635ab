"""How likely each boat is to turn up and finish, for the next race and for title chances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.orders import Floats, Order, finishers

HALF_LIFE = 8  # races


class Turnout(NamedTuple):
    """Each boat's chance of finishing a race is Beta(finishes, misses)."""

    finishes: Floats
    misses: Floats

    @property
    def chance(self) -> Floats:
        return self.finishes / (self.finishes + self.misses)


def turnout(boats: Sequence[int], orders: Sequence[Order]) -> Turnout:
    """From Jeffreys' prior of a half each, with recent races weighing most."""
    fields = [set(finishers(order)) for order in orders if order]
    weights = 0.5 ** (np.arange(len(fields))[::-1] / HALF_LIFE)
    rows = [[boat in field for field in fields] for boat in boats]
    finished = np.array(rows, dtype=bool).reshape(len(boats), len(fields))  # either may be none
    return Turnout(0.5 + (finished * weights).sum(axis=1), 0.5 + (~finished * weights).sum(axis=1))
