"""Who changed what and when, with the edit that takes each change back."""

from typing import Literal, NamedTuple

from pydantic import TypeAdapter

from storage.database import Connection
from storage.ledger import Edit

ChangeKind = Literal["import", "void", "unvoid", "rename", "merge", "nickname"]
_EDIT = TypeAdapter(Edit)


class Change(NamedTuple):
    kind: ChangeKind
    subject: str
    made_by: str
    made_at: str
    undone_by: str | None = None
    undone_at: str | None = None


async def record(sql: Connection, club_id: int, change: Change, reversal: Edit) -> None:
    await sql.execute(
        "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        (club_id, *change, _EDIT.dump_json(reversal).decode()),
    )


async def recent(sql: Connection, club_id: int, count: int) -> list[Change]:
    rows = await sql.execute_fetchall(
        "SELECT kind, subject, made_by, made_at, undone_by, undone_at FROM changes"
        " WHERE club_id = ? ORDER BY id DESC LIMIT ?",
        (club_id, count),
    )
    return [Change(*row) for row in rows]


async def take_back(sql: Connection, club_id: int, by: str, at: str) -> tuple[Change, Edit] | None:
    """Mark the newest standing change as undone, and return it with its reversal."""
    rows = await sql.execute_fetchall(
        "UPDATE changes SET undone_by = ?, undone_at = ?"
        " WHERE id = (SELECT max(id) FROM changes WHERE club_id = ? AND undone_at IS NULL)"
        " RETURNING kind, subject, made_by, made_at, undone_by, undone_at, reversal",
        (by, at, club_id),
    )
    return next(((Change(*row[:6]), _EDIT.validate_json(row[6])) for row in rows), None)
