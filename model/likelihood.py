"""The Plackett-Luce log likelihood with its gradient and Hessian, ties summed over."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from model.orders import Floats, Order, blocks, finishers
from model.posterior import Terms
from model.ties import block_terms

MAX_BATCH_CELLS = 250_000  # bounds memory, and keeps one huge race from padding all the others


class Likelihood:
    """One term per race, as a function of the boats' strengths."""

    def __init__(self, races: Sequence[Order], boats: int) -> None:
        self._boats = boats
        fields = [(finishers(order), order) for order in races]
        for field, _ in fields:
            if len(set(field)) < len(field):
                raise ValueError("a boat appears twice in one race")
            if field and not 0 <= min(field) <= max(field) < boats:
                raise ValueError(f"boat indices must lie between 0 and {boats - 1}")
        fields = sorted((f for f in fields if len(f[0]) > 1), key=lambda f: -len(f[0]))
        self._batches = []
        start = 0
        while start < len(fields):
            count = max(1, MAX_BATCH_CELLS // len(fields[start][0]) ** 2)
            self._batches.append(_Batch(fields[start : start + count], boats))
            start += count

    def __call__(self, strengths: Floats) -> Terms:
        size = self._boats + 1  # the extra boat pads short races, and has no worth
        padded = np.zeros(size)
        padded[:-1] = strengths
        value, gradient, half = 0.0, np.zeros(size), np.zeros((size, size))
        for batch in self._batches:
            value += batch.accumulate(padded, gradient, half)
        return Terms(value, gradient[:-1], (half + half.T)[:-1, :-1])


class _Batch:
    """Races padded into one array of shape (races, longest field)."""

    def __init__(self, fields: Sequence[tuple[list[int], Order]], boats: int) -> None:
        width = len(fields[0][0])
        self._boat = np.array([field + [boats] * (width - len(field)) for field, _ in fields])
        self._sailed = (self._boat < boats).astype(float)
        self._padding = 1 - self._sailed
        self._drawn = self._sailed.copy()  # 1 where a single boat is drawn from those remaining
        self._ahead, self._behind = np.nonzero(np.arange(width)[:, None] < np.arange(width))
        ties = defaultdict(list)
        for race, (field, order) in enumerate(fields):
            if len(field) == len(order):
                continue
            start = 0
            for block in blocks(order):
                end = start + len(block)
                if len(block) > 1:
                    self._drawn[race, start:end] = 0
                    if end < len(field):  # a tie for last place is certain, given the rest
                        ties[len(block)].append((race, start))
                start = end
        self._ties = {size: np.array(found).T for size, found in ties.items()}

    def accumulate(self, strengths: Floats, gradient: Floats, half: Floats) -> float:
        """Add to the gradient and to `half` (Hessian = half + half.T); return the log chance."""
        boat, size = self._boat, len(strengths)
        strength = strengths[boat]
        worth = np.exp(strength) * self._sailed
        tail = worth[:, ::-1].cumsum(axis=1)[:, ::-1] + self._padding
        log_tail = np.log(tail)
        value = float(((strength - log_tail) * self._drawn).sum())

        # How often each tail sum enters the first and the second derivative.
        own = first = second = self._drawn
        if self._ties:
            own, first, second = own.copy(), first.copy(), second.copy()
        for tied, (race, start) in self._ties.items():
            end = start + tied
            cells = race[:, None], start[:, None] + np.arange(tied)
            chance, slope, curve = block_terms(strength[cells] - log_tail[race, end][:, None])
            value += chance
            own[cells] += slope
            first[race, end] += slope.sum(axis=1)
            second[race, end] += slope.sum(axis=1) + curve.sum(axis=(1, 2))
            behind = np.arange(boat.shape[1]) >= end[:, None]
            share = worth[race] * behind / tail[race, end][:, None]
            members = boat[cells][:, :, None]
            np.add.at(half, (members, boat[cells][:, None, :]), curve / 2)
            cross = -curve.sum(axis=2)[:, :, None] * share[:, None, :]
            np.add.at(half, (members, boat[race][:, None, :]), cross)

        expected = worth * (first / tail).cumsum(axis=1)
        lead = worth * (second / tail**2).cumsum(axis=1)
        flat = boat.ravel()
        gradient += np.bincount(flat, (own - expected).ravel(), size)
        half.flat[:: size + 1] += np.bincount(flat, (lead * worth - expected).ravel(), size) / 2
        pairs = (boat * size).T[self._ahead] + boat.T[self._behind]
        products = lead.T[self._ahead] * worth.T[self._behind]
        half += np.bincount(pairs.ravel(), products.ravel(), size * size).reshape(size, size)
        return value
