"""The choice between the two models, and the rule for when a boat has odds at all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from model import form, season
from model.orders import SeasonOrder
from model.posterior import Posterior

ModelName = Literal["season", "form"]
MODEL_NAMES: tuple[ModelName, ...] = ("season", "form")
MIN_FINISHES = 3


def qualifies(finishes: int) -> bool:
    """The three-finish rule. Every reply, post, chart and score asks here."""
    return finishes >= MIN_FINISHES


@dataclass(frozen=True)
class Forecaster:
    name: ModelName = "season"
    prior_sd: float = season.DEFAULT_PRIOR_SD  # `form` learns its own

    @property
    def remembers(self) -> bool:
        """Whether earlier seasons inform this one."""
        return self.name == "form"

    @property
    def from_last(self) -> bool:
        """Whether places are drawn from last upward."""
        return self.name == "form"

    def counts_finishes_from(self, year: int) -> int:
        return year - 1 if self.remembers else year

    def fit(self, history: Sequence[SeasonOrder], boats: int, year: int) -> Posterior:
        """The belief about the next race of `year`, after these races."""
        if self.remembers:
            return form.fit(history, boats, year)
        orders = [race.order for race in history if race.season == year]
        return season.fit(orders, boats, self.prior_sd)

    def walk(self, history: Sequence[SeasonOrder], boats: int) -> Iterator[Callable[[], Posterior]]:
        """For each race, a function that gives the belief before it."""
        if self.remembers:
            for posterior in form.forecasts(history, boats):
                yield partial(posterior.of, range(boats))
        else:
            for index, race in enumerate(history):
                yield partial(self.fit, history[:index], boats, race.season)
