"""`season` as a forecaster: its belief after each race, and how that turns into a race."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from model.belief import Belief, softmax
from model.forecaster import ModelName
from model.history import Chronicle
from model.orders import Floats, History
from model.season import lottery
from model.season.fitting import DEFAULT_PRIOR_SD, fit_after


class SeasonBelief(Belief):
    """The next boat home is drawn from those remaining with probability softmax(strength)."""

    def luck(self, waits: Floats) -> Floats:
        return -np.log(waits)

    def win_chances(self, strengths: Floats) -> Floats:
        return softmax(strengths)


@dataclass(frozen=True)
class SeasonForecaster:
    """The `Forecaster` that fits each season afresh."""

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

    def has_narrowed(self, history: History, year: int) -> bool:
        return self.prior_sd is None and lottery.verdicts(history, year)[-1]

    def fit(self, history: History, boats: int, year: int) -> Belief:
        sailed = sum(race.season == year for race in history)
        return next(self.walk(history, boats, year, sailed))

    def walk(self, history: History, boats: int, year: int, start: int = 0) -> Iterator[Belief]:
        season = Chronicle(race for race in history if race.season == year)
        if self.prior_sd is None:
            verdicts = lottery.verdicts(history, year)
            prior_sds = [lottery.PRIOR_SD if narrow else DEFAULT_PRIOR_SD for narrow in verdicts]
        else:
            prior_sds = [float(self.prior_sd)] * len(season.keys)
        for sailed in range(start, len(season.keys)):
            seen = fit_after(season, sailed, prior_sds[sailed])
            everyone = season.for_caller(seen, boats, prior_sds[sailed] ** 2)
            yield SeasonBelief(everyone.mean, everyone.covariance)
