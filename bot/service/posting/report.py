"""What there is to say about a course's race day."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.forecast import Forecast, Matchup, forecast_after
from bot.service.forecasts.when import races_up_to
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet


class Upset(NamedTuple):
    chance: float  # the winner's, before the race
    winner: str
    loser: str


@dataclass(frozen=True)
class Report:
    course: str
    day: dt.date
    forecast: Forecast | None = None  # None once the day's results are withdrawn
    races: list[RaceSheet] = field(default_factory=list)
    changes: dict[str, float] = field(default_factory=dict)
    upset: Upset | None = None
    duel: Matchup | None = None


def race_day_report(context: Context, course: CourseResults, day: dt.date) -> Report:
    history = course.races
    season = course.course.season_of(day)
    indices = [index for index, race in enumerate(history) if race.date == day]
    if not indices:
        return Report(course.name, day)

    def after(races: int) -> Forecast:
        return forecast_after(course, races, season, context.settings.forecaster)

    forecast = after(races_up_to(history, season, day))
    upsets = (upset for index in indices for upset in _upsets(after(index), history[index]))
    return Report(
        course.name,
        day,
        forecast,
        [history[index] for index in indices],
        _changes(after(indices[0]), forecast),
        min(upsets, default=None),
        _closest_duel(forecast),
    )


def _changes(before: Forecast, now: Forecast) -> dict[str, float]:
    """Over the boats that had odds both times, so that a newcomer moves nobody's figure."""
    boats = sorted(set(before.contenders) & set(now.contenders))
    if len(boats) < 2:
        return {}
    change = now.chances_among(boats).win - before.chances_among(boats).win
    return dict(zip(boats, change.tolist(), strict=True))


def _upsets(before: Forecast, race: RaceSheet) -> Iterator[Upset]:
    places = race.places
    boats = [boat for boat in before.qualified if boat in places]
    for winner, row in zip(boats, before.pair_chances(boats), strict=True):
        for loser, chance in zip(boats, row, strict=True):
            if places[winner] < places[loser] and chance < 0.5:
                yield Upset(chance, winner, loser)


def _closest_duel(forecast: Forecast) -> Matchup | None:
    boats = forecast.qualified
    if len(boats) < 2:
        return None
    chances = forecast.pair_chances(boats)
    a, b = min(
        combinations(range(len(boats)), 2), key=lambda pair: abs(chances[pair[0]][pair[1]] - 0.5)
    )
    a, b = (a, b) if chances[a][b] >= 0.5 else (b, a)
    return forecast.matchup(boats[a], boats[b])
