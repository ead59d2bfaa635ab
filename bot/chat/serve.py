"""Running the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus

import aiohttp
import discord

from bot.chat.client import Bot, CommandsRefusedError
from bot.service.context import Service
from bot.service.following.web import Web
from bot.text import UserError

WORKER_THREADS = 4
AUTHENTICATION_FAILED = 4004  # a close code of the gateway


class _WithoutToken(logging.Formatter):
    """A log format that leaves the bot's token out."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._token, "[token]")


def start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutToken(token))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns of every long round
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # there is no voice


def _settle_in() -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(WORKER_THREADS))
    gc.freeze()  # or each full collection would walk every imported module


def _explained(error: Exception) -> UserError:
    match error:
        case discord.LoginFailure() | discord.HTTPException(status=HTTPStatus.UNAUTHORIZED):
            return UserError("serve.bad_token")
        case discord.ConnectionClosed() if error.code == AUTHENTICATION_FAILED:
            return UserError("serve.bad_token")
        case CommandsRefusedError():
            return UserError("serve.commands_refused", reason=str(error))
        case discord.DiscordServerError():
            return UserError("serve.outage", reason=f"HTTP {error.status}")
        case discord.DiscordException():
            return UserError("serve.refused", reason=str(error))
    return UserError("serve.unreachable", reason=str(error) or type(error).__name__)


async def serve(
    service: Service, token: str, on_connected: Callable[[str, dict[int, str]], Awaitable[None]]
) -> None:
    """Run the bot until a signal stops it.

    `on_connected` gets the invite link and the servers' names, at start and on joining one.
    """
    _settle_in()
    bot = Bot(service, Web())
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has no such handlers
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)

    async def announce() -> None:
        await bot.wait_until_ready()
        while True:
            await on_connected(bot.invite_link, {guild.id: guild.name for guild in bot.guilds})
            await bot.wait_for("guild_join")

    async with bot:
        running = asyncio.create_task(bot.start(token))
        others = [asyncio.create_task(stopping.wait()), asyncio.create_task(announce())]
        try:
            await asyncio.wait([running, others[0]], return_when=asyncio.FIRST_COMPLETED)
            if running.done():
                running.result()
        except (
            CommandsRefusedError,
            discord.DiscordException,
            aiohttp.ClientError,
            OSError,
        ) as error:
            raise _explained(error) from None
        finally:
            for task in (running, *others):
                task.cancel()
