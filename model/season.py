"""The `season` model: one strength per boat and season, fitted afresh."""

from collections.abc import Sequence

import numpy as np

from model.likelihood import Likelihood
from model.orders import Order
from model.posterior import Posterior, laplace

DEFAULT_PRIOR_SD = 2.0


def fit(races: Sequence[Order], boats: int, prior_sd: float = DEFAULT_PRIOR_SD) -> Posterior:
    """The Laplace posterior of Plackett-Luce strengths under independent Normal priors."""
    if not 0 < prior_sd < np.inf:
        raise ValueError("prior_sd must be a positive number")
    posterior, _ = laplace(Likelihood(races, boats), np.zeros(boats), np.eye(boats) / prior_sd**2)
    return posterior
