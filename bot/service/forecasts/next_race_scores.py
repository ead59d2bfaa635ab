"""How the chances of winning the next race scored, beside the odds as if all sailed."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.service.forecasts.fleet import fleet_view
from bot.service.forecasts.forecast import Forecast, NextRaceOdds, numbered
from bot.service.results.club import CourseResults
from model.forecaster import Forecaster
from model.sobol import sobol_draws

POINTS = 2**11  # fewer than for a reply, since their error averages out over the races


class WinnerScore(NamedTuple):
    """How one forecast of a race's winner did. Boats that tie for first share the win."""

    brier: float  # summed over the boats and "another boat": 0 is perfect, 2 is sure and wrong
    favourite_chance: float
    favourite_won: float


class NextRaceScores(NamedTuple):
    """The scores of both forecasts of one race."""

    with_turnout: WinnerScore
    if_all_sail: WinnerScore


def winner_score(odds: NextRaceOdds, winners: Sequence[str]) -> WinnerScore:
    """Return how well these odds foretold a race's winner, or its tied winners."""
    won = {boat: winners.count(boat) / len(winners) for boat in odds.chances}
    another_won = 1 - sum(won.values())
    brier = sum((chance - won[boat]) ** 2 for boat, chance in odds.chances.items())
    brier += (odds.another_boat - another_won) ** 2
    favourite, chance = next(iter(odds.chances.items()))
    return WinnerScore(brier, chance, won[favourite])


def score_season(
    course: CourseResults, forecaster: Forecaster, first_season: int, season: int, most: int | None
) -> list[NextRaceScores]:
    """Return how well the odds on the morning of each race day foretold its first race's winner.

    Days with no odds are left out, as are those before the season's last `most` races. The model
    learns nothing from seasons before `first_season`.
    """
    index, history = numbered([r for r in course.races if first_season <= r.season <= season])
    positions = [at for at, race in enumerate(course.races) if race.season == season]
    skipped = max(0, len(positions) - most) if most else 0
    beliefs = forecaster.walk(history, len(index), season, skipped)
    recent = [race for race in course.races if season - 1 <= race.season <= season]
    finishers = {boat for race in recent for boat in race.places}
    if not finishers:
        return []
    draws = sobol_draws(len(finishers), POINTS)
    scores = []
    for sailed, belief in zip(positions[skipped:], beliefs, strict=False):
        race = course.races[sailed]
        forecast = Forecast(course, season, sailed, forecaster, in_review=False)
        is_first_of_the_day = not race.date or race.date != forecast.last_day
        starters = fleet_view(forecast).starters
        if race.order and is_first_of_the_day and not forecast.too_early and len(starters) > 1:
            finishing = forecast.turnout(race.date.weekday() if race.date else None)
            with_turnout, if_all_sail = (
                winner_score(forecast.next_race_under(belief, index, turnout, draws), race.order[0])
                for turnout in (finishing, dict.fromkeys(starters, 1.0))
            )
            scores.append(NextRaceScores(with_turnout, if_all_sail))
    return scores
