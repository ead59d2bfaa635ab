"""The series table: discards, totals and tie-breaks."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from model.orders import finishers
from model.series.points import UNDISCARDABLE_CODES, code_of, series_points
from model.series.races import SeriesSoFar

DECIMALS = 6  # totals are rounded, so that 0.1 + 0.2 ties with 0.3


class RaceScore(NamedTuple):
    """One cell of the table."""

    points: float | None  # None for a blank cell, or a race that is not scored
    code: str = ""
    discarded: bool = False


class TieBreak(NamedTuple):
    """Why a boat stands above the next one, which has the same net points.

    `best_scores` is A8.1 and `last_race` is A8.2. With `unbroken` they share a rank.
    """

    rule: Literal["best_scores", "last_race", "unbroken"]
    over: int  # the next boat
    race: int | None = None  # under A8.2, the index of the race that decided


class RankedBoat(NamedTuple):
    """One line of the table."""

    boat: int
    rank: int
    net: float
    total: float
    scores: tuple[RaceScore, ...]  # one for each of the series' races
    tie_break: TieBreak | None = None


class _Merit(NamedTuple):
    """What ranks a boat, in the order in which it applies. Lower is better."""

    net: float  # A2
    best_scores: list[float]  # A8.1: the scores that count, from best to worst
    last_races: list[float]  # A8.2: every score, from the last race backward


def standings(series: SeriesSoFar) -> list[RankedBoat]:
    """The table, leader first. Boats that no rule can part share a rank."""
    (table,) = standings_with(series, [series.discards_after()])
    return table


def standings_with(series: SeriesSoFar, discards: Iterable[int]) -> Iterator[list[RankedBoat]]:
    """The table with each of these numbers of discards."""
    scores = _scores(series)
    high_points = series.high_points
    badness = {boat: [_badness(c, high_points) for c in cells] for boat, cells in scores.items()}
    worst = {boat: _worst_races(cells, badness[boat]) for boat, cells in scores.items()}
    totals = {boat: _sum(cells) for boat, cells in scores.items()}
    sign = -1 if high_points else 1
    for count in discards:
        marked = {boat: _discarding(cells, worst[boat][:count]) for boat, cells in scores.items()}
        merit = {boat: _merit(cells, badness[boat], high_points) for boat, cells in marked.items()}
        yield [
            RankedBoat(boat, rank, sign * merit[boat].net, totals[boat], marked[boat], tie_break)
            for boat, rank, tie_break in _ranked(merit)
        ]


def _ranked(merit: Mapping[int, _Merit]) -> Iterator[tuple[int, int, TieBreak | None]]:
    """Yield each boat, leader first, with its rank and why it stands above the next."""
    ranked = sorted(merit, key=merit.__getitem__)
    rank = 1
    for place, (boat, below) in enumerate(zip_longest(ranked, ranked[1:]), start=1):
        if merit[boat] != merit[ranked[rank - 1]]:
            rank = place
        yield boat, rank, None if below is None else _tie_break(merit[boat], merit[below], below)


def _scores(series: SeriesSoFar) -> dict[int, list[RaceScore]]:
    """Each boat's cells, with none discarded."""
    finished = [set(finishers(race.order)) for race in series.races]
    return {
        boat: [
            RaceScore(scored, code_of(race, boat, boat in home))
            for scored, race, home in zip(points, series.races, finished, strict=True)
        ]
        for boat, points in series_points(series).items()
    }


def _discarding(scores: Sequence[RaceScore], races: Iterable[int]) -> tuple[RaceScore, ...]:
    cells = list(scores)
    for race in races:
        cells[race] = RaceScore(cells[race].points, cells[race].code, discarded=True)
    return tuple(cells)


def _worst_races(scores: Sequence[RaceScore], badness: Sequence[float]) -> list[int]:
    """A2: the races that may be discarded, worst first, and of equal ones the earliest."""
    discardable = [
        race
        for race, score in enumerate(scores)
        if score.points is not None and score.code not in UNDISCARDABLE_CODES
    ]
    return sorted(discardable, key=lambda race: -badness[race])


def _merit(scores: Sequence[RaceScore], badness: list[float], high_points: bool) -> _Merit:
    net = _sum([score for score in scores if not score.discarded])
    counted = [math.inf if score.discarded else badness[race] for race, score in enumerate(scores)]
    return _Merit(-net if high_points else net, sorted(counted), badness[::-1])


def _badness(score: RaceScore, high_points: bool) -> float:
    """In a tie-break, any score beats none."""
    if score.points is None:
        return math.inf
    return round(-score.points if high_points else score.points, DECIMALS)


def _sum(scores: Sequence[RaceScore]) -> float:
    return round(math.fsum(score.points or 0 for score in scores), DECIMALS)


def _tie_break(above: _Merit, below: _Merit, over: int) -> TieBreak | None:
    if above.net != below.net:
        return None
    if above.best_scores != below.best_scores:
        return TieBreak("best_scores", over)
    for back, (own, theirs) in enumerate(zip(above.last_races, below.last_races, strict=True)):
        if own != theirs:
            return TieBreak("last_race", over, race=len(above.last_races) - 1 - back)
    return TieBreak("unbroken", over)
