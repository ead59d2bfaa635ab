"""A club's races and remembered facts, read whole and changed by reversible edits."""

import datetime as dt
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from sys import intern
from typing import Literal

from model.results import Race, Result
from storage.database import Connection

# spelling, nickname: name key -> boat. class, fleet: name key -> course.
# heading: heading -> column role. file: "encoding" -> code page. undone: source id -> "yes".
FactKind = Literal["spelling", "nickname", "class", "fleet", "heading", "file", "undone"]


@dataclass
class Edit:
    """New values by race id and by fact key. None removes one."""

    races: dict[str, Race | None] = field(default_factory=dict)
    facts: dict[FactKind, dict[str, str | None]] = field(default_factory=dict)

    def remember(self, kind: FactKind, key: str, value: str | None) -> None:
        self.facts.setdefault(kind, {})[key] = value

    def __bool__(self) -> bool:
        return bool(self.races or self.facts)


@dataclass(frozen=True)
class Ledger:
    revision: int = 0
    races: Mapping[str, Race] = field(default_factory=dict)
    facts: Mapping[FactKind, Mapping[str, str]] = field(default_factory=dict)

    def known(self, kind: FactKind) -> Mapping[str, str]:
        return self.facts.get(kind, {})

    def reversal(self, edit: Edit) -> Edit:
        """The edit that brings this ledger back after `edit`."""
        return Edit(
            {race_id: self.races.get(race_id) for race_id in edit.races},
            {
                kind: {key: self.known(kind).get(key) for key in keys}
                for kind, keys in edit.facts.items()
            },
        )


def in_stored_order(results: Iterable[Result]) -> tuple[Result, ...]:
    """By boat name, as `load` gives them, so that equal results compare equal."""
    return tuple(sorted(results, key=lambda result: result.boat))


async def load(sql: Connection, club_id: int) -> Ledger:
    club = (club_id,)
    results = defaultdict(list)
    async with sql.execute(
        "SELECT race_id, boat, code, place, corrected_seconds, class FROM results"
        " WHERE club_id = ? ORDER BY race_id, boat",
        club,
    ) as cursor:
        while rows := await cursor.fetchmany(2000):  # in pieces, so that others get a turn
            for race_id, boat, code, place, seconds, boat_class in rows:
                results[race_id].append(
                    Result(intern(boat), intern(code), place, seconds, intern(boat_class))
                )
    races = {}
    for (
        race_id,
        course,
        season,
        date,
        label,
        sources,
        position,
        void,
        by,
        at,
    ) in await sql.execute_fetchall(
        "SELECT id, course, season, date, label, sources, position, void, saved_by, saved_at"
        " FROM races WHERE club_id = ? ORDER BY position",
        club,
    ):
        day = dt.date.fromisoformat(date) if date else None
        posted = course, season, day, label, tuple(results[race_id]), json.loads(sources)
        races[race_id] = Race(*posted, race_id, position, bool(void), by, at)
    facts: dict[FactKind, dict[str, str]] = {}
    for kind, key, value in await sql.execute_fetchall(
        "SELECT kind, key, value FROM facts WHERE club_id = ?", club
    ):
        facts.setdefault(kind, {})[key] = value
    revisions = await sql.execute_fetchall("SELECT revision FROM clubs WHERE id = ?", club)
    return Ledger(next((row[0] for row in revisions), 0), races, facts)


async def apply(sql: Connection, club_id: int, edit: Edit) -> None:
    races = [race for race in edit.races.values() if race]
    facts = [(club_id, kind, *fact) for kind, found in edit.facts.items() for fact in found.items()]
    await sql.executemany(
        "DELETE FROM races WHERE club_id = ? AND id = ?",
        [(club_id, race_id) for race_id in edit.races],
    )
    await sql.executemany(
        "INSERT INTO races VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((club_id, *_race_row(race)) for race in races),
    )
    await sql.executemany(
        "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((club_id, race.id, *result) for race in races for result in race.results),
    )
    await sql.executemany(
        "DELETE FROM facts WHERE club_id = ? AND kind = ? AND key = ?", [fact[:3] for fact in facts]
    )
    await sql.executemany(
        "INSERT INTO facts VALUES (?, ?, ?, ?)", [fact for fact in facts if fact[3]]
    )
    await sql.execute("UPDATE clubs SET revision = revision + 1 WHERE id = ?", (club_id,))


def _race_row(race: Race) -> tuple[object, ...]:
    date, sources = race.date and race.date.isoformat(), json.dumps(dict(race.sources))
    posted = race.id, race.course, race.season, date, race.label, sources
    return *posted, race.position, race.void, race.saved_by, race.saved_at
