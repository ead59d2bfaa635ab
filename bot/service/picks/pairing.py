"""Which boats meet in a week's duels: close pairs, with a turn for every regular boat."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations
from typing import NamedTuple

from bot.service.forecasts.forecast import Forecast

DUELS = 3
CLOSE = 0.15  # from an even chance
REGULAR = 0.6  # a boat's chance of finishing
FEWEST_BOATS = 3


class Pairing(NamedTuple):
    """Two boats for a duel, and the first one's chance."""

    boats: tuple[str, str]
    chance: float  # that the first is ahead


def pairings(
    forecast: Forecast,
    turnout: Mapping[str, float],
    turns: Counter[str],
    just_met: Collection[frozenset[str]] = (),
) -> list[Pairing]:
    """Return the week's duels, among boats with these chances of finishing.

    `turns` counts each boat's earlier duels this season, and those with the fewest go first.
    The pairs that have `just_met` are left out.
    """
    boats = _likely_finishers(forecast, turnout)
    if len(boats) < 2:
        return []
    boats.sort(key=turns.__getitem__)
    chance = {
        (boat, rival): probability
        for boat, row in zip(boats, forecast.pair_chances(boats), strict=True)
        for rival, probability in zip(boats, row, strict=True)
    }
    possible = list(combinations(boats, 2))
    gap = {pair: abs(chance[pair] - 0.5) for pair in possible if frozenset(pair) not in just_met}
    # Three boats make only three pairs, and next week needs some that have not just met.
    wanted = min(DUELS, max(1, len(possible) // 2))
    pairs: list[tuple[str, str]] = []
    free = list(boats)
    while len(free) >= 2 and len(pairs) < wanted:
        boat = free.pop(0)
        allowed = [rival for rival in free if (boat, rival) in gap]
        rivals = [rival for rival in allowed if gap[boat, rival] <= CLOSE]
        if not rivals and not turns[boat]:  # a boat with no equal still gets one duel a season
            rivals = sorted(allowed, key=lambda rival: gap[boat, rival])
        if rivals:
            pairs.append((boat, rivals[0]))
            free.remove(rivals[0])

    # A small or strung-out fleet makes up the number with boats that already have a duel.
    others = [pair for pair in gap if pair not in pairs]
    pairs += sorted(others, key=gap.__getitem__)[: wanted - len(pairs)]
    return [Pairing(pair, chance[pair]) for pair in pairs]


def _likely_finishers(forecast: Forecast, turnout: Mapping[str, float]) -> list[str]:
    """Return the boats with odds that may have a duel, the likeliest to finish first.

    A duel comes to nothing unless both finish. A fleet with few regulars takes its keenest three.
    """
    coming = [boat for boat in forecast.qualified if turnout[boat]]
    coming.sort(key=lambda boat: -turnout[boat])
    regulars = [boat for boat in coming if turnout[boat] >= REGULAR]
    return max(regulars, coming[:FEWEST_BOATS], key=len)
