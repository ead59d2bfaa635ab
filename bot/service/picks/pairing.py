"""Which boats meet in a week's duels: close pairs, with a turn for every regular boat."""

from collections import Counter
from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

from bot.service.forecasts.forecast import Forecast

DUELS = 3
CLOSE = 0.15  # from an even chance


class Pairing(NamedTuple):
    """Two boats for a duel, and the first one's chance."""

    boats: tuple[str, str]
    chance: float  # that the first is ahead


def pairings(
    forecast: Forecast, turns: Counter[str], ashore: Collection[str] = ()
) -> list[Pairing]:
    """`turns` counts each boat's earlier duels this season. Those with the fewest go first."""
    boats = [boat for boat in _in_line(forecast, turns) if boat not in ashore]
    if len(boats) < 2:
        return []
    chance = {
        (boat, rival): probability
        for boat, row in zip(boats, forecast.pair_chances(boats), strict=True)
        for rival, probability in zip(boats, row, strict=True)
    }
    gap = {pair: abs(probability - 0.5) for pair, probability in chance.items()}
    pairs: list[tuple[str, str]] = []
    free = list(boats)
    while len(free) >= 2 and len(pairs) < DUELS:
        boat = free.pop(0)
        rivals = [rival for rival in free if gap[boat, rival] <= CLOSE]
        if not rivals and not turns[boat]:  # a boat with no equal still gets one duel a season
            rivals = [min(free, key=lambda rival: gap[boat, rival])]
        if rivals:
            pairs.append((boat, rivals[0]))
            free.remove(rivals[0])

    # A small or strung-out fleet makes up the number with boats that already have a duel.
    others = [pair for pair in combinations(boats, 2) if pair not in pairs]
    pairs += sorted(others, key=gap.__getitem__)[: DUELS - len(pairs)]
    return [Pairing(pair, chance[pair]) for pair in pairs]


def _in_line(forecast: Forecast, turns: Counter[str]) -> list[str]:
    """The boats that may have a duel, by their claim to one.

    A duel comes to nothing unless both finish, so a boat that often stays ashore waits longer.
    """
    finishes_lately = Counter(boat for race in forecast.lately for boat in race.places)
    racing = [boat for boat in forecast.qualified if finishes_lately[boat]]
    return sorted(
        racing, key=lambda boat: (turns[boat] / finishes_lately[boat] ** 2, -finishes_lately[boat])
    )
