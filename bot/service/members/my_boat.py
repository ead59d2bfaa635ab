"""A post as one boat's crew sees it: their result, their tables and their next race.

The results are the post's own. The rest is as it stands today, so it agrees with a fresh post, and
under an old one it promises nothing that has since been settled.
"""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, Lineups, fleet_view, lineup_for
from bot.service.forecasts.forecast import Matchup, forecast_after
from bot.service.forecasts.when import Moment
from bot.service.members.profile import nearest_rival
from bot.service.programme.catalogue import catalogue_of
from bot.service.programme.course import main_series_of
from bot.service.programme.race_days import races_between
from bot.service.programme.state import programme
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Goal, Standings, every_series
from bot.service.series.table import Line
from bot.text import UserError


class Posted(NamedTuple):
    """Which races a post is about."""

    course_id: str
    first_day: dt.date
    day: dt.date

    def races_on(self, course: CourseResults) -> list[RaceSheet]:
        """Return the course's races on the days that the post covers."""
        return races_between(course, self.first_day, self.day)


class Standing(NamedTuple):
    """A boat's line in one table."""

    standings: Standings
    line: Line
    goal: Goal | None  # None while the fleet has no odds, and once there is nothing to race for


@dataclass(frozen=True)
class MyBoat:
    """One boat on one course. A boat that is scored under two handicaps has two of these."""

    boat: Boat
    races: list[RaceSheet]  # the post's
    tables: list[Standing]  # that those races count in, the main one first
    fleet: FleetView  # for the next race of the series that the post is about
    rival: Matchup | None


def courses_posted(context: Context, posted: Posted) -> list[CourseResults]:
    """Return the post's course, and then any other scoring of the same starts."""
    own = context.results.course_of_button(posted.course_id)
    siblings = (course for course in context.results.siblings_of(own) if course is not own)
    courses = [course for course in (own, *siblings) if posted.races_on(course)]
    if not courses:
        raise UserError("button.gone")
    return courses


def boats_to_choose_among(context: Context, posted: Posted) -> list[Boat]:
    """Return the boats that have been listed on the post's courses that season or since."""
    boats: dict[str, Boat] = {}
    for course in courses_posted(context, posted):
        season = posted.races_on(course)[-1].season
        for name in {b for race in course.races if race.season >= season for b in race.results}:
            boats.setdefault(name, course.boats[name])
    return [boats[name] for name in sorted(boats, key=str.casefold)]


def my_boat(context: Context, posted: Posted, own: list[Boat], lineups: Lineups) -> list[MyBoat]:
    """Return the member's boat on each of the post's courses.

    The list is empty unless exactly one of their `own` boats sails there. There are two when an
    admin has split the boat that they chose.
    """
    found = [
        (course, boat)
        for course in courses_posted(context, posted)
        for boat in own
        if boat.course.id == course.id
    ]
    if len({boat.name for _, boat in found}) != 1:
        return []
    return [_on(context, course, boat, posted, lineups) for course, boat in found]


def _on(
    context: Context, course: CourseResults, boat: Boat, posted: Posted, lineups: Lineups
) -> MyBoat:
    """Return a boat's results in the post, her tables and her next race, on one course."""
    races = posted.races_on(course)
    series = main_series_of(catalogue_of(context.results, course), races[-1])
    today = Moment(course, series.races[-1].season, None)
    next_race = programme(series, context.today).next_race_like(races[-1])
    forecast = forecast_after(course, today.sailed, today.season, context.settings.forecaster)
    fleet = fleet_view(forecast, lineup_for(next_race, today, lineups), next_race)
    tables = [
        Standing(standings, line, None if fleet.too_early else standings.racing_for(line))
        for standings in every_series(context, today, lineups)
        if any(race in standings.series.races for race in races)
        and (line := standings.line_of(boat.name))
    ]
    tables.sort(key=lambda table: table.standings.series is not series)
    return MyBoat(boat, races, tables, fleet, nearest_rival(fleet, boat.name))
