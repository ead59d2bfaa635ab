"""One course's season, as its web pages need it."""

import gc
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.names import name_key
from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, fleet_view
from bot.service.forecasts.forecast import Forecast, forecast_after
from bot.service.forecasts.upcoming import fleet_before, race_after_latest, soonest_race
from bot.service.forecasts.when import Moment, When, is_in_review
from bot.service.programme.catalogue import CourseSeries
from bot.service.programme.next_race import NextRace
from bot.service.programme.stated import stated_length
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings, every_series, running_all
from bot.service.site import addresses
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
        self, context: Context, course: CourseResults, year: int, site: Sequence["CourseSeason"]
    ) -> None:
        """`site` is every season that has pages, the latest first."""
        self.context = context
        self.course = course
        self.year = year
        self.name = course.course.season_name(year)
        self.title = f"{course.name} {self.name}"
        self.races = [race for race in course.races if race.season == year]
        self.folder = addresses.season_folder(course.id, year)
        self.page = addresses.course_page(course.id, year)
        self._site = site
        self._moment = Moment(course, year, None)
        self._in_review = is_in_review(context, self._moment, When())

    def boat_page(self, boat: str) -> str:
        return addresses.boat_page(self.course, self.year, boat)

    def chooser_page(self, boat: str = "", opponent: str = "") -> str:
        return addresses.chooser_page(self.course, self.year, boat, opponent)

    def series_page(self, series: CourseSeries) -> str:
        return addresses.series_page(series, self.year)

    @property
    def pages(self) -> list[str]:
        """The address of each of its pages."""
        return [
            self.page,
            self.chooser_page(),
            *(self.boat_page(boat) for boat in sorted(self.boats)),
            *(addresses.race_page(race) for race in self.races),
            *(self.series_page(standings.series) for standings in self.series),
        ]

    @once
    def course_seasons(self) -> list["CourseSeason"]:
        """All of its course's seasons, the latest first."""
        return [season for season in self._site if season.course is self.course]

    @once
    def earlier_seasons(self) -> list["CourseSeason"]:
        return [season for season in self.course_seasons if season.year < self.year]

    @once
    def scorings(self) -> list["CourseSeason"]:
        """This season on each course that scores the same starts, such as IRC and HPH."""
        siblings = self.course.siblings
        return [each for each in self._site if each.year == self.year and each.course in siblings]

    @property
    def is_recent(self) -> bool:
        """Whether it is one of the club's last two seasons, which members still look at.

        Older ones go without what is slow to make, such as title races and most links' pictures.
        """
        return self.year >= self.context.results.seasons[-1] - 1

    @property
    def is_current(self) -> bool:
        """Whether the front page shows it: it is recent, and its course's latest.

        Last season counts too, since not every course starts on the same day of spring.
        """
        return self.is_recent and self is self.course_seasons[0]

    @once
    def boats(self) -> frozenset[str]:
        return frozenset(boat for race in self.races for boat in race.results)

    @property
    def latest_race(self) -> RaceSheet:
        """The last that had a finisher, if any had."""
        return next((race for race in reversed(self.races) if race.order), self.races[-1])

    @once
    def series(self) -> list[Standings]:
        """The latest to race comes first."""
        return every_series(self.context, self._moment)

    @once
    def headline_series(self) -> list[Standings]:
        """Those that are running, and those of the latest race day, which may have just ended."""
        latest = {each.series for each in running_all(self.context, self._moment)}
        return [each for each in self.series if each.state == "running" or each.series in latest]

    def series_with(self, race: RaceSheet) -> list[CourseSeries]:
        """Return the series that a race counts in, but not their classes."""
        every = (standings.series for standings in self.series)
        found = [series for series in every if not series.whole and race in series.races]
        return sorted(found, key=lambda series: series.name)

    def late_classes(self, race: RaceSheet) -> list[str]:
        """Return the classes whose results for a race have not come in yet."""
        waits = (each.awaited for each in self.series if race in each.awaited.races)
        present = {name_key(line.boat_class) for line in race.results.values()}
        return [name for wait in waits for name in wait.classes if name_key(name) not in present]

    @property
    def forecast(self) -> Forecast:
        forecaster = self.context.settings.forecaster
        sailed = self._moment.sailed
        return forecast_after(self.course, sailed, self.year, forecaster, self._in_review)

    @once
    def upcoming(self) -> list[NextRace]:
        """The course's soonest race and, if it is on another weekday, the one in the latest post.

        The morning after Tuesday's race, Saturday's may be the soonest. But most who look are
        Tuesday's sailors, with Tuesday's post or picture in mind.
        """
        soonest = soonest_race(self.context, self._moment)
        if not soonest:
            return []
        posted = race_after_latest(self.context, self._moment)
        return [soonest, posted] if posted and posted.weekday != soonest.weekday else [soonest]

    @property
    def fleets(self) -> list[FleetView]:
        """The odds for each upcoming race. With no race to come there is one view, of no race."""
        ahead = [fleet_view(self.forecast, upcoming=race) for race in self.upcoming]
        return ahead or [fleet_view(self.forecast, upcoming=None)]

    def fleet_before(self, race: RaceSheet) -> FleetView:
        return fleet_before(self.context, self.course, race)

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

    def free_memory(self) -> None:
        """Drop the forecasts and earlier tables that its pages were made from.

        Kept for every season, they would double the memory that a large club's site takes.
        """
        self.course.forget_worked_out()
        for standings in self.series:
            standings.series.forget_kept()
        gc.collect()  # they refer to themselves, so nothing else frees them

    def race_groups(self) -> dict[str, list[RaceSheet]]:
        """Return the races whose pages are written together: by month while more are to come."""
        groups = defaultdict(list)
        for race in self.races:
            groups[f"{race.date:%Y-%m}" if race.date and self.is_current else "races"].append(race)
        return groups

    def digest_up_to(self, race: RaceSheet) -> str:
        """Of all that the races' pages show up to this one, whose page links to the next."""
        facts = [
            [season._race_digests for season in self.earlier_seasons],
            self.title,
            self.is_recent,
            self.context.settings.forecaster,
            self._race_digests[: self.races.index(race) + 2],
        ]
        return _digest_of(facts)

    @once
    def digest(self) -> str:
        """Changes with anything that the pages show, or that their chances are worked out from."""
        linked = (*self.course_seasons, *self.scorings)
        facts = [
            self.digest_up_to(self.races[-1]),
            [season._series_digest for season in (self, *self.earlier_seasons)],
            [(season.page, season.title, sorted(season.boats & self.boats)) for season in linked],
            self.course.siblings[0].id,
            self._in_review,
            [_race_to_come(race) for race in self.upcoming],
        ]
        return _digest_of(facts)

    @once
    def _series_digest(self) -> str:
        return _digest_of([_series_facts(standings) for standings in self.series])

    @once
    def _race_digests(self) -> list[str]:
        return [_digest_of(self._race_facts(race)) for race in self.races]

    def _race_facts(self, race: RaceSheet) -> tuple[object, ...]:
        lines = [
            (boat, addresses.boat_id(self.course, boat), *line[1:]) for boat, line in race.lines
        ]
        # A series' length decides whether the race was expected, and so on which weekday.
        series = [(each.id, each.name, stated_length(each)) for each in self.series_with(race)]
        late = self.late_classes(race)
        return race.id, race.date, race.label, race.series, race.places, lines, series, late


def _race_to_come(race: NextRace) -> object:
    return race.series and race.series.id, race.weekday, race.listed_day


def _digest_of(facts: object) -> str:
    return digest_of(repr(facts).encode())


def _series_facts(standings: Standings) -> tuple[object, ...]:
    series = standings.series
    races = [(race.id, race.date, race.label, series.label(race)) for race in standings.races]
    state = standings.races_left, standings.state, standings.assumed, standings.has_chances
    table = standings.lines, standings.table.ranked_on, standings.table.follows_from_scores
    latest = standings.last_race.id, standings.awaited.classes
    return series.id, series.name, races, latest, standings.rules, state, table


def seasons_of(context: Context) -> list[CourseSeason]:
    """Every season of every course: the latest first, and within it the courses in their order."""
    site: list[CourseSeason] = []
    for course in context.results.courses.values():
        site += [CourseSeason(context, course, year, site) for year in course.seasons]
    site.sort(key=lambda season: -season.year)
    return site
