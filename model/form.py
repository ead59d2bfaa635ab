"""The `form` model: strengths that drift and carry over, filtered one race at a time.

The likelihood is Plackett-Luce from last place upward, since bad days are commoner than
brilliant ones. One filter runs for each candidate spread of the fleet, and the forecast weighs
them by how well they predicted the races so far.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from model.belief import Belief
from model.forecaster import ModelName
from model.likelihood import Likelihood
from model.orders import Floats, History, SeasonOrder, blocks, finishers
from model.posterior import Posterior, laplace

SPREADS = (0.3, 0.6, 1.2, 2.4)  # SD of strengths, from a handicap lottery to an open fleet
DRIFT = 0.03  # SD of the change between two races, as a share of the spread
CARRY_OVER = 0.95  # correlation between one season's last race and the next one's first


def persistence(seasons_apart: int) -> float:
    """The correlation of a boat's strength from one race to the next."""
    return float(CARRY_OVER**seasons_apart if seasons_apart else np.sqrt(1 - DRIFT**2))


class _Filter:
    """The belief about every boat, given one spread."""

    def __init__(self, spread: float, boats: int) -> None:
        self._variance = spread**2
        self.mean = np.zeros(boats)
        self.covariance = self._variance * np.eye(boats)
        self.log_evidence = 0.0

    def age(self, correlation: float) -> None:
        """Move towards the prior. A boat that has not raced yet stays exactly at it."""
        self.mean *= correlation
        self.covariance *= correlation**2
        self.covariance.flat[:: len(self.mean) + 1] += (1 - correlation**2) * self._variance

    def observe(self, field: list[int], last_first: Likelihood) -> None:
        before = Posterior(self.mean, self.covariance).of(field)
        precision = np.asarray(np.linalg.inv(before.covariance), dtype=np.float64)
        weakness, height = laplace(last_first, -before.mean, precision)
        self.log_evidence += height + np.linalg.slogdet(weakness.covariance @ precision)[1] / 2
        gain = self.covariance[:, field] @ precision
        self.mean += gain @ (-weakness.mean - before.mean)
        self.covariance += gain @ (weakness.covariance - before.covariance) @ gain.T


def _blend(filters: Sequence[_Filter]) -> Posterior:
    """One Normal with the mean and covariance of the evidence-weighted mixture."""
    weights = softmax([each.log_evidence for each in filters])
    means = np.array([each.mean for each in filters])
    mean = weights @ means
    covariance = (means - mean).T * weights @ (means - mean)
    for weight, each in zip(weights, filters, strict=True):
        covariance += weight * each.covariance
    return Posterior(mean, covariance)


def _walk(history: Sequence[SeasonOrder], boats: int) -> Iterator[list[_Filter]]:
    """The filters as they stand on the start line of each race."""
    filters = [_Filter(spread, boats) for spread in SPREADS]
    previous = history[0].season if history else 0
    for season, order in history:
        for each in filters:
            each.age(persistence(season - previous))
        previous = season
        yield filters
        field = finishers(order)
        if len(field) > 1:
            local = {boat: index for index, boat in enumerate(field)}
            upward = [tuple(local[boat] for boat in block) for block in blocks(order)][::-1]
            last_first = Likelihood([upward], len(field))
            for each in filters:
                each.observe(field, last_first)


class FormBelief(Belief):
    """Boats drop out at the rate exp(-strength), last place first."""

    def luck(self, waits: Floats) -> Floats:
        return np.log(waits)

    def win_chances(self, strengths: Floats) -> Floats:
        rate = np.exp(strengths.max(axis=1, keepdims=True) - strengths)
        wins = np.zeros_like(strengths)
        for time in np.exp(np.arange(-7.0, 3.2, 0.25)):  # the trapezoid rule in log time
            dose = np.minimum(rate * time, 60.0)
            still_in = np.exp(-dose)
            out = 1 - still_in
            wins += dose * still_in / out * out.prod(axis=1, keepdims=True)
        return np.asarray(wins / wins.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class FormForecaster:
    @property
    def name(self) -> ModelName:
        return "form"

    @property
    def label(self) -> str:
        return self.name

    @property
    def tunable(self) -> bool:
        return False

    def learns_from(self, year: int) -> int:
        return 0

    def counts_finishes_from(self, year: int) -> int:
        return year - 1

    def fit(self, history: History, boats: int, year: int) -> Belief:
        sailed = sum(race.season == year for race in history)
        return next(self.walk(history, boats, year, sailed))

    def walk(self, history: History, boats: int, year: int, start: int = 0) -> Iterator[Belief]:
        races = [race for race in history if race.season <= year]
        first = start + sum(race.season < year for race in races)
        for sailed, filters in enumerate(_walk([*races, SeasonOrder(year, [])], boats)):
            if sailed >= first:
                blend = _blend(filters)
                yield FormBelief(blend.mean, blend.covariance)
