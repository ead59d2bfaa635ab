"""The followed links, and the courses that their results go to, even after a rename or merge."""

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
        """Return whether the site listed any race under this link when it was last read."""
        return any(progress.race_count for progress in self.follow.progress.values())


async def links(context: Context) -> list[FollowedLink]:
    """Return the club's links with their courses: those followed or ended, but none stopped."""
    async with context.database.read() as sql:
        followed = await follows.of_club(sql, context.club.id)
    return [
        FollowedLink(follow, [_course_text(context.results, follow, feed) for feed in follow.feeds])
        for follow in followed
        if follow.state != "off"
    ]


def _course_text(results: ClubResults, follow: Follow, feed: Feed) -> str:
    """Return the name of a feed's course or, if it has none, of those that its races went to."""
    if feed.course:
        return course_name(results, feed)
    progress = follow.progress.get(feed.address, CheckProgress())
    return ", ".join(course.name for course in courses_reached(results, [feed], progress))


def course_of(results: ClubResults, feed: Feed) -> Course | None:
    """Return the stored course that a feed's results go to, or None if there is none yet.

    It is found by id, so a rename does not matter. A course that was merged into another has lost
    its id, but the other still answers to its name.
    """
    if not feed.course:
        return None
    course = results.by_id.get(feed.course_id)
    return course.course if course else results.course_titled(feed.course)


def course_name(results: ClubResults, feed: Feed) -> str:
    """Return the present name of a feed's course. Empty if the page names its own courses."""
    course = course_of(results, feed)
    return course.name if course else feed.course


def feeds_by_course(results: ClubResults, follow: Follow) -> dict[str, list[Feed]]:
    """Return the link's feeds, grouped by their course's name. Those with none are under ""."""
    by_course: dict[str, list[Feed]] = {}
    for feed in follow.feeds:
        by_course.setdefault(course_name(results, feed), []).append(feed)
    return by_course


def progress_of(follow: Follow, feeds: list[Feed]) -> CheckProgress:
    """Return what a link remembers from earlier checks of one course, adding a blank if it is new.

    `feeds` are the link's classes or series whose results go to that course.
    """
    return follow.progress.setdefault(feeds[0].address, CheckProgress())


def courses_reached(
    results: ClubResults, feeds: list[Feed], progress: CheckProgress
) -> list[CourseResults]:
    """Return the courses that these feeds are meant for or have brought races to, in name order."""
    ids = {results.races[key].course_id for key in progress.race_ids & results.races.keys()}
    if course := course_of(results, feeds[0]):
        ids.add(course.id)
    return sorted((results.by_id[key] for key in ids), key=lambda reached: reached.name)
