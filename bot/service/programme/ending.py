"""Whether a series is over, judging by what its course has sailed since.

`reached` is a number of the course's races, in all seasons. No later race plays any part.
"""

import datetime as dt
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from statistics import multimode
from typing import Literal

from bot.service.programme.stated import stated_length
from bot.service.results.sheet import RaceSheet
from bot.service.series.catalogue import CourseSeries

LONGEST_BREAK = dt.timedelta(days=120)  # a series may rest for the summer
LONGEST_SILENCE = dt.timedelta(days=70)  # of a course in its season: a summer holiday is shorter
LONGEST_PAUSE = dt.timedelta(days=21)  # between the races of a series that is under way

Over = Literal["no", "probably", "surely"]


def sailed_of(series: CourseSeries, reached: int) -> int:
    """How many of the series' races had been sailed."""
    position = series.catalogue.position
    return bisect_right(series.races, reached, key=lambda race: position[race.id])


def is_over(series: CourseSeries, reached: int) -> Over:
    """Only `surely` may make a champion."""
    sailed = series.races[: sailed_of(series, reached)]
    length = stated_length(series)
    if len(sailed) == length:
        return "surely"
    if series.whole and not length:  # a class may have missed the last race
        return is_over(series.whole, reached)
    signs = (
        _left_behind(sailed[-1], series.course.races[reached - 1], has_length=bool(length)),
        _replaced(series, sailed, reached),
    )
    if "surely" in signs:
        return "surely"
    return "probably" if "probably" in signs else "no"


def is_over_by_now(series: CourseSeries, today: dt.date) -> Over:
    """A course's last series has nothing after it, so only the silence can end it.

    That counts from when the last results came, since old ones may be followed by more at once.
    """
    over = series.kept(is_over, len(series.course.races))
    latest = series.course.races[-1]
    is_scheduled = any(day >= today for day in (series.whole or series).record.race_days)
    if over == "surely" or is_scheduled or not latest.race.saved:
        return over
    silence = today - latest.race.saved.at.date()
    if silence > LONGEST_BREAK and series.course.course.season_of(today) > latest.season:
        return "surely"
    return "probably" if silence > LONGEST_SILENCE else over


def _left_behind(last: RaceSheet, latest: RaceSheet, has_length: bool) -> Over:
    """Whether the course has long gone on without the series."""
    new_season = latest.season > last.season
    if not (last.sailed_by and latest.sailed_by):
        return "surely" if new_season else "no"
    if latest.sailed_by - last.sailed_by <= LONGEST_BREAK:
        return "no"
    if new_season:
        return "surely"
    return "no" if has_length else "probably"


def _replaced(series: CourseSeries, sailed: Sequence[RaceSheet], reached: int) -> Over:
    """Whether a new series has begun on its weekday, and it has not raced since."""
    last = sailed[-1]
    races = list(_races_of_new_series(series.whole or series, sailed, reached))
    if not races:
        return "no"
    is_short = (stated_length(series) or 0) > len(sailed)
    weekdays = multimode(race.date.weekday() for race in sailed if race.date)
    if not weekdays or not any(race.date for race in races):
        if any(_outlasts_a_pause(last, race) for race in races):
            return "surely"
        return "no" if is_short else "probably"

    days = {race.date for race in races if race.date and race.date.weekday() in weekdays}
    if not days:
        return "no"
    # With races still planned, one day may be a cup in mid-series. More mean that they were lost.
    is_scheduled = any(day > max(days) for day in series.record.race_days)
    if is_short and (len(days) == 1 or is_scheduled):
        return "no"
    return "surely"


def _races_of_new_series(
    series: CourseSeries, sailed: Sequence[RaceSheet], reached: int
) -> Iterator[RaceSheet]:
    """The races sailed since its last day, by series that began on that day or later.

    A series that began with this one runs beside it. The course's own series never replaces
    another: it takes typed results, which may be this series' next race.
    """
    catalogue = series.catalogue
    last = sailed[-1]
    latest = series.course.races[reached - 1]
    for season in range(last.season, min(latest.season, last.season + 1) + 1):
        for other in catalogue.starting_in(season):
            if other.whole or other.is_own or other is series:
                continue
            first = other.races[0]
            if _is_later(series, first, sailed[0]) and not _is_later(series, last, first):
                so_far = other.races[: sailed_of(other, reached)]
                yield from (race for race in so_far if _is_later(series, race, last))


def _is_later(series: CourseSeries, race: RaceSheet, other: RaceSheet) -> bool:
    """On a later day or, for want of days, later in the course's order."""
    if race.sailed_by and other.sailed_by:
        return race.sailed_by > other.sailed_by
    position = series.catalogue.position
    return position[race.id] > position[other.id]


def _outlasts_a_pause(last: RaceSheet, later: RaceSheet) -> bool:
    """Undated races have no weekday, so only time tells a new series from one that runs beside."""
    if not (last.sailed_by and later.sailed_by):
        return False
    return later.sailed_by - last.sailed_by > LONGEST_PAUSE
