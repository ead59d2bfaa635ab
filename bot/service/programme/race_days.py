"""The days on which a series has raced, and the weekdays and start time that they suggest."""

import datetime as dt
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

from bot.service.programme.catalogue import CourseSeries
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet

DAYS_FOR_WEEKDAYS = 6  # enough to show two weekdays, and few enough to notice a change of day
DAYS_FOR_START = 5  # starts get earlier as the evenings draw in


def races_sailed(series: CourseSeries, reached: int) -> Sequence[RaceSheet]:
    """Return the series' races among the first `reached` of its course, in all seasons."""
    position = series.catalogue.position
    return series.races[: bisect_right(series.races, reached, key=lambda race: position[race.id])]


def races_between(course: CourseResults, first_day: dt.date, day: dt.date) -> list[RaceSheet]:
    """Return the course's races from `first_day` up to and with `day`."""
    return [race for race in course.races if race.date and first_day <= race.date <= day]


def race_day(course: CourseResults, race: RaceSheet) -> dt.date:
    """Return the day from which time is counted after a race.

    A race with no date goes by the day on which it was published, or else saved. An old season's
    undated race that is saved today was still sailed by the end of that season.
    """
    if race.sailed_by:
        return race.sailed_by
    next_season = dt.date(race.season + 1, course.course.start_month or 1, 1)
    return min(saved_on(course, race), next_season - dt.timedelta(days=1))


def came_to_the_start(race: RaceSheet) -> bool:
    """Return whether any boat came. A page may list a race that was never sailed as all DNC."""
    return any(result.code != "DNC" for result in race.results.values())


def saved_on(course: CourseResults, race: RaceSheet) -> dt.date:
    """Return the day on which a race's results came in. An admin's edit does not move it."""
    return min(listing.made.at for listing in course.sources[race.id].statements).date()


def recent_weekdays(days: Iterable[dt.date | None]) -> Counter[int]:
    """Count the weekdays of the latest race days. Monday is 0."""
    latest = sorted(set(filter(None, days)))[-DAYS_FOR_WEEKDAYS:]
    return Counter(day.weekday() for day in latest)


def is_race_day(
    day: dt.date, race_days: Iterable[dt.date | None], club_weekday: int | None
) -> bool:
    """Return whether a race may well be sailed on `day`, going by these earlier race days.

    The weekday that the club has set always counts, since a new club has no races to go by.
    """
    return day.weekday() in {club_weekday, *recent_weekdays(race_days)}


def usual_weekdays(races: Sequence[RaceSheet], of_season: Sequence[RaceSheet]) -> list[int]:
    """Return the weekdays on which a series with these races is sailed. Empty without dates.

    A Wednesday race that was put off until Friday does not make Friday a race day, so a weekday
    must have come twice. Until one has, the course's other races `of_season` decide.
    """
    counts = recent_weekdays(race.date for race in races)
    if repeated := [weekday for weekday, count in counts.items() if count > 1]:
        return repeated
    on_course = Counter(race.date.weekday() for race in of_season if race.date)
    return [max(counts, key=on_course.__getitem__)] if counts else []


def usual_start(races: Sequence[RaceSheet]) -> dt.time | None:
    """Return the median of the first starts on the latest race days, if the results give any.

    Of two middle times it takes the earlier, so that picks close before either.
    """
    first_starts: dict[dt.date, dt.time] = {}
    for race in races:
        if race.date and (start := race.race.start):
            first_starts[race.date] = min(start, first_starts.get(race.date, start))
    latest = list(first_starts.values())[-DAYS_FOR_START:]
    return sorted(latest)[(len(latest) - 1) // 2] if latest else None


def first_on_weekday(weekday: int, earliest: dt.date) -> dt.date:
    """Return the first day with this weekday, from `earliest` on."""
    return earliest + dt.timedelta(days=(weekday - earliest.weekday()) % 7)
