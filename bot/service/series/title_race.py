"""A series' title chances on its earlier race days."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bot.service.programme.catalogue import CourseSeries
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings
from model.forecaster import Forecaster, qualifies

# Limits on the work for one chart, so that a large series' is quick. A draw is a simulated ending,
# and a score is one boat's in one race of it.
MAX_DAYS = 16
SCORES_DRAWN = 6_000_000  # for all the days together
FEWEST_DRAWS = 250  # for one day, which puts its chances within a few points
MOST_DRAWS = 12_000


class TitleDay(NamedTuple):
    """The title chances after one race day."""

    race: RaceSheet  # its last
    titles: Mapping[str, float]  # by line, for the boats that had three finishes


def title_race(standings: Standings) -> list[TitleDay]:
    """Return the title chances after each race day, up to these standings, for a chart.

    The list is empty if the standings have no chances.
    """
    if not standings.has_chances:
        return []
    return standings.series.kept(_title_race, standings)


def _title_race(series: CourseSeries, standings: Standings) -> list[TitleDay]:
    """Work out the title chances after each race day, ending with the standings' own.

    A large series gets fewer earlier days, and fewer simulated endings for each.
    """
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
    """Return the standings after each earlier race day on which there were title chances.

    The last day of `races` is left out. If there are more than `most`, that many are picked at even
    intervals.
    """
    position = series.catalogue.position
    day_ends = (race for race, later in pairwise(races) if not race.date or race.date != later.date)
    days = [Standings(series, position[race.id], forecaster) for race in day_ends]
    first = next((at for at, day in enumerate(days) if _had_chances(day)), len(days))
    days = days[first:]
    chosen = np.linspace(0, len(days), min(most, len(days)), endpoint=False).astype(int)
    return [days[at] for at in chosen if _had_chances(days[at])]


def _had_chances(day: Standings) -> bool:
    """Return whether, on that day, races were left and some boat's title chance could be shown."""
    if not day.has_chances or not day.races_left:
        return False
    return any(qualifies(day.forecast.finishes[boat]) for race in day.races for boat in race.places)


def scores_in_a_draw(standings: Standings) -> int:
    """Return the series' boats times its races: the work of simulating one ending."""
    return max(1, len(standings.lines) * max(standings.rules.races or 0, len(standings.races)))


def draws_within(affordable: int) -> int:
    """Return how many endings to simulate: the `affordable` number, kept within fixed limits."""
    return min(max(affordable, FEWEST_DRAWS), MOST_DRAWS)
