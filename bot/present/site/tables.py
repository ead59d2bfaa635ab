"""A series' tables on a web page: the scores, and the chance of each final place."""

from typing import NamedTuple

from bot.present.series_columns import (
    TitleFigure,
    points_heading,
    rank_text,
    table_heading,
    title_chance,
)
from bot.present.standings import race_labels, tie_text, verdict
from bot.present.standings_rules import notes, progress
from bot.present.voice import Voice
from bot.service.series.standings import Standings
from bot.service.series.table import Line

SHADES = 5


class PlaceChance(NamedTuple):
    """A cell of the table of final places."""

    text: str  # in per cent; blank under a half
    shade: int


class TableRow(NamedTuple):
    """One boat in a series."""

    line: Line
    rank: str
    has_won: bool
    title: TitleFigure
    top_three: str
    places: list[PlaceChance]  # none for a boat that has no chances to show
    tie: str


class SeriesView:
    """A series in words and figures."""

    def __init__(self, say: Voice, standings: Standings) -> None:
        self.standings = standings
        self.name = standings.name
        self.heading = table_heading(say, standings)
        self.progress = progress(say, standings)
        self.verdict = verdict(say, standings)
        self.notes = notes(say, standings)
        self.races = list(zip(race_labels(say, standings), standings.races, strict=True))
        self.points_heading = points_heading(say, standings)
        self.rows = [_row(say, standings, line) for line in standings.lines]
        self.has_chances = any(row.places for row in self.rows)
        self.has_top_three = self.has_chances and len(self.rows) > 3
        self.has_discards = any(line.net != line.total for line in standings.lines)


def _row(say: Voice, standings: Standings, line: Line) -> TableRow:
    chance = standings.chance(line) if standings.races_left else None
    return TableRow(
        line,
        rank_text(line),
        standings.has_won(line),
        title_chance(say, standings, line),
        say.show(chance.top_three, "chance") if chance else "",
        [_place_chance(each) for each in chance.places.tolist()] if chance else [],
        tie_text(say, standings, line),
    )


def _place_chance(chance: float) -> PlaceChance:
    percent = round(100 * chance)
    if not percent:
        return PlaceChance("", 0)
    # The root spreads the shades over the small chances, which most cells have.
    return PlaceChance(
        ">99" if percent == 100 else str(percent), 1 + int((SHADES - 1) * chance**0.5)
    )
