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


async def greet_new_servers(client: discord.Client, service: Service) -> None:
    """Greet each server that has no club yet, and then give it one, so that it is greeted once.

    This also reaches a server that invited the bot while it was switched off.
    """
    if not client.is_ready():
        return
    known = {club.server_id for club in await service.clubs()}
    for guild in client.guilds:
        if guild.id not in known and not guild.unavailable:
            try:
                await _greet(guild)
                await register(service.database, guild.id)
            except Exception:  # one server's trouble must not stop the others
                log.exception("The hello to server %s failed, and will be tried again", guild.id)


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
