"""The Manage2Sail event that a club follows, and how far the checks have come."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel

from storage.database import Connection


class FollowedClass(BaseModel):
    id: str
    name: str
    course: str = ""  # empty: not followed


class Follow(BaseModel):
    event_id: str
    classes: list[FollowedClass]
    state: Literal["on", "off", "ended"] = "on"
    started_at: dt.datetime
    last_news_at: dt.datetime
    last_check_at: dt.datetime | None = None
    failures: int = 0
    unconfirmed: bool = False
    race_days: list[dt.date] = []
    # By course and day: a digest of the previous read, and of the last one that was dealt with.
    read: dict[str, str] = {}
    handled: dict[str, str] = {}
    source_ids: list[str] = []  # every scored race seen so far
    undone: list[str] = []  # the publisher's ids of races whose saving an admin took back
    reminded: bool = False


async def get(sql: Connection, club_id: int) -> Follow | None:
    rows = await sql.execute_fetchall("SELECT body FROM follows WHERE club_id = ?", (club_id,))
    return next((Follow.model_validate_json(row[0]) for row in rows), None)


async def put(sql: Connection, club_id: int, follow: Follow) -> None:
    await sql.execute(
        "INSERT OR REPLACE INTO follows VALUES (?, ?)", (club_id, follow.model_dump_json())
    )
