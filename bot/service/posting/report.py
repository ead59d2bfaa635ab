"""What a post has to say: what happened since the last one, and then what it means."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, Lineups
from bot.service.forecasts.when import Moment
from bot.service.members.fleet import fleet_as_posted
from bot.service.members.race import Surprise
from bot.service.picks.scores import Picker
from bot.service.posting import schedule
from bot.service.posting.contests import Contest, Mention, closest_contest, is_settled, mentions
from bot.service.posting.series_news import (
    PODIUM,
    SeriesNews,
    by_boat,
    closed_since,
    series_news,
)
from bot.service.posting.talking_points import (
    Rivalry,
    Upset,
    best_against_the_odds,
    real_rivalry,
    real_upset,
)
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from storage.posts import Figures

FAVOURITES = 3
RACES_IN_FULL = 3  # any before these get only their winners
EVENING = dt.time(16)
SATURDAY = 5


class Period(NamedTuple):
    """The days that a post covers, and what came before."""

    first_day: dt.date
    day: dt.date
    last_post_day: dt.date | None = None
    shown_before: Figures = Figures()


class Favourite(NamedTuple):
    """A boat's chance of winning the next race, turnout included."""

    boat: str
    chance: float
    was: float | None  # in the last post, if that gave one


@dataclass(frozen=True)
class CourseReport:
    """One course's part of a post: its results, its series and its next race."""

    course: CourseResults
    fleet: FleetView
    races: list[RaceSheet]
    series: list[SeriesNews]  # that raced, the main one first
    closed: list[SeriesNews]  # that did not race, and now prove to have ended
    favourites: list[Favourite]

    @property
    def races_in_full(self) -> list[RaceSheet]:
        """The latest that had a finisher, which get their top three."""
        return [race for race in self.races if race.order][-RACES_IN_FULL:]

    @property
    def boats_named(self) -> set[str]:
        races = self.races_in_full
        return {
            *(boat for race in races for boat, place in race.places.items() if place <= PODIUM),
            *(leader.line.boat for news in self.series for leader in news.leaders),
            *(favourite.boat for favourite in self.favourites),
        }


@dataclass(frozen=True)
class Report:
    """A whole post. Its talking points are about the first scoring, but for the contest."""

    course: CourseResults
    period: Period
    scorings: Sequence[
        CourseReport
    ] = ()  # several for siblings; none once the results are withdrawn
    tonight: bool = False
    contest: Contest | None = None  # only once the title is settled
    best: Surprise | None = None
    upset: Upset | None = None
    rivalry: Rivalry | None = None
    mentions: Sequence[Mention] = ()
    pickers: Sequence[Picker] = ()  # best first. Only the post in Discord names them

    @property
    def day(self) -> dt.date:
        return self.period.day

    @property
    def looks_ahead(self) -> bool:
        return bool(self.scorings) and not self.scorings[0].fleet.season_is_over

    @property
    def boats_named(self) -> set[str]:
        """For something that they did or are racing for, in this post or the season's earlier."""
        boat_of = self.course.boat_of
        named = {boat_of[each].name for each in self.period.shown_before.named if each in boat_of}
        named.update(*(scoring.boats_named for scoring in self.scorings))
        named.update(mention.line.boat for mention in self.mentions)
        if self.contest:
            named.update(line.boat for line in self.contest.lines)
        if self.best:
            named.add(self.best.boat)
        if self.upset:
            named.add(self.upset.winner)
        return named

    @property
    def shown(self) -> Figures:
        """What the next post measures its arrows from, and whom it need not mention."""
        boats = self.course.boats
        shown = Figures(named=sorted(boats[b].lead.id for b in self.boats_named if b in boats))
        for main in self.scorings[:1]:
            shown.next_race = {boats[each.boat].lead.id: each.chance for each in main.favourites}
            for news in main.series[:1]:
                shown.series_id = news.standings.series.id
                shown.titles = {
                    boats[leader.line.boat].lead.id: leader.chance
                    for leader in reversed(news.leaders)
                    if leader.chance is not None
                }
        return shown


def races_between(course: CourseResults, first_day: dt.date, day: dt.date) -> list[RaceSheet]:
    return [race for race in course.races if race.date and first_day <= race.date <= day]


def report_on(
    context: Context, courses: Sequence[CourseResults], period: Period, lineups: Lineups
) -> Report:
    """On a course, and on any siblings that share its post."""
    raced = [course for course in courses if races_between(course, period.day, period.day)]
    if not raced:
        return Report(courses[0], period)
    main = _scoring(context, raced[0], period, lineups)
    without_arrows = period._replace(shown_before=Figures())
    scorings = [main, *(_scoring(context, each, without_arrows, lineups) for each in raced[1:])]
    report = Report(
        main.course,
        period,
        scorings,
        tonight=_is_tonight(context, main.races[-1]),
        best=best_against_the_odds(context, main.races_in_full),
        upset=real_upset(context, main.course, main.races_in_full),
    )
    return _with_what_is_at_stake(report) if main.series else report


def as_if_posted_weekly(
    context: Context, course: CourseResults, day: dt.date, lineups: Lineups | None = None
) -> Report:
    """For the terminal: a day's report, had the post before it gone out on time."""
    settings = context.settings
    courses = context.results.siblings_of(course)
    first_day = schedule.start_of_week(settings, day) if settings.posts_weekly else day
    earlier = [race.date for race in races_between(courses[0], dt.date.min, day) if race.order]
    last_day = max((each for each in earlier if each and each < first_day), default=None)
    period = Period(first_day, day)
    if last_day and course.course.season_of(last_day) == course.course.season_of(day):
        last = report_on(context, courses, Period(last_day, last_day), {})
        period = Period(first_day, day, last_day, last.shown)
    return report_on(context, courses, period, lineups or {})


def favourites_of(fleet: FleetView, was: Mapping[str, float]) -> list[Favourite]:
    odds = fleet.next_race
    chances = list(odds.chances.items())[:FAVOURITES] if odds else []
    return [Favourite(boat, chance, was.get(boat)) for boat, chance in chances]


def _scoring(
    context: Context, course: CourseResults, period: Period, lineups: Lineups
) -> CourseReport:
    races = races_between(course, period.first_day, period.day)
    moment = Moment(course, course.course.season_of(period.day), period.day)
    fleet = fleet_as_posted(context, moment, lineups)
    return CourseReport(
        course,
        fleet,
        races,
        series_news(context, moment, races, period.shown_before, lineups),
        closed_since(context, moment, period.first_day),
        favourites_of(fleet, by_boat(course, period.shown_before.next_race)),
    )


def _with_what_is_at_stake(report: Report) -> Report:
    """Adds a contest or a rivalry, and then a word for boats that would still go unnamed."""
    main = report.scorings[0]
    standings = main.series[0].standings
    if is_settled(standings):
        tables = [news.standings for scoring in report.scorings for news in scoring.series]
        report = replace(report, contest=closest_contest(tables))
    elif main.favourites:
        rivalry = real_rivalry(main.fleet, standings)
        # One talking point is enough, unless the lead is at stake.
        if rivalry and (rivalry.rank == 1 or not report.upset):
            report = replace(report, rivalry=rivalry)
    return replace(report, mentions=mentions(standings, main.races, report.boats_named))


def _is_tonight(context: Context, race: RaceSheet) -> bool:
    """With no start time, a weekday's race is taken for an evening's, and a weekend's is not."""
    start = race.race.start
    in_the_evening = start >= EVENING if start else context.today.weekday() < SATURDAY
    return race.date == context.today and in_the_evening and context.local_now.time() >= EVENING
