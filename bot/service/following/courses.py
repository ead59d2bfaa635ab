"""The followed links, and the courses that their results go to as those are called now."""

from typing import NamedTuple

from bot.service.context import Context
from bot.service.results.club import ClubResults, CourseResults
from model.records import Course
from storage import follows
from storage.follows import CheckProgress, Feed, Follow


class FollowedLink(NamedTuple):
    """A link, with the courses that its results go to."""

    follow: Follow
    courses: list[str]  # for each feed. Empty until the page has said

    @property
    def has_results(self) -> bool:
        return any(progress.race_count for progress in self.follow.progress.values())


async def links(context: Context) -> list[FollowedLink]:
    """All but those that an admin has stopped."""
    async with context.database.read() as sql:
        followed = await follows.of_club(sql, context.club.id)
    return [
        FollowedLink(follow, [_shown(context.results, follow, feed) for feed in follow.feeds])
        for follow in followed
        if follow.state != "off"
    ]


def _shown(results: ClubResults, follow: Follow, feed: Feed) -> str:
    if feed.course:
        return course_name(results, feed)
    progress = follow.progress.get(feed.address, CheckProgress())
    return ", ".join(course.name for course in courses_reached(results, [feed], progress))


def course_of(results: ClubResults, feed: Feed) -> Course | None:
    """A course that is merged away loses its id, but the other takes over its name as a title."""
    if not feed.course:
        return None
    course = results.by_id.get(feed.course_id)
    return course.course if course else results.course_titled(feed.course)


def course_name(results: ClubResults, feed: Feed) -> str:
    course = course_of(results, feed)
    return course.name if course else feed.course


def feeds_by_course(results: ClubResults, follow: Follow) -> dict[str, list[Feed]]:
    by_course: dict[str, list[Feed]] = {}
    for feed in follow.feeds:
        by_course.setdefault(course_name(results, feed), []).append(feed)
    return by_course


def progress_of(follow: Follow, feeds: list[Feed]) -> CheckProgress:
    return follow.progress.setdefault(feeds[0].address, CheckProgress())


def courses_reached(
    results: ClubResults, feeds: list[Feed], progress: CheckProgress
) -> list[CourseResults]:
    """The courses that these feeds are for, or have brought races to."""
    ids = {results.races[key].course_id for key in progress.race_ids & results.races.keys()}
    if course := course_of(results, feeds[0]):
        ids.add(course.id)
    return sorted((results.by_id[key] for key in ids), key=lambda each: each.name)
