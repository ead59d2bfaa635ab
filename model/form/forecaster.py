"""`form` as a forecaster: its belief after each race, and how that turns into a race."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from model.belief import Belief, softmax
from model.forecaster import ModelName
from model.form.filters import Filters, persistence
from model.history import Chronicle
from model.memory import MEGABYTE, Memory
from model.orders import Floats, History

CHANCES_AT_ONCE = 30_000  # fits in the processor's cache
LATEST_KEPT = 4  # a correction, or a post's comparison, goes back a race or two

_filters: Memory[Filters] = Memory(64 * MEGABYTE, lambda filters: filters.covariance.nbytes)


class FormBelief(Belief):
    """In half of the races boats drop out from last place upward, at the rate exp(-strength).

    That alone gives an outsider too few lucky days, so in the other half the whole fleet's luck
    is negated. The gap between two boats' luck is symmetric, so a pair's odds are the same in both.
    """

    def luck(self, waits: Floats) -> Floats:
        # The draws are split into halves, since each half of Sobol's points is evenly spread too.
        is_negated = np.zeros(waits.shape, dtype=bool)
        is_negated[len(waits) // 2 :] = True
        if waits.ndim == 3:  # a draw has several races, which take turns
            is_negated[:, 1::2] ^= True
        luck = np.log(waits)
        return np.where(is_negated, -luck, luck)

    def win_chances(self, strengths: Floats) -> Floats:
        parts = np.array_split(strengths, 1 + strengths.size // CHANCES_AT_ONCE)
        dropping_out = np.vstack([_survives_longest(part) for part in parts])
        return (dropping_out + softmax(strengths)) / 2


def _survives_longest(strengths: Floats) -> Floats:
    """The integral over time of dropping out then, with every other boat already out."""
    weakness = np.minimum(strengths.max(axis=1, keepdims=True) - strengths, 20)
    rate = np.exp(weakness.T, dtype=np.float32, order="C")
    wins = np.zeros_like(rate)
    for time in np.exp(np.arange(-7.0, 3.2, 0.25)).tolist():  # the trapezoid rule in log time
        dose = np.minimum(rate * time, 60.0)
        still_in = np.exp(-dose)
        out = 1 - still_in
        wins += dose * still_in / out * out.prod(axis=0)
    chances = wins.T.astype(np.float64)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class FormForecaster:
    """The `Forecaster` whose strengths drift and carry over. It has no settings."""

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

    def has_narrowed(self, history: History, year: int) -> bool:
        return False

    def fit(self, history: History, boats: int, year: int) -> Belief:
        sailed = sum(race.season == year for race in history)
        return next(self.walk(history, boats, year, sailed))

    def walk(self, history: History, boats: int, year: int, start: int = 0) -> Iterator[Belief]:
        races = Chronicle(race for race in history if race.season <= year)
        first = start + sum(season < year for season in races.seasons)
        for sailed, filters in enumerate(_filters_from(races, first), first):
            seasons_apart = year - races.seasons[sailed - 1] if sailed else 0
            seen, unseen_variance = filters.blend(persistence(seasons_apart))
            everyone = races.for_caller(seen, boats, unseen_variance)
            yield FormBelief(everyone.mean, everyone.covariance)


def _filters_from(races: Chronicle, first: int) -> Iterator[Filters]:
    """The filters after `first`, `first + 1` ... and all races, from the nearest remembered."""
    total = len(races.orders)
    resumed = first
    filters = _filters.recall(races.keys[resumed])
    while filters is None and resumed > 0:
        resumed -= 1
        filters = _filters.recall(races.keys[resumed])
    filters = filters or Filters.before_any_race()
    if resumed == first:
        yield filters

    for sailed in range(resumed + 1, total + 1):
        season = races.seasons[sailed - 1]
        seasons_apart = season - races.seasons[max(sailed - 2, 0)]
        filters = filters.joined_by_boats_up_to(races.boats_seen[sailed])
        filters = filters.after(races.orders[sailed - 1], persistence(seasons_apart))
        is_among_the_latest = sailed > total - LATEST_KEPT
        if is_among_the_latest or races.seasons[sailed] != season:  # or ends a season
            _filters.remember(races.keys[sailed], filters)
        if sailed >= first:
            yield filters
