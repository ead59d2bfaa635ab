"""Whether a new series has taken another's place, as Series 2 follows Series 1 on Wednesdays."""

import datetime as dt
from collections.abc import Sequence
from statistics import multimode

from bot.service.programme.catalogue import CourseSeries
from bot.service.programme.race_days import races_sailed
from bot.service.programme.stated import stated_length
from bot.service.results.sheet import RaceSheet

# Undated races have no weekday, so only time tells a new series from one that runs beside it.
LONGEST_UNDATED_PAUSE = dt.timedelta(days=21)


def is_replaced(series: CourseSeries, reached: int) -> bool:
    """Return whether a new series has begun on its weekday, and it has not raced since.

    Only the course's first `reached` races are looked at.
    """
    sailed = races_sailed(series, reached)
    newer = races_of_newer_series(series, reached)
    weekdays = multimode(race.date.weekday() for race in sailed if race.date)
    if not weekdays or not any(race.date for race in newer):
        return any(_outlasts_a_pause(sailed[-1], race) for race in newer)

    days = {race.date for race in newer if race.date and race.date.weekday() in weekdays}
    if not days:
        return False
    if (stated_length(series) or 0) <= len(sailed):
        return True
    # With races still planned, one day may be a cup in mid-series. Two mean that the planned
    # races were lost to the weather, unless the source still lists a later day for them.
    return len(days) > 1 and not any(day > max(days) for day in series.record.race_days)


def races_of_newer_series(series: CourseSeries, reached: int) -> list[RaceSheet]:
    """Return the races sailed since its last day, by series that began on that day or later.

    A series that began with this one runs beside it. The course's own series never replaces
    another: it takes typed results, which may be this series' next race.
    """
    sailed = races_sailed(series, reached)
    last = sailed[-1]
    latest_season = min(series.course.races[reached - 1].season, last.season + 1)
    races: list[RaceSheet] = []
    for season in range(last.season, latest_season + 1):
        for other in series.catalogue.starting_in(season):
            if not other.whole and not other.is_own and _began_after(other, sailed):
                races += races_sailed(other, reached)
    return [race for race in races if _is_later(series, race, last)]


def _began_after(other: CourseSeries, sailed: Sequence[RaceSheet]) -> bool:
    """Return whether `other` began after the first of these races, and not before the last."""
    first = other.races[0]
    return _is_later(other, first, sailed[0]) and not _is_later(other, sailed[-1], first)


def _is_later(series: CourseSeries, race: RaceSheet, other: RaceSheet) -> bool:
    """Return whether `race` was on a later day or, without days, is later in the course's order."""
    if race.sailed_by and other.sailed_by:
        return race.sailed_by > other.sailed_by
    position = series.catalogue.position
    return position[race.id] > position[other.id]


def _outlasts_a_pause(last: RaceSheet, later: RaceSheet) -> bool:
    """Return whether more time lies between two races than a series that is under way leaves."""
    if not (last.sailed_by and later.sailed_by):
        return later.season > last.season
    return later.sailed_by - last.sailed_by > LONGEST_UNDATED_PAUSE
