"""What a course rates, when its season starts, its name, and making two courses one."""

from bot.names import tidy
from bot.service.admin.boats import checked_name
from bot.service.admin.proposals import Proposal, carried_out
from bot.service.context import Context
from bot.service.importing.merging_courses import shared_races_and_series
from bot.service.importing.questions import read_month
from bot.service.results.club import CourseResults
from bot.text import Text, UserError
from model.records import Course, Rated
from storage.decisions import CourseMerge, CourseSetting, RaceMerge
from storage.ledger import Record


def _one_course(context: Context, typed: str | None) -> CourseResults:
    courses = context.results.stored_courses(typed)
    if len(courses) > 1:
        raise UserError("course.which", courses=[course.name for course in courses])
    return courses[0]


@carried_out
def change(
    context: Context, typed: str | None, rate: Rated | None, season_start: str | None
) -> Proposal[Course]:
    """With nothing to set, this only shows how the course stands. Its siblings follow it."""
    course = _one_course(context, typed)
    month = read_month(tidy(season_start)) if season_start else None
    settings = [CourseSetting(each.id, rates=rate, start_month=month) for each in course.siblings]
    after = context.after(settings).by_id[course.id].course
    return Proposal("course", course.name, settings if after != course.course else [], after)


@carried_out
def rename(context: Context, typed: str, new_name: str) -> Proposal[Text]:
    course = context.results.course(typed)
    name = checked_name(new_name)
    owner = context.results.course_titled(name)
    if owner and owner.id != course.id:
        raise UserError("course.name_taken", value=name, course=owner.name)
    answer = Text("course.renamed", course=course.name, name=name)
    return Proposal("rename", f"{course.name} → {name}", [CourseSetting(course.id, name)], answer)


@carried_out
def merge(context: Context, typed: str, typed_into: str) -> Proposal[Text]:
    """Boats that are on both become one, and so do races and series."""
    course = context.results.course(typed)
    into = context.results.course(typed_into)
    if course is into:
        raise UserError("course.same", course=course.name)
    # Stating `into` again keeps it if the upload that opened it is undone.
    opening = context.results.ledger.opening(into.id)
    merging: list[Record] = [opening, CourseMerge(course.id, into.id)]
    shared = shared_races_and_series(course, into, context.after(merging).by_id[into.id])
    doubles = sum(isinstance(each, RaceMerge) for each in shared)
    answer = Text("course.merged", course=course.name, name=into.name, doubles=doubles)
    return Proposal("merge", f"{course.name} → {into.name}", [*merging, *shared], answer)
