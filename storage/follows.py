"""The links that a club follows, and how far the checks of each have come."""

import datetime as dt
import secrets
from typing import Literal

from pydantic import BaseModel, Field

from storage.database import Connection
from storage.notices import Wording


class Feed(BaseModel):
    """What one request fetches: a class, a series or a page."""

    address: str  # which only its site understands
    name: str
    course: str = ""  # as it was called then. Empty leaves it to the page
    course_id: str = ""  # once there is such a course
    failures: int = 0  # in a row
    failure: Wording | None = None  # the latest


class Problem(BaseModel):
    """Something about a link that an admin should know."""

    message: str  # a key in the language files
    scope: str  # the course or the site
    items: list[str]  # the races or the links
    cause: Wording | None = None
    day: dt.date | None = None  # a race day: nobody is told before noon on the next
    # None unless loading the season settles it. Then these are excused.
    marks: list[str] | None = None


class Sighting(BaseModel):
    """An undated race's coming onto its page."""

    name: str  # its fleet, title and label
    day: dt.date | None  # the only race day that fits
    seen_at: dt.datetime | None  # None if it was there at the first read


class CheckProgress(BaseModel):
    """How far the checks of one course's part of a link have come."""

    # The previous read
    read_at: dt.datetime | None = None
    digest: str = ""
    race_count: int = 0
    titles: list[str] = []
    listed_days: list[dt.date] = []
    scheduled: list[dt.date] = []
    has_calendar: bool = False  # the site has listed a race ahead of its day
    sightings: dict[str, Sighting] = {}  # by a digest of the race's results
    waiting: list[Problem] = []

    # The last read that was confirmed and planned
    handled: str = ""
    publication_ids: set[str] = set()
    race_ids: set[str] = set()
    against_edits: set[str] = set()  # the races whose new results still differ from an edit
    excused: set[str] = set()  # the marks of problems that an admin has settled
    held: list[Problem] = []


class SettledReading(BaseModel):
    """How to read the link's results, as an admin has said or an earlier read has shown."""

    season: tuple[int, bool] | None = None
    year: int | None = None  # of a page that names none
    season_as_of: dt.date | None = None  # the page's date when those two last held
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    high_points: bool | None = None
    scorings: list[str] = []
    fleets: dict[str, str] = {}
    no_dates: set[str] = set()  # keys of texts that stand where a date should
    boats: dict[str, str | None] = {}


def new_token() -> str:
    return secrets.token_hex(8)


class Follow(BaseModel):
    """A link that is followed, or was."""

    id: str
    link: str
    pasted: str = ""  # another link to the same, as the admin gave it
    site: str
    title: str
    feeds: list[Feed]
    state: Literal["on", "off", "ended"] = "on"
    token: str = Field(default_factory=new_token)  # changes whenever an admin acts on it
    started_at: dt.datetime
    last_check_at: dt.datetime | None = None
    look_again: bool = False  # as soon as is polite
    undos: str = ""  # a digest of what had been undone at the last check
    raced: bool = False  # a race has been sailed since it was followed
    quiet_days: int = 0  # on which it was read, since the last new race
    settled: SettledReading = SettledReading()
    progress: dict[str, CheckProgress] = {}  # by the address of the course's first feed
    problems: list[Problem] = []  # all that an admin should know by now

    @property
    def failures(self) -> int:
        """Checks in a row that fetched nothing at all."""
        return min(feed.failures for feed in self.feeds)


async def of_club(sql: Connection, club_id: int) -> list[Follow]:
    """In the order in which they were first followed."""
    rows = await sql.execute_fetchall(
        "SELECT body FROM follows WHERE club_id = ? ORDER BY rowid", (club_id,)
    )
    return [Follow.model_validate_json(row[0]) for row in rows]


async def get(sql: Connection, club_id: int, follow_id: str) -> Follow | None:
    rows = await sql.execute_fetchall(
        "SELECT body FROM follows WHERE club_id = ? AND id = ?", (club_id, follow_id)
    )
    return next((Follow.model_validate_json(row[0]) for row in rows), None)


async def put(sql: Connection, club_id: int, follow: Follow) -> None:
    await sql.execute(
        "INSERT INTO follows VALUES (?, ?, ?)"
        " ON CONFLICT (club_id, id) DO UPDATE SET body = excluded.body",
        (club_id, follow.id, follow.model_dump_json()),
    )


async def delete(sql: Connection, club_id: int, follow_id: str) -> None:
    await sql.execute("DELETE FROM follows WHERE club_id = ? AND id = ?", (club_id, follow_id))


async def has_token(sql: Connection, club_id: int, follow: Follow) -> bool:
    rows = await sql.execute_fetchall(
        "SELECT 1 FROM follows WHERE club_id = ? AND id = ? AND json_extract(body, '$.token') = ?",
        (club_id, follow.id, follow.token),
    )
    return bool(rows)
