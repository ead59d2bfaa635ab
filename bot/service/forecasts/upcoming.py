"""Which race the odds are for. The post, the commands and the pages all ask here."""

from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, fleet_view
from bot.service.forecasts.forecast import forecast_after
from bot.service.forecasts.when import Moment
from bot.service.programme.catalogue import catalogue_of
from bot.service.programme.course import main_series_of, races_ahead
from bot.service.programme.next_race import NextRace
from bot.service.programme.race_days import races_sailed
from bot.service.programme.state import programme
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet


def soonest_race(context: Context, moment: Moment) -> NextRace | None:
    """Return the race that the course sails first, or None if its season is over."""
    catalogue = catalogue_of(context.results, moment.course)
    reached = moment.sailed if moment.day else len(moment.course.races)
    ahead = races_ahead(catalogue, moment.season, moment.day or context.today, reached)
    return ahead[0] if ahead else None


def race_after_latest(context: Context, moment: Moment) -> NextRace | None:
    """Return the next race of the series that has just raced, which is what a post is about.

    It is None if that series is not running, even if the course races on another weekday.
    """
    if not moment.sailed:
        return soonest_race(context, moment)
    latest = moment.course.races[moment.sailed - 1]
    series = main_series_of(catalogue_of(context.results, moment.course), latest)
    return programme(series, moment.day or context.today, moment.sailed).next_race_like(latest)


def fleet_before(context: Context, course: CourseResults, race: RaceSheet) -> FleetView:
    """Return the odds that a race had on the morning of its day, whoever had said they would sail.

    They are the same for every race of a day, as no odds are given between them.
    """
    catalogue = catalogue_of(context.results, course)
    reached = catalogue.position[race.id] - 1
    while race.date and reached and course.races[reached - 1].date == race.date:
        reached -= 1
    forecast = forecast_after(course, reached, race.season, context.settings.forecaster)
    series = main_series_of(catalogue, race)
    expected = None
    if race.date and races_sailed(series, reached):
        # A race that was put off to another weekday keeps the odds that were given for it.
        expected = programme(series, race.date, reached).next_race_like(race)
    return fleet_view(forecast, upcoming=expected or NextRace(series, race.date))
