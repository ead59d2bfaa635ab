"""The followed links, and the courses that their results go to as those are called now."""

import datetime as dt
from typing import NamedTuple

from bot.service.context import Context
from bot.service.results.club import CourseResults, course_titled
from model.records import Course
from storage import follows
from storage.follows import Feed, Follow, Progress
from storage.records import Records


class FollowedLink(NamedTuple):
    follow: Follow
    courses: list[str]  # for each feed. Empty until the page has said

    @property
    def has_results(self) -> bool:
        return any(progress.listed for progress in self.follow.progress.values())


async def links(context: Context) -> list[FollowedLink]:
    """All but those that an admin has stopped."""
    async with context.database.read() as sql:
        followed = await follows.of_club(sql, context.club.id)
    return [
        FollowedLink(follow, [_shown(context.records, follow, feed) for feed in follow.feeds])
        for follow in followed
        if follow.state != "off"
    ]


def _shown(records: Records, follow: Follow, feed: Feed) -> str:
    if feed.course:
        return course_name(records, feed)
    progress = follow.progress.get(feed.address, Progress())
    return ", ".join(sorted(course.name for course in courses_reached(records, progress)))


def course_of(records: Records, feed: Feed) -> Course | None:
    """A course that is merged away loses its id, but the other takes over its name as a title."""
    if not feed.course:
        return None
    return records.courses.get(feed.course_id) or course_titled(records, feed.course)


def course_name(records: Records, feed: Feed) -> str:
    course = course_of(records, feed)
    return course.name if course else feed.course


def feeds_by_course(records: Records, follow: Follow) -> dict[str, list[Feed]]:
    by_course: dict[str, list[Feed]] = {}
    for feed in follow.feeds:
        by_course.setdefault(course_name(records, feed), []).append(feed)
    return by_course


def progress_of(follow: Follow, feeds: list[Feed]) -> Progress:
    return follow.progress.setdefault(feeds[0].address, Progress())


def courses_reached(records: Records, progress: Progress) -> set[Course]:
    races = filter(None, map(records.races.get, progress.stored.values()))
    return {records.courses[race.course_id] for race in races}


def days_on_course(context: Context, course: Course) -> frozenset[dt.date]:
    results = context.results.course_by_id(course.id)
    return results.worked_out(_race_days) if results else frozenset()


def _race_days(course: CourseResults) -> frozenset[dt.date]:
    return frozenset(sheet.date for sheet in course.stored if sheet.date)
