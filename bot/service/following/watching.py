"""What an admin should know about a followed link by now."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bot.service.context import Context
from bot.service.following import courses
from bot.service.programme.catalogue import catalogue_of
from bot.service.programme.state import programme
from bot.service.results.club import CourseResults
from storage.follows import CheckProgress, Feed, Follow, Problem

FAILURES_BEFORE_TELLING = 5
WEEK = dt.timedelta(days=7)
GIVEN_UP = dt.timedelta(days=14)  # by when a race day with no results was evidently none
REMINDER_DAYS = range(365 - 14, 365 + 45)  # after the first race of the latest season


class Part(NamedTuple):
    """One course's part of a link."""

    scope: str
    feeds: list[Feed]
    progress: CheckProgress
    course_days: set[dt.date]  # with a stored race, wherever that came from
    race_days: set[dt.date]  # the link's own or, until it has any, the course's
    is_over: bool  # whether every series that the link has brought races to is over

    @property
    def missing_days(self) -> list[dt.date]:
        """Race days by the site's calendar, or else the same weekday again, with nothing yet."""
        progress = self.progress
        weekly = (
            [] if progress.has_calendar or self.is_over else [day + WEEK for day in self.race_days]
        )
        latest = max(self.course_days, default=dt.date.min)
        seen = (each.seen_at.date() for each in progress.sightings.values() if each.seen_at)
        appeared = max(seen, default=dt.date.min)
        return sorted(
            day
            for day in {*progress.scheduled, *weekly}
            if day > max(latest, appeared) and day not in progress.listed_days
        )


def parts_of(context: Context, follow: Follow) -> list[Part]:
    results = context.results
    parts = []
    for name, feeds in courses.feeds_by_course(results, follow).items():
        progress = courses.progress_of(follow, feeds)
        reached = courses.courses_reached(results, feeds, progress)
        course_days = {sheet.date for each in reached for sheet in each.all_races if sheet.date}
        stored = filter(None, map(results.races.get, progress.race_ids))
        own_days = {race.date for race in stored if race.date}
        race_days = own_days or course_days
        is_over = _series_are_over(context, reached, progress)
        parts.append(Part(name or follow.title, feeds, progress, course_days, race_days, is_over))
    return parts


def _series_are_over(
    context: Context, reached: Sequence[CourseResults], progress: CheckProgress
) -> bool:
    """Return whether the link has brought races, and the series of its latest ones are over."""
    states = []
    for course in reached:
        brought = [race for race in course.races if race.id in progress.race_ids]
        if brought:
            of_season = catalogue_of(context.results, course).sailed_in(brought[-1].season)
            own = (series for series in of_season if not series.whole and series.holds(brought[-1]))
            states += [programme(series, context.today).state for series in own]
    return set(states) == {"over"}


def is_over(context: Context, follow: Follow) -> bool:
    """Return whether the link's series are all over, so that only a protest can change it."""
    return all(part.is_over for part in parts_of(context, follow))


def awaits(context: Context, follow: Follow, day: dt.date) -> bool:
    """Whether that race day's results are missing or incomplete."""
    return any(
        day in part.missing_days or any(problem.day == day for problem in part.progress.waiting)
        for part in parts_of(context, follow)
    )


def problems_of(context: Context, follow: Follow) -> list[Problem]:
    problems = []
    for part in parts_of(context, follow):
        late = [day for day in part.missing_days if _is_late(context, follow, day)]
        # The site is known to lack them only if it has been read since that day.
        read_at = part.progress.read_at
        read_on = read_at.astimezone(context.settings.zone).date() if read_at else dt.date.min
        lacking = [day.isoformat() for day in late if day < read_on]
        if lacking:
            missing = Problem(message="notice.results_missing", scope=part.scope, items=lacking)
            problems.append(missing)
        enough = 1 if len(lacking) < len(late) else FAILURES_BEFORE_TELLING
        problems += [_failing(follow, feed) for feed in part.feeds if feed.failures >= enough]
        for waiting in part.progress.waiting:
            if waiting.day and context.noon_after(waiting.day) <= context.now:
                problems.append(waiting)
        problems += part.progress.held
    return problems


def _failing(follow: Follow, feed: Feed) -> Problem:
    message = "notice.follow_failing"
    return Problem(message=message, scope=follow.site, items=[feed.name], cause=feed.failure)


def _is_late(context: Context, follow: Follow, day: dt.date) -> bool:
    due = context.noon_after(day)
    return follow.started_at < due <= context.now < due + GIVEN_UP


def new_season_is_near(context: Context) -> bool:
    latest = context.results.seasons[-1:]
    races = context.results.races.values()
    first = min((race.date for race in races if race.date and race.season in latest), default=None)
    return first is not None and (context.today - first).days in REMINDER_DAYS
