"""The end of a series: what an admin has been asked about it, and the finale that was sent."""

import datetime as dt
from typing import NamedTuple

from pydantic import BaseModel

from storage.database import Connection


class Watch(BaseModel):
    """A series that the bot has seen under way. Only such a series gets a question or a finale."""

    series_id: str
    question_sent: str = ""  # the id of its open question, once an admin has been sent that
    more_after_race_id: str = ""  # an admin has said that this race was not the last


class FinalRace(NamedTuple):
    """A series, and the race with which it ended."""

    series_id: str
    race_id: str


class Finale(BaseModel):
    """A message that names champions, and has been sent or is about to be."""

    id: str  # also the message's nonce
    series: list[FinalRace]  # several if they ended together, as under IRC and HPH
    # If it was sent as the season's last, to crown the best picker: the club's last race day.
    season_ended: dt.date | None = None
    digest: str = ""  # of what it says, which shows when it needs correcting
    channel_id: int
    after_message_id: int = 0  # the finale, if it was sent, comes after this message
    message_id: int | None = None


async def watches(sql: Connection, club_id: int) -> dict[str, Watch]:
    """Return the club's watched series, by id."""
    query = "SELECT series_id, body FROM watched_series WHERE club_id = ?"
    rows = await sql.execute_fetchall(query, (club_id,))
    return {series_id: Watch.model_validate_json(body) for series_id, body in rows}


async def put_watch(sql: Connection, club_id: int, watch: Watch) -> None:
    await sql.execute(
        "INSERT OR REPLACE INTO watched_series VALUES (?, ?, ?)",
        (club_id, watch.series_id, watch.model_dump_json()),
    )


async def finales(sql: Connection, club_id: int) -> list[Finale]:
    rows = await sql.execute_fetchall("SELECT body FROM finales WHERE club_id = ?", (club_id,))
    return [Finale.model_validate_json(row[0]) for row in rows]


async def put_finale(sql: Connection, club_id: int, finale: Finale) -> None:
    await sql.execute(
        "INSERT OR REPLACE INTO finales VALUES (?, ?, ?)",
        (club_id, finale.id, finale.model_dump_json()),
    )


async def delete_finale(sql: Connection, club_id: int, finale_id: str) -> None:
    await sql.execute("DELETE FROM finales WHERE club_id = ? AND id = ?", (club_id, finale_id))
