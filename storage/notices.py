"""Current problems, one per topic. An admin is told of each once."""

from typing import NamedTuple

from storage.database import Connection


class Notice(NamedTuple):
    topic: str
    message: str
    detail: str = ""
    told: bool = False


async def of_club(sql: Connection, club_id: int) -> list[Notice]:
    rows = await sql.execute_fetchall(
        "SELECT topic, message, detail, told FROM notices WHERE club_id = ?", (club_id,)
    )
    return [Notice(*row) for row in rows]


async def put(sql: Connection, club_id: int, notice: Notice) -> None:
    await sql.execute("INSERT OR REPLACE INTO notices VALUES (?, ?, ?, ?, ?)", (club_id, *notice))


async def delete(sql: Connection, club_id: int, topic: str) -> None:
    await sql.execute("DELETE FROM notices WHERE club_id = ? AND topic = ?", (club_id, topic))
