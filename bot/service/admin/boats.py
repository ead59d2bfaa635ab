"""Keeping identities straight: list, rename, merge, split and nickname."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service.context import Context
from bot.service.results import rulings
from bot.service.results.boats import Boat, BoatIndex
from bot.service.results.club import CourseResults
from bot.service.results.duplicates import Duplicate, likely_duplicates
from bot.service.results.grouping import regroup
from bot.text import Text, UserError
from model.records import Entry
from storage.records import Records


class BoatList(NamedTuple):
    course: CourseResults
    boats: Sequence[Boat]
    duplicates: Sequence[Duplicate]


def boat_lists(context: Context, course: str | None) -> list[BoatList]:
    courses = context.results.stored_courses(course)
    return [
        BoatList(each, BoatIndex(each.boats.values()).items, likely_duplicates(each))
        for each in courses
    ]


async def rename(context: Context, typed: str, new_name: str, course: str | None = None) -> Text:
    boat = context.results.boat(typed, course)
    name = _free_name(context, new_name, boat)
    records = context.records.copy()
    rulings.show_as(records, boat.lead.id, name)
    rulings.keep_boats(records, boat.course.id)
    await context.change_to(records, "rename", f"{boat.name} → {name}")
    return Text("boat.renamed", boat=boat.name, name=name)


async def nickname(
    context: Context, typed: str, nickname: str, remove: bool = False, course: str | None = None
) -> Text:
    boat = context.results.boat(typed, course)
    name = _free_name(context, nickname, boat)
    records = context.records.copy()
    for entry in boat.entries:
        kept = tuple(each for each in entry.nicknames if name_key(each) != name_key(name))
        added = (name,) if entry is boat.lead and not remove else ()
        records.put(replace(entry, nicknames=kept + added))
    if remove and records == context.records:
        raise UserError("boat.no_nickname", value=name, boat=boat.name)
    rulings.keep_boats(records, boat.course.id)
    await context.change_to(records, "nickname", f"{name} {'≠' if remove else '='} {boat.name}")
    return Text("boat.nickname_removed" if remove else "boat.nicknamed", boat=boat.name, name=name)


def _free_name(context: Context, typed: str, boat: Boat) -> str:
    name = tidy(typed)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError("boat.bad_name", limit=MAX_NAME_LENGTH)
    for owner in context.results.stored[boat.course.name].index.called(name):
        if owner is not boat:
            raise UserError("boat.name_taken", value=name, boat=owner.name)
    return name


async def merge(context: Context, typed: str, typed_into: str, course: str | None = None) -> Text:
    boat, into = _on_one_course(context, typed, typed_into, course)
    if boat is into:
        raise UserError("odds.same_boat", boat=boat.name)
    rulings.check_never_met(context.results.stored[boat.course.name], boat, into)
    records = context.records.copy()
    rulings.merge(records, boat, into)
    regroup(records, boat.course.id)
    await context.change_to(records, "merge", f"{boat.name} → {into.name}")
    return Text("boat.merged", boat=boat.name, name=into.plain_name)


def _on_one_course(
    context: Context, typed: str, other: str, course: str | None
) -> tuple[Boat, Boat]:
    """Either name may tell which course is meant."""
    results = context.results
    if not course:
        courses = [
            {boat.course.name for boat in results.every_boat.match(name)} for name in (typed, other)
        ]
        shared = courses[0] & courses[1]
        course = shared.pop() if len(shared) == 1 else None
    boats = results.boat(typed, course), results.boat(other, course)
    if boats[0].course != boats[1].course:
        raise UserError("boat.other_courses", boats=[boat.with_course for boat in boats])
    return boats


async def merge_duplicates(context: Context, course: str | None) -> Text:
    duplicates = [pair for each in boat_lists(context, course) for pair in each.duplicates]
    if not duplicates:
        raise UserError("boat.no_duplicates")
    records = context.records.copy()
    for boat, into in duplicates:
        rulings.merge(records, boat, into)
    for course_id in {boat.course.id for boat, _ in duplicates}:
        regroup(records, course_id)
    merged = [f"{boat.name} → {into.name}" for boat, into in duplicates]
    await context.change_to(records, "merge", ", ".join(merged))
    return Text("boat.merged_all", count=len(merged), names=merged)


async def split(context: Context, typed: str, name: str | None, course: str | None = None) -> Text:
    """Whatever was listed under `name`, by default the one typed, becomes a boat of its own."""
    boat = context.results.boat(typed, course)
    leaving = _listed_as(context.records, boat, name or typed, or_the_later=not name)
    staying = [entry for entry in boat.entries if entry not in leaving]
    if not leaving or not staying:
        names = [*boat.boat_names, *boat.helms, *boat.sails]
        key = "boat.split_how" if len(boat.entries) > 1 else "boat.split_single"
        raise UserError(key, boat=boat.name, names=names)
    records = context.records.copy()
    for part in (leaving, staying):
        rulings.settle(records, [entry.id for entry in part], part[0].id)
    _give_back_name(records, leaving, name or typed)
    regroup(records, boat.course.id)
    after = CourseResults(records, boat.course)
    names = [after.boat_of[part[0].id].name for part in (staying, leaving)]
    await context.change_to(records, "split", f"{boat.name} → {' + '.join(names)}")
    return Text("boat.split", boat=boat.name, names=names)


def _listed_as(records: Records, boat: Boat, name: str, or_the_later: bool) -> list[Entry]:
    """The entries with this name, and those that would be one with them but for a merge."""
    named = boat.entries_named(name)
    unmerged = records.copy()
    unmerged.put(*(replace(entry, boat=entry.id, settled=False) for entry in boat.entries))
    regroup(unmerged, boat.course.id)
    parts = {unmerged.entries[entry.id].boat for entry in named}
    whole_parts = [entry for entry in boat.entries if unmerged.entries[entry.id].boat in parts]
    if len(whole_parts) < len(boat.entries):
        return whole_parts
    return named[1:] if or_the_later and len(named) == len(boat.entries) == 2 else named


def _give_back_name(records: Records, entries: Sequence[Entry], name: str) -> None:
    """A name that an admin had chosen before the merge."""
    for entry in entries:
        only_name = len(entry.earlier_names) == 1 and not any(each.shown_as for each in entries)
        for earlier in entry.earlier_names:
            if only_name or name_key(earlier) == name_key(name):
                rulings.show_as(records, entry.id, earlier)
