"""A series' title chances on its earlier race days."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bot.service.programme.catalogue import CourseSeries
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings
from model.forecaster import Forecaster, qualifies

MAX_DAYS = 16
SCORES_DRAWN = 6_000_000  # for a whole chart
FEWEST_DRAWS = 250
MOST_DRAWS = 12_000


class TitleDay(NamedTuple):
    """The title chances after one race day."""

    race: RaceSheet  # its last
    titles: Mapping[str, float]  # by line, for the boats that had three finishes


def title_race(standings: Standings) -> list[TitleDay]:
    """Up to these standings, which are the last day. None if they have no chances."""
    if not standings.has_chances:
        return []
    return standings.series.kept(_title_race, standings)


def _title_race(series: CourseSeries, standings: Standings) -> list[TitleDay]:
    budget = SCORES_DRAWN // scores_in_a_draw(standings)
    most_days = min(MAX_DAYS, max(4, budget // FEWEST_DRAWS))
    earlier = earlier_days(series, standings.races, standings.forecaster, most_days)
    draws = draws_within(budget // max(1, len(earlier)))
    days = []
    for day in earlier:
        chances = day.simulation.chances(draws=draws)
        shown = {line.name: chances[line.number].title for line in day.lines if day.qualifies(line)}
        days.append(TitleDay(day.races[-1], shown))
    now = {line.name: c.title for line in standings.lines if (c := standings.chance(line))}
    return [*days, TitleDay(standings.races[-1], now)] if now else []


def earlier_days(
    series: CourseSeries, races: Sequence[RaceSheet], forecaster: Forecaster, most: int
) -> list[Standings]:
    """After each race day but the last on which there were chances; at most so many, evenly."""
    position = series.catalogue.position
    day_ends = (race for race, later in pairwise(races) if not race.date or race.date != later.date)
    days = [Standings(series, position[race.id], forecaster) for race in day_ends]
    first = next((at for at, day in enumerate(days) if _had_chances(day)), len(days))
    days = days[first:]
    chosen = np.linspace(0, len(days), min(most, len(days)), endpoint=False).astype(int)
    return [days[at] for at in chosen if _had_chances(days[at])]


def _had_chances(day: Standings) -> bool:
    if not day.has_chances or not day.races_left:
        return False
    return any(qualifies(day.forecast.finishes[boat]) for race in day.races for boat in race.places)


def scores_in_a_draw(standings: Standings) -> int:
    """Boats times races, which measures the work of simulating one ending."""
    return max(1, len(standings.lines) * max(standings.rules.races or 0, len(standings.races)))


def draws_within(affordable: int) -> int:
    return min(max(affordable, FEWEST_DRAWS), MOST_DRAWS)
