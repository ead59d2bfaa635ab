"""The columns of a series' table, as the web pages and the picture show them."""

from typing import NamedTuple

from bot.present.voice import Voice
from bot.service.series.standings import Standings
from bot.service.series.table import Line


class TitleFigure(NamedTuple):
    """A boat's chance of the title, as a column of a table shows it."""

    text: str = ""
    chance: float = 0


def title_chance(say: Voice, standings: Standings, line: Line) -> TitleFigure:
    """Blank once the series is over, and for a boat that has no chance to show."""
    if not standings.races_left:
        return TitleFigure()
    if standings.has_won(line):
        return TitleFigure(say("standings.chart_won"), 1)
    chance = standings.chance(line)
    if not chance:
        return TitleFigure()
    if standings.cannot_win(line):
        return TitleFigure("–")
    return TitleFigure(say.show(chance.title, "chance"), chance.title)


def rank_text(line: Line) -> str:
    return str(line.rank) if line.ranked else "–"


def points_heading(say: Voice, standings: Standings) -> str:
    return standings.table.ranked_on or say("web.points")


def table_heading(say: Voice, standings: Standings) -> str:
    """For where the course is already named, as a series with no name goes by its course's."""
    is_unnamed = standings.name == standings.series.course.name
    return say("web.standings") if is_unnamed else standings.name
