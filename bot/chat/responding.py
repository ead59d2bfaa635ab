"""The one way to answer an interaction: in time, with errors private and rights checked."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import discord

from bot.chat.course_question import course_question
from bot.chat.messages import Message, Rendered, render
from bot.chat.request import Interaction, Request, request_for, voice_for
from bot.present.card import Card, note
from bot.text import Text, UserError
from bot.workers.progress import Progress
from storage.errors import StorageError

DEFER_AFTER_SECONDS = 0.08  # quick answers go out in one message
PROGRESS_SECONDS = 3.0
log = logging.getLogger(__name__)

P = ParamSpec("P")
Reply = Card | Message | Sequence[Card | Message]
Handler = Callable[Concatenate[Request, P], Awaitable[Reply]]
Callback = Callable[Concatenate[Interaction, P], Coroutine[Any, Any, None]]


def responds(*, private: bool = False, admin: bool = False) -> Callable[[Handler[P]], Callback[P]]:
    """Make a slash command of a function that takes a Request and its options, and replies."""

    def decorate(command: Handler[P]) -> Callback[P]:
        @wraps(command)  # discord.py reads the options from the signature
        async def callback(interaction: Interaction, /, *args: P.args, **options: P.kwargs) -> None:
            await respond(
                interaction,
                lambda request: command(request, *args, **options),
                private=private,
                admin=admin,
            )

        return callback

    return decorate


async def respond(
    interaction: Interaction,
    handler: Handler[[]],
    *,
    private: bool = False,
    admin: bool = False,
    in_place: bool = False,
    server_id: int | None = None,
) -> None:
    """Run a handler and show its reply. With `in_place`, it replaces the message that was used.

    `server_id` is for a button or a form that may be in a direct message.
    """
    private = private or admin
    progress = Progress()
    work = asyncio.ensure_future(_rendered(interaction, handler, admin, server_id, progress))
    if not await done_soon(work):
        await interaction.response.defer(ephemeral=private, thinking=not in_place)
    deferred = interaction.response.is_done()
    progress_shown = await _show_progress(interaction, work, progress)
    try:
        first, *rest = await work
    except Exception as error:
        placeholder = deferred and not in_place
        if placeholder:  # until it is filled in, a follow-up would take its place, in public
            await interaction.edit_original_response(content="…")
        elif progress_shown:
            await interaction.edit_original_response(content=None)
        await show_error(interaction, error)
        if placeholder:
            await interaction.delete_original_response()
        return
    if deferred:
        await interaction.edit_original_response(**first.for_editing())
    elif in_place:
        await interaction.response.edit_message(**first.for_editing())
    else:
        await interaction.response.send_message(**first.for_sending(), ephemeral=private)
    for message in rest:
        await interaction.followup.send(**message.for_sending(), ephemeral=private)


async def done_soon(work: asyncio.Future[list[Rendered]]) -> bool:
    await asyncio.wait([work], timeout=DEFER_AFTER_SECONDS)
    return work.done()


async def _show_progress(
    interaction: Interaction, work: asyncio.Future[list[Rendered]], progress: Progress
) -> bool:
    """Show progress until the work is done. Return whether anything was shown."""
    say = voice_for(interaction)
    seconds = 0.0
    while not work.done():
        pause = max(PROGRESS_SECONDS, seconds / 4)
        await asyncio.wait([work], timeout=pause)
        if not work.done():
            seconds += pause
            doing = progress.doing or Text("progress.working")
            with suppress(discord.HTTPException, OSError):  # the answer may still get through
                await interaction.edit_original_response(
                    content=say("progress.line", doing=doing, seconds=round(seconds)),
                    allowed_mentions=discord.AllowedMentions.none(),
                )
    return bool(seconds)


async def _rendered(
    interaction: Interaction,
    handler: Handler[[]],
    admin: bool,
    server_id: int | None,
    progress: Progress,
) -> list[Rendered]:
    progress.watch()
    request = await request_for(interaction, admin, server_id=server_id)
    reply = await handler(request)
    parts = [reply] if isinstance(reply, Card | Message) else reply
    messages = [Message(part) if isinstance(part, Card) else part for part in parts]
    return [await render(request.say, message, request.context) for message in messages]


async def show_error(interaction: Interaction, error: Exception) -> None:
    """Say what went wrong, to the one who asked alone."""
    if isinstance(error, UserError):
        text = error.text
    elif isinstance(error, StorageError):
        log.error("Database fault: %s", error)
        text = Text("error.storage", problem=Text(f"storage.{error.fault}", path=error.path.name))
    else:
        log.error("Unexpected error", exc_info=error)
        text = Text("error.unexpected")
    say = voice_for(interaction)
    question = course_question(say, interaction, text)
    message = await render(say, question or Message(note(say.say(text))))
    if interaction.response.is_done():
        await interaction.followup.send(**message.for_sending(), ephemeral=True)
    else:
        await interaction.response.send_message(**message.for_sending(), ephemeral=True)
