"""Previews that wait for an admin. They are stored so that their buttons outlive a restart."""

import datetime as dt

from storage.database import Connection


async def put(
    sql: Connection, club_id: int, draft_id: str, body: str, expires: dt.datetime
) -> None:
    await sql.execute(
        "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)",
        (club_id, draft_id, expires.isoformat(), body),
    )


async def get(sql: Connection, club_id: int, draft_id: str, now: dt.datetime) -> str | None:
    rows = await sql.execute_fetchall(
        "SELECT body FROM drafts WHERE club_id = ? AND id = ? AND expires_at > ?",
        (club_id, draft_id, now.isoformat()),
    )
    return next((row[0] for row in rows), None)


async def delete(sql: Connection, club_id: int, draft_id: str) -> None:
    await sql.execute("DELETE FROM drafts WHERE club_id = ? AND id = ?", (club_id, draft_id))


async def delete_expired(sql: Connection, now: dt.datetime) -> None:
    await sql.execute("DELETE FROM drafts WHERE expires_at <= ?", (now.isoformat(),))
