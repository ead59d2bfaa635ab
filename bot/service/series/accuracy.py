"""How the title chances scored in the series that have ended."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.accuracy import first_season_needed
from bot.service.forecasts.when import Moment, courses_of
from bot.service.programme.catalogue import catalogue_of
from bot.service.series.standings import Standings, standings_at
from bot.service.series.title_race import draws_within, earlier_days, scores_in_a_draw
from bot.service.series.titles import Simulation
from bot.service.series.verdict import certain_at_the_end
from model.series import PastForecast, TitleScores, score_title_forecasts

# Limits on the work, so that a large club's answer is quick. A score is one boat's in one race.
SCORES_AT_ALL_DAYS = 50_000  # in the tables of all the days that are judged
SCORES_DRAWN = 12_000_000  # in all their simulated endings
FEWEST_DAYS = 2  # that are judged of each series, however large the club


class TitleAccuracy(NamedTuple):
    """How well title chances foretold the champions, and from how many series that is judged."""

    series: int
    scores: TitleScores


def title_accuracy(
    context: Context, seasons: Sequence[int], course: str | None = None
) -> TitleAccuracy | None:
    """Return how well the title chances foretold the champions of these seasons' ended series.

    Each race day's chances are worked out again from the results and rules known that day. In a
    large club only a sample of days is. Return None if there is nothing to judge.
    """
    ended = list(_ended(context, seasons, course))
    if not ended:
        return None
    size = sum(map(scores_in_a_draw, ended))
    most_days = max(FEWEST_DAYS, SCORES_AT_ALL_DAYS // size)
    days = [earlier_days(final.series, final.races, final.forecaster, most_days) for final in ended]
    work = sum(scores_in_a_draw(day) for of_series in days for day in of_series)
    if not work:
        return None
    draws = draws_within(SCORES_DRAWN // work)
    past = []
    for final, of_series in zip(ended, days, strict=True):
        since = first_season_needed(final.series.course, final.races[0].season)
        for day in of_series:
            simulation = Simulation(day.series, day.table, day.reached, day.forecaster, since=since)
            chances = simulation.chances(draws=draws)
            past.append(PastForecast(chances, day.table.rows, final.table.rows))
    return TitleAccuracy(sum(map(bool, days)), score_title_forecasts(past))


def _ended(context: Context, seasons: Sequence[int], typed: str | None) -> Iterator[Standings]:
    """Yield the final standings of each series that has ended with a known champion.

    `typed` limits them to one course. Series that cannot be simulated are left out, and so are
    those whose winner depends on unknown discards.
    """
    for course in courses_of(context, typed):
        for season in seasons:
            for series in catalogue_of(context.results, course).starting_in(season):
                final = standings_at(context, series, Moment(course, season, None))
                if not final.can_be_simulated or not final.ended:
                    continue
                if certain_at_the_end(final.table).has_won:
                    yield final
