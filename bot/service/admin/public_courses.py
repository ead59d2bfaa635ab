"""Which of a club's courses are on its web pages. An admin may leave some out, such as juniors."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from bot.names import folded
from bot.service.context import Context
from bot.service.results.club import ClubResults, CourseResults
from storage.records import CourseOpening


class CourseNames(NamedTuple):
    """The names that one course would make public.

    Siblings list the same boats, so they are one choice.
    """

    id: str  # of the main course
    courses: list[str]
    boats: list[str]
    is_left_out: bool


def _main_id(results: ClubResults, course_id: str) -> str:
    """Return the id of the main course that this one has become a part or a sibling of."""
    course = results.by_id.get(results.families.course_ids.now(course_id))
    return course.siblings[0].id if course else course_id


def _left_out(context: Context) -> set[str]:
    return {_main_id(context.results, each) for each in context.settings.left_off_site}


def is_left_out(context: Context, course_id: str) -> bool:
    """Return whether a course is kept off the pages, itself or through a merge with another."""
    return _main_id(context.results, course_id) in _left_out(context)


def public_view(context: Context) -> Context:
    """Return the club as the pages see it, with no trace of the courses that are left out."""
    results = context.results
    public = ClubResults(results.ledger, results.revision, results, _left_out(context))
    return replace(context, results=public)


def names_by_course(context: Context) -> list[CourseNames]:
    by_main: dict[str, list[CourseResults]] = {}
    for course in context.results.all_courses.values():
        by_main.setdefault(course.siblings[0].id, []).append(course)
    return [
        CourseNames(
            main_id,
            [course.name for course in courses],
            sorted({name for course in courses for name in course.boats}, key=folded),
            is_left_out(context, main_id),
        )
        for main_id, courses in by_main.items()
    ]


def left_off_site(context: Context, chosen: Collection[str], among: Collection[str]) -> list[str]:
    """Return the setting that leaves out the `chosen` courses, and no others `among` these."""
    results = context.results
    offered = {_main_id(results, each) for each in among}
    wanted = {_main_id(results, each) for each in chosen}
    untouched = {e for e in context.settings.left_off_site if _main_id(results, e) not in offered}
    # Each part of a merged course is stored, so that undoing the merge makes nothing public.
    parts = {
        opening.id
        for opening in results.ledger.of_kind(CourseOpening)
        if _main_id(results, opening.id) in wanted
    }
    return sorted(untouched | parts)
