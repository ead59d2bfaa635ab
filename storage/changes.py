"""Who changed what and when, with the records as they stood before and after."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from sqlite3 import Row
from typing import Any, Literal, NamedTuple, get_type_hints

from aiosqlite import Connection
from pydantic import TypeAdapter

from model.records import Stamp
from storage.records import Edit
from storage.tables import Statement

ChangeKind = Literal[
    "import", "edit", "void", "unvoid", "rename", "merge", "split", "nickname", "course", "series"
]
INSERT = "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    subject: str
    made: Stamp
    revision: int  # the club's, when this was last made, undone or redone
    undone: Stamp | None = None
    id: int | None = None

    @property
    def by_a_person(self) -> bool:
        return self.made.by.via != "site"


class Effect(NamedTuple):
    """The records that a change touched."""

    before: Edit
    after: Edit


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@cache
def _stamps() -> TypeAdapter[Stamp | None]:
    return TypeAdapter(Stamp | None)


def _as_json(edit: Edit) -> str:
    """A record at a time, since no other thread runs while pydantic writes."""
    tables = []
    for name, kind in get_type_hints(Edit).items():
        write = _adapter(kind).dump_json
        pairs = (write({key: record})[1:-1] for key, record in edit.table(name).items())
        tables.append(f'"{name}":{{{b",".join(pairs).decode()}}}')
    return f"{{{','.join(tables)}}}"


def as_row(club_id: int, change: Change, effect: Effect | None) -> tuple[object, ...]:
    stamps = [_stamps().dump_json(stamp).decode() for stamp in (change.made, change.undone)]
    edits = [_as_json(edit) for edit in effect] if effect else [None, None]
    return change.id, club_id, change.kind, change.subject, change.revision, *stamps, *edits


def _change(row: Row) -> Change:
    number, kind, subject, revision, made, undone = row
    made_stamp = _stamps().validate_json(made)
    assert made_stamp
    return Change(kind, subject, made_stamp, revision, _stamps().validate_json(undone), number)


def statements(club_id: int, change: Change, effect: Effect) -> Iterator[Statement]:
    """What saves a change."""
    yield "DELETE FROM changes WHERE club_id = ? AND id = ?", (club_id, change.id)
    yield INSERT, as_row(club_id, change, effect)


async def of_club(sql: Connection, club_id: int) -> list[Change]:
    """The latest to be made, undone or redone comes first."""
    rows = await sql.execute_fetchall(
        "SELECT id, kind, subject, revision, made, undone FROM changes"
        " WHERE club_id = ? ORDER BY revision DESC, id DESC",
        (club_id,),
    )
    return [_change(row) for row in rows]


async def effect_of(sql: Connection, change: Change) -> Effect | None:
    """None for a change that was undone under format 1, which kept no way to redo it."""
    (row,) = await sql.execute_fetchall(
        "SELECT before, after FROM changes WHERE id = ?", (change.id,)
    )
    return Effect(*map(_adapter(Edit).validate_json, row)) if row[0] else None
