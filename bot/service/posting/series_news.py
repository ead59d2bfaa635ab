"""What a post says of each series: who leads it, and who may win it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import Lineups
from bot.service.forecasts.when import Moment
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Goal, Standings, every_series
from bot.service.series.table import PODIUM, Line

MOST_LEADERS = 5
CONTENDER = 0.05  # a boat with this chance of the title is shown, wherever it lies


class Leader(NamedTuple):
    """A line of a table in the post."""

    line: Line
    goal: Goal | None = None  # if it has chances that may be shown
    was: float | None = None  # its chance of the title in the last post, if that gave one

    @property
    def chance(self) -> float | None:
        """Return the boat's chance of the title, or None if it is out of reach or not shown."""
        return self.goal.chance if self.goal and self.goal.place == 1 else None


def by_boat(course: CourseResults, figures: Mapping[str, float]) -> dict[str, float]:
    """Return stored figures by boat name. They are stored by entry, to outlast a rename."""
    known = (entry for entry in figures if entry in course.boat_of)
    return {course.boat_of[entry].name: figures[entry] for entry in known}


def tables_that_raced(
    context: Context, moment: Moment, races: Sequence[RaceSheet], lineups: Lineups
) -> list[Standings]:
    """Return every table that these races count in: the main series, its classes, then the rest."""
    begun = every_series(context, moment, lineups)
    raced = [standings for standings in begun if standings.last_race in races and standings.lines]
    if not raced:
        return []
    main, *others = raced
    others.sort(key=lambda other: (other.series.whole is not main.series, other.name))
    return [main, *others]


def shows_chances(standings: Standings) -> bool:
    """Return whether it has races left to give chances for, and enough boats with odds."""
    is_running = standings.has_chances and bool(standings.races_left)
    return is_running and not standings.forecast.too_early


def leaders_of(standings: Standings, titles_before: Mapping[str, float]) -> list[Leader]:
    """Return the first three, and any boats below them that have a real chance of the title."""
    if not shows_chances(standings):
        return [Leader(line) for line in standings.lines[:PODIUM]]
    was = by_boat(standings.series.course, titles_before)
    everyone = [
        Leader(line, standings.racing_for(line), was.get(line.name)) for line in standings.lines
    ]
    outsiders = [leader for leader in everyone[PODIUM:] if (leader.chance or 0) >= CONTENDER]
    outsiders.sort(key=lambda leader: -(leader.chance or 0))
    shown = everyone[:PODIUM] + outsiders[: MOST_LEADERS - PODIUM]
    return sorted(shown, key=lambda leader: leader.line.rank)
