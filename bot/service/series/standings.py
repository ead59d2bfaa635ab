"""A series at one moment: its table, and who will win it.

    standings, *_ = running_all(context, moment)  # or `every_series`
    standings.lines                             # the table, leader first
    standings.chance(line)                      # .title, .top_three, .likely_places; or None
    standings.racing_for(line)                  # .place, .chance; or None
    standings.has_won(line), standings.cannot_win(line)
    standings.state, standings.races_left, standings.champions
    standings.rules                             # its length and discards, and which were assumed
    standings.stakes(standings.line_of(boat))   # .if_wins, .if_ashore; or None

Chances are worked out when they are first asked for, so ask off the event loop.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import NOTHING_SAID, Lineup, Lineups, lineup_for
from bot.service.forecasts.forecast import Forecast, forecast_after
from bot.service.forecasts.when import Moment
from bot.service.programme.catalogue import CourseSeries, catalogue_of
from bot.service.programme.course import series_begun
from bot.service.programme.late_classes import NONE_AWAITED, Awaited
from bot.service.programme.race_days import races_sailed
from bot.service.programme.state import State, programme
from bot.service.results.sheet import RaceSheet
from bot.service.series.rules import Rules
from bot.service.series.table import Line, SeriesTable, table_after
from bot.service.series.titles import Simulation, Stakes
from bot.service.series.verdict import certain_at_the_end, certain_so_far, possible_final_tables
from bot.workers.once import once
from model.forecaster import Forecaster, qualifies
from model.series import Certainties, TitleChance, chances_among

TITLE_WITHIN_REACH = 0.001  # any less is shown as "<0.1%", which tells a member nothing


class Goal(NamedTuple):
    """The place that a boat is racing for, and its chance of ending there or better."""

    place: int
    chance: float


class Standings:
    """One series' table and title chances, as they stood at one moment."""

    def __init__(
        self,
        series: CourseSeries,
        reached: int,
        forecaster: Forecaster,
        state: State = "running",
        lineup: Lineup = NOTHING_SAID,
        awaited: Awaited = NONE_AWAITED,
    ) -> None:
        """Take the series as it stood once its course had sailed `reached` races in all seasons.

        `lineup` is who has said that they will sail its next race. `awaited` are its latest races,
        which are left out until every class has its results.
        """
        self.series = series
        self.reached = reached
        self.forecaster = forecaster
        self.lineup = lineup  # of its next race
        self.state = state
        self.awaited = awaited  # the latest races, left out until every class has its results
        sailed = races_sailed(series, reached)
        self.last_race: RaceSheet = sailed[-1]  # even if it is left out
        self.races = sailed[: len(sailed) - len(awaited.races)]  # that the table scores
        self._stakes: dict[int, Stakes] = {}

    @property
    def name(self) -> str:
        """Return the series' name."""
        return self.series.name

    @once
    def table(self) -> SeriesTable:
        """Return the series' table at this moment."""
        return table_after(self.series, len(self.races))

    @property
    def lines(self) -> list[Line]:
        """Return the table's lines, the leader first."""
        return self.table.lines

    @property
    def rules(self) -> Rules:
        """Return the series' length and discards as known then, and where each came from."""
        return self.table.rules

    def line_of(self, boat: str) -> Line | None:
        """Return the boat's line, or None. If the club ranks her twice, it is the better one."""
        return next((line for line in self.lines if line.boat == boat), None)

    @property
    def races_left(self) -> int | None:
        """Return how many races are to come: 0 unless it is running, and None if unknown.

        With an assumed length it is an estimate, and at least 1.
        """
        if self.state != "running":
            return 0
        return self.rules.races and max(1, self.rules.races - len(self.races))

    @property
    def ended(self) -> bool:
        """Return whether the series is surely over. Reaching an assumed length is not enough."""
        return self.state == "over"

    @property
    def before_discards(self) -> bool:
        """Return whether the table counts every score only because the discards are unknown."""
        return self.rules.steps_from == "unknown" and not self.table.has_known_discards

    @property
    def assumed(self) -> list[Literal["races", "discards"]]:
        """Return which of "races" (the length) and "discards" had to be assumed.

        A rule is listed only if neither an admin nor the source has stated it, and the table or the
        chances depend on it.
        """
        rules = self.rules
        assumed: list[Literal["races", "discards"]] = []
        if self.races_left and rules.races_from != "stated":
            assumed.append("races")
        if rules.steps_from != "stated" and (self.races_left or not self.table.has_known_discards):
            assumed.append("discards")
        return assumed

    @property
    def champions(self) -> list[Line]:
        """Return the lines that have won the series, perhaps with races to spare.

        There are several only if no tie-break parts them.
        """
        return [line for line in self.lines if self.has_won(line)]

    def has_won(self, line: Line) -> bool:
        """Return whether this line is certain to win the series, or has won it."""
        return line.number in self._certain.has_won

    def cannot_win(self, line: Line) -> bool:
        """Return whether this line is certain not to win the series."""
        return line.number in self._certain.cannot_win

    @once
    def _certain(self) -> Certainties:
        """Return which lines have won and which cannot. Both are empty while the series rests."""
        if self.ended:
            return certain_at_the_end(self.table)
        is_open = self.state == "running" and self.can_be_simulated
        return certain_so_far(self.table) if is_open else Certainties()

    @property
    def can_be_simulated(self) -> bool:
        """Return whether the lowest sum of points wins, which is all that can be simulated.

        Some clubs let the highest total win, or rank on an average.
        """
        record = self.series.record
        return not record.high_points and not record.ranked_on

    @property
    def has_chances(self) -> bool:
        """Return whether there are title chances to show.

        There are if the series has races left that can be simulated, or has ended with a ranked
        boat.
        """
        if self.ended:
            return self.table.can_have_a_winner
        return bool(self.races_left) and self.can_be_simulated

    @once
    def forecast(self) -> Forecast:
        """Return the model's forecast for the series' course at this moment."""
        course = self.series.course
        season = course.races[self.reached - 1].season
        return forecast_after(course, self.reached, season, self.forecaster)

    def qualifies(self, line: Line) -> bool:
        """Return whether the line's boat has the three finishes that she needs to be given odds."""
        return qualifies(self.forecast.finishes[line.boat])

    def chance(self, line: Line) -> TitleChance | None:
        """Return the line's chances of the title and of each final place.

        Return None if the series has no chances, or the boat has fewer than three finishes.
        """
        return self._chances[line.number] if self.has_chances and self.qualifies(line) else None

    def racing_for(self, line: Line) -> Goal | None:
        """Return the place that a boat can still hope for, and her chance of it or better.

        That is the title while it is within reach, or else the best of her likely places. Return
        None if she has no chances to show, has won, or is all but sure to come last, or if no race
        is left.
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
        """Return every line's chances, by its number.

        They are simulated until the series ends. After that, only unknown discards can leave doubt,
        and each plausible number of them counts equally.
        """
        if self.ended:
            return chances_among(possible_final_tables(self.table))
        return self.simulation.chances()

    @once
    def simulation(self) -> Simulation:
        """Return the simulation of the races that are left."""
        return Simulation(self.series, self.table, self.reached, self.forecaster, self.lineup)

    def stakes(self, line: Line | None) -> Stakes | None:
        """Return a boat's chance of the title if she wins the next race, and if she stays ashore.

        Return None if she has no chance to show, or her title no longer hangs on any race.
        """
        if not line or not self.races_left or not (chance := self.chance(line)):
            return None
        if self.has_won(line) or self.cannot_win(line):
            return None
        if line.number not in self._stakes:
            self._stakes[line.number] = self.simulation.stakes(line.number, chance.title)
        return self._stakes[line.number]


def standings_at(
    context: Context, series: CourseSeries, moment: Moment, lineups: Lineups | None = None
) -> Standings:
    """Return the series' standings at that moment.

    With no day, they hold all of the series, even if it runs into the next season. `lineups` move
    its chances if members have spoken about its next race.
    """
    if moment.day:
        reached = moment.sailed
        state, ahead, awaited = programme(series, moment.day, reached)
    else:
        reached = max(moment.sailed, series.catalogue.position[series.races[-1].id])
        state, ahead, awaited = programme(series, context.today)
    lineup = lineup_for(ahead[0] if ahead else None, moment, lineups or {})
    return series.kept(Standings, reached, context.settings.forecaster, state, lineup, awaited)


def every_series(
    context: Context, moment: Moment, lineups: Lineups | None = None
) -> list[Standings]:
    """Return the standings of the season's series that had begun, the latest to race first."""
    catalogue = catalogue_of(context.results, moment.course)
    begun = series_begun(catalogue, moment.season, moment.sailed)
    return [standings_at(context, series, moment, lineups) for series in begun]


def running_all(
    context: Context, moment: Moment, lineups: Lineups | None = None
) -> list[Standings]:
    """Return every series that the course's latest race day counts in, the main one first.

    Classes are among them. They may be resting or over by now.
    """
    found = every_series(context, moment, lineups)
    if not found:
        return []
    latest = found[0].last_race
    return [
        standings
        for standings in found
        if standings.last_race is latest
        or (latest.date and standings.last_race.date == latest.date)
    ]
