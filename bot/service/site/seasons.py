"""One course's season, as its web pages need it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, fleet_view
from bot.service.forecasts.forecast import Forecast, forecast_after, forecast_before
from bot.service.forecasts.when import Moment, When, is_in_review
from bot.service.members.calendar import calendar_at
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings, every_series, running_all
from bot.service.site.folder import digest_of
from bot.workers.once import once

MAX_DAYS = 26  # in a chart of the season


class OddsAfter(NamedTuple):
    """The head-to-head chances after a race day, among the boats that had three finishes."""

    race: RaceSheet  # the day's last
    chances: Mapping[str, Mapping[str, float]]  # by boat, and then by opponent


class CourseSeason:
    """A season of a course. Nothing in it comes from Discord, such as who says they will sail."""

    def __init__(
        self, context: Context, course: CourseResults, year: int, earlier: "CourseSeason | None"
    ) -> None:
        self.context = context
        self.course = course
        self.year = year
        self.earlier = earlier
        self.name = course.course.season_name(year)
        self.races = [race for race in course.races if race.season == year]
        self._moment = Moment(course, year, None)
        self._in_review = is_in_review(context, self._moment, When())

    @property
    def is_current(self) -> bool:
        """Whether the home page shows it.

        A course's latest season is, until the club has sailed two later ones: not every course
        starts on the same day of spring.
        """
        is_latest = self.races[-1] is self.course.races[-1]
        return is_latest and self.year >= self.context.results.seasons[-1] - 1

    @once
    def boats(self) -> frozenset[str]:
        return frozenset(boat for race in self.races for boat in race.results)

    @property
    def latest_race(self) -> RaceSheet:
        """The last that had a finisher, if any had."""
        return next((race for race in reversed(self.races) if race.order), self.races[-1])

    @once
    def series(self) -> list[Standings]:
        """The one that is running comes first."""
        return every_series(self.context, self._moment)

    @once
    def running(self) -> list[Standings]:
        """Those that the latest race day counts in, classes too."""
        return running_all(self.context, self._moment)

    @once
    def forecast(self) -> Forecast:
        forecaster = self.context.settings.forecaster
        sailed = self._moment.sailed
        return forecast_after(self.course, sailed, self.year, forecaster, self._in_review)

    @once
    def fleet(self) -> FleetView:
        return fleet_view(self.forecast, calendar=calendar_at(self.context, self._moment))

    def fleet_before(self, race: RaceSheet) -> FleetView:
        return fleet_view(forecast_before(self.course, race, self.context.settings.forecaster))

    def odds_by_day(self) -> list[OddsAfter]:
        """After each race day. Of a long season, days at even steps, ending with the last."""
        day_ends = list({race.date or race.id: race for race in self.races if race.order}.values())
        step = 1 + (len(day_ends) - 1) // MAX_DAYS if day_ends else 1
        return [self._odds_after(race) for race in day_ends[::-step][::-1]]

    def _odds_after(self, race: RaceSheet) -> OddsAfter:
        sailed = self.course.races.index(race) + 1
        forecast = forecast_after(self.course, sailed, self.year, self.context.settings.forecaster)
        boats = forecast.qualified
        rows = forecast.pair_chances(boats) if boats else []
        chances = {
            boat: dict(zip(boats, row, strict=True)) for boat, row in zip(boats, rows, strict=True)
        }
        return OddsAfter(race, chances)

    def earlier_seasons(self) -> Iterator["CourseSeason"]:
        """The latest first."""
        season = self.earlier
        while season:
            yield season
            season = season.earlier

    def races_by_month(self) -> dict[str, list[RaceSheet]]:
        months = defaultdict(list)
        for race in self.races:
            months[f"{race.date:%Y-%m}" if race.date else "undated"].append(race)
        return months

    def digest_up_to(self, race: RaceSheet) -> str:
        """Of all that the races' pages show up to this one, whose page links to the next."""
        facts = [
            self.earlier.digest if self.earlier else "",
            self.course.name,
            self.name,
            self.context.settings.forecaster,
            self._race_digests[: self.races.index(race) + 2],
        ]
        return _digest_of(facts)

    @once
    def digest(self) -> str:
        """Changes with anything that the pages show, or that their chances are worked out from."""
        facts = [
            self.digest_up_to(self.races[-1]),
            self._in_review,
            calendar_at(self.context, self._moment),
            [_series_facts(standings) for standings in self.series],
        ]
        return _digest_of(facts)

    @once
    def _race_digests(self) -> list[str]:
        return [_digest_of(_race_facts(race)) for race in self.races]


def _digest_of(facts: object) -> str:
    return digest_of(repr(facts).encode())


def _race_facts(race: RaceSheet) -> tuple[object, ...]:
    lines = [(boat, line.code, line.seconds, line.boat_class) for boat, line in race.lines]
    return race.id, race.date, race.label, race.series, race.places, lines


def _series_facts(standings: Standings) -> tuple[object, ...]:
    series = standings.series
    races = [(race.id, race.date, race.label, series.label(race)) for race in standings.races]
    state = standings.races_left, standings.ended, standings.assumed, standings.has_chances
    table = standings.lines, standings.table.ranked_on, standings.table.follows_from_scores
    return series.id, series.name, races, standings.rules, state, table


def seasons_of(context: Context) -> list[CourseSeason]:
    """Every season of every course: the latest first, and within it the courses in their order."""
    found = []
    for course in context.results.courses.values():
        season = None
        for year in sorted({race.season for race in course.races}):
            season = CourseSeason(context, course, year, season)
            found.append(season)
    return sorted(found, key=lambda season: -season.year)
