"""A series' tables on a web page: the scores, and the chance of each final place."""

from typing import NamedTuple

from bot.present.series_columns import points_heading, rank_text, table_heading
from bot.present.standings import race_labels, tie_text, verdict
from bot.present.standings_rules import notes, progress, title
from bot.present.voice import Voice
from bot.service.series.standings import Standings
from bot.service.series.table import Line
from model.forecaster import MIN_FINISHES

SHADES = 5


class PlaceChance(NamedTuple):
    """A cell of the table of final places."""

    text: str  # in per cent; blank under a half
    shade: int


class Prospect(NamedTuple):
    """What a boat is racing for, as in "no. 4" and "38%"."""

    goal: str = ""
    figure: str = ""
    title_chance: float = 0  # drawn as a bar, which a race for a lower place has not


class TableRow(NamedTuple):
    """One boat in a series."""

    line: Line
    rank: str
    has_won: bool
    prospect: Prospect
    top_three: str
    places: list[PlaceChance]  # none for a boat that has no chances to show
    tie: str


class SeriesView:
    """A series in words and figures."""

    def __init__(self, say: Voice, standings: Standings) -> None:
        self.standings = standings
        self.name = standings.name
        self.title = title(say, standings)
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

    @property
    def leaders(self) -> list[TableRow]:
        """Several only if no rule parts them, and none if the club ranks nobody."""
        return [row for row in self.rows if row.line.ranked and row.line.rank == 1]


def _row(say: Voice, standings: Standings, line: Line) -> TableRow:
    chance = standings.chance(line) if standings.races_left else None
    return TableRow(
        line,
        rank_text(line),
        standings.has_won(line),
        _prospect(say, standings, line),
        say.show(chance.top_three, "chance") if chance else "",
        [_place_chance(each) for each in chance.places.tolist()] if chance else [],
        tie_text(say, standings, line),
    )


def _prospect(say: Voice, standings: Standings, line: Line) -> Prospect:
    if not standings.races_left or not standings.has_chances:
        return Prospect()
    if standings.has_won(line):
        return Prospect(say("web.goal_title"), say("standings.chart_won"), 1)
    chance = standings.chance(line)
    if not chance:
        finishes = standings.forecast.finishes[line.boat]
        return Prospect(say("web.goal_short", finishes=finishes, needed=MIN_FINISHES))
    goal = standings.racing_for(line)
    if not goal:
        return Prospect(say("standings.places", places=chance.likely_places[0]))
    figure = say.show(goal.chance, "chance")
    if goal.place == 1:
        return Prospect(say("web.goal_title"), figure, goal.chance)
    return Prospect(say("place", place=goal.place), figure)


def _place_chance(chance: float) -> PlaceChance:
    percent = round(100 * chance)
    if not percent:
        return PlaceChance("", 0)
    # The root spreads the shades over the small chances, which most cells have.
    return PlaceChance(
        ">99" if percent == 100 else str(percent), 1 + int((SHADES - 1) * chance**0.5)
    )
