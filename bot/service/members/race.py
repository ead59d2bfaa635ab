"""One race's full result, and who did better in it than the odds said."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.service.admin.results import find_races
from bot.service.context import Context
from bot.service.forecasts.classes import course_or_class, sheet_of_class, title_of
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.forecast import Forecast, forecast_before
from bot.service.forecasts.record import share_of_win
from bot.service.forecasts.when import When, forecasts
from bot.service.results.sheet import RaceSheet
from bot.text import UserError

CLEARLY_BETTER = 1 / 6  # of the boats with odds, and a place at the least


class Surprise(NamedTuple):
    """A boat that finished clearly better than its odds said."""

    boat: str
    place: int
    expected: int


@dataclass(frozen=True)
class RaceView:
    """A race, or one class's part of it, with what was surprising."""

    race: RaceSheet
    title: str  # of the course or the class
    surprises: list[Surprise] | None  # the greatest first. None if the race had no odds


def races_meant(context: Context, typed: str | None, when: When, asker: Asker) -> list[RaceSheet]:
    """Return the races that `typed` names or, by default, each course's latest.

    If any are on the member's own course, return only those.
    """
    if typed:
        found = _named(context, typed, when)
    else:
        seasons = (
            _as_asked(context, forecast.races, when) for forecast in forecasts(context, when)
        )
        found = [_latest(races) for races in seasons if races]
        if not found:
            raise UserError("results.none_in", season=when.season, seasons=context.results.seasons)
    own = {boat.course.id for boat in asker.boats}
    return [race for race in found if race.course.id in own] or found


def _named(context: Context, typed: str, when: When) -> list[RaceSheet]:
    """Return the races that `typed` names. Refuse if all are void, or lack the class asked for."""
    course = when.course and course_or_class(context.results, when.course).course.name
    found = find_races(context, typed, when._replace(course=course))
    counting = [race for race in found if not race.race.void]
    if not counting:
        raise UserError("result.void", value=typed[:100])
    if sailed := _as_asked(context, counting, when):
        return sailed
    raise UserError("result.not_this_class", value=typed[:100], name=when.course)


def _as_asked(context: Context, races: list[RaceSheet], when: When) -> list[RaceSheet]:
    """Return these races or, if `when` names a class, that class's part of those that list it."""
    if not when.course:
        return races
    course, boat_class = course_or_class(context.results, when.course)
    if not boat_class:
        return races
    parts = (sheet_of_class(course, race, boat_class) for race in races)
    return [part for part in parts if part.results]


def _latest(races: list[RaceSheet]) -> RaceSheet:
    """Return the last race that had a finisher, or else the last race."""
    return next((race for race in reversed(races) if race.order), races[-1])


def race_view(context: Context, race: RaceSheet) -> RaceView:
    """Return a race, or a class's part of it, with its title and the boats that beat their odds."""
    course = context.results.courses[race.course.name]
    whole = next(sheet for sheet in course.races if sheet.id == race.id)
    is_one_class = len(race.results) < len(whole.results)
    boat_class = race.race.results[0].boat_class if is_one_class else ""
    before = forecast_before(course, whole, context.settings.forecaster)
    return RaceView(race, title_of(course.name, boat_class), _surprises(before, race))


def _surprises(before: Forecast, race: RaceSheet) -> list[Surprise] | None:
    """Return the boats that finished clearly better than the odds `before` said, the best first.

    A boat was expected one place lower for each boat more that she beat than the odds said. Return
    None if fewer than two finishers had odds.
    """
    places = race.places
    boats = [boat for boat in before.qualified if boat in places]
    if len(boats) < 2:
        return None
    gains = {}
    for boat, chances in zip(boats, before.pair_chances(boats), strict=True):
        # Against itself, as in a tie, a boat has half a win, and that is what the odds say too.
        beaten = sum(share_of_win(places[boat], places[other]) for other in boats)
        gains[boat] = beaten - sum(chances)
    enough = max(1, CLEARLY_BETTER * len(boats))
    return [
        Surprise(boat, places[boat], round(places[boat] + gain))
        for boat, gain in sorted(gains.items(), key=lambda item: -item[1])
        if gain >= enough
    ]
