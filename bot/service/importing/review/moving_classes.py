"""A Manage2Sail class that is given another course takes along what admins decided about it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from bot.names import identity
from bot.service.importing.findings import Findings
from bot.service.importing.proposal import Proposal
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.families import entries_in
from storage.decisions import BoatMerge, BoatSplit, RaceEdit, Voiding
from storage.ledger import Record

# For each course that is left and the one that is joined, the races' new ids by their old.
Moves = dict[tuple[CourseResults, CourseResults], dict[str, str]]


def decisions_taken_along(
    before: ClubResults, findings: Findings, moves: Moves
) -> Iterator[Record]:
    """Yield copies of admins' decisions for a class that the upload moves to another course.

    They are its races' corrections and voids, and its boats' names, merges and splits, with the ids
    that those races and boats have on the new course.
    """
    for (old, new), race_ids in moves.items():
        moved = _entries_moved(findings, old, new)
        for old_id, new_id in race_ids.items():
            sources = old.sources[old_id]
            ours = [c for c in sources.race.corrections if c.entry_id in moved]
            if ours:
                yield RaceEdit(new_id, tuple(replace(c, entry_id=moved[c.entry_id]) for c in ours))
            if sources.race.void and new_id not in before.races:
                yield Voiding(new_id)
        for decision in (statement.record for statement in old.family.about_boats):
            if moved.keys() >= set(entries_in(decision)):
                if isinstance(decision, BoatMerge | BoatSplit):
                    others = tuple(moved[entry_id] for entry_id in decision.other_ids)
                    decision = replace(decision, other_ids=others)
                yield replace(
                    decision, entry_ids=tuple(moved[entry_id] for entry_id in decision.entry_ids)
                )


def moves_in(proposal: Proposal, findings: Findings) -> Moves:
    """Return the stored races that the upload moves to another course, as when a class is moved.

    The answer is {(old course, new course): {old race id: new race id}}.
    """
    before = proposal.before
    moves: Moves = {}
    for listing in chain.from_iterable(findings.listings.values()):
        earlier = before.ledger.listing(listing.id)
        race = before.races.get(before.families.race_ids.now(earlier.race_id)) if earlier else None
        if race and race.course_id != before.families.course_ids.now(listing.course_id):
            courses = before.by_id[race.course_id], proposal.results().by_id[listing.course_id]
            moves.setdefault(courses, {})[race.id] = listing.race_id
    return moves


def _entries_moved(findings: Findings, old: CourseResults, new: CourseResults) -> Mapping[str, str]:
    """Return the ids of the file's entries on the new course, by their ids on the old one."""
    listed = {line.entry_id for _, listing in findings.taken for line in listing.results}
    ours = {identity(e): key for key, e in new.roster.entrants.items() if key in listed}
    theirs = old.roster.entrants.items()
    return {key: ours[identity(e)] for key, e in theirs if identity(e) in ours}
