"""Two-sided matches: Plackett-Luce with two entrants is Bradley-Terry."""

import datetime as dt
from typing import NamedTuple


class Match(NamedTuple):
    """One match. `margin` is the home side's score minus the away side's."""

    date: dt.date | None
    home: str
    away: str
    margin: float
    neutral: bool = False
    world_cup: bool = False
