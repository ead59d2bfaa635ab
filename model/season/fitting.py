"""One season's strengths, at once or race by race."""

from collections.abc import Sequence

import numpy as np

from model.history import Chronicle
from model.likelihood import Likelihood
from model.memory import MEGABYTE, Memory, content_key
from model.orders import Floats, Order
from model.posterior import Posterior, laplace

DEFAULT_PRIOR_SD = 2.0
WARM_TOLERANCE = 1e-20  # so fine that where the search began leaves no trace

_fits: Memory[Posterior] = Memory(32 * MEGABYTE, lambda fitted: fitted.covariance.nbytes)


def fit(races: Sequence[Order], boats: int, prior_sd: float = DEFAULT_PRIOR_SD) -> Posterior:
    """The Laplace posterior of Plackett-Luce strengths under independent Normal priors."""
    precision = _precision(boats, prior_sd)
    likelihood = Likelihood(races, boats)
    start = likelihood.rough_strengths(prior_sd)
    posterior, _ = laplace(likelihood, np.zeros(boats), precision, start)
    return posterior


def fit_after(season: Chronicle, sailed: int, prior_sd: float) -> Posterior:
    """The same after the season's first races, over the boats seen in them, and remembered.

    The search starts from the fit of one race earlier, if that is remembered.
    """
    key = content_key(season.keys[sailed], prior_sd)
    if known := _fits.recall(key):
        return known
    boats = season.boats_seen[sailed]
    precision = _precision(boats, prior_sd)
    likelihood = Likelihood(season.orders[:sailed], boats)
    if sailed and (earlier := _fits.recall(content_key(season.keys[sailed - 1], prior_sd))):
        start = np.concatenate([earlier.mean, np.zeros(boats - len(earlier.mean))])
    else:
        start = likelihood.rough_strengths(prior_sd)
    posterior, _ = laplace(likelihood, np.zeros(boats), precision, start, WARM_TOLERANCE)
    _fits.remember(key, posterior)
    return posterior


def _precision(boats: int, prior_sd: float) -> Floats:
    if not 0 < prior_sd < np.inf:
        raise ValueError("prior_sd must be a positive number")
    return np.eye(boats) / prior_sd**2
