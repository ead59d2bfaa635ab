"""One race's full result, and who did better in it than the odds said."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.service.admin.results import find_races
from bot.service.context import Context
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.forecast import Forecast, forecast_before
from bot.service.forecasts.when import When, forecasts
from bot.service.results.sheet import RaceSheet
from bot.text import UserError

CLEARLY_BETTER = 1 / 6  # of the boats with odds, and a place at the least


class Surprise(NamedTuple):
    boat: str
    place: int
    expected: int


@dataclass(frozen=True)
class RaceView:
    race: RaceSheet
    surprises: list[Surprise] | None  # the greatest first. None if the race had no odds


def races_meant(context: Context, typed: str | None, when: When, asker: Asker) -> list[RaceSheet]:
    """By default each course's latest. Of several courses, the member's own comes alone."""
    if typed:
        found = find_races(context, typed, when)
        found = [race for race in found if not race.race.void]
        if not found:
            raise UserError("result.void", value=typed[:100])
    else:
        begun = [each for each in forecasts(context, when) if each.races]
        found = [_latest(forecast) for forecast in begun]
        if not found:
            raise UserError("results.none_in", season=when.season, seasons=context.results.seasons)
    own = {boat.course.id for boat in asker.boats}
    return [race for race in found if race.course.id in own] or found


def _latest(forecast: Forecast) -> RaceSheet:
    return next((race for race in reversed(forecast.races) if race.order), forecast.races[-1])


def race_view(context: Context, race: RaceSheet) -> RaceView:
    course = context.results.courses[race.course.name]
    before = forecast_before(course, race, context.settings.forecaster)
    return RaceView(race, _surprises(before, race))


def _surprises(before: Forecast, race: RaceSheet) -> list[Surprise] | None:
    """A boat was expected a place lower for each boat more that it beat than the odds said."""
    places = race.places
    boats = [boat for boat in before.qualified if boat in places]
    if len(boats) < 2:
        return None
    gains = {}
    for boat, chances in zip(boats, before.pair_chances(boats), strict=True):
        # Against itself, as in a tie, a boat has half a win, and that is what the odds say too.
        beaten = sum((places[boat] < places[b]) + (places[boat] == places[b]) / 2 for b in boats)
        gains[boat] = beaten - sum(chances)
    enough = max(1, CLEARLY_BETTER * len(boats))
    return [
        Surprise(boat, places[boat], round(places[boat] + gain))
        for boat, gain in sorted(gains.items(), key=lambda each: -each[1])
        if gain >= enough
    ]
