"""The one way to answer an interaction: in time, with errors private and rights checked."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import discord

from bot.chat.messages import Message, Rendered, render
from bot.languages import language_for
from bot.present.card import Card, note
from bot.present.voice import Voice
from bot.service.context import Context
from bot.service.forecasts.when import When
from bot.text import Text, UserError
from storage.errors import StorageError

if TYPE_CHECKING:
    from bot.chat.client import Bot

    Interaction = discord.Interaction[Bot]
else:
    Interaction = discord.Interaction

DEFER_AFTER_SECONDS = 0.08  # quick answers go out in one message
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    interaction: Interaction
    context: Context
    say: Voice

    def when(
        self, course: str | None = None, season: int | None = None, date: str | None = None
    ) -> When:
        return When(course, season, date, self.say.language.date_order)

    async def refreshed(self) -> "Request":
        return await request_for(self.interaction)


Reply = Card | Message | Sequence[Card | Message]
Handler = Callable[[Request], Awaitable[Reply]]


def voice_for(interaction: Interaction) -> Voice:
    return Voice(language_for(interaction.locale.value), discord=True)


def manages_server(interaction: Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


async def request_for(interaction: Interaction, admin: bool = False) -> Request:
    user = interaction.user
    if interaction.guild_id is None:  # None would mean the operator's local club
        raise UserError("access.server_only")
    context = await interaction.client.service.context(
        interaction.guild_id, f"{user.name} ({user.id})"
    )
    role_id = context.settings.role_id
    has_role = isinstance(user, discord.Member) and role_id is not None and user.get_role(role_id)
    if admin and not (manages_server(interaction) or has_role):
        raise UserError("access.admin_only")
    return Request(interaction, context, voice_for(interaction))


async def respond(
    interaction: Interaction,
    handler: Handler,
    *,
    private: bool = False,
    admin: bool = False,
    in_place: bool = False,
) -> None:
    """Run a handler and show its reply. With `in_place`, it replaces the message that was used."""
    private = private or admin
    work = asyncio.ensure_future(_rendered(interaction, handler, admin))
    if not await done_soon(work):
        await interaction.response.defer(ephemeral=private, thinking=not in_place)
    deferred = interaction.response.is_done()
    try:
        first, *rest = await work
    except Exception as error:
        placeholder = deferred and not in_place
        if placeholder:  # until it is filled in, a follow-up would take its place, in public
            await interaction.edit_original_response(content="…")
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


async def _rendered(interaction: Interaction, handler: Handler, admin: bool) -> list[Rendered]:
    request = await request_for(interaction, admin)
    reply = await handler(request)
    parts = [reply] if isinstance(reply, Card | Message) else reply
    return [
        await render(request.say, Message(part) if isinstance(part, Card) else part)
        for part in parts
    ]


async def open_form(
    interaction: Interaction, form: Callable[[Request], Awaitable[discord.ui.Modal]]
) -> None:
    """Show an admin a modal. One cannot be deferred, so `form` must be quick."""
    try:
        await interaction.response.send_modal(
            await form(await request_for(interaction, admin=True))
        )
    except Exception as error:
        await show_error(interaction, error)


async def show_error(interaction: Interaction, error: Exception) -> None:
    if isinstance(error, UserError):
        text = error.text
    elif isinstance(error, StorageError):
        log.error("Database fault: %s", error)
        text = Text("error.storage", problem=Text(f"storage.{error.fault}", path=error.path.name))
    else:
        log.error("Unexpected error", exc_info=error)
        text = Text("error.unexpected")
    say = voice_for(interaction)
    message = (await render(say, Message(note(say.say(text))))).for_sending()
    send = (
        interaction.followup.send
        if interaction.response.is_done()
        else interaction.response.send_message
    )
    await send(**message, ephemeral=True)
