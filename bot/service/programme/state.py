"""The programme: whether a series is running, resting or over on a day, and what it races next.

The first rule that fits decides.

1. It is over if it has its stated length, if a new series has replaced it, or if its season has
   passed and it has not raced for 120 days.
2. It is running if its source lists a race day to come, or if it raced in the last 15 days. It
   stays running for ten weeks if stated races are left, or if last season's series of that name
   went on later in the year.
3. Otherwise it is resting. Silence is a reason to ask an admin, and never proof of an end.
"""

import datetime as dt
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.service.programme.catalogue import CourseSeries
from bot.service.programme.forerunner import same_series_last_season
from bot.service.programme.late_classes import NONE_AWAITED, Awaited, awaited_results
from bot.service.programme.next_race import NextRace, listed_days, next_races
from bot.service.programme.race_days import race_day, races_sailed
from bot.service.programme.replacement import is_replaced
from bot.service.programme.stated import chosen_length, stated_length
from bot.service.results.sheet import RaceSheet

SHORT_BREAK = dt.timedelta(days=15)  # one week lost to the weather, and a day for the results
SUMMER_BREAK = dt.timedelta(weeks=10)  # the longest holiday in mid-series; six weeks is common
WINTER_BREAK = dt.timedelta(days=120)  # a series that runs on past New Year is back before this
YEAR = dt.timedelta(weeks=52)  # to the same weekday

State = Literal["running", "resting", "over"]


class Programme(NamedTuple):
    """A series on one day."""

    state: State
    next_races: tuple[NextRace, ...] = ()  # one for each weekday, soonest first. Only if running
    awaited: Awaited = NONE_AWAITED

    def next_race_like(self, race: RaceSheet) -> NextRace | None:
        """Return the next race on the weekday of `race`, or else the soonest, if it is running."""
        weekday = race.date.weekday() if race.date else None
        alike = (each for each in self.next_races if each.weekday == weekday)
        return next(alike, self.next_races[0]) if self.next_races else None


def programme(series: CourseSeries, day: dt.date, reached: int | None = None) -> Programme:
    """Return the series' state and next race on `day`. It must have begun.

    To see it as it looked on an earlier day, give the number of races that its course had then
    `reached`, in all seasons. No later race plays any part.
    """
    return series.kept(_programme, day, reached or len(series.course.races))


def _programme(series: CourseSeries, day: dt.date, reached: int) -> Programme:
    """Apply the rules at the top of this file."""
    sailed = races_sailed(series, reached)
    if series.whole:
        return _of_a_class(series, programme(series.whole, day, reached), len(sailed))

    if is_over(series, day, reached):
        return Programme("over")
    awaited = awaited_results(series, sailed)
    if len(sailed) == stated_length(series):  # only a class's results are still to come
        return Programme("running", (), awaited)
    silence = day - race_day(series.course, sailed[-1])
    if (
        listed_days(series, sailed, day)
        or silence <= SHORT_BREAK
        or (silence <= SUMMER_BREAK and _has_races_to_come(series, sailed, day))
    ):
        return Programme("running", tuple(next_races(series, sailed, day)), awaited)
    return Programme("resting", (), awaited)


def is_over(series: CourseSeries, day: dt.date, reached: int) -> bool:
    """Return whether the first rule fits a series that is not a class of another."""
    sailed = races_sailed(series, reached)
    silence = day - race_day(series.course, sailed[-1])
    season_has_passed = series.course.course.season_of(day) > sailed[-1].season
    if is_replaced(series, reached) or (season_has_passed and silence >= WINTER_BREAK):
        return True
    if len(sailed) != stated_length(series):
        return False
    # No champion is named while a class's results of the last race may still come.
    return silence > SHORT_BREAK or not awaited_results(series, sailed).races


def _of_a_class(series: CourseSeries, whole: Programme, sailed: int) -> Programme:
    """Return the programme of all the classes, unless this one has sailed a length of its own."""
    assert series.whole
    own_length = chosen_length(series) or (
        not chosen_length(series.whole) and stated_length(series)
    )
    return Programme("over") if sailed == own_length else whole._replace(awaited=NONE_AWAITED)


def _has_races_to_come(series: CourseSeries, sailed: Sequence[RaceSheet], day: dt.date) -> bool:
    """Return whether stated races are left, or last season's series raced later than `day`."""
    if (stated_length(series) or 0) > len(sailed):
        return True
    forerunner = same_series_last_season(series)
    if not forerunner or not (ended := forerunner.races[-1].sailed_by):
        return False
    return ended + YEAR * (series.season - forerunner.season) >= day
