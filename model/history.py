"""A course's races in a form that depends on their content alone, so that work can be reused."""

from collections.abc import Iterable

import numpy as np

from model.memory import content_key
from model.orders import Order, SeasonOrder, blocks, finishers
from model.posterior import Posterior


class Chronicle:
    """Races with the boats renumbered by first finish.

    A later race or a new boat then changes nothing about the earlier races, however the caller
    numbers its boats. `keys[n]` names the first n races, and `boats_seen[n]` finished in them.
    """

    def __init__(self, races: Iterable[SeasonOrder]) -> None:
        self.seasons: list[int] = []
        self.orders: list[Order] = []
        self.keys = [b""]
        self.boats_seen = [0]
        self._numbers: dict[int, int] = {}
        for season, order in races:
            renumbered = self._renumber(order)
            self.seasons.append(season)
            self.orders.append(renumbered)
            self.keys.append(content_key((self.keys[-1], season, renumbered)))
            self.boats_seen.append(len(self._numbers))

    def _renumber(self, order: Order) -> Order:
        numbers = self._numbers
        field = finishers(order)
        renumbered = [numbers.setdefault(boat, len(numbers)) for boat in field]
        if len(field) == len(order):
            return renumbered
        return [tuple(sorted(numbers[boat] for boat in block)) for block in blocks(order)]

    def for_caller(self, seen: Posterior, boats: int, unseen_variance: float) -> Posterior:
        """A belief about the boats seen so far, as one about all `boats` by their own numbers."""
        own = np.array(list(self._numbers)[: len(seen.mean)], dtype=np.intp)
        if len(own) and not 0 <= own.min() <= own.max() < boats:
            raise ValueError(f"boat indices must lie between 0 and {boats - 1}")
        mean = np.zeros(boats)
        mean[own] = seen.mean
        covariance = np.diag(np.full(boats, unseen_variance))
        covariance[np.ix_(own, own)] = seen.covariance
        return Posterior(mean, covariance)
