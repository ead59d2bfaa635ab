"""Erasing again, in a backup that has been restored, what was erased after it was made."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.names import short_id
from bot.service.admin.erasing.history import KINDS, NameHistory, read_history
from bot.service.admin.erasing.rewriting import Rewrite, save
from bot.service.context import Service
from bot.service.results.club import CourseResults
from bot.service.results.erased import Erasures, without_sailors
from bot.service.results.sailors import names_in
from model.records import Course, Entry
from storage import erasure
from storage.bodies import record_in
from storage.clubs import Club
from storage.database import Database
from storage.erasure import StoredClub
from storage.errors import StorageError


class ErasedAgain(NamedTuple):
    """What became of the replaced database's erasures."""

    has_erased: bool = False
    is_complete: bool = True  # False if names that were erased may be back
    pickers: Sequence[int] = ()  # members whose picks are back, and may have been erased


async def erase_again(restored: Path, replaced: Path) -> ErasedAgain:
    """Repeat the erasures of the `replaced` database, which is only read, in the `restored` one."""
    try:
        before = await erasure.read_clubs(replaced, KINDS)
        now = await erasure.read_clubs(restored, KINDS)
        pickers = _pickers(now) - _pickers(before)
        # Opening a backup upgrades it, which would stop an operator who is going back a version.
        is_needed = _erased_bodies(before) - _erased_bodies(now)
        outcomes = await _erase_in(restored, before) if is_needed else []
    except (StorageError, ValueError, KeyError, TypeError):  # the last three: a damaged record
        return ErasedAgain(is_complete=False)
    return ErasedAgain(bool(outcomes), all(outcomes), sorted(pickers))


def _pickers(clubs: Sequence[StoredClub]) -> set[int]:
    return {user_id for club in clubs for user_id in club.picker_ids}


def _erased_bodies(clubs: Sequence[StoredClub]) -> set[tuple[int, str]]:
    return {
        (club.id, body)
        for club in clubs
        for body in club.bodies
        if isinstance(record := record_in(body), Entry) and record.has_lost_a_name
    }


async def _erase_in(path: Path, before: Sequence[StoredClub]) -> list[bool]:
    """Return, for each club that had something to erase, whether that is finished."""
    outcomes = []
    async with Database.open(path) as database:
        service = Service(database)
        clubs = await service.clubs()
        for replaced in before:
            club = _counterpart(replaced, clubs)
            if not club or not club.revision:  # it has no ledger in which to remember names
                outcomes += [False] if _erased_bodies([replaced]) else []
                continue
            context = await service.context(club.server_id)
            rewrite = _repeated(await read_history(context), replaced.bodies)
            if rewrite.records or rewrite.added:
                outcomes.append(await save(context, rewrite))
    return outcomes


def _counterpart(replaced: StoredClub, clubs: Sequence[Club]) -> Club | None:
    """A club keeps its id when it is attached to a server, or loses its server."""
    same_server = (club for club in clubs if club.server_id == replaced.server_id)
    same_id = (club for club in clubs if club.id == replaced.id)
    return next(same_id, None) or next(same_server, None)


def _repeated(history: NameHistory, replaced_bodies: Sequence[str]) -> Rewrite:
    """Return what makes the restored names like those of the replaced database.

    An entry's id follows from its course and names, so it is the same in both. An entry that only
    the backup has is treated as a later upload would be. An erased one that the backup lacks is
    added, since the results that came after the backup will be uploaded again.
    """
    results = history.results
    replaced = NameHistory(results, replaced_bodies)
    entries = {entry.id: entry for entry in replaced.entries.values()}
    erased = [entry for entry in entries.values() if entry.has_lost_a_name]
    erasures = Erasures(erased, results)
    rewrite = Rewrite(history)
    restored_ids = {entry.id for entry in history.entries.values()}
    rewrite.added = [
        entry if entry.erased else replace(entry, course_id="")  # so that it joins no boat
        for entry in erased
        if entry.id not in restored_ids
    ]
    neutral: dict[str, str] = {}
    for body, entry in history.entries.items():
        new = _erased_like(entry, entries.get(entry.id), erasures)
        rewrite.replace_entry(body, new)
        if new.erased:
            neutral[entry.id] = new.entrant.team
    for body, given in history.given.items():
        if body in replaced.given:
            continue
        if name := neutral.get(history.entry_named_by(given)):
            rewrite.drop_given_name(body, name)
        elif not erasures.sailors.keys().isdisjoint(map(short_id, names_in(given.name))):
            rewrite.take_sailors_from(body, erasures.sailors)
    return rewrite


def _erased_like(entry: Entry, counterpart: Entry | None, erasures: Erasures) -> Entry:
    """Return a restored entry without the names that its counterpart has lost.

    It never gets a name back, as it could where the backup is the newer of the two.
    """
    if counterpart and counterpart.erased:
        return counterpart
    if entry.erased:
        return entry
    if counterpart:
        shown = {name for text in counterpart.entrant for name in names_in(text)}
        gone = {key: neutral for key, neutral in erasures.sailors.items() if neutral in shown}
        return without_sailors(entry, gone)
    no_boats = CourseResults.without_races(Course(entry.course_id, ""))
    return replace(erasures.applied_to(entry, no_boats), id=entry.id, course_id=entry.course_id)
