"""A series at one moment: its table, and who will win it.

    standings, *_ = running_all(context, moment)  # or `every_series`
    standings.lines                             # the table, leader first
    standings.chance(line)                      # .title, .top_three, .likely_places; or None
    standings.racing_for(line)                  # .place, .chance; or None
    standings.has_won(line), standings.cannot_win(line)
    standings.races_left, standings.ended, standings.champions
    standings.rules                             # its length and discards, and which were assumed
    standings.stakes(standings.line_of(boat))   # .if_wins, .if_ashore; or None

Chances are worked out when they are first asked for, so ask off the event loop.
"""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from bot.service.context import Context
from bot.service.forecasts.forecast import Forecast, forecast_after
from bot.service.forecasts.when import Moment
from bot.service.results.sheet import RaceSheet
from bot.service.series.catalogue import CourseSeries, catalogue_of
from bot.service.series.rules import Rules, rules_after, stated_length
from bot.service.series.table import Line, SeriesTable, table_after
from bot.service.series.titles import Simulation, certain, certain_at_the_end
from bot.workers.once import once
from model.forecaster import Forecaster, qualifies
from model.series import Certainties, Supposition, TitleChance
from model.series.chances import MIN_DRAWS

TITLE_WITHIN_REACH = 0.01
LONGEST_BREAK = 120  # days. A series that its course has left behind for longer seems over

Over = Literal["no", "probably", "surely"]  # whatever the series' length


class Stakes(NamedTuple):
    """What the next race is worth to a boat: its chance of the title either way."""

    if_wins: float
    if_ashore: float


class Goal(NamedTuple):
    """The place that a boat is racing for, and its chance of ending there or better."""

    place: int
    chance: float


class Standings:
    def __init__(
        self, series: CourseSeries, reached: int, forecaster: Forecaster, over: Over = "no"
    ) -> None:
        """The series once its course has sailed `reached` races, in all seasons."""
        self.series = series
        self.reached = reached
        self.forecaster = forecaster
        self.races = series.races[: sailed_of(series, reached)]
        self._over = over
        self._stakes: dict[int, Stakes] = {}

    @property
    def name(self) -> str:
        return self.series.name

    @once
    def table(self) -> SeriesTable:
        return table_after(self.series, len(self.races))

    @property
    def lines(self) -> list[Line]:
        return self.table.lines

    @once
    def rules(self) -> Rules:
        return rules_after(self.series, len(self.races))

    def line_of(self, boat: str) -> Line | None:
        """The better one, if the club ranks the boat twice."""
        return next((line for line in self.lines if line.boat == boat), None)

    @property
    def races_left(self) -> int | None:
        """None while the length is unknown. It may rest on last season's: see `rules`."""
        if self._over != "no":
            return 0
        return None if self.rules.races is None else max(0, self.rules.races - len(self.races))

    @property
    def ended(self) -> bool:
        """For certain. Last season's length is not enough, nor one that the series has outrun."""
        as_planned = self.rules.races_from == "stated" and self.rules.races == len(self.races)
        return as_planned or self._over == "surely"

    @property
    def is_as_long_as_last_season(self) -> bool:
        return self.rules.races_from == "last_season" and self.rules.races == len(self.races)

    @property
    def assumed(self) -> list[Literal["races", "discards"]]:
        """What the table or the chances rest on that neither an admin nor the source has stated."""
        rules = self.rules
        assumed: list[Literal["races", "discards"]] = []
        if not self.ended and (rules.races_from == "last_season" or self.races_left == 0):
            assumed.append("races")
        in_force_is_known = rules.published_discards is not None or self.table.has_published_nets
        if rules.steps_from != "stated" and (self.races_left or not in_force_is_known):
            assumed.append("discards")
        return assumed

    @property
    def champions(self) -> list[Line]:
        """Those that have won, perhaps with races to spare. Several only if no rule parts them."""
        return [line for line in self.lines if self.has_won(line)]

    def has_won(self, line: Line) -> bool:
        return line.number in self._certain.has_won

    def cannot_win(self, line: Line) -> bool:
        return line.number in self._certain.cannot_win

    @once
    def _certain(self) -> Certainties:
        if self.ended:
            return certain_at_the_end(self.table, "discards" in self.assumed)
        return certain(self.table) if self.races_left else Certainties()

    @property
    def has_chances(self) -> bool:
        """Not while the length is unknown, nor where the highest total wins."""
        can_be_scored = not (self.series.record.high_points and self.races_left)
        return self.rules.races is not None and can_be_scored

    @once
    def forecast(self) -> Forecast:
        course = self.series.course
        season = course.races[self.reached - 1].season
        return forecast_after(course, self.reached, season, self.forecaster)

    def qualifies(self, line: Line) -> bool:
        return qualifies(self.forecast.finishes[line.boat])

    def chance(self, line: Line) -> TitleChance | None:
        """None under the three-finish rule, or unless the series `has_chances`."""
        return self._chances[line.number] if self.has_chances and self.qualifies(line) else None

    def racing_for(self, line: Line) -> Goal | None:
        """The title while that is within reach, or else the best of the boat's likely places.

        None if it has no chances to show, has won, or is all but sure to come last.
        """
        chance = self.chance(line)
        if not chance or not self.races_left or self.has_won(line):
            return None
        if chance.title >= TITLE_WITHIN_REACH:
            return Goal(1, chance.title)
        place, _ = chance.likely_places
        return Goal(place, chance.top(place)) if place < len(self.lines) else None

    @once
    def _chances(self) -> Mapping[int, TitleChance]:
        if self.races_left:
            return self.simulation.chances()
        certain_of = np.eye(max(len(self.lines), self.lines[-1].rank))
        return {line.number: TitleChance(certain_of[line.rank - 1]) for line in self.lines}

    @once
    def simulation(self) -> Simulation:
        return Simulation(self.series, self.table, self.reached, self.forecaster)

    def stakes(self, line: Line | None) -> Stakes | None:
        """None for a boat with no chance to show, or whose title no longer hangs on any race."""
        if not line or not self.races_left or not self.chance(line):
            return None
        if self.has_won(line) or self.cannot_win(line):
            return None
        if line.number not in self._stakes:
            wins = self.simulation.chances(Supposition(line.number, "wins"), MIN_DRAWS)
            ashore = self.simulation.chances(Supposition(line.number, "stays_ashore"), MIN_DRAWS)
            self._stakes[line.number] = Stakes(wins[line.number].title, ashore[line.number].title)
        return self._stakes[line.number]


def sailed_of(series: CourseSeries, reached: int) -> int:
    position = series.catalogue.position
    return bisect_right(series.races, reached, key=lambda race: position[race.id])


def standings_at(context: Context, series: CourseSeries, moment: Moment) -> Standings:
    """Without a day, the whole series, even if it runs on into the next season."""
    races = series.course.races
    reached = moment.sailed
    if not moment.day:
        reached = max(reached, series.catalogue.position[series.races[-1].id])
    latest = races[reached - 1] if moment.day else races[-1]
    over = _left_behind(series, latest)
    if series.whole and not stated_length(series):  # a class may have missed the last race
        whole = standings_at(context, series.whole, moment)
        over = "surely" if whole.ended else _left_behind(series.whole, latest)
    return series.kept(Standings, reached, context.settings.forecaster, over)


def _left_behind(series: CourseSeries, latest: RaceSheet) -> Over:
    """Whether the course has long gone on without the series. It may only rest for the summer."""
    last = series.races[-1]
    new_season = latest.season > last.season
    if not (last.sailed_by and latest.sailed_by):
        return "surely" if new_season else "no"
    if (latest.sailed_by - last.sailed_by).days <= LONGEST_BREAK:
        return "no"
    if new_season:
        return "surely"
    return "no" if stated_length(series) else "probably"


def every_series(context: Context, moment: Moment) -> list[Standings]:
    """Those of the season that had begun. The one that is running comes first."""
    found = [
        standings_at(context, series, moment)
        for series in catalogue_of(context.results, moment.course).sailed_in(moment.season)
        if sailed_of(series, moment.sailed)
    ]
    return sorted(found, key=_claim_to_lead, reverse=True)


def _claim_to_lead(standings: Standings) -> tuple[int, ...]:
    """The latest race decides. Of the series that it counts in, the main one comes first."""
    series = standings.series.whole or standings.series
    sailed = sailed_of(series, standings.reached)
    last = series.races[sailed - 1]
    member = series.members.get(last.id)
    return (
        series.catalogue.position[last.id],
        series.record.chosen.races is not None,
        sailed,
        len(member.scores if member else last.results),
        series is standings.series,
    )


def running_all(context: Context, moment: Moment) -> list[Standings]:
    """Every series that the course's latest race day counts in, classes too. The main one first."""
    found = every_series(context, moment)
    if not found:
        return []
    latest = found[0].races[-1]
    return [
        each
        for each in found
        if each.races[-1] is latest or (latest.date and each.races[-1].date == latest.date)
    ]
