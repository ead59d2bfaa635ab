"""The Discord client: its commands, its buttons and its schedule."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable

import discord
from apscheduler.job import Job
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from discord import app_commands

from bot.chat.buttons.follow import FollowButton, LoadButton
from bot.chat.buttons.lasting import PostButton, TrendButton
from bot.chat.buttons.preview import AnswerMenu, DraftButton
from bot.chat.commands import boats as boats_commands
from bot.chat.commands import forecasts as member_commands
from bot.chat.commands import results as results_commands
from bot.chat.commands.setup import setup_command
from bot.chat.jobs.board import PERMISSIONS
from bot.chat.jobs.rounds import Rounds
from bot.chat.responding import Interaction, show_error
from bot.chat.translation import AnyCommand, Translator, describe
from bot.service.context import Service
from bot.service.following.site import Site

COMMANDS: tuple[AnyCommand, ...] = (
    *member_commands.COMMANDS,
    results_commands.group,
    boats_commands.group,
    setup_command,
)
ROUND_SECONDS = 20
log = logging.getLogger(__name__)


class CommandTree(app_commands.CommandTree["Bot"]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await show_error(interaction, error)


class Bot(discord.Client):
    def __init__(self, service: Service, site: Site, *, scheduled: bool = True) -> None:
        """Without `scheduled`, the caller runs the rounds."""
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.service, self.site = service, site
        self.rounds = Rounds(self, service, site)
        self.tree = CommandTree(self, allowed_contexts=app_commands.AppCommandContext(guild=True))
        self._scheduler = AsyncIOScheduler(timezone=dt.UTC) if scheduled else None
        self._running: dict[str, asyncio.Task[None]] = {}
        for command in COMMANDS:
            describe(command)
            self.tree.add_command(command)

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        self.add_dynamic_items(
            TrendButton, PostButton, DraftButton, AnswerMenu, FollowButton, LoadButton
        )
        await self.tree.set_translator(Translator())
        await self.tree.sync()
        if self._scheduler:
            job = self._scheduler.add_job(
                self._start_rounds, "interval", seconds=ROUND_SECONDS, misfire_grace_time=None
            )
            self._scheduler.start()
            self._running["clock"] = asyncio.create_task(_watch_the_clock(job))

    async def on_ready(self) -> None:
        if self._scheduler:
            await self._start_rounds()

    async def _start_rounds(self) -> None:
        """Each in its own task, so that a slow Manage2Sail never delays a post."""
        for work in (self.rounds.post, self.rounds.follow, self.rounds.keep_house):
            task = self._running.get(work.__name__)
            if not self.is_closed() and (not task or task.done()):
                self._running[work.__name__] = asyncio.create_task(_logged(work))

    async def close(self) -> None:
        if self._scheduler and self._scheduler.running:
            self._scheduler.shutdown(wait=False)
        self._scheduler = None
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)
        await super().close()


async def _watch_the_clock(job: Job) -> None:
    """The scheduler goes by the wall clock, and would stand still after that is set back."""
    while True:
        await asyncio.sleep(ROUND_SECONDS)
        now = dt.datetime.now(dt.UTC)
        if (job.next_run_time - now).total_seconds() > 2 * ROUND_SECONDS:
            job.modify(next_run_time=now)


async def _logged(work: Callable[[], Awaitable[None]]) -> None:
    try:
        await work()
    except Exception:
        log.exception("A round failed, and will be tried again")
