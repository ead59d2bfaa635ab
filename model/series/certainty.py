"""Who has won and who cannot, by arithmetic on each boat's best and worst ending."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model.orders import Flags, Floats, finishers
from model.series.points import AVERAGED_CODES
from model.series.races import SeriesSoFar
from model.series.sheet import PointsSheet, net_points
from model.series.table import standings

MIN_LATE_ENTRIES = 3  # allowed for; in a larger fleet, half as many again as it has


class Certainties(NamedTuple):
    """A boat in neither set may or may not win."""

    has_won: frozenset[int] = frozenset()
    cannot_win: frozenset[int] = frozenset()


def certainties(series: SeriesSoFar, discards: Sequence[int] = ()) -> Certainties:
    """What no result of the races left can change. When in doubt it claims nothing.

    It holds however many of those races are sailed, and if late entries raise the score for
    DNC. It assumes that the results so far stand, and that nobody is given a DNE or DGM.
    If the discards are in doubt, give the numbers that they may come to, and it holds for each.
    Raises ValueError if the series' length is unknown.
    """
    entries = series.entries
    if not series.races_left:
        winners = frozenset(row.boat for row in standings(series) if row.rank == 1)
        return Certainties(winners, frozenset(entries) - winners)
    if series.high_points or not entries:
        return Certainties()

    has_won = np.ones(len(entries), dtype=bool)
    cannot_win = has_won.copy()
    for best, worst, newcomer in _extremes(series, discards):
        beaten = worst.min(axis=1, keepdims=True) < best
        beats_all = ~beaten & (beaten.sum(axis=1, keepdims=True) == len(entries) - 1)
        has_won &= (beats_all & (worst < newcomer[:, None])).all(axis=0)
        cannot_win &= beaten.all(axis=0)
        if not has_won.any() and not cannot_win.any():
            break
    boats = np.array(entries)
    return Certainties(frozenset(boats[has_won].tolist()), frozenset(boats[cannot_win].tolist()))


def _extremes(
    series: SeriesSoFar, in_doubt: Sequence[int]
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """For each way that the series may go on: the best and worst nets, and a late entry's best.

    Each has a row for each number of discards.
    """
    sheet = PointsSheet.of(series)
    boats, sailed = sheet.points.shape
    # A club's own points may reach beyond Appendix A's at either end.
    win = float(sheet.points[~sheet.blank].min(initial=1))
    did_not_come = float(sheet.points.max(initial=boats + 1))
    averaged, follows_entries, may_follow_entries = _moving_scores(series, sheet)
    # In each race so far, a late entry scores no better than the worst boat, or is left blank.
    absent = np.where(sheet.blank.any(axis=0), 0, sheet.points.max(axis=0))

    for more in range(series.races_left, -1, -1):
        discards = np.array(in_doubt or [series.discards_after(more)])
        best_first = np.sort([*absent, *[win] * more])
        newcomer = np.array([best_first[: max(0, sailed + more - n)].sum() for n in discards])
        for late in range(max(MIN_LATE_ENTRIES, boats // 2) + 1):
            low = np.where(averaged, win, sheet.points + late * follows_entries)
            high = np.where(averaged, did_not_come + late, sheet.points + late * may_follow_entries)
            all_wins = np.full((1, boats, more), win)
            all_ashore = np.full((1, boats, more), did_not_come + late)
            best = net_points(low[None], sheet.undiscardable, all_wins, discards)
            worst = net_points(high[None], sheet.undiscardable, all_ashore, discards)
            yield best, worst, newcomer if late else newcomer + np.inf


def _moving_scores(series: SeriesSoFar, sheet: PointsSheet) -> tuple[Flags, Flags, Flags]:
    """Which scores are averages, which rise with each late entry, and which may do so."""
    races = [race for race in series.races if race.is_scored]
    entries = series.entries
    codes = np.array([[race.codes.get(boat, "") for race in races] for boat in entries], dtype=str)
    finished = np.zeros_like(sheet.blank)
    published = np.zeros_like(sheet.blank)
    for column, race in enumerate(races):
        finished[:, column] = np.isin(entries, finishers(race.order))
        published[:, column] = np.isin(entries, list(race.points))
    averaged = np.isin(codes, list(AVERAGED_CODES)) & ~sheet.blank
    follows_entries = ~finished & ~published
    if series.rules.non_finishers == "starters":
        follows_entries &= np.isin(codes, ["", "DNC"])
    may_follow_entries = (~finished | (codes != "")) & ~sheet.blank
    return averaged, follows_entries, may_follow_entries
