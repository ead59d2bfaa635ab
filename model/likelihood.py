"""The Plackett-Luce log likelihood with its gradient and Hessian, ties summed over.

For one race with worths `w = exp(strength)` in finishing order and tail sums `S`, the gradient is
`1 - w * cumsum(1/S)`, and for i ahead of j the Hessian is `w[i] * w[j] * cumsum(1/S^2)[i]`.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from model.orders import Floats, Ints, Order, blocks, finishers
from model.posterior import Terms
from model.ties import block_terms

MAX_BATCH_CELLS = 250_000  # bounds memory, and keeps one huge race from padding all the others
MAX_KEPT_WIDTH = 100  # the pairs of larger races are listed afresh each time, to save memory


class Likelihood:
    """One term per race, as a function of the boats' strengths."""

    def __init__(self, races: Sequence[Order], boats: int) -> None:
        self._boats = boats
        fields = [finishers(order) for order in races]
        if any(len(set(field)) < len(field) for field in fields):
            raise ValueError("a boat appears twice in one race")
        if not set().union(*fields).issubset(range(boats)):
            raise ValueError(f"boat indices must lie between 0 and {boats - 1}")

        contested = [race for race in zip(fields, races, strict=True) if len(race[0]) > 1]
        contested.sort(key=lambda race: -len(race[0]))
        self._batches = []
        while contested:
            count = max(1, MAX_BATCH_CELLS // len(contested[0][0]) ** 2)
            self._batches.append(_Batch(contested[:count], boats))
            del contested[:count]

    def __call__(self, strengths: Floats) -> Terms:
        size = self._boats + 1  # the extra boat pads short races, and has no worth
        worths = np.zeros(size)
        np.exp(strengths, out=worths[:-1])
        gradient = np.zeros(size)
        half = np.zeros((size, size))
        value = 0.0
        for batch in self._batches:
            value += batch.accumulate(worths, gradient, half)
        half = half[:-1, :-1]
        hessian = half + half.T
        # Adding the same to every strength changes nothing, so each row sums to zero.
        diagonal = hessian.reshape(-1)[::size]
        diagonal -= hessian.sum(axis=1)
        return Terms(value, gradient[:-1], hessian)

    def rough_strengths(self, prior_sd: float) -> Floats:
        """A start for Newton's method, from how far up the fleet each boat has finished."""
        size = self._boats + 1
        total = np.zeros(size)
        races = np.full(size, 1.6 / prior_sd**2)  # 1.6 is the variance of one race's luck
        for batch in self._batches:
            boat = batch.boat.ravel()
            total += np.bincount(boat, batch.showings().ravel(), size)
            races += np.bincount(boat, minlength=size)
        total /= races
        return total[:-1]


class _Batch:
    """Races as the columns of one array (longest field, races), padded ahead of the winner."""

    def __init__(self, races: Sequence[tuple[list[int], Order]], boats: int) -> None:
        width = len(races[0][0])
        padded = [[boats] * (width - len(field)) + field for field, _ in races]
        self.boat = np.array(padded, dtype=np.intp).T.copy()
        self._size = boats + 1
        self._padding = (self.boat == boats).astype(float)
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
        ahead = (self.boat * self._size).take(self._ahead, axis=0)
        return np.asarray(ahead + self.boat.take(self._behind, axis=0)).ravel()

    def showings(self) -> Floats:
        """The log odds of the share of its fleet that each finisher beat."""
        beaten = np.arange(len(self.boat) - 0.5, 0, -1)[:, None]
        fleet = len(self.boat) - self._padding.sum(axis=0)
        return np.asarray(np.log(beaten / np.maximum(fleet - beaten, 0.5)))

    def accumulate(self, worths: Floats, gradient: Floats, half: Floats) -> float:
        """Add to the gradient and to `half`, and return the log chance.

        Off its diagonal, the Hessian is `half + half.T`.
        """
        worth = worths[self.boat]
        tail = np.add.accumulate(worth[::-1])[::-1]
        value = float(np.vdot(self._drawn, np.log(worth / tail + self._padding)))

        # How often a boat's own worth enters the gradient, and its tail sum each derivative.
        counts = (self._drawn, self._drawn, self._drawn)
        if self._ties:
            counts = (self._drawn.copy(), self._drawn.copy(), self._drawn.copy())
            value += self._accumulate_ties(worth.T, tail.T, [count.T for count in counts], half)
        own, first, second = counts

        expected = worth * np.add.accumulate(first / tail)
        gradient += np.bincount(self.boat.ravel(), (own - expected).ravel(), self._size)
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
        boat = self.boat.T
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
