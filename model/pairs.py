"""Head-to-head chances and records."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from model.orders import Floats, Ints, Order, finishers, steps
from model.posterior import Posterior

NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(32)
WEIGHTS = _WEIGHTS / _WEIGHTS.sum()
Z_90 = NormalDist().inv_cdf(0.95)


class PairChances(NamedTuple):
    """Chances with the ends of their central 90% intervals."""

    probability: Floats
    low: Floats
    high: Floats


def head_to_head(posterior: Posterior, boat: ArrayLike, opponent: ArrayLike) -> PairChances:
    """The chance that `boat` is ahead if both finish, by Gauss-Hermite. Indices broadcast."""
    a = np.asarray(boat)
    b = np.asarray(opponent)
    covariance = posterior.covariance
    lead = posterior.mean[a] - posterior.mean[b]
    sd = np.sqrt(np.maximum(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b], 0))
    probability = logistic(lead[..., None] + sd[..., None] * NODES) @ WEIGHTS
    return PairChances(probability, logistic(lead - Z_90 * sd), logistic(lead + Z_90 * sd))


def logistic(lead: Floats) -> Floats:
    odds_against: Floats = np.exp(np.minimum(-lead, 700))  # any more would overflow
    return 1 / (1 + odds_against)


class PairRecords:
    """Every pair's record: `wins[a, b]` and `ties[a, b]` in the races that both finished."""

    def __init__(self, boats: int) -> None:
        self.wins: Ints = np.zeros((boats, boats), dtype=np.intp)
        self.ties: Ints = np.zeros((boats, boats), dtype=np.intp)

    @property
    def finishes(self) -> Ints:
        return self.ties.diagonal()  # a finisher ties with itself

    def add(self, order: Order) -> None:
        field = np.array(finishers(order), dtype=np.intp)
        step = np.array(steps(order))
        cells = np.ix_(field, field)
        self.wins[cells] += step[:, None] < step
        self.ties[cells] += step[:, None] == step
