"""The limit on a course's boats, past which a fit would keep the bot from its other clubs."""

from collections import defaultdict
from collections.abc import Sequence

from bot.service.importing.days import DatedSeries
from bot.service.results.club import CourseResults
from bot.text import UserError
from model.records import Entrant

MAX_BOATS = 500  # in a course's season
MAX_ENTRANTS = 4 * MAX_BOATS  # ways to list them, as boats change helm, sail number and spelling


def check_entrants(course_name: str, all_series: Sequence[DatedSeries]) -> None:
    """Refuse a file with far too many names in a season, before any time is spent on them."""
    entrants: dict[int, set[Entrant]] = defaultdict(set)
    for race in (race for series in all_series for race in series.races):
        entrants[race.season].update(row.entrant for row in race.as_read.results)
        if len(entrants[race.season]) > MAX_ENTRANTS:
            raise _too_many_boats(course_name, race.season)


def check_fleet_size(course: CourseResults) -> None:
    """Refuse a course that would have too many boats in a season."""
    if len(course.boats) <= MAX_BOATS:
        return
    fleets: dict[int, set[str]] = defaultdict(set)
    for sheet in course.all_races:
        fleets[sheet.season].update(sheet.results)
        if len(fleets[sheet.season]) > MAX_BOATS:
            raise _too_many_boats(course.name, sheet.season)


def _too_many_boats(course_name: str, season: int) -> UserError:
    """Return the refusal for a season that is past the limit."""
    return UserError("import.too_many_boats", course=course_name, season=season, limit=MAX_BOATS)
