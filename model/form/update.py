"""One race's Laplace step, on a stack of filters with the finishers in the first rows.

The finishers stand last home first, and the likelihood is in weaknesses: minus the strengths.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from model.likelihood import Likelihood, stacked_terms
from model.orders import Floats, Order, blocks
from model.posterior import Terms, invert, laplace, times

JACOBI_STEPS = 5


def observe(order: Order, mean: Floats, covariance: Floats) -> Floats | float:
    """Update the mean and covariance in place, and return the race's log evidence.

    The finishers are fitted, and the boats ashore follow by their covariance with them.
    """
    block_sizes = tuple(len(block) for block in blocks(order[::-1]))
    count = sum(block_sizes)
    if count < 2:
        return 0.0
    field = slice(count)
    ashore = slice(count, None)
    precision, log_determinant = invert(covariance[:, field, field])
    expected = -mean[:, field]
    likelihood = _stacked_likelihood(block_sizes)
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


@lru_cache(maxsize=64)
def _stacked_likelihood(block_sizes: tuple[int, ...]) -> Callable[[Floats], Terms]:
    """For each filter, the likelihood that the rows come in their own order, with these ties."""
    count = sum(block_sizes)
    if count == len(block_sizes):
        return stacked_terms
    rows = iter(range(count))
    order = [tuple(next(rows) for _ in range(size)) for size in block_sizes]
    likelihood = Likelihood([order], count)

    def stacked(weaknesses: Floats) -> Terms:
        values, gradients, hessians = zip(*map(likelihood, weaknesses), strict=True)
        return Terms(np.array(values), np.array(gradients), np.array(hessians))

    return stacked


def _near_the_peak(prior_mean: Floats, precision: Floats) -> Floats:
    """A start for Newton's method, from Jacobi steps that ignore ties and need no Hessian."""
    stiffness = precision.diagonal(axis1=1, axis2=2)
    level = precision.sum(axis=2)
    level /= level.sum(axis=1, keepdims=True)
    shift = np.zeros_like(prior_mean)
    for _ in range(JACOBI_STEPS):
        worth = np.exp(prior_mean + shift)
        tail = worth[:, ::-1].cumsum(axis=1)[:, ::-1]
        drawn = worth * (1 / tail).cumsum(axis=1)
        shift += (1 - drawn - times(precision, shift)) / (stiffness + drawn)
        shift -= np.vecdot(level, shift)[:, None]  # a race says nothing about the fleet's level
    return prior_mean + shift
