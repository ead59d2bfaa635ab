"""Which servers the bot is in, and what time Discord says it is."""

import datetime as dt
from email.utils import parsedate_to_datetime

import aiohttp
import discord


class DiscordClock:
    """Reads the date on Discord's replies. Give `trace` to the client."""

    def __init__(self) -> None:
        self.last_date = ""
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_end.append(self._on_reply)

    async def _on_reply(
        self, session: object, context: object, request: aiohttp.TraceRequestEndParams
    ) -> None:
        self.last_date = request.response.headers.get("Date", "")


class DiscordMembership:
    """The servers that the bot is in, and the time by Discord's clock."""

    def __init__(self, client: discord.Client, clock: DiscordClock) -> None:
        self._client = client
        self._clock = clock

    def server_ids(self) -> set[int]:
        return {guild.id for guild in self._client.guilds}

    async def true_time(self) -> dt.datetime:
        await self._client.application_info()  # any request will do
        return parsedate_to_datetime(self._clock.last_date)
