"""The safeguard for a fleet whose results are a lottery, as when handicaps follow results.

There the default prior reads luck as skill. Once a course has 15 scored races, and the default
has done worse than a coin over all of them, the prior is narrowed for as long as that holds.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from model.history import Chronicle
from model.memory import MEGABYTE, Memory
from model.orders import Floats, History, Ints, Order, SeasonOrder
from model.pairs import head_to_head
from model.scored_pairs import log_loss, scored_pairs
from model.season.fitting import DEFAULT_PRIOR_SD, fit_after

PRIOR_SD = 0.5
MIN_SCORED_RACES = 15
COIN = math.log(2)
# Where the pairs' bare records score better than this over enough finishes, the fleet plainly has
# a pecking order. That spares a large course a fit for every race that it has ever sailed.
PECKING_ORDER = 0.63
ENOUGH_FINISHES = 250

_record_losses: Memory[float] = Memory(16 * MEGABYTE)
_model_losses: Memory[float] = Memory(16 * MEGABYTE)


def verdicts(history: History, year: int) -> list[bool]:
    """Whether the course is a lottery after 0, 1 ... and all of the races of `year`."""
    years = sorted({race.season for race in history if race.season < year} | {year})
    seasons = [
        _chronicle(each, tuple(tuple(race.order) for race in history if race.season == each))
        for each in years
    ]
    this_year = slice(-len(seasons[-1].keys), None)

    scored, records_loss = _running_mean(_losses(seasons, _record_losses, _by_records))
    finishes = np.cumsum([0, *(len(order) for season in seasons for order in season.orders)])
    has_pecking_order = (records_loss <= PECKING_ORDER) & (finishes >= ENOUGH_FINISHES)
    lottery = (scored >= MIN_SCORED_RACES) & ~has_pecking_order
    if lottery[this_year].any():
        _, model_loss = _running_mean(_losses(seasons, _model_losses, _by_model))
        lottery &= model_loss > COIN
    return [bool(verdict) for verdict in lottery[this_year]]


@lru_cache(maxsize=32)
def _chronicle(season: int, orders: tuple[Order, ...]) -> Chronicle:
    """Kept, because every fit asks about all of the earlier seasons again."""
    return Chronicle(SeasonOrder(season, order) for order in orders)


def _running_mean(losses: Floats) -> tuple[Ints, Floats]:
    """After 0, 1 ... and all races: how many were scored, and their mean loss."""
    losses = np.concatenate([[math.nan], losses])
    scored = np.cumsum(~np.isnan(losses))
    return scored, np.nancumsum(losses) / np.maximum(scored, 1)


def _losses(
    seasons: Sequence[Chronicle],
    memory: Memory[float],
    work: Callable[[Chronicle, int], Iterator[float]],
) -> Floats:
    """Each race's walk-forward log loss, or NaN if it has no scored pair."""
    by_season = (memory.resume(season.keys[1:], partial(work, season)) for season in seasons)
    return np.array([loss for losses in by_season for loss in losses])


def _by_records(season: Chronicle, start: int) -> Iterator[float]:
    for pairs in scored_pairs(season.orders, season.boats_seen[-1], start):
        yield log_loss(pairs.baseline) if len(pairs.ahead) else math.nan


def _by_model(season: Chronicle, start: int) -> Iterator[float]:
    races = scored_pairs(season.orders, season.boats_seen[-1], start)
    for sailed, pairs in enumerate(races, start):
        if len(pairs.ahead):
            posterior = fit_after(season, sailed, DEFAULT_PRIOR_SD)
            yield log_loss(head_to_head(posterior, pairs.ahead, pairs.behind).probability)
        else:
            yield math.nan
