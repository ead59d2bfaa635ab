"""One race's Laplace step, on a stack of filters with the finishers in the first rows.

The finishers stand last home first, and the likelihood is in weaknesses: minus the strengths.
"""

from collections.abc import Callable

import numpy as np

from model.likelihood import Likelihood
from model.matrices import SMALL, diagonal, invert, times
from model.orders import Floats, Order, blocks, finishers
from model.posterior import Terms, laplace

MAX_NUDGES = 14
SETTLED = 1e-8  # the squared gradient; a last Newton step then finishes the mean
JACOBI_STEPS = 5


def observe(order: Order, mean: Floats, covariance: Floats) -> Floats | float:
    """Update the mean and covariance in place, and return the race's log evidence."""
    count = len(finishers(order))
    if count < 2:
        return 0.0
    if count == len(order) <= SMALL:
        pull = _settled_pull(-mean[:, :count], covariance[:, :count, :count])
        if pull is not None:
            return _update_by_pull(pull, mean, covariance)
    return _update_by_newton(order, mean, covariance)


def _settled_pull(expected: Floats, covariance: Floats) -> Floats | None:
    """The likelihood's gradient at the peak, where `peak = expected + covariance @ gradient`.

    Most races only nudge boats that are well known, and then repeating that equation finds the
    peak with no matrix inverted. None if it does not settle.
    """
    own_variance = np.maximum(covariance.diagonal(axis1=1, axis2=2) - covariance.mean(axis=2), 0)
    pull: Floats = np.zeros(expected.shape)
    weakness = expected
    with np.errstate(all="ignore"):
        for _ in range(MAX_NUDGES):
            worth, share = _worths(weakness)
            drawn = worth * np.add.accumulate(share, axis=1)
            missing = 1 - drawn - pull
            pull += missing / (1 + own_variance * drawn)
            pull -= np.add.reduce(pull, axis=1, keepdims=True) / expected.shape[1]
            if np.vdot(missing, missing) < SETTLED:
                return pull
            weakness = expected + times(covariance, pull)
    return None


def _update_by_pull(pull: Floats, mean: Floats, covariance: Floats) -> Floats:
    """By Woodbury's identity, which takes one linear solve."""
    count = pull.shape[1]
    with_field = covariance[:, :, :count]
    among_field = with_field[:, :count]
    shift = times(among_field, pull)
    value, gradient, hessian = _without_ties(shift - mean[:, :count])
    tightening = np.eye(count) - hessian @ among_field
    loosening = np.asarray(np.linalg.inv(tightening), dtype=np.float64)

    mean -= times(with_field, pull + times(loosening, gradient - pull))
    covariance += with_field @ (loosening @ hessian) @ with_field.mT
    return np.asarray(value - (np.vecdot(pull, shift) + np.linalg.slogdet(tightening)[1]) / 2)


def _update_by_newton(order: Order, mean: Floats, covariance: Floats) -> Floats:
    """For any race. The finishers are fitted, and the others follow by their covariance."""
    count = len(finishers(order))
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
    diagonal(hessian)[:] -= drawn
    return Terms(np.log(worth * share).sum(axis=1), 1 - drawn, hessian)


def _worths(weakness: Floats) -> tuple[Floats, Floats]:
    """Each boat's worth, and one over the tail sum from it on."""
    worth = np.exp(weakness)
    return worth, 1 / np.add.accumulate(worth[:, ::-1], axis=1)[:, ::-1]
