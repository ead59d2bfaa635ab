"""Which boat is whose. A member is tied to an entry, which outlasts renames, merges and splits."""

from collections.abc import Iterable

from storage.database import Connection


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
