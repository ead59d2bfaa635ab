"""The Discord client: its commands, its buttons and its schedule."""

import asyncio
from http import HTTPStatus

import discord
from discord import app_commands
from discord.backoff import ExponentialBackoff

from bot.chat.buttons import BUTTONS
from bot.chat.channel_rights import PERMISSIONS
from bot.chat.commands import COMMANDS
from bot.chat.jobs.greeting import Greeter
from bot.chat.jobs.membership import DiscordClock, DiscordMembership
from bot.chat.jobs.publishing import Publisher
from bot.chat.jobs.rounds import Rounds
from bot.chat.jobs.schedule import Schedule
from bot.chat.request import Client, Interaction, Resources
from bot.chat.responding import show_error
from bot.chat.translation import Translator, describe
from bot.service.context import Service
from bot.service.following.web import Web

MAX_RETRY_SECONDS = 60


class CommandsRefusedError(Exception):
    """Discord would not register the slash commands."""


class CommandTree(app_commands.CommandTree[Client]):
    """The slash commands. An error that escapes one is shown like any other."""

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await show_error(interaction, error)


class Bot(Client):
    """The Discord client, with its commands, buttons and jobs."""

    def __init__(self, service: Service, web: Web, *, scheduled: bool = True) -> None:
        """Without `scheduled`, the caller runs the rounds."""
        clock = DiscordClock()
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            http_trace=clock.trace,
        )
        self.rounds = Rounds(self, service, web, DiscordMembership(self, clock))
        self.greeter = Greeter(self, service)
        self.publisher = Publisher(service)
        self.resources = Resources(service, web, self.rounds, COMMANDS)
        self.tree = CommandTree(self, allowed_contexts=app_commands.AppCommandContext(guild=True))
        for command in COMMANDS:
            describe(command)
            self.tree.add_command(command)
        jobs = {
            "hello": self.greeter.greet_new_servers,
            "posts": self.rounds.post,
            "following": self.rounds.follow,
            "advice": self.rounds.advise,
            "sites": self.publisher.start_round,
            "upkeep": self.rounds.keep_house,
        }
        self._schedule = Schedule(jobs) if scheduled else None

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        self.add_dynamic_items(*BUTTONS)
        await self.tree.set_translator(Translator())
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            if error.status == HTTPStatus.UNAUTHORIZED or error.status >= 500:
                raise
            raise CommandsRefusedError(error) from error
        if self._schedule:
            self._schedule.start()

    async def connect(self, *, reconnect: bool = True) -> None:
        """Connect, and keep trying if the first attempt fails.

        discord.py retries by resuming, and trips over its own `ws` if there never was one.
        """
        backoff = ExponentialBackoff()
        while not self.is_closed():
            try:
                await super().connect(reconnect=reconnect)
            except AttributeError:
                if self.ws is not None:
                    raise
                await asyncio.sleep(min(backoff.delay(), MAX_RETRY_SECONDS))

    async def on_ready(self) -> None:
        if self._schedule:
            self._schedule.run_now()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        if self._schedule:
            self._schedule.run_now()

    async def close(self) -> None:
        if self._schedule:
            await self._schedule.stop()
        await self.publisher.stop()
        await super().close()
