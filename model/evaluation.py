"""Walk-forward scores: every race is predicted from earlier races alone."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from model.forecaster import Forecaster
from model.history import Chronicle
from model.memory import MEGABYTE, Memory, content_key
from model.orders import Floats, History
from model.scored_pairs import scored_pairs

PRIOR_SD_CANDIDATES = (0.5, 1.0, 2.0, 4.0)
RESAMPLES = 20_000
RESAMPLES_AT_ONCE = 1000  # bounds memory
SEED = 42


@dataclass(frozen=True)
class ScoredRace:
    """One race's scored pairs: for each, the chance given to the boat that was ahead."""

    index: int
    forecast: Floats
    baseline: Floats


_scores: Memory[tuple[Floats, Floats]] = Memory(32 * MEGABYTE, lambda both: 2 * both[0].nbytes)


def walk_forward(
    history: History, boats: int, forecaster: Forecaster, seasons: Container[int]
) -> Iterator[ScoredRace]:
    """Score one course's races in `seasons`. Each race's scores are remembered."""
    keys = Chronicle(history).keys
    for year in sorted({race.season for race in history if race.season in seasons}):
        indices = [index for index, race in enumerate(history) if race.season == year]
        wanted = [content_key(forecaster, keys[index + 1]) for index in indices]
        scores = _scores.resume(wanted, partial(_score_season, history, boats, forecaster, year))
        for index, (forecast, baseline) in zip(indices, scores, strict=True):
            if len(forecast):
                yield ScoredRace(index, forecast, baseline)


def _score_season(
    history: History, boats: int, forecaster: Forecaster, year: int, start: int
) -> Iterator[tuple[Floats, Floats]]:
    orders = [race.order for race in history if race.season == year]
    beliefs = forecaster.walk(history, boats, year, start)
    for pairs, belief in zip(scored_pairs(orders, boats, start), beliefs, strict=False):
        yield belief.ahead(pairs.ahead, pairs.behind).probability, pairs.baseline


def block_bootstrap(values: Sequence[float], days: Sequence[str]) -> tuple[float, float]:
    """The 95% interval of the mean, resampling whole days."""
    number_of = {day: number for number, day in enumerate(dict.fromkeys(days))}
    numbers = [number_of[day] for day in days]
    totals = np.bincount(numbers, values)
    counts = np.bincount(numbers)
    random = np.random.default_rng(SEED)
    means = []
    for _ in range(RESAMPLES // RESAMPLES_AT_ONCE):
        drawn = random.integers(len(totals), size=(RESAMPLES_AT_ONCE, len(totals)))
        means.append(totals[drawn].sum(axis=1) / counts[drawn].sum(axis=1))
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


class CalibrationBand(NamedTuple):
    """Pairs whose favourite was given `low` to `high`: the mean chance, and how often it held."""

    low: float
    high: float
    forecast: float
    ahead: int
    pairs: int


def calibration(chances: Floats) -> list[CalibrationBand]:
    """Bands of ten points, from the chances given to the boats that were ahead."""
    given = np.maximum(chances, 1 - chances)
    held = chances > 0.5
    tenths = (given * 10).astype(int).clip(max=9)
    bands = []
    for tenth in np.unique(tenths).tolist():
        inside = tenths == tenth
        figures = float(given[inside].mean()), int(held[inside].sum()), int(inside.sum())
        bands.append(CalibrationBand(tenth / 10, (tenth + 1) / 10, *figures))
    return bands
