"""The answer to "who wins the next race?", for one course."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.finder import Asker, BoatFinder
from bot.service.forecasts.forecast import Forecast, Outlook
from bot.service.forecasts.when import When, forecasts
from bot.service.results.boats import Boat
from bot.text import UserError

MAX_COMPARED = 16  # a larger table of pairs cannot be read on a phone


class Lineup(NamedTuple):
    """What is known of who will start, beyond the results."""

    sailing: frozenset[str] = frozenset()
    ashore: frozenset[str] = frozenset()
    complete: bool = False  # no other boat than those `sailing` will start


NOTHING_SAID = Lineup()
Lineups = Mapping[str, Lineup]  # by the course's name


@dataclass(frozen=True)
class FleetView:
    forecast: Forecast
    lineup: Lineup
    away: list[str]  # unless they have said that they are sailing
    waiting: list[str]  # would start, but are short of finishes
    provisional: list[Outlook]  # favourite first, even while it is too early to show them

    @property
    def outlooks(self) -> list[Outlook]:
        """Those that may be shown. Whoever names the starters knows who is missing."""
        return [] if self.forecast.too_early and not self.lineup.complete else self.provisional

    @property
    def pair_chances(self) -> list[list[float]]:
        """[i][j] is the chance that outlook i is ahead of j, among the first few."""
        return self.forecast.pair_chances([each.boat for each in self.outlooks[:MAX_COMPARED]])


def fleet_view(forecast: Forecast, lineup: Lineup = NOTHING_SAID) -> FleetView:
    away = [boat for boat in forecast.away if boat not in lineup.sailing]
    starters = lineup.sailing if lineup.complete else forecast.entered - lineup.ashore - set(away)
    waiting = [boat for boat in forecast.waiting if boat in starters]
    outlooks = forecast.outlooks_among([boat for boat in forecast.qualified if boat in starters])
    return FleetView(forecast, lineup, away, waiting, outlooks)


def lineup_for(forecast: Forecast, when: When, lineups: Lineups) -> Lineup:
    """What members have said is about the next race, and never about an earlier day's odds."""
    is_now = not when.date and forecast.sailed == len(forecast.results.races)
    return lineups.get(forecast.course, NOTHING_SAID) if is_now else NOTHING_SAID


def fleets(
    context: Context, when: When, asker: Asker, lineups: Lineups, at_most: int | None = None
) -> list[FleetView]:
    """The course that is named, else the member's own, else each."""
    found = asker.own_courses(forecasts(context, when))
    if at_most and len(found) > at_most:
        raise UserError("course.which", courses=[forecast.course for forecast in found])
    return [fleet_view(each, lineup_for(each, when, lineups)) for each in found]


def fleet_of(context: Context, typed: Sequence[str], when: When, asker: Asker) -> FleetView:
    """Among the boats that are listed in the texts, on the one course that they all sail."""
    finder = BoatFinder(context, when, asker)
    named = dict(each for text in typed for each in finder.each_in(text))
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
        raise UserError("course.which", courses=[each.course for each in shared])
    starters = _one_each({name: _on(forecast, boats) for name, boats in named.items()})
    if len(starters) < 2:
        raise UserError("fleet.name_two")
    return fleet_view(forecast, Lineup(sailing=starters, complete=True))


def _on(forecast: Forecast, boats: Sequence[Boat]) -> list[str]:
    return [boat.name for boat in boats if boat.course.name == forecast.course]


def _one_each(fitting: Mapping[str, Sequence[str]]) -> frozenset[str]:
    for typed, boats in fitting.items():
        if len(boats) > 1:
            raise UserError("boat.which", value=typed[:100], boats=boats)
    return frozenset(boat for (boat,) in fitting.values())
