"""How good the title chances were, once a series has ended."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from model.series.chances import TitleChance
from model.series.table import RankedBoat


class PastForecast(NamedTuple):
    """What was said on one day of a series, and how it ended."""

    chances: Mapping[int, TitleChance]  # of all that day's entries
    table: Sequence[RankedBoat]  # on that day
    final_table: Sequence[RankedBoat]


class TitleScores(NamedTuple):
    forecasts: int
    brier: float  # of the champion, summed over boats: 0 is perfect, 2 is sure and wrong
    leader_brier: float  # the same for "the leader wins"
    favourite_chance: float  # the mean chance that the favourite was given
    favourite_won: float  # and how often it won
    places_covered: float  # the share of boats that ended within their likely places


def score_title_forecasts(past: Sequence[PastForecast]) -> TitleScores:
    """Every forecast weighs the same. There must be at least one."""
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
        favourite_chance=fmean(favourite_chances),
        favourite_won=fmean(favourite_wins),
        places_covered=fmean(covered),
    )


def _leaders(table: Sequence[RankedBoat]) -> set[int]:
    return {row.boat for row in table if row.rank == 1}


def _brier(title: Mapping[int, float], champions: set[int]) -> float:
    """A champion that had not yet entered was given no chance."""
    return sum((title.get(boat, 0) - (boat in champions)) ** 2 for boat in {*title, *champions})
