"""How well the methods predict matches, and how close a ranking is to an official one."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
from scipy.special import expit

from model.matches import Match, exchange
from model.matches.rating import RatingSettings, rate
from model.orders import Floats
from model.posterior import Terms, laplace


def sides_of(matches: Sequence[Match]) -> list[str]:
    return sorted({side for match in matches for side in (match.home, match.away)})


def _match_days(matches: Sequence[Match], since: dt.date) -> Iterator[tuple[int, list[int]]]:
    """For each day from `since`: how many matches came before it, and its decided matches."""
    for day, group in groupby(range(len(matches)), lambda index: matches[index].date):
        indices = list(group)
        if day and day >= since:
            yield indices[0], [index for index in indices if matches[index].margin]


def rating_forecasts(matches: Sequence[Match], since: dt.date, settings: RatingSettings) -> Floats:
    """The chance given to each winner, given no draw. Matches are in date order."""
    sides = sides_of(matches)
    chances = []
    for earlier, today in _match_days(matches, since):
        rating = rate(matches[:earlier], sides, matches[earlier].date, settings)
        for match in (matches[index] for index in today):
            win, _, loss = rating.chances(match.home, match.away, match.neutral)
            chances.append((win if match.margin > 0 else loss) / (win + loss))
    return np.array(chances)


def exchange_forecasts(
    matches: Sequence[Match], since: dt.date, start: Mapping[str, float]
) -> Floats:
    """The exchange states no chances, so its gap is put through a curve fitted to earlier days."""
    gaps = np.array(list(exchange.play(matches, dict(start))))
    winners_gaps = gaps * np.sign([match.margin for match in matches])
    chances: list[float] = []
    for earlier, today in _match_days(matches, since):
        chances.extend(expit(_logistic_slope(winners_gaps[:earlier]) * winners_gaps[today]))
    return np.array(chances)


def _logistic_slope(winners_gaps: Floats) -> float:
    def terms(slope: Floats) -> Terms:
        won = expit(slope[0] * winners_gaps)
        curvature = (winners_gaps**2 * won * (1 - won)).sum()
        return Terms(
            np.log(won).sum(), np.array([winners_gaps @ (1 - won)]), -np.eye(1) * curvature
        )

    return float(laplace(terms, np.zeros(1), np.eye(1))[0].mean[0])


def position_error(
    ranking: Sequence[str], official: Mapping[str, int], first: int, last: int
) -> float | None:
    """Root mean square of model minus official position, over the model's places first to last."""
    errors = [
        position - official[side]
        for position, side in enumerate(ranking[:last], start=1)
        if position >= first and side in official
    ]
    return float(np.sqrt(np.mean(np.square(errors)))) if errors else None
