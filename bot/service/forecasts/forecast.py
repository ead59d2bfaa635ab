"""A course at one point in its history. Every probability that users see comes from here."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from model.belief import Belief
from model.fleet import FleetChances, fleet_chances
from model.forecaster import Forecaster, qualifies
from model.orders import SeasonOrder
from model.pairs import Records


class Chance(NamedTuple):
    probability: float
    low: float
    high: float

    def reversed(self) -> "Chance":
        return Chance(1 - self.probability, 1 - self.high, 1 - self.low)


@dataclass(frozen=True)
class Matchup:
    forecast: "Forecast"
    boat: str
    opponent: str
    chance: Chance | None  # None under the three-finish rule
    wins: int
    losses: int
    ties: int

    @property
    def lopsidedness(self) -> float:
        return abs(self.chance.probability - 0.5) if self.chance else 1.0


class Outlook(NamedTuple):
    """One boat's prospects in the next race."""

    boat: str
    win: Chance
    top_three: float
    likely_places: tuple[int, int]


def numbered(races: Sequence[RaceSheet]) -> tuple[dict[str, int], list[SeasonOrder]]:
    """An index for every boat that finished, and the races in terms of it."""
    boats = sorted({boat for race in races for tie in race.order for boat in tie})
    index = {boat: number for number, boat in enumerate(boats)}
    orders = [
        SeasonOrder(race.season, [tuple(index[boat] for boat in tie) for tie in race.order])
        for race in races
    ]
    return index, orders


class Forecast:
    def __init__(
        self, course: CourseResults, season: int, sailed: int, forecaster: Forecaster
    ) -> None:
        """The course after its first `sailed` races, looking ahead to one in `season`."""
        history = course.races[:sailed]
        self.results = course
        self.course = course.name
        self.season = season
        self.season_name = course.course.season_name(season)
        self.forecaster = forecaster
        self.races = [race for race in history if race.season == season]
        self._history = history
        recent = [
            race for race in history if race.season >= forecaster.counts_finishes_from(season)
        ]
        self.entered = frozenset(boat for race in self.races or recent for boat in race.results)
        self.finishes = Counter(boat for race in recent for tie in race.order for boat in tie)
        self.qualified = sorted(boat for boat in self.entered if qualifies(self.finishes[boat]))
        self.waiting = sorted(
            self.entered.difference(self.qualified), key=lambda boat: (-self.finishes[boat], boat)
        )
        self.earlier_season = max(
            (race.season for race in history if race.season < season), default=None
        )
        self.last_race = next((race for race in reversed(recent) if race.order), None)

    @property
    def last_day(self) -> dt.date | None:
        return self.last_race.date if self.last_race else None

    @property
    def too_early(self) -> bool:
        """Fleet odds mislead until half of the boats that have finished a race qualify."""
        finishers = sum(1 for boat in self.entered if self.finishes[boat])
        return len(self.qualified) < max(2, finishers / 2)

    @cached_property
    def _fit(self) -> tuple[dict[str, int], Belief, Records]:
        index, orders = numbered(self._history)
        records = Records(len(index))
        for season, order in orders:
            if season == self.season:
                records.add(order)
        return index, self.forecaster.fit(orders, len(index), self.season), records

    def matchup(self, boat: str, opponent: str) -> Matchup:
        index, belief, records = self._fit
        if boat not in index or opponent not in index:
            return Matchup(self, boat, opponent, None, 0, 0, 0)
        a = index[boat]
        b = index[opponent]
        known = qualifies(self.finishes[boat]) and qualifies(self.finishes[opponent])
        chance = Chance(*map(float, belief.ahead(a, b))) if known else None
        record = int(records.wins[a, b]), int(records.wins[b, a]), int(records.ties[a, b])
        return Matchup(self, boat, opponent, chance, *record)

    def matchups_of(self, boat: str) -> list[Matchup]:
        """Closest first."""
        found = (self.matchup(boat, other) for other in sorted(self.entered) if other != boat)
        return sorted(found, key=lambda matchup: matchup.lopsidedness)

    def pair_chances(self, boats: Sequence[str]) -> list[list[float]]:
        """[i][j] is the chance that boat i is ahead of boat j."""
        belief = self._belief_about(boats)
        everyone = range(len(boats))
        return [belief.ahead(boat, everyone).probability.tolist() for boat in everyone]

    def chances_among(self, boats: Sequence[str]) -> FleetChances:
        return fleet_chances(self._belief_about(boats))

    def _belief_about(self, boats: Sequence[str]) -> Belief:
        if not all(qualifies(self.finishes[boat]) for boat in boats):
            raise ValueError("no chances for a boat that is short of finishes")
        index, belief, _ = self._fit
        return belief.of([index[boat] for boat in boats])

    @property
    def contenders(self) -> list[str]:
        """The boats whose chances in the fleet may be shown."""
        return [] if self.too_early else self.qualified

    @property
    def outlooks(self) -> list[Outlook]:
        """The contenders, favourite first."""
        return self.provisional_outlooks if self.contenders else []

    @cached_property
    def provisional_outlooks(self) -> list[Outlook]:
        """The qualified boats, even while it is too early to show them; none unless two."""
        if len(self.qualified) < 2:
            return []
        fleet = self.chances_among(self.qualified)
        wins = zip(fleet.win.tolist(), fleet.low.tolist(), fleet.high.tolist(), strict=True)
        top_three = fleet.top(3)
        outlooks = [
            Outlook(boat, Chance(*win), float(top_three[at]), fleet.likely_places(at))
            for at, (boat, win) in enumerate(zip(self.qualified, wins, strict=True))
        ]
        return sorted(outlooks, key=lambda outlook: -outlook.win.probability)


def forecast_after(
    course: CourseResults, sailed: int, season: int, forecaster: Forecaster
) -> Forecast:
    return course.worked_out(Forecast, season, sailed, forecaster)
