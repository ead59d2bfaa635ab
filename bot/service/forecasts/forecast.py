"""A course at one point in its history. Every probability that users see comes from here."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import call
from typing import NamedTuple

import numpy as np

from bot.service.forecasts.classes import boats_of_class, title_of
from bot.service.forecasts.turnout import chances_of_finishing
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.workers.once import kept, once
from bot.workers.progress import step
from model.belief import Belief
from model.fleet import fleet_chances
from model.forecaster import Forecaster, qualifies
from model.next_race import next_race_chances
from model.orders import Order, SeasonOrder
from model.pairs import PairRecords
from model.sobol import Draws

AWAY_AFTER_DAYS = 4
LINEUPS_KEPT = 8


class Chance(NamedTuple):
    """A probability with the ends of its central 90% interval."""

    probability: float
    low: float
    high: float

    def reversed(self) -> "Chance":
        """Return the chance of the opposite outcome, with its interval."""
        return Chance(1 - self.probability, 1 - self.high, 1 - self.low)


@dataclass(frozen=True)
class Matchup:
    """One boat against another: its chance of being ahead, and their record this season."""

    forecast: "Forecast"
    boat: str
    opponent: str
    chance: Chance | None  # None under the three-finish rule
    wins: int
    losses: int
    ties: int

    @property
    def lopsidedness(self) -> float:
        """Return how far the chance is from 50%. With no chance it is 1, so that it sorts last."""
        return abs(self.chance.probability - 0.5) if self.chance else 1.0

    @property
    def goes_against_the_record(self) -> bool:
        """Return whether the boat that has been ahead more often is given less than 50%."""
        if not self.chance or self.wins == self.losses:
            return False
        as_shown = round(100 * self.chance.probability)
        return as_shown < 50 if self.wins > self.losses else as_shown > 50


class Outlook(NamedTuple):
    """One boat's prospects in a race that all of a given fleet finish."""

    boat: str
    win: Chance
    top_three: float
    likely_places: tuple[int, int]


class NextRaceOdds(NamedTuple):
    """The chances of winning the next race, turnout included. They add up to one."""

    chances: dict[str, float]  # of the boats with three finishes, favourite first
    another_boat: float  # all the others together


def numbered(races: Sequence[RaceSheet]) -> tuple[dict[str, int], list[SeasonOrder]]:
    """Return a number for every boat that finished, and each race's order in those numbers."""
    boats = sorted({boat for race in races for tie in race.order for boat in tie})
    index = {boat: number for number, boat in enumerate(boats)}
    return index, [SeasonOrder(race.season, _in_numbers(race, index)) for race in races]


def _in_numbers(race: RaceSheet, index: dict[str, int]) -> Order:
    """Return a race's finishing order with the boats' numbers for their names.

    Only a tie is a tuple, since the models read plain orders much faster.
    """
    return [
        index[tie[0]] if len(tie) == 1 else tuple(map(index.__getitem__, tie)) for tie in race.order
    ]


def last_race_days(races: Sequence[RaceSheet], count: int) -> list[RaceSheet]:
    """Return the races with a finisher on the last `count` days that had one, the latest first.

    An undated race is a day of its own.
    """
    days: set[object] = set()
    found = []
    for race in reversed(races):
        if race.order:
            days.add(race.date or race.id)
            if len(days) > count:
                break
            found.append(race)
    return found


class Forecast:
    """Who is entered on a course after some race, who has odds, and what the odds are."""

    def __init__(
        self,
        course: CourseResults,
        season: int,
        sailed: int,
        forecaster: Forecaster,
        in_review: bool,
        boat_class: str = "",
    ) -> None:
        """Take the course after its first `sailed` races, looking ahead to one in `season`.

        A season that is `in_review` is long over, so nobody is away from its next race. With a
        `boat_class` only its boats are entered, but the whole course informs the fit.
        """
        history = course.races[:sailed]
        self.results = course
        self.course = course.name
        self.boat_class = boat_class
        self.title = title_of(course.name, boat_class)
        self.season = season
        self.season_name = course.course.season_name(season)
        self.forecaster = forecaster
        self.sailed = sailed
        self.races = [race for race in history if race.season == season]
        self._history = history
        recent = [
            race for race in history if race.season >= forecaster.counts_finishes_from(season)
        ]
        self.entered = frozenset(boat for race in self.races or recent for boat in race.results)
        if boat_class:
            self.entered = boats_of_class(self.races or recent, boat_class)
        self.finishes = Counter(boat for race in recent for tie in race.order for boat in tie)
        self.qualified = sorted(boat for boat in self.entered if qualifies(self.finishes[boat]))
        self.waiting = sorted(
            self.entered.difference(self.qualified), key=lambda boat: (-self.finishes[boat], boat)
        )
        self.earlier_season = max(
            (race.season for race in history if race.season < season), default=None
        )
        self.last_race = next((race for race in reversed(recent) if race.order), None)
        self.lately = last_race_days(recent, AWAY_AFTER_DAYS)
        gone = self.entered.difference(*(race.places for race in self.lately))
        self.away = sorted(boat for boat in gone if self.finishes[boat] and not in_review)
        self._turnout_races = self.races if any(race.order for race in self.races) else recent
        self._by_lineup = kept(call, LINEUPS_KEPT)

    @property
    def last_day(self) -> dt.date | None:
        """Return the date of the latest race that had a finisher, if it has one."""
        return self.last_race.date if self.last_race else None

    @property
    def finishers(self) -> int:
        """Return how many of the entered boats have finished a race."""
        return sum(1 for boat in self.entered if self.finishes[boat])

    @property
    def too_early(self) -> bool:
        """Return whether too few boats have three finishes for the fleet's odds to be shown.

        It takes two boats, and half of those that have finished a race.
        """
        return len(self.qualified) < max(2, self.finishers / 2)

    @once
    def _fit(self) -> tuple[dict[str, int], Belief]:
        """Fit the model, and return the boats' numbers and its belief about their strengths."""
        index, orders = numbered(self._history)
        with step("progress.fitting", course=self.course):
            return index, self.forecaster.fit(orders, len(index), self.season)

    @once
    def _records(self) -> PairRecords:
        """Return every pair's head-to-head record this season, numbered as in the fit."""
        index, _ = self._fit
        records = PairRecords(len(index))
        for race in self.races:
            records.add(_in_numbers(race, index))
        return records

    @once
    def is_lottery(self) -> bool:
        """Return whether results here are mostly luck, so that the model has narrowed its prior."""
        return self.forecaster.has_narrowed(numbered(self._history)[1], self.season)

    def matchup(self, boat: str, opponent: str) -> Matchup:
        """Return the chance that `boat` finishes ahead of `opponent`, and their season's record."""
        index, belief = self._fit
        records = self._records
        if boat not in index or opponent not in index:
            return Matchup(self, boat, opponent, None, 0, 0, 0)
        a = index[boat]
        b = index[opponent]
        known = qualifies(self.finishes[boat]) and qualifies(self.finishes[opponent])
        chance = Chance(*map(float, belief.ahead(a, b))) if known else None
        record = int(records.wins[a, b]), int(records.wins[b, a]), int(records.ties[a, b])
        return Matchup(self, boat, opponent, chance, *record)

    def chances_so_far(self, boat: str, opponent: str) -> Iterator[tuple[int, Chance]]:
        """Yield each number of this season's races, with the chance then of `boat` being ahead.

        It begins once both boats have odds.
        """
        index, orders = numbered(self._history)
        counted = self.forecaster.counts_finishes_from(self.season)
        earlier = (race for race in self._history if counted <= race.season < self.season)
        finishes = Counter(finisher for race in earlier for finisher in race.places)
        beliefs = self.forecaster.walk(orders, len(index), self.season)
        for sailed, belief in enumerate(beliefs):
            if sailed:
                finishes.update(self.races[sailed - 1].places.keys())
            if qualifies(finishes[boat]) and qualifies(finishes[opponent]):
                yield sailed, Chance(*map(float, belief.ahead(index[boat], index[opponent])))

    def matchups_of(self, boat: str) -> list[Matchup]:
        """Return the boat's matchup with every other entered boat, the most even first."""
        found = (self.matchup(boat, other) for other in sorted(self.entered) if other != boat)
        return sorted(found, key=lambda matchup: matchup.lopsidedness)

    def pair_chances(self, boats: Sequence[str]) -> list[list[float]]:
        """Return a table in which [i][j] is the chance that boat i finishes ahead of boat j."""
        belief = self._belief_about(boats)
        everyone = range(len(boats))
        return [belief.ahead(boat, everyone).probability.tolist() for boat in everyone]

    def _belief_about(self, boats: Sequence[str]) -> Belief:
        """Return the model's belief about these boats' strengths. All must have three finishes."""
        if not all(qualifies(self.finishes[boat]) for boat in boats):
            raise ValueError("no chances for a boat that is short of finishes")
        index, belief = self._fit
        return belief.of([index[boat] for boat in boats])

    def outlooks_among(self, boats: Sequence[str]) -> list[Outlook]:
        """Return each boat's prospects if just these race and finish, the favourite first.

        The list is empty for fewer than two boats.
        """
        starters = tuple(sorted(boats))
        if len(starters) < 2:
            return []
        return self._by_lineup(self._outlooks, starters)

    def _outlooks(self, starters: Sequence[str]) -> list[Outlook]:
        """Work out each starter's chance of a win and of the top three, the favourite first."""
        fleet = fleet_chances(self._belief_about(starters))
        wins = zip(fleet.win.tolist(), fleet.low.tolist(), fleet.high.tolist(), strict=True)
        top_three = fleet.top(3)
        outlooks = [
            Outlook(boat, Chance(*win), float(top_three[at]), fleet.likely_places(at))
            for at, (boat, win) in enumerate(zip(starters, wins, strict=True))
        ]
        return sorted(outlooks, key=lambda outlook: -outlook.win.probability)

    def next_race(
        self, sailing: frozenset[str], ashore: frozenset[str], weekday: int | None
    ) -> NextRaceOdds:
        """Return the odds for the next race, which is on `weekday` if that is known.

        A boat that is neither `sailing` nor `ashore` turns up as often as it has lately.
        """
        return self._by_lineup(self._next_race, sailing, ashore, weekday)

    def _next_race(
        self, sailing: frozenset[str], ashore: frozenset[str], weekday: int | None
    ) -> NextRaceOdds:
        """Work out the chances of winning the next race, which `next_race` caches."""
        if not self.qualified:
            return NextRaceOdds({}, 1.0)
        said = dict.fromkeys(sailing, 1.0) | dict.fromkeys(ashore, 0.0)
        finishing = self.turnout(weekday) | said
        index, belief = self._fit
        if newcomers := sorted(finishing.keys() - index.keys()):
            # A boat that has said it is sailing, but has never finished, gets the prior.
            index = index | {boat: at for at, boat in enumerate(newcomers, start=len(index))}
            belief = self.forecaster.fit(numbered(self._history)[1], len(index), self.season)
        return self.next_race_under(belief, index, finishing)

    def turnout(self, weekday: int | None = None) -> dict[str, float]:
        """Return the chance of finishing the next race, for each boat with odds or a finish.

        Before the season's first finish, it goes by the last season.
        """
        races = self._turnout_races
        boats = {boat for race in races for boat in race.places}
        if self.boat_class:
            boats &= boats_of_class(races, self.boat_class)
        return chances_of_finishing(sorted(boats.union(self.qualified)), races, weekday)

    def next_race_under(
        self,
        belief: Belief,
        index: Mapping[str, int],
        finishing: Mapping[str, float],
        draws: Draws | None = None,
    ) -> NextRaceOdds:
        """Return the chances of winning a race, under this belief and these chances of finishing.

        `index` gives each boat's number in the belief.
        """
        boats = sorted(boat for boat, chance in finishing.items() if chance)
        among_them = belief.of([index[boat] for boat in boats])
        chances = next_race_chances(among_them, np.array([finishing[b] for b in boats]), draws)
        wins = dict(zip(boats, chances.tolist(), strict=True))
        favourite_first = sorted(self.qualified, key=lambda boat: -wins.get(boat, 0))
        rated = {boat: wins.pop(boat, 0.0) for boat in favourite_first}
        return NextRaceOdds(rated, another_boat=float(sum(wins.values())))


def forecast_before(course: CourseResults, race: RaceSheet, forecaster: Forecaster) -> Forecast:
    """Return the course's forecast as it stood just before this race."""
    return forecast_after(course, course.races.index(race), race.season, forecaster)


def forecast_after(
    course: CourseResults,
    sailed: int,
    season: int,
    forecaster: Forecaster,
    in_review: bool = False,
    boat_class: str = "",
) -> Forecast:
    """Return the course's forecast after its first `sailed` races, cached until they change."""
    return course.worked_out(Forecast, season, sailed, forecaster, in_review, boat_class)
