"""Taking any change back, and bringing it back again."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.service.context import Context, load
from bot.service.importing.merging_courses import shared_since
from bot.service.results.changes import Differences, differences
from bot.service.results.club import ClubResults
from bot.text import UserError
from storage import changes, statements
from storage.changes import Change
from storage.ledger import Record


class Step(NamedTuple):
    """An undo or a redo that is ready to be made, with what will look different."""

    change: Change
    differences: Differences
    additions: Mapping[int, Sequence[Record]]  # to merges of courses, by their changes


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
    return await _step(context, change)


async def plan_redo(context: Context, number: int | None = None) -> Step:
    """By default the change that was undone last."""
    change = _chosen([each for each in await history(context) if each.undone], number)
    async with context.database.read() as sql:
        if not change or not await statements.any_by(sql, context.club.id, change.id):
            raise UserError("change.nothing_to_redo")
    return await _step(context, change)


async def take(context: Context, step: Step) -> Change:
    undone = None if step.change.undone else context.stamp
    change = replace(step.change, undone=undone, revision=context.results.revision + 1)
    async with context.database.write() as sql:
        club = await context.next_revision(sql)
        await changes.update(sql, club.id, change)
        for change_id, records in step.additions.items():
            await statements.add(sql, club.id, change_id, statements.encoded(records))
    return change


def _chosen(among: Sequence[Change], number: int | None) -> Change | None:
    change = next((change for change in among if number in (None, change.id)), None)
    if number and not change:
        raise UserError("change.no_such", number=number)
    return change


async def _step(context: Context, change: Change) -> Step:
    after = await load(context.database, context.club, context.results, context.shares, change.id)
    return await context.compute(_step_to, context, change, after)


def _step_to(context: Context, change: Change, after: ClubResults) -> Step:
    additions = shared_since(context.results, after) if change.undone else {}
    if additions:
        records = (record for each in additions.values() for record in each)
        after = ClubResults(after.ledger.stating(records, context.stamp), earlier=after)
    return Step(change, differences(context.results, after), additions)
