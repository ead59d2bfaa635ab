"""How good the title chances were, once a series has ended."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from model.series.chances import TitleChance
from model.series.table import RankedBoat

GAP_SCALE = 4.0  # points. The baseline's best on Dublin 2023-25: see tests/benchmarks/titles.py


class PastForecast(NamedTuple):
    """What was said on one day of a series, and how it ended."""

    chances: Mapping[int, TitleChance]  # of all that day's entries
    table: Sequence[RankedBoat]  # on that day
    final_table: Sequence[RankedBoat]


class TitleScores(NamedTuple):
    """How title chances scored, beside two baselines that need no model."""

    forecasts: int
    brier: float  # of the champion, summed over boats: 0 is perfect, 2 is sure and wrong
    leader_brier: float  # the same for "the leader wins"
    gap_brier: float  # and for chances from the gap in points
    favourite_chance: float  # the mean chance that the favourite was given
    favourite_won: float  # and how often it won
    places_covered: float  # the share of boats that ended within their likely places


def score_title_forecasts(past: Sequence[PastForecast]) -> TitleScores:
    """The mean scores, in which every forecast weighs the same. There must be at least one."""
    briers = []
    leader_briers = []
    favourite_chances = []
    favourite_wins = []
    covered = []
    for chances, table, final_table in past:
        title = {boat: chance.title for boat, chance in chances.items()}
        champions = _leaders(final_table)
        leaders = _leaders(table)
        briers.append(_brier(title, champions))
        leader_briers.append(_brier(dict.fromkeys(leaders, 1 / len(leaders)), champions))

        best_chance = max(title.values())
        favourites = [boat for boat in title if title[boat] == best_chance]
        favourite_chances.append(best_chance)
        favourite_wins.append(fmean(boat in champions for boat in favourites))

        for row in final_table:
            if row.boat in chances:
                best, worst = chances[row.boat].likely_places
                covered.append(best <= row.rank <= worst)
    return TitleScores(
        forecasts=len(past),
        brier=fmean(briers),
        leader_brier=fmean(leader_briers),
        gap_brier=gap_brier(past),
        favourite_chance=fmean(favourite_chances),
        favourite_won=fmean(favourite_wins),
        places_covered=fmean(covered),
    )


def gap_brier(past: Sequence[PastForecast], scale: float = GAP_SCALE) -> float:
    """The Brier score of a softmax of the net points, divided by `scale`."""
    briers = []
    for _, table, final_table in past:
        lowest = min(row.net for row in table)
        weights = {row.boat: math.exp((lowest - row.net) / scale) for row in table}
        total = sum(weights.values())
        title = {boat: weight / total for boat, weight in weights.items()}
        briers.append(_brier(title, _leaders(final_table)))
    return fmean(briers)


def _leaders(table: Sequence[RankedBoat]) -> set[int]:
    return {row.boat for row in table if row.rank == 1}


def _brier(title: Mapping[int, float], champions: set[int]) -> float:
    """A champion that had not yet entered was given no chance."""
    return sum((title.get(boat, 0) - (boat in champions)) ** 2 for boat in {*title, *champions})
