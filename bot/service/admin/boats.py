"""Keeping identities straight: list, rename, merge, split and nickname."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service.admin.proposals import Proposal, carried_out
from bot.service.context import Context
from bot.service.importing.boats.which_boat import merge_of
from bot.service.results.boats import Boat, BoatIndex
from bot.service.results.club import CourseResults
from bot.service.results.duplicates import Duplicate, likely_duplicates
from bot.service.results.grouping import Grouping
from bot.text import Text, UserError
from model.records import Course
from storage.decisions import BoatMerge, BoatName, BoatSplit, Nickname


class BoatList(NamedTuple):
    """A course's boats, and the pairs of them that are probably one."""

    course: CourseResults
    boats: Sequence[Boat]
    duplicates: Sequence[Duplicate]


def boat_lists(context: Context, course: str | None) -> list[BoatList]:
    courses = context.results.stored_courses(course)
    return [
        BoatList(each, BoatIndex(each.boats.values()).items, likely_duplicates(each))
        for each in courses
    ]


@carried_out
def rename(
    context: Context, typed: str, new_name: str, course: str | None = None
) -> Proposal[Text]:
    boat = context.results.boat(typed, course)
    name = _free_name(context, new_name, boat)
    decision = BoatName(boat.entry_ids, name, boat.course.rates)
    answer = Text("boat.renamed", boat=boat.name, name=name)
    return Proposal("rename", f"{boat.name} → {name}", [decision], answer)


@carried_out
def nickname(
    context: Context, typed: str, nickname: str, remove: bool = False, course: str | None = None
) -> Proposal[Text]:
    boat = context.results.boat(typed, course)
    name = _free_name(context, nickname, boat)
    if remove and name_key(name) not in map(name_key, boat.nicknames):
        raise UserError("boat.no_nickname", value=name, boat=boat.name)
    decision = Nickname(boat.entry_ids, name, boat.course.rates, remove)
    answer = Text(
        "boat.nickname_removed" if remove else "boat.nicknamed", boat=boat.name, name=name
    )
    return Proposal("nickname", f"{name} {'≠' if remove else '='} {boat.name}", [decision], answer)


def checked_name(typed: str) -> str:
    """A new name for a boat or a course."""
    name = tidy(typed)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError("boat.bad_name", limit=MAX_NAME_LENGTH)
    return name


def _free_name(context: Context, typed: str, boat: Boat) -> str:
    name = checked_name(typed)
    for course in context.results.by_id[boat.course.id].siblings:
        for owner in course.index.called(name):
            if owner.entries != boat.entries:
                raise UserError("boat.name_taken", value=name, boat=owner.name)
    return name


@carried_out
def merge(
    context: Context, typed: str, typed_into: str, course: str | None = None
) -> Proposal[Text]:
    boat, into = _on_one_course(context, typed, typed_into, course)
    if boat.entries == into.entries:
        raise UserError("odds.same_boat", boat=boat.name)
    siblings = context.results.by_id[boat.course.id].siblings
    for sheet in (sheet for each in siblings for sheet in each.all_races):
        if boat.name in sheet.places and into.name in sheet.places:
            raise UserError("boat.finished_twice", boat=into.name, race=sheet)
    decision = merge_of(boat, into)
    after = context.after([decision]).by_id[boat.course.id]
    if after.boat_of[boat.lead.id] is not after.boat_of[into.lead.id]:  # as one source lists them
        raise UserError("boat.met", boat=boat.name, other=into.name)
    answer = Text("boat.merged", boat=boat.name, name=after.boat_names[into.lead.id])
    return Proposal("merge", f"{boat.name} → {into.name}", [decision], answer)


def _on_one_course(
    context: Context, typed: str, other: str, course: str | None
) -> tuple[Boat, Boat]:
    """Either name may tell which course is meant. Sibling courses count as one."""
    results = context.results

    def family_of(each: Course) -> str:
        return results.by_id[each.id].siblings[0].id

    if not course:
        boats = [results.every_boat.match(name) for name in (typed, other)]
        shared = {each.course for each in boats[0]} & {each.course for each in boats[1]}
        if len(set(map(family_of, shared))) == 1:
            course = shared.pop().name
    boat, into = results.boat(typed, course), results.boat(other, course)
    if family_of(boat.course) != family_of(into.course):
        raise UserError("boat.other_courses", boats=[boat.with_course, into.with_course])
    return boat, into


@carried_out
def merge_duplicates(context: Context, course: str | None) -> Proposal[Text]:
    listed = (pair for each in boat_lists(context, course) for pair in each.duplicates)
    duplicates = {pair.boat.entries: pair for pair in listed}.values()  # once for siblings
    if not duplicates:
        raise UserError("boat.no_duplicates")
    merged = [f"{boat.name} → {into.name}" for boat, into in duplicates]
    answer = Text("boat.merged_all", count=len(merged), names=merged)
    return Proposal("merge", ", ".join(merged), [merge_of(*pair) for pair in duplicates], answer)


@carried_out
def split(
    context: Context, typed: str, name: str | None, course: str | None = None
) -> Proposal[Text]:
    """Whatever was listed under `name`, by default the one typed, becomes a boat of its own."""
    boat = context.results.boat(typed, course)
    leaving = _listed_as(context.results.by_id[boat.course.id], boat, name or typed, not name)
    staying = tuple(each for each in boat.entry_ids if each not in leaving)
    if not leaving or not staying:
        names = [*boat.boat_names, *boat.helms, *boat.sails]
        key = "boat.split_how" if len(boat.entries) > 1 else "boat.split_single"
        raise UserError(key, boat=boat.name, names=names)
    decision = BoatSplit(leaving, staying, boat.course.rates)
    after = context.after([decision]).by_id[boat.course.id]
    names = [after.boat_names[side[0]] for side in (staying, leaving)]
    answer = Text("boat.split", boat=boat.name, names=names)
    return Proposal("split", f"{boat.name} → {' + '.join(names)}", [decision], answer)


def _listed_as(course: CourseResults, boat: Boat, name: str, or_the_later: bool) -> tuple[str, ...]:
    """The entries with this name, and those that would be one with them but for a merge."""
    named = [entry.id for entry in boat.entries_named(name)]
    given = [each.record for each in course.family.about_boats]
    if not named:
        namings = (each for each in given if isinstance(each, BoatName))
        anchors = {each.entry_ids[0] for each in namings if name_key(each.name) == name_key(name)}
        named = [each for each in boat.entry_ids if each in anchors]
    decisions = [
        each for each in course.family.about_boats if not isinstance(each.record, BoatMerge)
    ]
    unmerged = Grouping(replace(course.family, about_boats=decisions)).boats()
    parts = {e.id for part in unmerged if any(e.id in named for e in part) for e in part}
    whole_parts = tuple(each for each in boat.entry_ids if each in parts)
    if len(whole_parts) < len(boat.entries):
        return whole_parts
    return tuple(named[1:] if or_the_later and len(named) == len(boat.entries) == 2 else named)
