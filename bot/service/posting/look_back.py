"""How a series went, for its finale."""

from collections import Counter
from typing import NamedTuple

from bot.service.series.standings import Standings
from bot.service.series.table import PODIUM, table_after

LEAD_TRACED = 20  # races back, as each costs a table


class LookBack(NamedTuple):
    """When the champion took the lead, and each boat's wins, top-three places and finishes."""

    led_from: int | None  # the race since which the champion has led. None is long ago
    wins: Counter[str]
    podiums: Counter[str]
    finishes: Counter[str]


def look_back(standings: Standings) -> LookBack:
    """Return the story of a series that has a champion."""
    entered = {line.boat for line in standings.lines}
    places = [
        (boat, place)
        for race in standings.races
        for boat, place in race.places.items()
        if boat in entered
    ]
    return LookBack(
        _led_from(standings),
        wins=Counter(boat for boat, place in places if place == 1),
        podiums=Counter(boat for boat, place in places if place <= PODIUM),
        finishes=Counter(boat for boat, _ in places),
    )


def _led_from(standings: Standings) -> int | None:
    """Return the number of the race since which the champion has led, or None if long ago."""
    champion = standings.lines[0].number
    sailed = len(standings.races)
    for races in range(sailed - 1, 0, -1):
        if sailed - races == LEAD_TRACED:
            return None
        table = table_after(standings.series, races).lines
        if not any(line.number == champion and line.rank == 1 for line in table):
            return races + 1
    return 1
