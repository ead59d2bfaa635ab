"""The `course`, `season` and `date` options: which forecasts a question is about."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bot.languages import DateOrder
from bot.service.context import Context
from bot.service.forecasts.classes import course_or_class
from bot.service.forecasts.forecast import Forecast, forecast_after
from bot.service.results.club import CourseResults, seasons_raced
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from model.records import Course


class When(NamedTuple):
    """The options as they were given."""

    course: str | None = None  # or one class of it
    season: int | None = None
    date: str | None = None  # as typed
    date_order: DateOrder | None = None


def courses_of(context: Context, typed: str | None) -> list[CourseResults]:
    """Return the course that was typed or, with no name, all that have a race that counts.

    A class's name stands for its course. Refuse if there are no results.
    """
    context.results.require_results()
    if not typed:
        return list(context.results.courses.values())
    course = course_or_class(context.results, typed).course
    if not course.races:
        raise UserError("results.none")
    return [course]


def class_meant(context: Context, typed: str | None) -> str:
    """Return the class that the `course` option names, or "" for a whole course or no name."""
    return course_or_class(context.results, typed).boat_class if typed else ""


def latest_season(courses: Sequence[CourseResults]) -> int:
    """Return the last season in which a boat finished on these courses, else the last raced."""
    last_races = [
        next((race for race in reversed(course.races) if race.order), None) for course in courses
    ]
    finished = [race.season for race in last_races if race]
    return max(finished or [course.races[-1].season for course in courses])


def races_up_to(races: Sequence[RaceSheet], season: int, day: dt.date | None) -> int:
    """Return how many of these races had been sailed by `day`, or by the end of `season`.

    Earlier seasons' races count too. An undated race counts if a later one does.
    """
    for sailed in range(len(races), 0, -1):
        race = races[sailed - 1]
        is_by_the_day = not day or (race.sailed_by is not None and race.sailed_by <= day)
        if race.season < season or (race.season == season and is_by_the_day):
            return sailed
    return 0


class Moment(NamedTuple):
    """A point in one course's history."""

    course: CourseResults
    season: int
    day: dt.date | None

    @property
    def sailed(self) -> int:
        """Return how many races the course had sailed by this moment, in all seasons."""
        return races_up_to(self.course.races, self.season, self.day)


def moments(context: Context, when: When) -> list[Moment]:
    """Return the moment that the options mean on each course that they name.

    Courses can differ, as their seasons may start in different months.
    """
    courses = courses_of(context, when.course)
    latest = latest_season(courses)
    found = [_moment(course, when, latest) for course in courses]
    in_season = [moment for moment in found if when.season in (None, moment.season)]
    if not in_season:
        raise UserError("date.outside_season", date=found[0].day, season=when.season)
    return in_season


def moment_of(forecast: Forecast, when: When) -> Moment:
    """Return the moment that a forecast is for, given the options by which it was found."""
    moment = _moment(forecast.results, when._replace(season=forecast.season), forecast.season)
    return moment._replace(season=forecast.season)


def between_seasons(asked: Sequence[Moment], when: When) -> list[Moment]:
    """Return the same days in the last season that had raced, for a new one that had not begun.

    On 2 January a club still sees last year's table, so that date gives it too. There are none
    if the season was named, or the date has no year.
    """
    sailed = [moment for moment in asked if moment.sailed]
    if not sailed or not when.date or when.season:
        return []
    season = max(moment.course.races[moment.sailed - 1].season for moment in sailed)
    return [
        Moment(course, season, day)
        for course, _, day in sailed
        if day == day_in_season(when.date, course.course, season, when.date_order)
    ]


def _moment(results: CourseResults, when: When, latest: int) -> Moment:
    """Return the season and day that the options mean on one course.

    With neither given, it is the course's current season, by the club's `latest`.
    """
    course = results.course
    season = when.season or _current_season(results, latest)
    if not when.date:
        return Moment(results, season, None)
    day = day_in_season(when.date, course, season, when.date_order)
    return Moment(results, course.season_of(day), day)


def _current_season(results: CourseResults, latest: int) -> int:
    """Return a course's current season: the club's `latest`, or a winter that runs into it."""
    if results.course.through_new_year and latest_season([results]) == latest - 1:
        return latest - 1
    return latest


def is_in_review(context: Context, moment: Moment, when: When) -> bool:
    """Return whether the question is about the whole of a past season.

    It is past once the club has sailed a later one, on any course. One that is asked for by its
    number is also past once the calendar has moved on.
    """
    if moment.day:
        return False
    latest = latest_season(list(context.results.courses.values()))
    if moment.season < _current_season(moment.course, latest):
        return True
    return bool(when.season) and moment.season < moment.course.course.season_of(context.today)


def day_in_season(typed: str, course: Course, season: int, order: DateOrder | None) -> dt.date:
    """Return the day that a typed date means. One with no year is taken to be in this season."""
    from bot.readers.dates import typed_date  # slow to import, and most questions give no date

    day = typed_date(typed, season, order)
    return day if course.season_of(day) == season else typed_date(typed, season + 1, order)


def forecasts(context: Context, when: When) -> list[Forecast]:
    """Return a forecast for each course that the options name and that has boats at that time.

    Refuse if none has.
    """
    asked = moments(context, when)
    found = _forecasts_at(context, asked, when)
    found = found or _forecasts_at(context, between_seasons(asked, when), when)
    if not found:
        seasons = seasons_raced(moment.course for moment in asked)
        season = asked[0].season
        day = asked[0].day
        key = "results.none_by" if day else "results.none_in"
        raise UserError(key, date=day, season=season, seasons=seasons)
    # Once the season is under way, a course that has not begun it may be gone for good.
    begun = [forecast for forecast in found if forecast.races]
    return begun or [forecast for forecast in found if forecast.entered]


def _forecasts_at(context: Context, asked: Sequence[Moment], when: When) -> list[Forecast]:
    """Return a forecast for each of these moments, or none at all if no course had boats."""
    forecaster = context.settings.forecaster
    boat_class = class_meant(context, when.course)
    found = []
    for moment in asked:
        course, season, _ = moment
        in_review = is_in_review(context, moment, when)
        found.append(
            forecast_after(course, moment.sailed, season, forecaster, in_review, boat_class)
        )
    return found if any(forecast.entered for forecast in found) else []
