"""What the bot does unasked. Each round asks the database what is due, so none can be missed."""

import asyncio
import datetime as dt
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord

from bot.chat.channel_rights import channel_problem
from bot.chat.jobs.advice import Adviser
from bot.chat.jobs.asking import ask_about_endings
from bot.chat.jobs.board import ChannelBoard
from bot.chat.jobs.telling import Teller, may_pass
from bot.present.status import notice_text
from bot.service import notices
from bot.service.admin import leaving, upkeep
from bot.service.context import Context, Service
from bot.service.following import checking
from bot.service.following.web import Web
from bot.service.forecasts.when import courses_of
from bot.service.posting import channels
from bot.service.posting.finales import Finales
from bot.service.posting.poster import Poster
from bot.service.posting.replies import reply_to_corrections
from bot.text import UserError
from storage.clubs import Club
from storage.notices import Notice
from storage.posts import Post

CLUBS_AT_ONCE = 3
CLUB_SECONDS = 600  # a club that hangs gives way to the others
LONGEST_LULL = dt.timedelta(hours=1)
COURSE_CHANNEL = "course-channel"  # the topic of notices about one
TO_THE_ADMIN = 0  # in place of a channel's id
log = logging.getLogger(__name__)


class _Lull(NamedTuple):
    """A time in which a club has nothing to post, unless its results or settings change."""

    club: Club
    since: dt.datetime
    until: dt.datetime

    def holds(self, context: Context) -> bool:
        return context.club == self.club and self.since <= context.now < self.until


class Rounds:
    """The jobs that are run every few seconds: posting, following, advice and upkeep."""

    def __init__(
        self, client: discord.Client, service: Service, web: Web, membership: leaving.Membership
    ) -> None:
        self._membership = membership
        self._client = client
        self._service = service
        self._web = web
        self._posting: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._lulls: dict[int, dict[int, _Lull]] = defaultdict(dict)  # by server and channel
        self._adviser = Adviser(service)
        self._teller = Teller()
        self._upkeep = upkeep.DailyUpkeep(service)

    async def post(self) -> None:
        await self._for_each_club(self._post_for)
        await self._tell_if_nothing_can_be_saved()

    async def follow(self) -> None:
        await self._for_each_club(lambda guild: checking.check(self._service, self._web, guild.id))

    async def advise(self) -> None:
        await self._for_each_club(self._adviser.advise)

    async def keep_house(self) -> None:
        if self._is_connected():
            upkeep.beat(self._service.database.path)
        await self._upkeep.run()
        if self._is_connected():  # or it cannot know which servers it is in
            await leaving.erase_after_leaving(self._service, self._membership)

    def _is_connected(self) -> bool:
        return bool(self._client.is_ready() and self._client.ws and self._client.ws.open)

    async def _for_each_club(self, work: Callable[[discord.Guild], Awaitable[None]]) -> None:
        turns = asyncio.Semaphore(CLUBS_AT_ONCE)

        async def one(guild: discord.Guild) -> None:
            try:
                async with turns, asyncio.timeout(CLUB_SECONDS):
                    await work(guild)
            except Exception:  # one club's trouble must not stop the others
                log.exception("A round failed for server %s, and will be tried again", guild.id)

        if self._client.is_ready():
            clubs = await self._service.clubs()
            guilds = [self._client.get_guild(club.server_id or 0) for club in clubs]
            available = [guild for guild in guilds if guild and not guild.unavailable]
            await asyncio.gather(*map(one, available))

    async def _post_for(self, guild: discord.Guild) -> None:
        async with self._posting[guild.id]:
            context = await self._service.context(guild.id)
            try:
                await self._post_in_each_channel(guild, context)
                await self._unless_in_a_lull(
                    context, TO_THE_ADMIN, lambda: ask_about_endings(guild, context)
                )
            finally:
                await self._teller.tell_of_stored_notices(guild, context)

    async def _post_in_each_channel(self, guild: discord.Guild, context: Context) -> None:
        """A channel that refuses its posts holds up no other."""
        problems = []
        if channel_id := context.settings.channel_id:
            problems.append(await self._deliver(guild, context, channel_id))
        for channel_id, courses in channels.own_channels(context).items():
            if await self._deliver(guild, context, channel_id):
                topic = f"{COURSE_CHANNEL}/{channel_id}"
                problems.append(Notice(topic, "notice.course_channel", ", ".join(courses)))
        current = {problem.topic: problem for problem in problems if problem}
        for known in await notices.current(context):
            is_about_a_channel = known.topic.split("/")[0] in ("channel", COURSE_CHANNEL)
            if is_about_a_channel and known.topic not in current:
                await notices.clear(context, known.topic)
        for problem in current.values():
            await notices.report(context, problem.topic, problem.message, problem.detail)

    async def _deliver(
        self, guild: discord.Guild, context: Context, channel_id: int
    ) -> Notice | None:
        """Returns what stands in the way, if anything does."""
        if problem := channel_problem(guild, channel_id):
            return problem
        try:
            await self._unless_in_a_lull(
                context, channel_id, lambda: _send_what_is_due(guild, context, channel_id)
            )
        except discord.HTTPException as error:
            if may_pass(error):
                raise
            return Notice("channel", "notice.post_refused", f"{error.status} {error.text}"[:200])
        return None

    async def _unless_in_a_lull(
        self, context: Context, channel_id: int, send: Callable[[], Awaitable[list[dt.datetime]]]
    ) -> None:
        """Call `send`, which returns when more will be due, unless nothing can be due yet."""
        lulls = self._lulls[context.club.server_id or 0]
        lull = lulls.pop(channel_id, None)
        if not (lull and lull.holds(context)):
            lull = _Lull(
                context.club, context.now, min([context.now + LONGEST_LULL, *await send()])
            )
        lulls[channel_id] = lull

    async def post_now(self, server_id: int, course: str | None) -> list[tuple[Post, bool]]:
        async with self._posting[server_id]:
            self._lulls.pop(server_id, None)  # it may leave a post unfinished
            context = await self._service.context(server_id)
            guild = self._client.get_guild(server_id)
            needed = {channels.channel_of(context, each) for each in courses_of(context, course)}
            if not guild or not any(needed):
                raise UserError("setup.no_channel")
            for channel_id in filter(None, needed):
                if problem := channel_problem(guild, channel_id):
                    raise UserError("setup.refused", problem=notice_text(problem))
            return await Poster(context, ChannelBoard(guild, context)).post_now(course)

    async def _tell_if_nothing_can_be_saved(self) -> None:
        database = self._service.database
        problem = await upkeep.disk_problem(database) if database.write_has_failed else None
        if problem is None:
            self._teller.forget("disk")
            return

        async def tell(guild: discord.Guild) -> None:
            await self._teller.tell(guild, await self._service.context(guild.id), problem)

        await self._for_each_club(tell)


async def _send_what_is_due(
    guild: discord.Guild, context: Context, channel_id: int
) -> list[dt.datetime]:
    """Send a channel its posts, their replies and its finales. Return when more will be due."""
    board = ChannelBoard(guild, context)
    due = await Poster(context, board, channel_id).deliver()
    due += await reply_to_corrections(context, board, channel_id)
    await Finales(context, board, channel_id).deliver()
    return due
