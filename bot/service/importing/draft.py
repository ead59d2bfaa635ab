"""An upload with the admin's answers so far. It is stored, so its buttons outlive a restart."""

import datetime as dt
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from pydantic import Base64Bytes, TypeAdapter, ValidationError

from bot.readers.source import Source
from bot.readers.unknown_columns import UnknownTable
from bot.service.context import Context
from bot.service.importing.questions import Answers
from bot.text import UserError
from model.records import Actor
from storage import clubs, drafts
from storage.errors import StorageError

LIFETIME = dt.timedelta(days=1)


@dataclass
class UnreadFile:
    """A file that is kept as it came, until the admin has said what its columns are."""

    name: str
    data: Base64Bytes
    table: UnknownTable
    position: int  # among the upload's files


@dataclass
class Draft:
    """Files that have been read, with all that planning needs to know about them."""

    sources: list[Source]
    answers: Answers
    encoding: str | None = None
    unread: list[UnreadFile] = field(default_factory=list)
    race_days: list[dt.date] = field(default_factory=list)  # that an undated race could be from
    usual_weekday: int | None = None
    site: Actor | None = None  # from which the bot fetched it
    followed_since: dt.datetime | None = None  # when the club began to follow that link
    follow_id: str = ""  # of the followed link, if an admin is loading it
    follow_marks: list[str] = field(default_factory=list)  # of the problems that this settles
    revision: int = 0  # of the results that the preview was made against

    @property
    def is_unattended(self) -> bool:
        """Return whether it is a fetch, with nobody there to answer a question."""
        return bool(self.site) and not self.follow_id


@cache
def _adapter() -> TypeAdapter[Draft]:
    """Return the converter between drafts and JSON. It is slow to build, so that waits till now."""
    return TypeAdapter(Draft)


async def store(context: Context, draft: Draft, replaces: str | None = None) -> str:
    """Store the draft and return its id, which is new, so an older preview's buttons go dead."""
    draft_id = secrets.token_hex(8)
    body = await context.compute(_adapter().dump_json, draft)
    await store_text(context, draft_id, body.decode(), replaces)
    return draft_id


async def load(context: Context, draft_id: str) -> Draft:
    """Return a stored draft. Refuse one that has expired, or that another version stored."""
    body = await load_text(context, draft_id)
    try:
        return await context.compute(_adapter().validate_json, body)
    except ValidationError:
        raise UserError("import.expired") from None


async def store_text(
    context: Context, draft_id: str, body: str, replaces: str | None = None
) -> None:
    """Store whatever a message's buttons will act on for a day, and delete what it `replaces`."""
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        await drafts.delete(sql, club.id, replaces or "")
        await drafts.put(sql, club.id, draft_id, body, context.now + LIFETIME)


async def load_text(context: Context, draft_id: str) -> str:
    """Return what `store_text` stored, or tell the admin that it has expired."""
    async with context.database.read() as sql:
        body = await drafts.get(sql, context.club.id, draft_id, context.now)
    if not body:
        raise UserError("import.expired")
    return body


async def discard(context: Context, draft_id: str) -> None:
    """Delete a stored draft, so that its buttons no longer work."""
    async with context.database.write() as sql:
        await drafts.delete(sql, context.club.id, draft_id)
    if context.results.erased_entries:  # the draft had the file's names, erased ones included
        with suppress(StorageError):  # the upload is saved, and must not be reported as lost
            await context.database.empty_log()
