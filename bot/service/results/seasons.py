"""Where a course's seasons end, so that no series is split between two."""

import datetime as dt
from collections import defaultdict
from itertools import pairwise

from bot.service.results.families import Family
from model.records import Course

# A summer break is about six weeks. After four months, a page that has kept last year's title
# holds a new season's races.
LONGEST_BREAK = dt.timedelta(days=120)


def overruns(course: Course, family: Family) -> tuple[dt.date, ...]:
    """Return the last race day of each series that runs on past the end of its season.

    A frostbite series may race from November to February on a course whose seasons begin in
    January. The old season then lasts until the day in February that is returned here.
    """
    titled = {s.record.publication_id for s in family.editions if s.record.title}
    days = defaultdict(set)
    for listing in (statement.record for statement in family.listings):
        if listing.course_id == course.id and listing.publication_id in titled and listing.day:
            days[listing.publication_id].add(listing.day)
    last_days: dict[int, dt.date] = {}  # by the season that is cut into
    for run in sorted(run for dates in days.values() for run in _unbroken_runs(sorted(dates))):
        season = course.season_by_month(run[-1])
        began_before = course.season_by_month(run[0]) == season - 1
        if began_before:
            last_days[season] = max(run[-1], last_days.get(season, run[-1]))
    return tuple(sorted(last_days.values()))


def _unbroken_runs(days: list[dt.date]) -> list[list[dt.date]]:
    """Return sorted race days split into runs, wherever a break is over `LONGEST_BREAK`."""
    runs = [days[:1]]
    for earlier, day in pairwise(days):
        if day - earlier > LONGEST_BREAK:
            runs.append([])
        runs[-1].append(day)
    return runs
