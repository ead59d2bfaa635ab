"""What an admin should be told about a followed link, such as late results or failed fetches."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bot.service.context import Context
from bot.service.following import courses
from bot.service.programme.catalogue import catalogue_of
from bot.service.programme.state import programme
from bot.service.results.club import CourseResults
from storage.follows import CheckProgress, Feed, Follow, Problem

FAILURES_BEFORE_TELLING = 5  # in a row. A site that is down for an hour is not worth a message
WEEK = dt.timedelta(days=7)
GIVEN_UP = dt.timedelta(days=14)  # by when a race day with no results was evidently none
# When to ask for the new season's link, in days after the latest season's first race: from two
# weeks before its anniversary.
REMINDER_DAYS = range(365 - 14, 365 + 45)


class Part(NamedTuple):
    """One course's share of a followed link: its feeds, its race days and its checks so far."""

    scope: str  # what messages call it: the course, or else the link's title
    feeds: list[Feed]
    progress: CheckProgress
    course_days: set[dt.date]  # with a stored race, wherever that came from
    race_days: set[dt.date]  # the link's own or, until it has any, the course's
    is_over: bool  # whether every series that the link has brought races to is over

    @property
    def missing_days(self) -> list[dt.date]:
        """Return the days, past or to come, for which results are expected and none have appeared.

        They are the days in the site's calendar. Without a calendar, a race is expected a week
        after each race day, until the series is over. A day is dropped once the site has a race on
        it, or later results have come.
        """
        progress = self.progress
        weekly = (
            [] if progress.has_calendar or self.is_over else [day + WEEK for day in self.race_days]
        )
        last_race_day = max(self.course_days, default=dt.date.min)
        seen = (
            sighting.seen_at.date() for sighting in progress.sightings.values() if sighting.seen_at
        )
        last_appeared = max(seen, default=dt.date.min)
        return sorted(
            day
            for day in {*progress.scheduled, *weekly}
            if day > max(last_race_day, last_appeared) and day not in progress.listed_days
        )


def parts_of(context: Context, follow: Follow) -> list[Part]:
    """Return a `Part` for each course that the link brings results to, for telling if any are late.

    It has the course's race days, and whether its series are over.
    """
    results = context.results
    parts = []
    for name, feeds in courses.feeds_by_course(results, follow).items():
        progress = courses.progress_of(follow, feeds)
        reached = courses.courses_reached(results, feeds, progress)
        course_days = {sheet.date for course in reached for sheet in course.all_races if sheet.date}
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
    """Return whether all the series that the link has brought races to have ended.

    Only a protest can then change its page.
    """
    return all(part.is_over for part in parts_of(context, follow))


def awaits(context: Context, follow: Follow, day: dt.date) -> bool:
    """Return whether the link's results for that race day are missing or incomplete."""
    return any(
        day in part.missing_days or any(problem.day == day for problem in part.progress.waiting)
        for part in parts_of(context, follow)
    )


def problems_of(context: Context, follow: Follow) -> list[Problem]:
    """Return all that an admin should be told about the link by now.

    That is: results that are late, feeds that keep failing, races that are still incomplete at noon
    on the day after, and races that a check could not save.
    """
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
        # If results are late because the site cannot be reached, one failure is worth telling.
        failures_to_tell = 1 if len(lacking) < len(late) else FAILURES_BEFORE_TELLING
        failing = (feed for feed in part.feeds if feed.failures >= failures_to_tell)
        problems += [_failing(follow, feed) for feed in failing]
        for waiting in part.progress.waiting:
            if waiting.day and context.noon_after(waiting.day) <= context.now:
                problems.append(waiting)
        problems += part.progress.held
    return problems


def _failing(follow: Follow, feed: Feed) -> Problem:
    """Return the problem that says that a feed cannot be fetched, and why."""
    message = "notice.follow_failing"
    return Problem(message=message, scope=follow.site, items=[feed.name], cause=feed.failure)


def _is_late(context: Context, follow: Follow, day: dt.date) -> bool:
    """Return whether a race day's results are overdue: from noon the next day, for two weeks.

    Results that were due before the club followed the link are never late.
    """
    due = context.noon_after(day)
    return follow.started_at < due <= context.now < due + GIVEN_UP


def new_season_is_near(context: Context) -> bool:
    """Return whether about a year has passed since the first race of the club's latest season."""
    latest = context.results.seasons[-1:]
    races = context.results.races.values()
    first = min((race.date for race in races if race.date and race.season in latest), default=None)
    return first is not None and (context.today - first).days in REMINDER_DAYS
