"""What a post has to say: what happened since the last one, and then what it means."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, Lineups
from bot.service.forecasts.when import Moment
from bot.service.members.fleet import fleet_as_posted
from bot.service.picks.scores import Picker
from bot.service.posting import schedule
from bot.service.posting.series_news import Leader, by_boat, leaders_of, tables_that_raced
from bot.service.posting.upsets import Upset, greatest_upset
from bot.service.programme.race_days import races_between
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings
from storage.posts import Figures

FAVOURITES = 3
RACES_IN_FULL = 3  # any before these get only their winners
EVENING = dt.time(16)
SATURDAY = 5


class Period(NamedTuple):
    """The days that a post covers, and the chances in the season's earlier posts, by day."""

    first_day: dt.date
    day: dt.date
    shown_before: Mapping[dt.date, Figures] = {}


class Favourite(NamedTuple):
    """A boat's chance of winning the next race, turnout included."""

    boat: str
    chance: float
    was: float | None  # in the last post, if that gave one


@dataclass(frozen=True)
class CourseReport:
    """One course's part of a post: its results, its next race and its series."""

    course: CourseResults
    races: list[RaceSheet]
    fleet: FleetView
    favourites: list[Favourite]
    tables: list[Standings]  # that raced, the main series first
    leaders: list[Leader]  # of the main series
    compared_with: dt.date | None  # the day of the post that the arrows are measured from

    @property
    def races_in_full(self) -> list[RaceSheet]:
        """Return the latest races that had a finisher, whose top three the post shows."""
        return [race for race in self.races if race.order][-RACES_IN_FULL:]


@dataclass(frozen=True)
class Report:
    """A whole post. It has a scoring for each sibling, and none once its results are withdrawn."""

    course: CourseResults
    period: Period
    scorings: Sequence[CourseReport] = ()
    tonight: bool = False
    upset: Upset | None = None  # under the first scoring
    pickers: Sequence[Picker] = ()  # the season's, best first. Only Discord's post names them

    @property
    def day(self) -> dt.date:
        """Return the last race day that the post covers."""
        return self.period.day

    @property
    def looks_ahead(self) -> bool:
        """Return whether the series that has just raced has another race to come."""
        return bool(self.scorings) and not self.scorings[0].fleet.season_is_over

    @property
    def shown(self) -> Figures:
        """Return the chances that this post shows, for a later post to measure its arrows from."""
        if not self.scorings:
            return Figures()
        main = self.scorings[0]
        boats = self.course.boats
        return Figures(
            series_id=main.tables[0].series.id if main.tables else "",
            weekday=main.fleet.upcoming.weekday if main.fleet.upcoming else None,
            next_race={boats[boat].lead.id: chance for boat, chance, _ in main.favourites},
            titles={
                boats[leader.line.boat].lead.id: leader.chance
                for leader in reversed(main.leaders)  # of a boat's two lines, the better one stays
                if leader.chance is not None
            },
        )


def report_on(
    context: Context, courses: Sequence[CourseResults], period: Period, lineups: Lineups
) -> Report:
    """Return the post for a course, and for any siblings that share it."""
    raced = [course for course in courses if races_between(course, period.day, period.day)]
    if not raced:
        return Report(courses[0], period)
    main = _scoring(context, raced[0], period, lineups)
    without_arrows = period._replace(shown_before={})
    siblings = [_scoring(context, course, without_arrows, lineups) for course in raced[1:]]
    return Report(
        main.course,
        period,
        [main, *siblings],
        tonight=_is_tonight(context, main.races[-1]),
        upset=greatest_upset(context, main.course, main.races_in_full),
    )


def as_if_posted_weekly(
    context: Context, course: CourseResults, day: dt.date, lineups: Lineups | None = None
) -> Report:
    """Return a day's post for the terminal, as if that weekday's last one had gone out on time."""
    settings = context.settings
    courses = context.results.siblings_of(course)
    first_day = schedule.start_of_week(settings, day) if settings.posts_weekly else day
    season = course.course.season_of(day)
    finished = (race for race in courses[0].races if race.season == season and race.order)
    earlier = [race.date for race in finished if race.date and race.date < first_day]
    same_weekday = [other for other in earlier if other.weekday() == day.weekday()]
    shown_before = {
        last_day: report_on(context, courses, Period(last_day, last_day), {}).shown
        for last_day in (same_weekday or earlier)[-1:]
    }
    return report_on(context, courses, Period(first_day, day, shown_before), lineups or {})


def favourites_of(fleet: FleetView, was: Mapping[str, float]) -> list[Favourite]:
    """Return the boats that are likeliest to win the next race, with what each chance `was`."""
    odds = fleet.next_race
    chances = list(odds.chances.items())[:FAVOURITES] if odds else []
    return [Favourite(boat, chance, was.get(boat)) for boat, chance in chances]


def _scoring(
    context: Context, course: CourseResults, period: Period, lineups: Lineups
) -> CourseReport:
    """Return one course's part of a post: its races, favourites, tables and leaders."""
    races = races_between(course, period.first_day, period.day)
    moment = Moment(course, course.course.season_of(period.day), period.day)
    fleet = fleet_as_posted(context, moment, lineups)
    tables = tables_that_raced(context, moment, races, lineups)
    compared_with = _last_post_like(fleet, tables, period.shown_before)
    before = period.shown_before[compared_with] if compared_with else Figures()
    return CourseReport(
        course,
        races,
        fleet,
        favourites_of(fleet, by_boat(course, before.next_race)),
        tables,
        leaders_of(tables[0], before.titles) if tables else [],
        compared_with,
    )


def _last_post_like(
    fleet: FleetView, tables: Sequence[Standings], shown: Mapping[dt.date, Figures]
) -> dt.date | None:
    """Return the day of the last post that was about the same series and weekday.

    Tuesday's odds differ from Saturday's because other boats come, which is no news.
    """
    if not tables or not fleet.upcoming:
        return None
    alike = (
        day
        for day, figures in shown.items()
        if figures.series_id == tables[0].series.id
        and figures.weekday in (None, fleet.upcoming.weekday)
    )
    return max(alike, default=None)


def _is_tonight(context: Context, race: RaceSheet) -> bool:
    """Return whether a race was sailed this evening.

    With no start time, a weekday's race is taken for an evening's, and a weekend's is not.
    """
    start = race.race.start
    in_the_evening = start >= EVENING if start else context.today.weekday() < SATURDAY
    return race.date == context.today and in_the_evening and context.local_now.time() >= EVENING
