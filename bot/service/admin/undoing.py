"""Taking a change back, and bringing it back again.

A change is taken back field by field, so it need not be the latest. It is refused where a later
change has built on it.
"""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from bot.names import name_key
from bot.service.context import Context
from bot.service.results.grouping import regroup
from bot.text import UserError
from storage import changes
from storage.changes import Change, Effect
from storage.records import Edit, Records

WORKED_OUT_AGAIN = {"saved", "boat", "published"}  # fields that nothing can build on


class Key(NamedTuple):
    table: str
    id: str


class Step(NamedTuple):
    """An undo or a redo that is ready to be made."""

    change: Change
    edit: Edit


async def history(context: Context) -> list[Change]:
    """The latest to be made, undone or redone comes first."""
    async with context.database.read() as sql:
        return await changes.of_club(sql, context.club.id)


def change_number(typed: str | None) -> int | None:
    """From `12`, or from a line of the history, which begins `#12`."""
    number = re.match(r"\s*#?(\d{1,15})\b", typed or "")
    if typed and not (number and int(number[1])):
        raise UserError("change.bad_number", value=typed[:100])
    return int(number[1]) if number else None


async def plan_undo(context: Context, number: int | None = None) -> Step:
    """By default the latest change that a person made. A fetch is undone only by its number."""
    standing = [change for change in await history(context) if not change.undone]
    change = _chosen([c for c in standing if number or c.by_a_person], number)
    if not change:
        raise UserError("change.only_fetches" if standing else "change.nothing_to_undo")
    effect = await _effect(context, change)
    later = standing[: standing.index(change)]
    return Step(change, await _replayed(context, effect.after, effect.before, later))


async def plan_redo(context: Context, number: int | None = None) -> Step:
    """By default the change that was undone last."""
    every = await history(context)
    change = _chosen([each for each in every if each.undone], number)
    if not change:
        raise UserError("change.nothing_to_redo")
    effect = await _effect(context, change)
    later = [each for each in every[: every.index(change)] if not each.undone]
    await _check_not_saved_again(context, change, effect, later)
    return Step(change, await _replayed(context, effect.before, effect.after, later))


async def take(context: Context, step: Step) -> Change:
    reversal = context.records.reversal(step.edit)
    undoing = not step.change.undone
    change = replace(
        step.change,
        undone=context.stamp if undoing else None,
        revision=context.results.revision + 1,
    )
    effect = Effect(step.edit, reversal) if undoing else Effect(reversal, step.edit)
    await context.save(step.edit, change, effect)
    return change


def _chosen(among: Sequence[Change], number: int | None) -> Change | None:
    change = next((change for change in among if number in (None, change.id)), None)
    if number and not change:
        raise UserError("change.no_such", number=number)
    return change


async def _effect(context: Context, change: Change) -> Effect:
    async with context.database.read() as sql:
        effect = await changes.effect_of(sql, change)
    if not effect:
        raise UserError("change.nothing_to_redo")
    return effect


async def _replayed(
    context: Context, expected: Edit, wanted: Edit, later: Sequence[Change]
) -> Edit:
    """The edit that takes the records from `expected` to `wanted`, around what came later."""
    records = context.records.copy()
    clashes = {
        Key(table, key)
        for table, key, record in wanted
        if not _replay(records.table(table), key, expected.table(table)[key], record)
    }
    lacking = _keep_what_is_still_used(records, context.records)
    in_use = {key for key in _references(records) if key.table in ("courses", "entries")}
    created = {key for key in clashes if wanted.table(key.table)[key.id] is None}
    clashes -= created & in_use
    # What a site has said since about anything but a race simply stands.
    fatal = lacking | _astray(records) | {key for key in clashes if key.table == "races"}
    for change in later if fatal or clashes else ():
        after = (await _effect(context, change)).after
        touched = {Key(table, key) for table, key, _ in after}
        touched |= {Key("races", m.race_id) for m in after.series_races.values() if m}
        if touched & (fatal | clashes if change.by_a_person else fatal):
            raise UserError("change.built_on", subject=change.subject, number=change.id)
    names = [name_key(course.name) for course in records.courses.values()]
    if fatal or len(set(names)) < len(names):
        raise UserError("change.no_longer_fits")
    edit = context.records.edit_to(records)
    touched_records = filter(None, [*edit.entries.values(), *edit.races.values()])
    for course_id in {each.course_id for each in touched_records}:
        regroup(records, course_id)
    return context.records.edit_to(records)


def _replay(table: dict[str, Any], key: str, expected: Any, wanted: Any) -> bool:
    """False if something else has changed the record in the same respect since."""
    present = table.get(key)
    if present == wanted:
        return True
    if present and expected and wanted:
        changed = [
            field.name
            for field in fields(present)
            if getattr(expected, field.name) != getattr(wanted, field.name)
        ]
        free = [name for name in changed if getattr(present, name) == getattr(expected, name)]
        table[key] = replace(present, **{name: getattr(wanted, name) for name in free})
        return WORKED_OUT_AGAIN.issuperset(set(changed).difference(free))
    if present and expected:
        later_fields = {name for name in WORKED_OUT_AGAIN if hasattr(present, name)}
        expected = replace(expected, **{name: getattr(present, name) for name in later_fields})
    if present != expected:
        return False
    if wanted:
        table[key] = wanted
    else:
        del table[key]
    return True


def _references(records: Records) -> set[Key]:
    entries = {result.entry_id for race in records.races.values() for result in race.results}
    entries.update(c.entry_id for race in records.races.values() for c in race.corrections.boats)
    entries.update(entry for member in records.series_races.values() for entry in member.scores)
    entries.update(entry for series in records.series.values() for entry in series.table)
    owners = (records.races, records.entries, records.series)
    return {
        *(Key("entries", entry) for entry in entries),
        *(Key("courses", each.course_id) for table in owners for each in table.values()),
        *(Key("races", member.race_id) for member in records.series_races.values()),
        *(Key("series", member.series_id) for member in records.series_races.values()),
    }


def _astray(records: Records) -> set[Key]:
    """Races on another course than their boats or series, as when a merge of courses is undone."""
    parts = [
        (race.id, records.entries.get(result.entry_id))
        for race in records.races.values()
        for result in race.results
    ]
    series = [(m.race_id, records.series.get(m.series_id)) for m in records.series_races.values()]
    return {
        Key("races", race.id)
        for race_id, part in [*parts, *series]
        if part and (race := records.races.get(race_id)) and race.course_id != part.course_id
    }


def _keep_what_is_still_used(records: Records, present: Records) -> set[Key]:
    """Courses, entries and series stay for later races. Returns what is needed and cannot stay."""
    while True:
        lacking = {key for key in _references(records) if key.id not in records.table(key.table)}
        kept = [present.table(k.table).get(k.id) for k in lacking if k.table != "races"]
        if not any(kept):
            return lacking
        records.put(*filter(None, kept))


async def _check_not_saved_again(
    context: Context, change: Change, effect: Effect, later: Sequence[Change]
) -> None:
    """Bringing back a race that has been uploaded afresh would count it twice."""
    days = _new_race_days(effect)
    for other in later:
        if (other.id or 0) > (change.id or 0) and days & _new_race_days(
            await _effect(context, other)
        ):
            raise UserError("change.built_on", subject=other.subject, number=other.id)


def _new_race_days(effect: Effect) -> set[object]:
    return {
        (race.course_id, race.season, race.date)
        for race in effect.after.races.values()
        if race and not effect.before.races[race.id]
    }
