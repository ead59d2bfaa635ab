"""Reading an upload into a draft, keeping it while it is previewed, and saving it."""

import asyncio
import datetime as dt
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from bot.importers import DEFAULT_CODE_PAGE, read_file
from bot.importers.headings import read_named_columns
from bot.importers.paste import read_paste
from bot.importers.source import check_rows
from bot.names import tidy
from bot.service.context import Context
from bot.service.importing.draft import Draft
from bot.service.importing.flat import flattened
from bot.service.importing.plan import Plan, plan_import
from bot.text import UserError
from storage import clubs, drafts

FOLLOWER = "Manage2Sail"
DRAFT_LIFETIME = dt.timedelta(days=1)
_DRAFT = TypeAdapter(Draft)


def read_files(
    context: Context,
    files: Iterable[tuple[str, bytes]],
    columns: Sequence[str] = (),
    encoding: str | None = None,
) -> Draft:
    """Named columns and the code page are remembered for the club once the draft is saved."""
    known, named = context.book.ledger.known, read_named_columns(columns)
    code_page = encoding or known("file").get("encoding", DEFAULT_CODE_PAGE)
    draft = Draft([], taught={"heading": named, "file": {"encoding": encoding} if encoding else {}})
    for name, data in files:
        try:
            source = flattened(read_file(data, {**known("heading"), **named}, code_page))
        except UserError as error:
            raise UserError("file.named", name=tidy(name)[:100], problem=error.text) from error
        draft.sources.append(replace(source, name=tidy(name)[:100]))
        check_rows(sum(len(race.results) for source in draft.sources for race in source.races))
    return draft


def read_typed(context: Context, text: str, label: str | None) -> Draft:
    """A pasted race is today's, unless a later answer says otherwise."""
    draft = Draft([flattened(read_paste(text, tidy(label or "")))])
    draft.give("date", context.today)
    return draft


async def preview(context: Context, draft: Draft) -> Plan:
    draft.revision = context.book.ledger.revision
    return await asyncio.to_thread(plan_import, context.book, draft, context.today)


def accept_proposals(draft: Draft, plan: Plan) -> None:
    for question in plan.proposals:
        draft.give(question.option, question.written(question.proposal))


async def save(context: Context, draft: Draft, plan: Plan) -> None:
    """Save a plan made from this context. Saving the same results again changes nothing."""
    if plan.blocked:
        raise UserError("import.open_questions")
    edit, undone = plan.edit, context.book.ledger.known("undone")
    for race in filter(None, list(edit.races.values())):
        edit.races[race.id] = replace(
            race, saved_by=FOLLOWER if draft.followed else context.actor, saved_at=context.stamp
        )
        for source_id in undone.keys() & race.sources.values():
            edit.remember("undone", source_id, None)
    if edit:
        courses = dict.fromkeys(change.after.course for change in plan.races)
        names = [source.name for source in draft.sources if source.name]
        await context.commit(edit, "import", ", ".join(names or courses)[:200])


async def hold(context: Context, draft_id: str, body: str, replaces: str | None = None) -> None:
    """Store what a message's buttons will act on."""
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        await drafts.delete(sql, club.id, replaces or "")
        await drafts.put(sql, club.id, draft_id, body, context.now + DRAFT_LIFETIME)


async def held(context: Context, draft_id: str) -> str:
    async with context.database.read() as sql:
        body = await drafts.get(sql, context.club.id, draft_id, context.now)
    if not body:
        raise UserError("import.expired")
    return body


async def keep(context: Context, draft: Draft, replaces: str | None = None) -> str:
    """Store a draft under a new id, so that the buttons of an older preview of it go dead."""
    draft_id = secrets.token_hex(8)
    body = await asyncio.to_thread(_DRAFT.dump_json, draft)
    await hold(context, draft_id, body.decode(), replaces)
    return draft_id


async def kept(context: Context, draft_id: str) -> Draft:
    try:
        return await asyncio.to_thread(_DRAFT.validate_json, await held(context, draft_id))
    except ValidationError:
        raise UserError("import.expired") from None


async def discard(context: Context, draft_id: str) -> None:
    async with context.database.write() as sql:
        await drafts.delete(sql, context.club.id, draft_id)
