"""The Laplace approximation, found by Newton's method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from model.orders import Floats

MAX_STEPS = 500
MAX_MOVE = 5.0  # per step: a full one can throw a boat so far out that its curvature is lost


class Terms(NamedTuple):
    """A log likelihood with its gradient (n,) and Hessian (n, n)."""

    value: float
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
    pass


def laplace(
    likelihood: Callable[[Floats], Terms], prior_mean: Floats, precision: Floats
) -> tuple[Posterior, float]:
    """The posterior under a Normal prior, and the log of prior times likelihood at its peak."""
    point, step = prior_mean, np.zeros_like(prior_mean)
    height = -np.inf
    with np.errstate(all="ignore"):  # an overlong step may overflow; it is then halved
        for _ in range(MAX_STEPS):
            trial = point + step
            terms = likelihood(trial)
            pull = precision @ (trial - prior_mean)
            reached = terms.value - float(pull @ (trial - prior_mean)) / 2
            rose = reached >= height - 1e-11 * (1 + abs(height))
            if not (rose and np.isfinite(terms.hessian).all()):
                step = step / 2
                continue
            point, height = trial, reached
            gradient, curvature = terms.gradient - pull, precision - terms.hessian
            step = np.asarray(np.linalg.solve(curvature, gradient), dtype=np.float64)
            if gradient @ step < 1e-14:
                covariance = np.linalg.inv(curvature)
                return Posterior(point + step, (covariance + covariance.T) / 2), height
            step = step / max(1.0, np.abs(step).max() / MAX_MOVE)
    raise NotConvergedError(f"no maximum after {MAX_STEPS} steps")
