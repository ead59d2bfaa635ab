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


class Podium(BaseModel):
    """A race's top three, as the channel was last told them."""

    course_id: str
    race_id: str
    day: dt.date
    label: str
    places: dict[str, int]  # by entry


class Leaders(BaseModel):
    """Who leads a series, as the channel was last told."""

    entry_ids: list[str]
    rules: str  # that an admin had set. A new leader under new rules is no correction


class Headlines(BaseModel):
    """What a post said that is worth a reply if a correction changes it."""

    podiums: list[Podium]
    leaders: dict[str, Leaders]  # by series


class ReplyBegun(BaseModel):
    """A reply to a post that is about to be sent, or may have been."""

    id: str  # also the message's nonce
    after_message_id: int  # the reply, if it was sent, comes after this message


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
    scoring_digest: str | None = None  # the same, but blind to the lengths that admins have set
    is_corrected: bool = False  # whether its title says so
    shown: Figures = Figures()
    told: Headlines | None = None  # None until they are taken from the results as they stand
    reply_begun: ReplyBegun | None = None
    reply_ids: list[int] = []  # of the replies that have told of corrections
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
