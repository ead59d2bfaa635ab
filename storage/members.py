"""Which boat is whose. A member is tied to an entry, which outlasts renames, merges and splits."""

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple

from storage.database import Connection


class Intention(NamedTuple):
    """Whether a member's boat will sail on the first race day on or after `from_day`."""

    entry_id: str
    sailing: bool
    from_day: dt.date


async def entries_of(sql: Connection, club_id: int, user_id: int) -> list[str]:
    rows = await sql.execute_fetchall(
        "SELECT entry_id FROM members WHERE club_id = ? AND user_id = ?", (club_id, user_id)
    )
    return [row[0] for row in rows]


async def set_entries_of(
    sql: Connection, club_id: int, user_id: int, entry_ids: Iterable[str]
) -> None:
    await sql.execute("DELETE FROM members WHERE club_id = ? AND user_id = ?", (club_id, user_id))
    await sql.executemany(
        "INSERT INTO members VALUES (?, ?, ?)", [(club_id, user_id, each) for each in entry_ids]
    )
    await sql.execute(
        "DELETE FROM intentions WHERE club_id = :club AND user_id = :user AND entry_id NOT IN"
        " (SELECT entry_id FROM members WHERE club_id = :club AND user_id = :user)",
        {"club": club_id, "user": user_id},
    )


async def intentions(sql: Connection, club_id: int) -> list[Intention]:
    """The club's intentions, in the order in which they were given."""
    rows = await sql.execute_fetchall(
        "SELECT entry_id, sailing, from_day FROM intentions WHERE club_id = ? ORDER BY rowid",
        (club_id,),
    )
    return [Intention(entry, bool(on), dt.date.fromisoformat(day)) for entry, on, day in rows]


async def put_intention(sql: Connection, club_id: int, user_id: int, intention: Intention) -> None:
    entry_id, sailing, from_day = intention
    await sql.execute(
        "INSERT OR REPLACE INTO intentions VALUES (?, ?, ?, ?, ?)",
        (club_id, user_id, entry_id, sailing, from_day.isoformat()),
    )
