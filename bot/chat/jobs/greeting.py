"""Saying hello, once, in a server that the bot has joined."""

import logging

import discord

from bot.chat.buttons.first_evening import StartButton
from bot.chat.channel_rights import channel_problem
from bot.chat.jobs.board import RECENT_MESSAGES, button_ids
from bot.chat.jobs.telling import may_pass, tell_an_admin
from bot.chat.messages import Message, render
from bot.languages import language_for
from bot.present.card import Card
from bot.present.voice import Voice
from bot.service.admin.clubs import register
from bot.service.context import Service
from storage.clubs import Settings

log = logging.getLogger(__name__)


class Greeter:
    """Greets each server that has no club yet, and then gives it one, so that it is greeted once.

    This also reaches a server that invited the bot while it was switched off.
    """

    def __init__(self, client: discord.Client, service: Service) -> None:
        self._client = client
        self._service = service
        self._unrecorded: set[int] = set()  # greeted, while a full disk keeps that from being saved

    async def greet_new_servers(self) -> None:
        if not self._client.is_ready():
            return
        known = {club.server_id for club in await self._service.clubs()}
        for guild in self._client.guilds:
            if guild.id not in known and not guild.unavailable:
                try:
                    await self._greet_and_record(guild)
                except Exception:  # one server's trouble must not stop the others
                    log.exception("Greeting server %s failed, and will be tried again", guild.id)

    async def _greet_and_record(self, guild: discord.Guild) -> None:
        if guild.id not in self._unrecorded:
            await _greet(guild)
            self._unrecorded.add(guild.id)
        await register(self._service.database, guild.id)
        self._unrecorded.remove(guild.id)


async def _greet(guild: discord.Guild) -> None:
    say = Voice(language_for(guild.preferred_locale.value), discord=True)
    channels = filter(None, [guild.system_channel, *guild.text_channels])
    channel = next((each for each in channels if not channel_problem(guild, each.id)), None)
    if channel:
        try:
            await _say_hello(say, channel)
            return
        except discord.HTTPException as error:
            if may_pass(error):
                raise
    card = Card(say.show(guild.name), [[say("hello.intro")], [say("hello.shut_out")]])
    await tell_an_admin(guild, Settings(), await render(say, Message(card)))


async def _say_hello(say: Voice, channel: discord.TextChannel) -> None:
    button = StartButton("first:start", say.plain("hello.button"))
    async for message in channel.history(limit=RECENT_MESSAGES):
        if message.author == channel.guild.me and button.custom_id in button_ids(message):
            return  # the bot was stopped between saying hello and recording it
    card = Card(say("hello.title"), [[say("hello.intro")], [say("hello.next")]])
    await channel.send(**(await render(say, Message(card, [button]))).for_sending())
