"""The Laplace approximation, found by Newton's method."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from model.orders import Floats

MAX_STEPS = 500
MAX_MOVE = 5.0  # per step: a full one can throw a boat so far out that its curvature is lost
LARGE_FLEET = 100
TOLERANCE = 1e-14  # the squared length of the last step, in posterior SDs


class Terms(NamedTuple):
    """A log likelihood with its gradient (n,) and Hessian (n, n), or a stack of each."""

    value: float | Floats
    gradient: Floats
    hessian: Floats


@dataclass(frozen=True)
class Posterior:
    """A Normal belief about strengths: `mean` (boats,) and `covariance` (boats, boats)."""

    mean: Floats
    covariance: Floats

    def of(self, boats: Sequence[int]) -> Self:
        """The belief about these boats alone, in this order."""
        chosen = np.asarray(boats, dtype=np.intp)
        return type(self)(self.mean[chosen], self.covariance[np.ix_(chosen, chosen)])


class NotConvergedError(ArithmeticError):
    """Newton's method found no maximum."""


def laplace(
    likelihood: Callable[[Floats], Terms],
    prior_mean: Floats,
    precision: Floats,
    start: Floats | None = None,
    tolerance: float = TOLERANCE,
) -> tuple[Posterior, Floats]:
    """The posterior under a Normal prior, and its log evidence less half the log of |precision|.

    Problems may be stacked along a first axis, and then share their steps.
    """
    point = prior_mean if start is None else start
    step: Floats = np.zeros(point.shape)
    height = -math.inf
    distance = math.inf
    with np.errstate(all="ignore"):  # an overlong step may overflow; it is then halved
        for _ in range(MAX_STEPS):
            trial = point + step
            value, slope, hessian = likelihood(trial)
            offset = trial - prior_mean
            pull = times(precision, offset)
            reached = _total(value) - float(np.vdot(pull, offset)) / 2
            rose = reached >= height - 1e-11 * (1 + abs(height))
            if not (rose and math.isfinite(np.vdot(hessian, hessian))):
                step = step / 2
                continue
            point = trial
            height = reached
            gradient = slope - pull
            curvature = precision - hessian

            # Each step squares the distance, so the last one is foreseen, and needs no solving.
            if distance * distance < 100 * tolerance:
                covariance, log_determinant = invert(curvature)
                step = times(covariance, gradient)
                if np.vdot(gradient, step) < tolerance:
                    evidence = value - (np.vecdot(pull, offset) + log_determinant) / 2
                    return Posterior(point + step, covariance), evidence
            else:
                step = np.linalg.solve(curvature, gradient[..., None])[..., 0].astype(np.float64)
            distance = float(np.vdot(gradient, step))
            if np.vdot(step, step) > MAX_MOVE**2:
                step = step / max(1.0, np.abs(step).max() / MAX_MOVE)
    raise NotConvergedError(f"no maximum after {MAX_STEPS} steps")


def times(matrix: Floats, vector: Floats) -> Floats:
    """The product of a matrix and a vector, or of a stack of each."""
    return (matrix @ vector[..., None])[..., 0]


def invert(matrix: Floats) -> tuple[Floats, Floats]:
    """The inverse and the log determinant of a positive definite matrix, or of a stack of them."""
    if matrix.shape[-1] > LARGE_FLEET:
        return _invert_in_halves(matrix)
    inverse = np.linalg.inv(matrix)
    return (inverse + inverse.mT) / 2, np.linalg.slogdet(matrix).logabsdet


def _invert_in_halves(matrix: Floats) -> tuple[Floats, Floats]:
    """By the Schur complement. NumPy's `inv` makes no use of symmetry, and takes thrice as long."""
    half = matrix.shape[-1] // 2
    first, between = matrix[..., :half, :half], matrix[..., :half, half:]
    first_inverse, first_log = invert(first)
    link = first_inverse @ between
    second, second_log = invert(matrix[..., half:, half:] - between.mT @ link)
    corner = -link @ second
    inverse = np.block([[first_inverse - corner @ link.mT, corner], [corner.mT, second]])
    return inverse, first_log + second_log


def _total(value: float | Floats) -> float:
    return value if isinstance(value, float) else float(value.sum())
