"""What a post has to say: what happened since the last one, and then what it means."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import FleetView, fleet_view
from bot.service.forecasts.forecast import forecast_after
from bot.service.forecasts.when import Moment
from bot.service.picks.scores import Picker
from bot.service.posting import schedule
from bot.service.posting.series_news import SeriesNews, by_boat, series_news
from bot.service.posting.talking_points import Duel, Upset, real_duel, real_upset
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from storage.posts import Figures

FAVOURITES = 3
EVENING = dt.time(16)
SATURDAY = 5


class LastPost(NamedTuple):
    day: dt.date
    shown: Figures


class Favourite(NamedTuple):
    boat: str
    chance: float
    was: float | None  # in the last post, if that gave one


@dataclass(frozen=True)
class Report:
    course: CourseResults
    first_day: dt.date
    day: dt.date
    fleet: FleetView | None = None  # None once the day's results are withdrawn
    races: list[RaceSheet] = field(default_factory=list)
    tonight: bool = False
    series: list[SeriesNews] = field(default_factory=list)  # the main one, and any that ended
    favourites: list[Favourite] = field(default_factory=list)
    upset: Upset | None = None
    duel: Duel | None = None
    last_post_day: dt.date | None = None
    siblings: Sequence["Report"] = ()  # on the other scorings of the same starts
    pickers: Sequence[Picker] = ()  # best first. Only the post in Discord names them

    @property
    def looks_ahead(self) -> bool:
        return bool(self.fleet) and not (self.series and self.series[0].look_back)

    @property
    def shown(self) -> Figures:
        """What the next post's arrows are measured from."""
        boats = self.course.boats
        wins = {boats[each.boat].lead.id: each.chance for each in self.favourites}
        if not self.series:
            return Figures(wins=wins)
        main = self.series[0]
        titles = {
            boats[leader.line.boat].lead.id: leader.chance
            for leader in reversed(main.leaders)
            if leader.chance is not None
        }
        return Figures(wins=wins, series_id=main.standings.series.id, titles=titles)


def races_between(course: CourseResults, first_day: dt.date, day: dt.date) -> list[RaceSheet]:
    return [race for race in course.races if race.date and first_day <= race.date <= day]


def report_on(
    context: Context,
    courses: Sequence[CourseResults],
    first_day: dt.date,
    day: dt.date,
    last: LastPost | None,
) -> Report:
    main, *siblings = (_report(context, course, first_day, day, last) for course in courses)
    return replace(main, siblings=siblings)


def _report(
    context: Context, course: CourseResults, first_day: dt.date, day: dt.date, last: LastPost | None
) -> Report:
    """On the races from `first_day` to `day`."""
    races = races_between(course, first_day, day)
    if not races or races[-1].date != day:
        return Report(course, first_day, day)
    moment = Moment(course, course.course.season_of(day), day)
    forecast = forecast_after(course, moment.sailed, moment.season, context.settings.forecaster)
    fleet = fleet_view(forecast)
    before = last.shown if last else Figures()
    series = series_news(context, moment, races, before)
    is_over = series and series[0].look_back
    outlooks = [] if is_over else fleet.outlooks[:FAVOURITES]
    was = by_boat(course, before.wins)
    upset = real_upset(context, course, [race for race in races if race.order])
    duel = real_duel(fleet, series[0].standings) if series and outlooks else None
    if upset and duel and duel.rank > 1:
        duel = None  # one talking point is enough, unless the lead is at stake
    return Report(
        course,
        first_day,
        day,
        fleet,
        races,
        _is_tonight(context, races[-1]),
        series,
        [Favourite(each.boat, each.win.probability, was.get(each.boat)) for each in outlooks],
        upset,
        duel,
        last.day if last else None,
    )


def as_if_posted_weekly(context: Context, course: CourseResults, day: dt.date) -> Report:
    """For the terminal: a day's report, had every post before it gone out on time."""
    settings = context.settings
    first_day = schedule.start_of_week(settings, day) if settings.posts_weekly else day
    earlier = [race.date for race in races_between(course, dt.date.min, day) if race.order]
    last_day = max((each for each in earlier if each and each < first_day), default=None)
    last = None
    if last_day and course.course.season_of(last_day) == course.course.season_of(day):
        last = LastPost(last_day, report_on(context, [course], last_day, last_day, None).shown)
    return report_on(context, [course], first_day, day, last)


def _is_tonight(context: Context, race: RaceSheet) -> bool:
    """With no start time, a weekday's race is taken for an evening's, and a weekend's is not."""
    start = race.race.start
    in_the_evening = start >= EVENING if start else context.today.weekday() < SATURDAY
    return race.date == context.today and in_the_evening and context.local_now.time() >= EVENING
