"""The belief about every boat, carried from race to race by a Laplace step for each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.likelihood import Likelihood
from model.matrices import invert, times
from model.orders import Floats, Ints, Order, blocks, finishers
from model.posterior import Posterior, Terms, laplace

SPREADS = (0.3, 0.6, 1.2, 2.4)  # SD of strengths, from a handicap lottery to an open fleet
DRIFT = 0.03  # SD of the change between two races, as a share of the spread
CARRY_OVER = 0.95  # correlation between one season's last race and the next one's first
JACOBI_STEPS = 5


def persistence(seasons_apart: int) -> float:
    """The correlation of a boat's strength from one race to the next."""
    return float(CARRY_OVER**seasons_apart if seasons_apart else (1 - DRIFT**2) ** 0.5)


@dataclass(frozen=True)
class Filters:
    """One filter for each spread, stacked along the first axis, over the boats seen so far.

    The last race's finishers have the first rows, so that a race updates whole blocks.
    """

    boats: Ints  # the boat of each row
    mean: Floats  # (spreads, boats)
    covariance: Floats  # (spreads, boats, boats)
    log_evidence: Floats  # (spreads,)

    @classmethod
    def before_any_race(cls) -> "Filters":
        count = len(SPREADS)
        return cls(np.arange(0), np.zeros((count, 0)), np.zeros((count, 0, 0)), np.zeros(count))

    def joined_by_boats_up_to(self, boats: int) -> "Filters":
        """New boats start at the prior."""
        seen = len(self.boats)
        if boats == seen:
            return self
        new = np.arange(seen, boats)
        mean = np.zeros((len(SPREADS), boats))
        mean[:, :seen] = self.mean
        covariance = np.zeros((len(SPREADS), boats, boats))
        covariance[:, :seen, :seen] = self.covariance
        covariance[:, new, new] = np.square(SPREADS)[:, None]
        return Filters(np.concatenate([self.boats, new]), mean, covariance, self.log_evidence)

    def after(self, order: Order, correlation: float) -> "Filters":
        """Strengths drift, the race updates its finishers, and the others follow."""
        last_first = self.boats.argsort()[finishers(order)[::-1]]
        is_ashore = np.ones(len(self.boats), dtype=bool)
        is_ashore[last_first] = False
        rows = np.concatenate([last_first, is_ashore.nonzero()[0]])

        mean = correlation * self.mean.take(rows, axis=1)
        covariance = self.covariance.take(rows, axis=1).take(rows, axis=2)
        covariance *= correlation**2
        _diagonal(covariance)[:] += (1 - correlation**2) * np.square(SPREADS)[:, None]
        evidence = _observe(order, len(last_first), mean, covariance)
        return Filters(self.boats[rows], mean, covariance, self.log_evidence + evidence)

    def blend(self, correlation: float) -> tuple[Posterior, float]:
        """The evidence-weighted mixture as one Normal, after drifting to the next race.

        Also its variance for a boat that has not been seen.
        """
        weights = np.exp(self.log_evidence - self.log_evidence.max())
        weights /= weights.sum()
        prior_variance = float(weights @ np.square(SPREADS))
        mean = weights @ self.mean
        between = (self.mean - mean).T * weights @ (self.mean - mean)
        covariance = correlation**2 * (between + np.einsum("s,sab->ab", weights, self.covariance))
        _diagonal(covariance)[:] += (1 - correlation**2) * prior_variance
        by_number = self.boats.argsort().tolist()
        return Posterior(correlation * mean, covariance).of(by_number), prior_variance


def _observe(order: Order, count: int, mean: Floats, covariance: Floats) -> Floats | float:
    """Update in place, with the finishers in the first rows. Returns the race's log evidence."""
    if count < 2:
        return 0.0
    field = slice(count)
    ashore = slice(count, None)
    precision, log_determinant = invert(covariance[:, field, field])
    expected = -mean[:, field]
    likelihood = _without_ties if count == len(order) else _with_ties(order)
    start = _near_the_peak(expected, precision)
    weakness, evidence = laplace(likelihood, expected, precision, start)

    gain = covariance[:, ashore, field] @ precision
    link = gain @ weakness.covariance
    covariance[:, ashore, ashore] += (link - covariance[:, ashore, field]) @ gain.mT
    covariance[:, ashore, field] = link
    covariance[:, field, ashore] = link.mT
    covariance[:, field, field] = weakness.covariance
    mean[:, ashore] += times(gain, expected - weakness.mean)
    mean[:, field] = -weakness.mean
    return evidence - log_determinant / 2


def _near_the_peak(prior_mean: Floats, precision: Floats) -> Floats:
    """A start for Newton's method, from Jacobi steps that ignore ties and need no Hessian."""
    stiffness = precision.diagonal(axis1=1, axis2=2)
    level = precision.sum(axis=2)
    level /= level.sum(axis=1, keepdims=True)
    shift = np.zeros_like(prior_mean)
    for _ in range(JACOBI_STEPS):
        worth, share = _worths(prior_mean + shift)
        drawn = worth * np.add.accumulate(share, axis=1)
        shift += (1 - drawn - times(precision, shift)) / (stiffness + drawn)
        shift -= np.vecdot(level, shift)[:, None]  # a race says nothing about the fleet's level
    return prior_mean + shift


def _with_ties(order: Order) -> Callable[[Floats], Terms]:
    """The race's likelihood, for a stack of its finishers' weaknesses, last home first."""
    count = len(finishers(order))
    positions = iter(range(count))
    upward = [tuple(next(positions) for _ in block) for block in blocks(order[::-1])]
    likelihood = Likelihood([upward], count)

    def stacked(weaknesses: Floats) -> Terms:
        values, gradients, hessians = zip(*map(likelihood, weaknesses), strict=True)
        return Terms(np.array(values), np.array(gradients), np.array(hessians))

    return stacked


def _without_ties(weakness: Floats) -> Terms:
    """The same for a race with no ties, by the formulas of `model.likelihood`."""
    worth, share = _worths(weakness)
    drawn = worth * np.add.accumulate(share, axis=1)
    squares = np.add.accumulate(share * share, axis=1)
    hessian = np.minimum(squares[:, :, None], squares[:, None, :])
    hessian *= worth[:, :, None]
    hessian *= worth[:, None, :]
    _diagonal(hessian)[:] -= drawn
    return Terms(np.log(worth * share).sum(axis=1), 1 - drawn, hessian)


def _worths(weakness: Floats) -> tuple[Floats, Floats]:
    """Each boat's worth, and one over the tail sum from it on."""
    worth = np.exp(weakness)
    return worth, 1 / np.add.accumulate(worth[:, ::-1], axis=1)[:, ::-1]


def _diagonal(matrices: Floats) -> Floats:
    """A view that can be written to, of contiguous matrices (..., n, n)."""
    size = matrices.shape[-1]
    return matrices.reshape(*matrices.shape[:-2], size * size)[..., :: size + 1]
