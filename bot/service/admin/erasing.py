"""Erasing a boat's names, helms and sail numbers from the database and its history."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from bot.languages import languages
from bot.names import name_key
from bot.service.context import Context
from bot.service.results import erased
from bot.service.results.boats import Boat
from bot.service.results.families import entries_in
from bot.text import Text
from model.records import Entrant, Entry
from storage import changes, erasure, statements
from storage.bodies import record_in
from storage.decisions import BoatName, Nickname
from storage.ledger import Record


class Erasure(NamedTuple):
    """What erasing a boat would do."""

    boat: Boat
    elsewhere: list[Boat]  # the same boat on other courses
    names: list[str]  # all that would go
    neutral: str


def plan_erasure(context: Context, typed: str, course: str | None = None) -> Erasure:
    return _erasure_of(context, context.results.boat(typed, course))


def plan_erasure_by_entry(context: Context, entry_id: str) -> Erasure | None:
    boat = context.results.boat_of(entry_id)
    return _erasure_of(context, boat) if boat else None


def _erasure_of(context: Context, boat: Boat) -> Erasure:
    elsewhere = _elsewhere(context, boat)
    names = [
        name
        for each in (boat, *elsewhere)
        for name in (each.name, *each.boat_names, *each.nicknames, *each.helms, *each.sails)
    ]
    taken = {name_key(e.entrant.shown) for e in context.results.erased_entries}
    taken.update(name_key(n) for each in context.results.all_courses.values() for n in each.boats)
    word = languages()[context.settings.language].strings["boat.erased_name"]
    neutral = next(name for n in count(1) if name_key(name := f"{word} {n}") not in taken)
    return Erasure(boat, elsewhere, list(dict.fromkeys(names)), neutral)


def _marks(boat: Boat) -> set[tuple[str, str]]:
    return {mark for entry in boat.entries for mark in erased.fingerprints(entry.entrant).items()}


def _elsewhere(context: Context, boat: Boat) -> list[Boat]:
    """The boat on each other course. Where two could be it, neither is: they would become one."""
    marks = _marks(boat)
    found = []
    for course in context.results.all_courses.values():
        fitting = [
            other
            for other in course.boats.values()
            if any(erased.is_surely(entry.entrant, marks) for entry in other.entries)
        ]
        if len(fitting) == 1 and boat.lead.id not in course.boat_of:
            found += fitting
    return found


async def erase(context: Context, plan: Erasure) -> Text:
    """It cannot be undone, and so is no change in the history."""
    club_id = context.club.id
    async with context.database.read() as sql:
        bodies = await statements.ever_stated(sql, club_id, (Entry, BoatName, Nickname))
    rewritten, names = await context.compute(_rewritten, context, plan, bodies)
    longest_first = sorted(map(re.escape, names), key=len, reverse=True)
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(longest_first)})(?![^\W_])", re.IGNORECASE)
    was_called = {name_key(name) for name in names}
    courses = (context.results.by_id[boat.course.id] for boat in (plan.boat, *plan.elsewhere))
    course_ids = {each.id for course in courses for each in course.siblings}
    async with context.database.write() as sql:
        await context.next_revision(sql)
        await statements.rewrite(sql, club_id, rewritten)
        for change in await changes.of_club(sql, club_id):
            subject = _without_names(change, pattern, plan.neutral)
            if subject != change.subject:
                await changes.update(sql, club_id, replace(change, subject=subject))
        await erasure.erase_boat_elsewhere(
            sql,
            club_id,
            course_ids,
            lambda name: plan.neutral if name_key(name) in was_called else name,
        )
    await context.database.compact()
    return Text("boat.erased", name=plan.neutral)


def _without_names(change: changes.Change, pattern: re.Pattern[str], neutral: str) -> str:
    """A sail number such as 13 must not be taken for a part of a race's date."""
    parts = re.split(r"(\d{4}-\d\d-\d\d)", change.subject)
    parts[::2] = [pattern.sub(lambda _: neutral, part) for part in parts[::2]]
    return "".join(parts)


def _rewritten(
    context: Context, plan: Erasure, bodies: Sequence[str]
) -> tuple[Mapping[str, Record | None], set[str]]:
    """What takes the place of each body that names the boat, and every name that goes."""
    course = context.results.by_id[plan.boat.course.id]
    records = {body: record_in(body) for body in bodies}
    entries = {body: each for body, each in records.items() if isinstance(each, Entry)}
    marks = _marks(plan.boat)
    standing = {entry_id for each in context.results.by_id.values() for entry_id in each.boat_of}
    own = {entry_id for boat in (plan.boat, *plan.elsewhere) for entry_id in boat.entry_ids}
    family = {each.id for each in course.siblings}
    now = context.results.families.course_ids.now

    def is_ours(entry: Entry) -> bool:
        if entry.id in standing:
            return entry.id in own
        # Only undone changes have it.
        is_named = name_key(entry.entrant.shown) in map(name_key, plan.names)
        is_it = is_named or erased.is_that_boat(entry.entrant, marks, course)
        return (is_it and now(entry.course_id) in family) or erased.is_surely(entry.entrant, marks)

    neutral = Entrant(team=plan.neutral, publisher_id=plan.boat.lead.id)
    ours = {body: entry for body, entry in entries.items() if is_ours(entry)}
    entry_ids = {entry.id for entry in ours.values()}
    given = {
        body: record.name
        for body, record in records.items()
        if isinstance(record, BoatName | Nickname) and entries_in(record)[0] in entry_ids
    }
    gone = {
        body: erased.with_aliases(erased.as_erased(entry, neutral), given.values())
        for body, entry in ours.items()
    }
    helms = erased.erased_helms(list(gone.values()))
    rewritten: dict[str, Record | None] = {
        body: new
        for body, entry in entries.items()
        if (new := gone.get(body) or erased.without_helm(entry, helms)) != entry
    }
    listed = (name for entry in ours.values() for name in entry.entrant[:4] if name)
    return rewritten | dict.fromkeys(given), {*plan.names, *listed, *given.values()}
