"""Which of a course's series its next race will count in."""

import datetime as dt
from collections.abc import Sequence

from bot.service.series.catalogue import CourseSeries

WEEK = dt.timedelta(weeks=1)


def sailing_next(running: Sequence[CourseSeries]) -> list[CourseSeries]:
    """Of the series that are not over: Saturday's, say, once Tuesday's has had its race."""
    days = {series: _next_day(series.whole or series) for series in running}
    soonest = min(filter(None, days.values()), default=None)
    if not soonest:  # as when the races have no dates
        return [series for series in running if series.races[-1] is series.course.races[-1]]
    return [series for series in running if days[series] == soonest]


def _next_day(series: CourseSeries) -> dt.date | None:
    """By its schedule, or else a week after its last race. None if that day has gone by."""
    own_day = series.races[-1].date
    course_day = series.course.races[-1].date
    if not own_day or not course_day:
        return None
    scheduled = [day for day in series.record.race_days if day > course_day]
    day = min(scheduled, default=own_day + WEEK)
    return day if day > course_day else None
