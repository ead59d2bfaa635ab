"""Keeping every boat's results its own through an erasure.

Entries are grouped into boats by their names. A plain "Frida" that could be either of two boats is
a boat of its own, but would join the one that is left when the other is erased.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bot.service.admin.erasing.history import GivenName
from bot.service.context import Context
from bot.service.results.club import ClubResults
from model.records import Entry
from storage.bodies import record_in
from storage.decisions import BoatMerge, BoatSplit
from storage.ledger import Ledger, Record

Pin = BoatMerge | BoatSplit


def pins_for(context: Context, rewritten: Mapping[str, Record | None]) -> list[Pin]:
    """Return the decisions that keep the boats as they are, once these bodies are replaced."""
    ledger = _as_rewritten(context.results.ledger, rewritten)
    pins: dict[Pin, None] = {}
    while True:  # an entry that is parted from one namesake may join the next
        after = ClubResults(ledger.stating(pins, context.stamp), earlier=context.results)
        needed = dict.fromkeys(_undoing_changes(context.results, after))
        if needed.keys() <= pins.keys():
            return list(pins)
        pins |= needed


def _as_rewritten(ledger: Ledger, rewritten: Mapping[str, Record | None]) -> Ledger:
    new_for = {record_in(body): new for body, new in rewritten.items()}
    standing = dict(ledger.standing)
    for key, statement in ledger.standing.items():
        old = statement.record
        if isinstance(old, Entry | GivenName) and old in new_for:
            if new := new_for[old]:
                standing[key] = replace(statement, record=new)
            else:
                del standing[key]
    return replace(ledger, standing=standing)


def _undoing_changes(before: ClubResults, after: ClubResults) -> Iterator[Pin]:
    for course_id, course in before.by_id.items():
        was = course.boat_of
        now = after.by_id[course_id].boat_of
        for boat in dict.fromkeys(now.values()):
            first, *joined = dict.fromkeys(was[entry_id] for entry_id in boat.entry_ids)
            yield from (BoatSplit(other.entry_ids, first.entry_ids) for other in joined)
        for entry_id, boat in was.items():
            if now[entry_id] is not now[boat.lead.id]:
                yield BoatMerge((entry_id,), (boat.lead.id,))
