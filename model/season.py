"""The `season` model: one strength per boat and season, fitted afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from model.belief import Belief
from model.forecaster import ModelName
from model.likelihood import Likelihood
from model.orders import Floats, History, Order
from model.posterior import Posterior, laplace

DEFAULT_PRIOR_SD = 2.0


def fit(races: Sequence[Order], boats: int, prior_sd: float = DEFAULT_PRIOR_SD) -> Posterior:
    """The Laplace posterior of Plackett-Luce strengths under independent Normal priors."""
    if not 0 < prior_sd < np.inf:
        raise ValueError("prior_sd must be a positive number")
    posterior, _ = laplace(Likelihood(races, boats), np.zeros(boats), np.eye(boats) / prior_sd**2)
    return posterior


class SeasonBelief(Belief):
    """The next boat home is drawn from those remaining with probability softmax(strength)."""

    def luck(self, waits: Floats) -> Floats:
        return -np.log(waits)

    def win_chances(self, strengths: Floats) -> Floats:
        worth = np.exp(strengths - strengths.max(axis=1, keepdims=True))
        return np.asarray(worth / worth.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class SeasonForecaster:
    prior_sd: float | None = None  # None unless someone has set it

    @property
    def name(self) -> ModelName:
        return "season"

    @property
    def label(self) -> str:
        return self.name if self.prior_sd is None else f"{self.name} (prior_sd {self.prior_sd:g})"

    @property
    def tunable(self) -> bool:
        return True

    def learns_from(self, year: int) -> int:
        return year

    def counts_finishes_from(self, year: int) -> int:
        return year

    def fit(self, history: History, boats: int, year: int) -> Belief:
        sailed = sum(race.season == year for race in history)
        return next(self.walk(history, boats, year, sailed))

    def walk(self, history: History, boats: int, year: int, start: int = 0) -> Iterator[Belief]:
        orders = [race.order for race in history if race.season == year]
        for sailed in range(start, len(orders) + 1):
            posterior = fit(orders[:sailed], boats, self.prior_sd or DEFAULT_PRIOR_SD)
            yield SeasonBelief(posterior.mean, posterior.covariance)
