"""Walk-forward scores: every race is predicted from earlier races alone."""

from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.forecaster import Forecaster, qualifies
from model.orders import Floats, SeasonOrder, finishers, steps
from model.pairs import Records

PRIOR_SD_CANDIDATES = (0.5, 1.0, 2.0, 4.0)
RESAMPLES = 20_000
SEED = 42


@dataclass(frozen=True)
class ScoredRace:
    """Per scored pair, the chance that was given to the boat that turned out to be ahead."""

    index: int
    forecast: Floats
    baseline: Floats


def log_loss(chances: Floats) -> float:
    return float(-np.log(chances).mean())


def brier(chances: Floats) -> float:
    return float(((1 - chances) ** 2).mean())


def walk_forward(
    history: Sequence[SeasonOrder], boats: int, forecaster: Forecaster, seasons: Container[int]
) -> Iterator[ScoredRace]:
    """Score one course's races in `seasons`. The pairs do not depend on the model."""
    for year in sorted({race.season for race in history if race.season in seasons}):
        records = Records(boats)
        indices = [index for index, race in enumerate(history) if race.season == year]
        for index, belief in zip(indices, forecaster.walk(history, boats, year), strict=False):
            order = history[index].order
            field = np.array(finishers(order), dtype=np.intp)
            step = np.array(steps(order))
            known = np.array([qualifies(count) for count in records.finishes[field]], dtype=bool)
            scored = np.nonzero((step[:, None] < step) & known & known[:, None])
            ahead, behind = (field[at] for at in scored)
            if len(ahead):
                wins = records.wins[ahead, behind]
                losses = records.wins[behind, ahead]
                chances = belief.ahead(ahead, behind).probability
                yield ScoredRace(index, chances, (wins + 0.5) / (wins + losses + 1))
            records.add(order)


def block_bootstrap(values: Sequence[float], days: Sequence[Hashable]) -> tuple[float, float]:
    """The 95% interval of the mean, resampling whole days."""
    numbers = {day: number for number, day in enumerate(dict.fromkeys(days))}
    block = [numbers[day] for day in days]
    totals, counts = np.bincount(block, values), np.bincount(block)
    random = np.random.default_rng(SEED)
    draws = (
        random.integers(len(totals), size=(1000, len(totals))) for _ in range(RESAMPLES // 1000)
    )
    means = np.concatenate([totals[draw].sum(axis=1) / counts[draw].sum(axis=1) for draw in draws])
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


class Band(NamedTuple):
    """Pairs whose favourite was given `low` to `high`: the mean chance, and how often it held."""

    low: float
    high: float
    forecast: float
    ahead: int
    pairs: int


def calibration(chances: Floats) -> list[Band]:
    """Bands of ten points, from the chances given to the boats that were ahead."""
    favourite = np.maximum(chances, 1 - chances)
    tenth = np.minimum((favourite * 10).astype(int), 9)
    return [
        Band(
            low / 10,
            (low + 1) / 10,
            float(favourite[tenth == low].mean()),
            int((chances[tenth == low] > 0.5).sum()),
            int((tenth == low).sum()),
        )
        for low in np.unique(tenth).tolist()
    ]
