"""Current problems, one per topic. An admin is told of each once."""

from enum import StrEnum, auto
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from storage.database import Connection


class Permission(StrEnum):
    """What the bot needs in the channel for posts, by Discord's names."""

    VIEW_CHANNEL = auto()
    SEND_MESSAGES = auto()
    EMBED_LINKS = auto()
    ATTACH_FILES = auto()
    READ_MESSAGE_HISTORY = auto()


class Wording(BaseModel):
    """A key in the language files, with the values that fill it."""

    key: str
    values: dict[str, "Value"]


Item = int | float | str | Wording
Value = Item | list[Item]


class Particulars(BaseModel):
    """What a problem concerns, and its cause."""

    scope: str  # the course or the site
    items: list[str]  # the races or the links
    cause: Wording | None


Detail = str | list[Permission] | Particulars
_DETAIL: TypeAdapter[Detail] = TypeAdapter(Detail)


class Notice(NamedTuple):
    """One current problem, and whether an admin has been told of it."""

    topic: str
    message: str  # a key in the language files
    detail: Detail = ""
    told: bool = False


async def of_club(sql: Connection, club_id: int) -> list[Notice]:
    rows = await sql.execute_fetchall(
        "SELECT topic, message, detail, told FROM notices WHERE club_id = ?", (club_id,)
    )
    return [
        Notice(topic, message, _DETAIL.validate_json(detail), told)
        for topic, message, detail, told in rows
    ]


async def put(sql: Connection, club_id: int, notice: Notice) -> None:
    detail = _DETAIL.dump_json(notice.detail).decode()
    await sql.execute(
        "INSERT OR REPLACE INTO notices VALUES (?, ?, ?, ?, ?)",
        (club_id, notice.topic, notice.message, detail, notice.told),
    )


async def delete(sql: Connection, club_id: int, topic: str) -> None:
    await sql.execute("DELETE FROM notices WHERE club_id = ? AND topic = ?", (club_id, topic))
