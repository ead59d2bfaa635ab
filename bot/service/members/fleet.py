"""The answer to "who wins the next race?", for the courses or the starters that are named."""

from collections.abc import Mapping, Sequence

from bot.service.context import Context
from bot.service.forecasts.finder import Asker, BoatFinder
from bot.service.forecasts.fleet import (
    NOTHING_SAID,
    FleetView,
    Lineup,
    Lineups,
    fleet_view,
    lineup_for,
)
from bot.service.forecasts.forecast import Forecast, forecast_after
from bot.service.forecasts.upcoming import race_after_latest, soonest_race
from bot.service.forecasts.when import Moment, When, forecasts, moment_of
from bot.service.results.boats import Boat
from bot.text import UserError


def fleet_as_posted(context: Context, moment: Moment, lineups: Lineups) -> FleetView:
    """Return a course's odds for the next race of the series that had just raced at `moment`."""
    forecaster = context.settings.forecaster
    forecast = forecast_after(moment.course, moment.sailed, moment.season, forecaster)
    race = race_after_latest(context, moment)
    return fleet_view(forecast, lineup_for(race, moment, lineups), race)


def fleet_as_asked(context: Context, forecast: Forecast, when: When, lineups: Lineups) -> FleetView:
    """Return the odds for the course's soonest race, from a forecast that was found by `when`."""
    moment = moment_of(forecast, when)
    race = soonest_race(context, moment)
    lineup = NOTHING_SAID if when.date else lineup_for(race, moment, lineups)
    if forecast.boat_class:
        lineup = Lineup(lineup.sailing & forecast.entered, lineup.ashore & forecast.entered)
    return fleet_view(forecast, lineup, race)


def fleets(
    context: Context, when: When, asker: Asker, lineups: Lineups, at_most: int | None = None
) -> list[FleetView]:
    """Return the next race's odds for the course that is named, else the member's own, else all.

    If that is more courses than `at_most`, refuse and ask which.
    """
    found = asker.own_courses(forecasts(context, when))
    if at_most and len(found) > at_most:
        raise UserError("course.which", courses=[forecast.course for forecast in found])
    return [fleet_as_asked(context, forecast, when, lineups) for forecast in found]


def fleet_of(context: Context, typed: Sequence[str], when: When, asker: Asker) -> FleetView:
    """Return the odds for a race among just the boats that the `typed` texts list.

    Refuse unless they name two or more boats, each clearly, that share one course.
    """
    finder = BoatFinder(context, when, asker)
    named = dict(found for text in typed for found in finder.each_in(text))
    if len(named) < 2:
        raise UserError("fleet.name_two")
    shared = [
        forecast
        for forecast in finder.forecasts
        if all(_on(forecast, boats) for boats in named.values())
    ]
    if not shared:
        boats = [boat.with_course for fitting in named.values() for boat in fitting]
        raise UserError("odds.different_courses", boats=boats)
    forecast, *others = asker.own_courses(shared)
    if others:
        raise UserError("course.which", courses=[fitting.course for fitting in shared])
    starters = _one_each({name: _on(forecast, boats) for name, boats in named.items()})
    if len(starters) < 2:
        raise UserError("fleet.name_two")
    race = soonest_race(context, moment_of(forecast, when))
    return fleet_view(forecast, Lineup(sailing=starters, complete=True), race)


def _on(forecast: Forecast, boats: Sequence[Boat]) -> list[str]:
    """Return the names of those of these boats that sail on the forecast's course."""
    return [boat.name for boat in boats if boat.course.name == forecast.course]


def _one_each(fitting: Mapping[str, Sequence[str]]) -> frozenset[str]:
    """Return the one boat that each typed name fits. If one fits several, refuse and ask which."""
    for typed, boats in fitting.items():
        if len(boats) > 1:
            raise UserError("boat.which", value=typed[:100], boats=boats)
    return frozenset(boat for (boat,) in fitting.values())
