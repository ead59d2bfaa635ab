"""What is known of a running series' next race: its day or weekday, and its start."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bot.service.programme.catalogue import CourseSeries
from bot.service.programme.race_days import first_on_weekday, usual_start, usual_weekdays
from bot.service.results.sheet import RaceSheet


class NextRace(NamedTuple):
    """A race to come. Nothing is known of it before a season's first race."""

    series: CourseSeries | None = None
    earliest_day: dt.date | None = None  # None if the series' races have no dates
    is_listed: bool = False  # whether the source's calendar gives that very day
    start: dt.time | None = None

    @property
    def weekday(self) -> int | None:
        """Monday is 0."""
        return self.earliest_day.weekday() if self.earliest_day else None

    @property
    def listed_day(self) -> dt.date | None:
        """Its date, if a calendar gives it. Otherwise only its weekday may be promised."""
        return self.earliest_day if self.is_listed else None

    @property
    def series_name(self) -> str:
        """Blank if its series has no name of its own."""
        return self.series.record.name if self.series else ""


def listed_days(series: CourseSeries, sailed: Sequence[RaceSheet], day: dt.date) -> list[dt.date]:
    """Return the race days that the source lists from `day` on, less any that has been sailed.

    Only the latest calendar is stored, so none is known for a day that later races have followed.
    """
    if len(sailed) < len(series.races):
        return []
    calendars = (each.record.race_days for each in (series, *series.classes))
    days = {listed for calendar in calendars for listed in calendar if listed >= day}
    return sorted(days - {race.date for race in sailed})


def next_races(series: CourseSeries, sailed: Sequence[RaceSheet], day: dt.date) -> list[NextRace]:
    """Return the next race that the source lists, or else one for each weekday, soonest first.

    Most series have one weekday. A club that gives its races no title may have Tuesdays and
    Saturdays in the same series.
    """
    if listed := listed_days(series, sailed, day):
        days = listed[:1]
    else:
        earliest = max([day, *(race.date + dt.timedelta(days=1) for race in sailed if race.date)])
        weekdays = usual_weekdays(sailed, _of_the_season(series, sailed[-1]))
        days = sorted(first_on_weekday(weekday, earliest) for weekday in weekdays)
    races = [NextRace(series, each, bool(listed), _start_on(each, sailed)) for each in days]
    return races or [NextRace(series)]


def _of_the_season(series: CourseSeries, last: RaceSheet) -> list[RaceSheet]:
    """Return the course's races in the season of `last`, up to and with that race."""
    so_far = series.course.races[: series.catalogue.position[last.id]]
    return [race for race in so_far if race.season == last.season]


def _start_on(day: dt.date, sailed: Sequence[RaceSheet]) -> dt.time | None:
    """Return the series' usual start on that weekday, or on any if it has not raced on it."""
    same_weekday = [race for race in sailed if race.date and race.date.weekday() == day.weekday()]
    return usual_start(same_weekday or sailed)
