"""Saving an erasure: in the ledger's whole history, the other tables and the file's bytes."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from anyascii import anyascii

from bot.names import is_placeholder, short_id
from bot.service.admin.erasing.history import NameHistory
from bot.service.admin.erasing.pinning import pins_for
from bot.service.context import Context
from bot.service.results.sailors import names_in, with_names_replaced
from model.records import Entry
from storage import changes, erasure, notices, statements
from storage.database import Database
from storage.errors import StorageError
from storage.ledger import Record
from storage.notices import Notice

# Saved with an erasure, and removed once the old text is gone from the file's unused bytes too.
UNFINISHED = Notice("erasure", "erase.unfinished", told=True)
_DATE = r"\d{4}-\d\d-\d\d"
log = logging.getLogger(__name__)


class Rewrite:
    """The records that change, and the names that go with them."""

    def __init__(self, history: NameHistory) -> None:
        self._history = history
        self.records: dict[str, Record | None] = {}  # by the stored text that each replaces
        self.added: list[Entry] = []  # which only remember what is erased, for later uploads
        self.names: dict[str, str] = {}  # the neutral name for each that goes
        self._entry_ids: set[str] = set()

    def replace_entry(self, body: str, new: Entry) -> None:
        old = self._history.entries[body]
        if new == old:
            return
        self.records[body] = new
        self._entry_ids.add(old.id)
        entrant = old.entrant
        cells = () if old.erased else (entrant.name, entrant.team, entrant.helm, entrant.shown)
        for cell in (each for each in cells if not is_placeholder(each)):
            self._note_sailors(cell, dict(new.erased_sailors or ()))
            if new.erased:
                self.names[cell] = new.entrant.team

    def drop_given_name(self, body: str, neutral: str) -> None:
        given = self._history.given[body]
        self.records[body] = None
        self.names[given.name] = neutral
        self._entry_ids.add(self._history.entry_named_by(given))

    def take_sailors_from(self, body: str, sailors: Mapping[str, str]) -> None:
        """Replace the sailors, who are by fingerprint, in a name that an admin has given."""
        given = self._history.given[body]
        name = with_names_replaced(given.name, lambda each: sailors.get(short_id(each)))
        if name != given.name:
            self.records[body] = replace(given, name=name)
            self._note_sailors(given.name, sailors)
            self._entry_ids.add(self._history.entry_named_by(given))

    def _note_sailors(self, cell: str, sailors: Mapping[str, str]) -> None:
        for name in names_in(cell):
            if neutral := sailors.get(short_id(name)):
                self.names.setdefault(name, neutral)

    def untouched_boats(self) -> set[tuple[str, str]]:
        """Return the course id and the name of each boat that stays as it is, namesakes too."""
        return {
            (course.id, name)
            for course in self._history.results.by_id.values()
            for name, boat in course.boats.items()
            if self._entry_ids.isdisjoint(boat.entry_ids)
        }


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for any of the names as whole words, with a group for each in turn.

    It finds "Vera Stone" in a file called vera_stone.csv too, and takes in the "(101)" that tells
    a boat from its namesake.
    """
    spelled = (r"[\W_]*".join(map(_with_or_without_accents, name.split())) for name in names)
    groups = "|".join(f"({each})" for each in spelled) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{groups})(?: \([^()]*\))?(?![^\W_])", re.IGNORECASE)


def _with_or_without_accents(word: str) -> str:
    """Return a pattern for a word, such as Åberg, which a file's name may spell aaberg."""
    return "".join(
        f"(?:{letter}|{re.escape(anyascii(letter))}[ae]?)"
        if "LATIN" in unicodedata.name(letter, "") and not letter.isascii()
        else re.escape(letter)
        for letter in word
    )


class _Renamer:
    """Puts neutral names into text that is no record, such as the history's lines."""

    def __init__(self, rewrite: Rewrite) -> None:
        self._untouched = rewrite.untouched_boats()
        longest_first = sorted(rewrite.names, key=len, reverse=True)
        self._pattern = name_pattern(longest_first)
        self._neutral = [rewrite.names[name] for name in longest_first]

    def in_text(self, text: str) -> str:
        parts = re.split(f"({_DATE})", text)  # a boat called 13 is no part of 2026-05-13
        parts[::2] = [self._pattern.sub(self._neutral_for, part) for part in parts[::2]]
        return "".join(parts)

    def _neutral_for(self, found: re.Match[str]) -> str:
        assert found.lastindex  # one of the groups is the name that was found
        return self._neutral[found.lastindex - 1]

    def on_course(self, course_id: str, boat: str) -> str:
        return boat if (course_id, boat) in self._untouched else self.in_text(boat)


async def save(context: Context, rewrite: Rewrite) -> bool:
    """Save the erasure, all or none of it. Return whether the file is clear of the old text too."""
    club_id = context.club.id
    renamer = await context.compute(_Renamer, rewrite)
    pins = await context.compute(pins_for, context, rewrite.records)
    async with context.database.write() as sql:
        await context.next_revision(sql)
        await statements.rewrite(sql, club_id, rewrite.records)
        for pin in pins:  # in the upload that brought its entry, so that the two stand together
            upload_id = context.results.ledger.standing[f"Entry/{pin.entry_ids[0]}"].first_change_id
            await statements.add(sql, club_id, upload_id, statements.encoded([pin]))
        history = await changes.of_club(sql, club_id)
        if rewrite.added:  # any change will do, since undone entries are remembered too
            await statements.add(sql, club_id, history[-1].id, statements.encoded(rewrite.added))
        for change in history:
            if (subject := renamer.in_text(change.subject)) != change.subject:
                await changes.update(sql, club_id, replace(change, subject=subject))
        await erasure.erase_boat_elsewhere(sql, club_id, renamer.on_course)
        await notices.put(sql, club_id, UNFINISHED)
    return await finish_erasures(context.database)


async def finish_erasures(database: Database) -> bool:
    """Clear the file of erased text, if that is still to do, and return whether it is clear.

    It takes room for a copy of the file, so a disk can be too full for this and yet have saved
    the erasure.
    """
    try:
        async with database.read() as sql:
            clubs = await erasure.clubs_with_notice(sql, UNFINISHED.topic)
        if clubs:
            await database.compact()
            async with database.write() as sql:
                for club_id in clubs:
                    await notices.delete(sql, club_id, UNFINISHED.topic)
    except StorageError as error:
        log.info("Erased names are still in unused parts of the database: %s", error)
        return False
    return True
