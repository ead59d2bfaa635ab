"""Reaching a club's admin unasked."""

import logging
from collections import defaultdict
from http import HTTPStatus

import discord

from bot.chat.messages import Message, Rendered, render
from bot.chat.request import club_voice
from bot.present.card import Card
from bot.present.status import notice_text
from bot.service import notices
from bot.service.context import Context
from storage.clubs import Settings
from storage.notices import Notice

log = logging.getLogger(__name__)


class Teller:
    """Tells each club's admin of a problem once, even when the disk cannot record that."""

    def __init__(self) -> None:
        self._unrecorded: dict[int, dict[str, Notice]] = defaultdict(dict)  # by server and topic

    async def tell_of_stored_notices(self, guild: discord.Guild, context: Context) -> None:
        for notice in await notices.current(context):
            if not notice.told:
                await self.tell(guild, context, notice)
                await notices.mark_told(context, notice)
                del self._unrecorded[guild.id][notice.topic]

    async def tell(self, guild: discord.Guild, context: Context, notice: Notice) -> None:
        if self._unrecorded[guild.id].get(notice.topic) != notice:
            say = club_voice(context.settings)
            card = Card(say.show(guild.name), [[say.say(notice_text(notice))]])
            await tell_an_admin(guild, context.settings, await render(say, Message(card)))
            self._unrecorded[guild.id][notice.topic] = notice

    def forget(self, topic: str) -> None:
        """Let a problem that has passed be news if it comes back."""
        for told in self._unrecorded.values():
            told.pop(topic, None)


async def tell_an_admin(guild: discord.Guild, settings: Settings, message: Rendered) -> None:
    """Message the admin who last set things up, else the owner, else the system channel.

    It raises only if Discord's trouble may pass, so that the caller tries again.
    """
    for member_id in filter(None, (settings.contact_id, guild.owner_id)):
        try:
            member = await guild.fetch_member(member_id)
            await member.send(**message.for_sending())
            return
        except discord.HTTPException as error:
            if may_pass(error):
                raise
    try:
        if guild.system_channel:
            await guild.system_channel.send(**message.for_sending())
            return
    except discord.HTTPException as error:
        if may_pass(error):
            raise
    log.warning("No admin of server %s can be reached; only /setup shows the problem", guild.id)


def may_pass(error: discord.HTTPException) -> bool:
    """Whether trying again could help. Someone who takes no messages gives a 400 or a 403."""
    return error.status >= 500 or error.status == HTTPStatus.TOO_MANY_REQUESTS
