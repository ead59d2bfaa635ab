"""Ranking the sides in a file of matches. No club and no database are involved."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.name_index import NameIndex
from bot.text import UserError
from model.matches import Match, exchange, plain, rating, scoring
from model.scored_pairs import log_loss

Method = Literal["default", "plain", "exchange"]
ERROR_RANGES = {"top_10": (1, 10), "top_20": (1, 20), "4_10": (4, 10), "4_20": (4, 20)}


class Ranked(NamedTuple):
    """One side's strength, with its interval."""

    team: str
    strength: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Ranking:
    """The sides in order, with whatever else was asked for."""

    method: Method
    matches: Sequence[Match]
    sides: Sequence[Ranked]
    left_out: Sequence[str] = ()
    fitted: rating.Rating | None = None

    def position_errors(self, official: Mapping[str, float]) -> dict[str, float | None]:
        teams = [side.team for side in self.sides]
        positions = {team: int(position) for team, position in official.items()}
        return {
            name: scoring.position_error(teams, positions, *places)
            for name, places in ERROR_RANGES.items()
        }

    def agreement(self, official: Mapping[str, float]) -> "Agreement":
        unlisted = [side.team for side in self.sides[:20] if side.team not in official]
        return Agreement(self.position_errors(official), unlisted)

    def fixture(self, home: str, away: str, neutral: bool) -> "Fixture":
        if not self.fitted:
            raise UserError("rank.fixture_needs_default")
        names = NameIndex.of(self.fitted.sides)
        home, away = (names.one(typed) for typed in (home, away))
        if home == away:
            raise UserError("odds.same_boat", boat=home)
        return Fixture(home, away, *self.fitted.chances(home, away, neutral))

    def wins(self) -> Counter[tuple[str, str]]:
        return Counter(plain.decided(self.matches))


class Agreement(NamedTuple):
    """How close a ranking is to an official table."""

    errors: dict[str, float | None]  # by the names in ERROR_RANGES
    unlisted: list[str]  # of our first twenty


class Fixture(NamedTuple):
    """The chances in one match."""

    home: str
    away: str
    win: float
    draw: float
    loss: float


class ModelComparison(NamedTuple):
    """Each method's score on the matches since a day."""

    since: dt.date
    matches: int
    log_loss: dict[str, float]  # by method


@dataclass
class RankView:
    """A ranking, and whatever else was asked for with it."""

    ranking: Ranking
    agreement: Agreement | None = None
    fixture: Fixture | None = None
    comparison: ModelComparison | None = None


def before(matches: Sequence[Match], day: dt.date | None) -> Sequence[Match]:
    if day and not all(match.date for match in matches):
        raise UserError("rank.needs_dates")
    earlier = [match for match in matches if not day or (match.date and match.date < day)]
    if not earlier:
        raise UserError("rank.no_matches")
    return earlier


def rank(
    matches: Sequence[Match], method: Method, day: dt.date | None, start: Mapping[str, float]
) -> Ranking:
    matches = before(matches, day)
    teams = scoring.sides_of(matches)
    fitted = None
    if method == "default":
        fitted = rating.rate(matches, teams, day or matches[-1].date)
        sides = [Ranked(team, *fitted.strength(team)) for team in teams]
    else:
        found = (
            plain.plain_strengths(matches)
            if method == "plain"
            else exchange.final_ratings(matches, start)
        )
        sides = [Ranked(team, found[team]) for team in teams if team in found]
    left_out = sorted(set(teams) - {side.team for side in sides})
    return Ranking(
        method, matches, sorted(sides, key=lambda side: -side.strength), left_out, fitted
    )


def compare_methods(
    matches: Sequence[Match], since: dt.date, start: Mapping[str, float]
) -> ModelComparison:
    """Each method's walk-forward log loss, over the decided matches from `since` on."""
    if not all(match.date for match in matches):
        raise UserError("rank.needs_dates")
    forecasts = {
        "default": scoring.rating_forecasts(matches, since, rating.DEFAULT),
        "prior_alone": scoring.rating_forecasts(matches, since, rating.PRIOR_ALONE),
        "exchange": scoring.exchange_forecasts(matches, since, start),
    }
    if not len(forecasts["default"]):
        raise UserError("rank.no_matches")
    losses = {name: log_loss(chances) for name, chances in forecasts.items()}
    return ModelComparison(since, len(forecasts["default"]), losses)
