"""A club's channels, as the place where its posts go."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import suppress

import discord

from bot.chat.buttons.post import PostButton, ResultsButton, post_buttons
from bot.chat.buttons.standings import finale_buttons
from bot.chat.channel_rights import channel_problem
from bot.chat.messages import Message, Rendered, render
from bot.chat.request import club_voice
from bot.present.card import note
from bot.present.correction import correction_line
from bot.present.finale import finale_card
from bot.present.post import post_card
from bot.service.context import Context
from bot.service.posting.finale_report import FinaleReport
from bot.service.posting.headlines import Changes
from bot.service.posting.poster import Found
from bot.service.posting.report import Report
from storage.endings import Finale
from storage.posts import Post, ReplyBegun

RECENT_MESSAGES = 100


class ChannelBoard:
    """Sends, finds and corrects posts, their replies and finales in Discord."""

    def __init__(self, guild: discord.Guild, context: Context) -> None:
        self._guild = guild
        self._context = context
        self._say = club_voice(context.settings)

    def _channel(self, channel_id: int) -> discord.TextChannel | None:
        """None for an earlier channel that can no longer be used."""
        channel = self._guild.get_channel(channel_id)
        usable = not channel_problem(self._guild, channel_id)
        return channel if usable and isinstance(channel, discord.TextChannel) else None

    async def newest_message(self, channel_id: int) -> int:
        channel = self._channel(channel_id)
        return (channel and channel.last_message_id) or 1  # an id that is too old is still safe

    async def _own_messages(
        self, channel_id: int, after_message_id: int, others: Collection[int]
    ) -> AsyncIterator[discord.Message]:
        """Yield what the bot has sent there unasked, the newest first, but none of `others`.

        That is everything since `after_message_id` or, if that is 0, among the latest messages.
        """
        channel = self._channel(channel_id)
        if not channel:
            return
        async for message in channel.history(limit=None if after_message_id else RECENT_MESSAGES):
            if message.id <= after_message_id:
                return
            is_unasked = message.author == self._guild.me and not message.interaction_metadata
            if is_unasked and message.id not in others:
                yield message

    async def _send(
        self, channel_id: int, rendered: Rendered, nonce: str, reply_to: int | None = None
    ) -> int:
        channel = self._channel(channel_id)
        if not channel:
            raise LookupError("the channel became unusable while the message was prepared")
        parts = rendered.for_sending()
        if reply_to:
            parts["reference"] = channel.get_partial_message(reply_to)
        return (await channel.send(**parts, nonce=nonce)).id

    async def _edit(self, channel_id: int, message_id: int | None, rendered: Rendered) -> None:
        if (channel := self._channel(channel_id)) and message_id:
            with suppress(discord.NotFound):  # someone deleted it, and that stands
                message = await channel.fetch_message(message_id)
                await message.edit(**rendered.for_editing())

    async def find(self, post: Post, others: Collection[int]) -> Found | None:
        wanted = PostButton.id_for(post.course_id, post.day)
        async for message in self._own_messages(post.channel_id, post.after_message_id, others):
            if wanted in (ids := button_ids(message)):
                return Found(message.id, ResultsButton.digest_among(ids))
        return None

    async def send(self, post: Post, report: Report) -> int:
        rendered = await self._render(post, report, corrected=False)
        return await self._send(post.channel_id, rendered, post.id)

    async def correct(self, post: Post, report: Report) -> None:
        if self._channel(post.channel_id):
            rendered = await self._render(post, report, corrected=post.is_corrected)
            await self._edit(post.channel_id, post.message_id, rendered)

    async def exists(self, post: Post) -> bool:
        if (channel := self._channel(post.channel_id)) and post.message_id:
            with suppress(discord.NotFound):
                return bool(await channel.fetch_message(post.message_id))
        return False

    async def _render(self, post: Post, report: Report, corrected: bool) -> Rendered:
        card = await asyncio.to_thread(post_card, self._say, report, corrected)
        buttons = post_buttons(self._say.plain, self._context, report, post.history_digest or "0")
        return await render(self._say, Message(card, buttons), self._context)

    async def find_reply(self, post: Post, begun: ReplyBegun) -> int | None:
        since = self._own_messages(post.channel_id, begun.after_message_id, post.reply_ids)
        async for message in since:
            if message.reference and message.reference.message_id == post.message_id:
                return message.id
        return None

    async def send_reply(self, post: Post, begun: ReplyBegun, news: Changes) -> int:
        line = await self._context.compute(correction_line, self._say, news)
        rendered = await render(self._say, Message(note(line)))
        return await self._send(post.channel_id, rendered, begun.id, reply_to=post.message_id)

    async def find_finale(
        self, finale: Finale, report: FinaleReport, others: Collection[int]
    ) -> int | None:
        """Return the finale's message, which is known by the button for its first table."""
        wanted = finale_buttons(self._say.plain, report)[0].custom_id
        async for message in self._own_messages(finale.channel_id, finale.after_message_id, others):
            if wanted in button_ids(message):
                return message.id
        return None

    async def send_finale(self, finale: Finale, report: FinaleReport) -> int:
        return await self._send(finale.channel_id, await self._render_finale(report), finale.id)

    async def correct_finale(self, finale: Finale, report: FinaleReport) -> None:
        await self._edit(finale.channel_id, finale.message_id, await self._render_finale(report))

    async def _render_finale(self, report: FinaleReport) -> Rendered:
        card = await self._context.compute(finale_card, self._say, report)
        message = Message(card, finale_buttons(self._say.plain, report))
        return await render(self._say, message, self._context)


def button_ids(message: discord.Message) -> list[str]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [item.custom_id or "" for row in rows for item in row.children]
