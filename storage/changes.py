"""Who changed what and when, with the records as they stood before and after."""

from dataclasses import dataclass
from functools import cache
from sqlite3 import Row
from typing import Literal, NamedTuple

from aiosqlite import Connection
from pydantic import TypeAdapter

from model.records import Stamp
from storage.records import Edit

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
def _edits() -> TypeAdapter[Edit]:
    return TypeAdapter(Edit)


@cache
def _stamps() -> TypeAdapter[Stamp | None]:
    return TypeAdapter(Stamp | None)


def as_row(club_id: int, change: Change, effect: Effect | None) -> tuple[object, ...]:
    stamps = [_stamps().dump_json(stamp).decode() for stamp in (change.made, change.undone)]
    edits = [_edits().dump_json(edit).decode() for edit in effect] if effect else [None, None]
    return change.id, club_id, change.kind, change.subject, change.revision, *stamps, *edits


def _change(row: Row) -> Change:
    number, kind, subject, revision, made, undone = row
    made_stamp = _stamps().validate_json(made)
    assert made_stamp
    return Change(kind, subject, made_stamp, revision, _stamps().validate_json(undone), number)


async def put(sql: Connection, club_id: int, change: Change, effect: Effect) -> None:
    await sql.execute("DELETE FROM changes WHERE club_id = ? AND id = ?", (club_id, change.id))
    await sql.execute(INSERT, as_row(club_id, change, effect))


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
    return Effect(*map(_edits().validate_json, row)) if row[0] else None
