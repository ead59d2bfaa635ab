"""The table as arrays, to score thousands of endings at once by the rules of `table.py`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from model.orders import Flags, Floats, Ints
from model.series.points import UNDISCARDABLE_CODES, awaits_average, series_points
from model.series.races import SeriesSoFar
from model.series.table import DECIMALS


@dataclass(frozen=True)
class PointsSheet:
    """The scored races so far, as arrays (boats, races), with rows in the order of the entries."""

    points: Floats  # 0 where blank
    blank: Flags
    undiscardable: Flags  # blanks too
    averaged: Flags  # A9: these move with the races to come

    @classmethod
    def of(cls, series: SeriesSoFar) -> "PointsSheet":
        if series.high_points:
            raise ValueError("the races left of a high-point series cannot be scored")
        by_boat = series_points(series)
        shape = (len(by_boat), len(series.races))
        points = np.array(list(by_boat.values()), dtype=np.float64).reshape(shape)
        blank = np.isnan(points)
        undiscardable = blank.copy()
        averaged = np.zeros_like(blank)
        row = {boat: number for number, boat in enumerate(by_boat)}
        for column, race in enumerate(series.races):
            for boat, code in race.codes.items():
                undiscardable[row[boat], column] |= code in UNDISCARDABLE_CODES
                averaged[row[boat], column] = awaits_average(race, boat)
        scored = [race.is_scored for race in series.races]
        points[blank] = 0
        return cls(
            points[:, scored], blank[:, scored], undiscardable[:, scored], averaged[:, scored]
        )

    def rows(self, boats: Ints) -> "PointsSheet":
        return PointsSheet(
            self.points[boats], self.blank[boats], self.undiscardable[boats], self.averaged[boats]
        )


def final_ranks(sheet: PointsSheet, to_come: Floats, discards: Ints) -> Ints:
    """Ranks (endings, boats), given points (endings, boats, races left) and each one's discards.

    A race that nobody finishes is 0 for every boat, which moves no total and breaks no tie.
    """
    so_far = _with_averages(sheet, to_come)
    net = net_points(so_far, sheet.undiscardable, to_come, discards)
    ranks, tied = _ranks(net)
    ending, boat = np.nonzero(tied)
    if len(ending):
        in_each = np.broadcast_to(so_far, (len(to_come), *sheet.points.shape))
        scores = np.hstack([in_each[ending, boat], to_come[ending, boat]])
        merit = _tie_break_scores(scores, sheet.rows(boat), discards[ending])
        tie = ending * net.shape[1] + ranks[ending, boat]
        ranks[ending, boat] += _better_in_tie(tie, merit)
    return ranks


def net_points(so_far: Floats, undiscardable: Flags, to_come: Floats, discards: Ints) -> Floats:
    """Totals (endings, boats) less the discards. Points are (endings or 1, boats, races)."""
    # Along so short an axis, `einsum` adds several times faster than `sum`.
    net = np.einsum("ebr->eb", so_far) + np.einsum("ebr->eb", to_come)
    net = net + np.zeros((len(discards), 1))
    most = int(discards.max())
    if most:
        worst = np.sort(np.where(undiscardable, 0, so_far), axis=2)[:, :, -most:]
        worst = np.broadcast_to(worst, (len(to_come), *worst.shape[1:]))
        worst = np.concatenate([worst, to_come], axis=2)
        worst.sort(axis=2)
        worst = worst[:, :, ::-1][:, :, :most]
        is_discarded = np.arange(worst.shape[2]) < discards[:, None]
        net -= np.einsum("ebr,er->eb", worst, is_discarded.astype(np.float64))
    return np.asarray(net.round(DECIMALS))


def _with_averages(sheet: PointsSheet, to_come: Floats) -> Floats:
    """The points so far (endings or 1, boats, races), with A9's averages over the whole series."""
    so_far = sheet.points[None]
    if not sheet.averaged.any():
        return so_far
    others = ~sheet.averaged & ~sheet.blank
    total = (sheet.points * others).sum(axis=1) + to_come.sum(axis=2)
    races = others.sum(axis=1) + (to_come > 0).sum(axis=2)
    average = np.floor((10 * total / np.maximum(races, 1)).round(DECIMALS) + 0.5) / 10
    return np.where(sheet.averaged & (races > 0)[:, :, None], average[:, :, None], so_far)


def _ranks(net: Floats) -> tuple[Ints, Flags]:
    """Ranks on net points alone, and which of them are shared."""
    leader_first = np.argsort(net, axis=1)
    ordered = np.take_along_axis(net, leader_first, axis=1)
    same_as_above = np.zeros(net.shape, dtype=bool)
    same_as_above[:, 1:] = ordered[:, 1:] == ordered[:, :-1]
    ranks = np.empty_like(leader_first)
    np.put_along_axis(ranks, leader_first, _first_of_run(same_as_above) + 1, axis=1)
    tied = np.empty_like(same_as_above)
    np.put_along_axis(tied, leader_first, same_as_above | np.roll(same_as_above, -1, 1), axis=1)
    return ranks, tied


def _tie_break_scores(scores: Floats, sheet: PointsSheet, discards: Ints) -> Floats:
    """For each tied boat, A8.1's counted scores from best to worst, then A8.2's from the last."""
    races = scores.shape[1]
    left = ((0, 0), (0, races - sheet.points.shape[1]))
    undiscardable = np.pad(sheet.undiscardable, left)
    scores = np.where(np.pad(sheet.blank, left), np.inf, scores)

    counted = np.sort(np.where(undiscardable, -np.inf, scores), axis=1)
    counted[np.arange(races) >= races - discards[:, None]] = np.inf
    # What may not be discarded was set aside at the front, and now takes those places back.
    set_aside = np.arange(races) < undiscardable.sum(axis=1, keepdims=True)
    counted[set_aside] = scores[undiscardable]
    counted.sort(axis=1)
    return np.hstack([counted, scores[:, ::-1]]).round(DECIMALS)


def _better_in_tie(tie: Ints, merit: Floats) -> Ints:
    """For each row, how many rows of the same tie have the better merit."""
    # The big-endian bytes of positive numbers sort as the numbers do, so one sort compares it all.
    numbers = np.column_stack([tie, merit - min(merit.min(), 0) + 0.0]).astype(">f8")
    keys = numbers.view(f"S{numbers.shape[1] * 8}").ravel()
    best_first = np.argsort(keys, kind="stable")
    better = np.empty_like(best_first)
    better[best_first] = _first_equal(keys[best_first]) - _first_equal(tie[best_first])
    return better


def _first_equal(ordered: NDArray[np.generic]) -> Ints:
    return _first_of_run(np.concatenate([[False], ordered[1:] == ordered[:-1]]))


def _first_of_run(same_as_before: Flags) -> Ints:
    """For each item along the last axis, the index at which its run of equal items began."""
    starts = np.where(same_as_before, 0, np.arange(same_as_before.shape[-1]))
    return np.maximum.accumulate(starts, axis=-1)
