"""Looking, now and then, at whether a club would be better off with `form`."""

import asyncio
import datetime as dt

import discord

from bot.chat.buttons.model import UseFormButton
from bot.chat.jobs.telling import tell_an_admin
from bot.chat.messages import Message, render
from bot.chat.request import club_voice
from bot.present.card import Card
from bot.service.admin import model_advice
from bot.service.context import Service

INTERVAL = dt.timedelta(hours=1)


class Adviser:
    """Suggests `form` to a club. Scoring is slow, so it is done hourly, after a new race."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._last_round = service.clock()
        self._races_scored: dict[int, int] = {}
        self._one_at_a_time = asyncio.Lock()

    def start_round(self) -> bool:
        """Begin a round and return True, unless it is too soon for another."""
        now = self._service.clock()
        if abs(now - self._last_round) < INTERVAL:
            return False
        self._last_round = now
        return True

    async def advise(self, guild: discord.Guild) -> None:
        context = await self._service.context(guild.id)
        races = len(context.results.races)
        if not model_advice.is_open(context) or self._races_scored.get(guild.id) == races:
            return
        async with self._one_at_a_time:
            advice = await context.compute(model_advice.form_advice, context)
        if advice:
            say = club_voice(context.settings)
            card = Card(say.show(guild.name), [[say("advice.form", **advice._asdict())]])
            button = UseFormButton(f"use-form:{guild.id}", say.plain("advice.button"))
            await tell_an_admin(guild, context.settings, await render(say, Message(card, [button])))
        self._races_scored[guild.id] = races  # first, in case the disk cannot record the telling
        if advice:
            await model_advice.mark_told(context)
