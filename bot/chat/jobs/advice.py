"""Offering to remember last season, where the new one's results came with no admin at hand."""

import discord

from bot.chat.jobs.telling import tell_an_admin
from bot.chat.messages import Message, render
from bot.chat.next_step import remember_button
from bot.chat.request import club_voice
from bot.present.card import Card
from bot.service.admin import model_advice
from bot.service.context import Service


class Adviser:
    """Sends an admin the offer. It looks at a club again only when its results have changed."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._revisions_seen: dict[int, int] = {}

    async def advise(self, guild: discord.Guild) -> None:
        context = await self._service.context(guild.id)
        if self._revisions_seen.get(guild.id) == context.results.revision:
            return
        if await model_advice.take_offer(context):
            say = club_voice(context.settings)
            card = Card(say.show(guild.name), [[say("advice.offer")], [say("advice.once")]])
            message = await render(say, Message(card, [remember_button(say, guild.id)]))
            try:
                await tell_an_admin(guild, context.settings, message)
            except Exception:
                await model_advice.put_offer_back(context)
                raise
        self._revisions_seen[guild.id] = context.results.revision
