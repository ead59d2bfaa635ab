"""Where a course's seasons end, so that no series is split between two."""

import datetime as dt
from collections import defaultdict
from itertools import pairwise

from bot.service.results.families import Family
from model.records import Course

LONGEST_BREAK = dt.timedelta(days=120)  # within a series


def overruns(course: Course, family: Family) -> tuple[dt.date, ...]:
    """The last day of each season that lasts past its month, until its series have ended."""
    titled = {each.record.publication_id for each in family.editions if each.record.title}
    days = defaultdict(set)
    for listing in (each.record for each in family.listings):
        if listing.course_id == course.id and listing.publication_id in titled and listing.day:
            days[listing.publication_id].add(listing.day)
    last_days: dict[int, dt.date] = {}  # by the season that is cut into
    for run in sorted(run for own in days.values() for run in _unbroken_runs(sorted(own))):
        season = course.season_by_month(run[-1])
        began_before = course.season_by_month(run[0]) == season - 1
        if began_before:
            last_days[season] = max(run[-1], last_days.get(season, run[-1]))
    return tuple(sorted(last_days.values()))


def _unbroken_runs(days: list[dt.date]) -> list[list[dt.date]]:
    runs = [days[:1]]
    for earlier, day in pairwise(days):
        if day - earlier > LONGEST_BREAK:
            runs.append([])
        runs[-1].append(day)
    return runs
