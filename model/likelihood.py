"""The Plackett-Luce log likelihood with its gradient and Hessian, ties summed over.

For one race with worths `w = exp(strength)` in finishing order and tail sums `S`, the gradient is
`1 - w * cumsum(1/S)`, and for i ahead of j the Hessian is `w[i] * w[j] * cumsum(1/S^2)[i]`.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from model.orders import Floats, Ints, Order, blocks, finishers
from model.posterior import Terms
from model.ties import block_terms

LUCK_VARIANCE = 1.6  # of a boat's showing in one race
MAX_BATCH_CELLS = 250_000  # bounds memory, and keeps one huge race from padding all the others
MAX_KEPT_WIDTH = 100  # the pairs of larger races are listed afresh each time, to save memory


class _Race(NamedTuple):
    """An order, with its finishers listed."""

    field: list[int]  # the finishers, first home first
    order: Order


class Likelihood:
    """One term per race, as a function of the boats' strengths."""

    def __init__(self, races: Sequence[Order], boats: int) -> None:
        fields = [finishers(order) for order in races]
        finishes = list(chain.from_iterable(fields))
        if sum(len(set(field)) for field in fields) < len(finishes):
            raise ValueError("a boat appears twice in one race")
        if not all(0 <= boat < boats for boat in set(finishes)):
            raise ValueError(f"boat indices must lie between 0 and {boats - 1}")

        self._boats = boats
        self._finishes = np.fromiter(finishes, np.intp, len(finishes))
        self._field_sizes = np.array([len(field) for field in fields], dtype=np.intp)
        self._batches = []
        contested = [race for race in map(_Race, fields, races) if len(race.field) > 1]
        contested.sort(key=lambda race: -len(race.field))
        while contested:
            count = max(1, MAX_BATCH_CELLS // len(contested[0].field) ** 2)
            self._batches.append(_Batch(contested[:count], boats))
            del contested[:count]

    def __call__(self, strengths: Floats) -> Terms:
        size = self._boats + 1  # the extra boat pads short races, and has no worth
        worths = np.zeros(size)
        worths[:-1] = np.exp(strengths)
        gradient = np.zeros(size)
        half = np.zeros((size, size))
        value = 0.0
        for batch in self._batches:
            value += batch.accumulate(worths, gradient, half)
        half = half[:-1, :-1]
        hessian = half + half.T
        # Adding the same to every strength changes nothing, so each row sums to zero.
        np.fill_diagonal(hessian, hessian.diagonal() - hessian.sum(axis=1))
        return Terms(value, gradient[:-1], hessian)

    def rough_strengths(self, prior_sd: float) -> Floats:
        """A start for Newton's method: the mean log odds of the share of the fleet beaten."""
        sizes = self._field_sizes
        beaten = sizes.cumsum().repeat(sizes) - np.arange(0.5, len(self._finishes))
        showing = np.log(beaten / (sizes.repeat(sizes) - beaten))
        total = np.bincount(self._finishes, showing, self._boats)
        races = np.bincount(self._finishes, minlength=self._boats)
        return np.asarray(total / (races + LUCK_VARIANCE / prior_sd**2))


def stacked_terms(strengths: Floats) -> Terms:
    """Return the terms of one race with no ties, for each row of strengths (rows, finishers).

    The finishers stand in finishing order. It is several times quicker than a call for each row.
    """
    worth = np.exp(strengths)
    tail = np.add.accumulate(worth[:, ::-1], axis=1)[:, ::-1]
    expected = worth * np.add.accumulate(1 / tail, axis=1)
    lead = worth * np.add.accumulate(1 / (tail * tail), axis=1)
    half = np.triu(lead[:, :, None] * worth[:, None, :], 1)
    hessian = half + half.mT
    own = np.arange(worth.shape[1])
    hessian[:, own, own] = -hessian.sum(axis=2)
    return Terms(np.log(worth / tail).sum(axis=1), 1 - expected, hessian)


class _Batch:
    """Races as the columns of one array (longest field, races), padded ahead of the winner."""

    def __init__(self, races: Sequence[_Race], boats: int) -> None:
        width = len(races[0].field)
        padded = [[boats] * (width - len(field)) + field for field, _ in races]
        self._boat = np.array(padded, dtype=np.intp).T.copy()
        self._size = boats + 1
        self._padding = (self._boat == boats).astype(float)
        self._drawn = 1 - self._padding  # 1 where a single boat is drawn from those remaining
        self._ahead, self._behind = _pairs(width)
        self._kept_cells = self._cells() if width <= MAX_KEPT_WIDTH else None

        ties = defaultdict(list)
        for race, (field, order) in enumerate(races):
            if len(field) == len(order):
                continue
            start = width - len(field)
            for block in blocks(order):
                end = start + len(block)
                if len(block) > 1:
                    self._drawn[start:end, race] = 0
                    if end < width:  # a tie for last place is certain, given the rest
                        ties[len(block)].append((race, start))
                start = end
        self._ties = {size: np.array(found).T for size, found in ties.items()}

    def _cells(self) -> Ints:
        """Where in the flattened Hessian each pair of each race belongs."""
        ahead = (self._boat * self._size).take(self._ahead, axis=0)
        return np.asarray(ahead + self._boat.take(self._behind, axis=0)).ravel()

    def accumulate(self, worths: Floats, gradient: Floats, half: Floats) -> float:
        """Add to the gradient and to `half`, and return the log chance.

        Off its diagonal, the Hessian is `half + half.T`.
        """
        worth = worths[self._boat]
        tail = np.add.accumulate(worth[::-1])[::-1]
        value = float(np.vdot(self._drawn, np.log(worth / tail + self._padding)))

        # How often a boat's own worth enters the gradient, and its tail sum each derivative.
        counts = (self._drawn, self._drawn, self._drawn)
        if self._ties:
            counts = (self._drawn.copy(), self._drawn.copy(), self._drawn.copy())
            value += self._accumulate_ties(worth.T, tail.T, [count.T for count in counts], half)
        own, first, second = counts

        expected = worth * np.add.accumulate(first / tail)
        gradient += np.bincount(self._boat.ravel(), (own - expected).ravel(), self._size)
        lead = worth * np.add.accumulate(second / (tail * tail))
        products = lead.take(self._ahead, axis=0)
        products *= worth.take(self._behind, axis=0)
        cells = self._cells() if self._kept_cells is None else self._kept_cells
        np.add.at(half.reshape(-1), cells, products.ravel())
        return value

    def _accumulate_ties(
        self, worth: Floats, tail: Floats, counts: list[Floats], half: Floats
    ) -> float:
        """Each tied block against the boats behind it. Here the arrays have a row for each race."""
        own, first, second = counts
        boat = self._boat.T
        value = 0.0
        for tied, (race, start) in self._ties.items():
            end = start + tied
            block = (race[:, None], start[:, None] + np.arange(tied))
            worth_behind = tail[race, end][:, None]
            chance, slope, curve = block_terms(np.log(worth[block] / worth_behind))
            value += chance
            own[block] += slope
            first[race, end] += slope.sum(axis=1)
            second[race, end] += slope.sum(axis=1) + curve.sum(axis=(1, 2))

            behind = np.arange(boat.shape[1]) >= end[:, None]
            share = worth[race] * behind / worth_behind
            members = boat[block][:, :, None]
            np.add.at(half, (members, boat[block][:, None, :]), curve / 2)
            cross = -curve.sum(axis=2)[:, :, None] * share[:, None, :]
            np.add.at(half, (members, boat[race][:, None, :]), cross)
        return value


@lru_cache(maxsize=16)
def _pairs(width: int) -> tuple[Ints, Ints]:
    """Every pair of positions: the one ahead, and the one behind."""
    ahead, behind = np.triu_indices(width, 1)
    return ahead, behind
