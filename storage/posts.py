"""The record of posts, written before each is sent and completed after."""

import datetime as dt

from pydantic import BaseModel

from storage.database import Connection


class Figures(BaseModel):
    """The chances that a post showed, by one of each boat's entries."""

    next_race: dict[str, float] = {}  # of winning it, turnout included
    weekday: int | None = None  # of that race
    series_id: str = ""
    titles: dict[str, float] = {}


class Post(BaseModel):
    """A post that has been sent, or is about to be."""

    id: str  # also the message's nonce
    course_id: str
    course_name: str  # as posted
    day: dt.date
    first_day: dt.date  # that it covers
    sibling_ids: list[str] = []  # other courses that score the same starts, and share the post
    race_ids: list[str] = []  # of `day`
    first_season: int = 0  # of the results behind the posted odds
    boats: list[str] = []  # as they were called; the digests refer to them by index
    # A digest that is None has yet to be taken, and is then no reason to correct the post.
    day_digest: str | None = None  # of the results that it reports; empty if they are others
    history_digest: str | None = None  # of every result behind the posted odds
    shown: Figures = Figures()
    channel_id: int
    after_message_id: int = 0  # the post, if it was sent, comes after this message
    message_id: int | None = None


async def of_club(sql: Connection, club_id: int) -> list[Post]:
    rows = await sql.execute_fetchall("SELECT body FROM posts WHERE club_id = ?", (club_id,))
    return [Post.model_validate_json(row[0]) for row in rows]


async def put(sql: Connection, club_id: int, post: Post) -> None:
    await sql.execute(
        "INSERT OR REPLACE INTO posts VALUES (?, ?, ?)", (club_id, post.id, post.model_dump_json())
    )


async def delete(sql: Connection, club_id: int, post_id: str) -> None:
    await sql.execute("DELETE FROM posts WHERE club_id = ? AND id = ?", (club_id, post_id))
