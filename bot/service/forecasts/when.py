"""The `course`, `season` and `date` options: which forecasts a question is about."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bot.languages import DateOrder
from bot.names import NameIndex
from bot.service.context import Context
from bot.service.forecasts.forecast import Forecast
from bot.text import UserError
from model.results import Race


class When(NamedTuple):
    course: str | None = None
    season: int | None = None
    date: str | None = None  # as typed
    date_order: DateOrder | None = None


def courses_of(context: Context, typed: str | None) -> dict[str, list[Race]]:
    context.book.require_results()
    if not typed:
        return context.book.courses
    course = context.book.course(typed)
    if course not in context.book.courses:
        raise UserError("results.none")
    return {course: context.book.courses[course]}


def latest_season(courses: dict[str, list[Race]]) -> int:
    return max(races[-1].season for races in courses.values())


def races_up_to(races: Sequence[Race], season: int, day: dt.date | None) -> int:
    """How many of a course's races had been sailed. Undated ones count if a dated one follows."""
    sailed = (
        number
        for number, race in reversed(list(enumerate(races, start=1)))
        if race.season < season
        or (race.season == season and (not day or (race.date and race.date <= day)))
    )
    return next(sailed, 0)


def _day(when: When, season: int) -> dt.date | None:
    if not when.date:
        return None
    from bot.importers.dates import typed_date  # slow to import, and most questions give no date

    return typed_date(when.date, season, when.date_order)


def forecasts(context: Context, when: When) -> list[Forecast]:
    """One for each course that has boats at that time."""
    courses = courses_of(context, when.course)
    season = when.season or latest_season(courses)
    day = _day(when, season)
    if day and when.season and day.year != when.season:
        raise UserError("date.outside_season", date=day, season=when.season)
    season = day.year if day else season
    forecaster = context.settings.forecaster
    found = [
        context.book.forecast(course, season, races_up_to(races, season, day), forecaster)
        for course, races in courses.items()
    ]
    if not any(forecast.entered for forecast in found):
        seasons = sorted({race.season for races in courses.values() for race in races})
        raise UserError(
            "results.none_by" if day else "results.none_in",
            date=day,
            season=season,
            seasons=seasons,
        )
    # Once the season is under way, a course that has not begun it may be gone for good.
    return [each for each in found if each.races] or [each for each in found if each.entered]


def names_in(context: Context, found: Sequence[Forecast]) -> NameIndex:
    return context.book.names(frozenset().union(*(forecast.entered for forecast in found)))
