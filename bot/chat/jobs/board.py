"""A club's channels, as the place where its posts go."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

import discord

from bot.chat.buttons.post import PostButton, ResultsButton, post_buttons
from bot.chat.channel_rights import channel_problem
from bot.chat.messages import Message, Rendered, render
from bot.chat.request import club_voice
from bot.present.post import post_card
from bot.service.context import Context
from bot.service.posting.poster import Found
from bot.service.posting.report import Report
from storage.posts import Post

RECENT_MESSAGES = 100


class ChannelBoard:
    """Sends, finds and corrects posts in Discord."""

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

    async def find(self, post: Post, others: Collection[int]) -> Found | None:
        """Among everything since the post was begun or, for a new one, the latest messages."""
        channel = self._channel(post.channel_id)
        wanted = PostButton.id_for(post.course_id, post.day)
        if not channel:
            return None
        async for message in channel.history(
            limit=None if post.after_message_id else RECENT_MESSAGES
        ):
            if message.id <= post.after_message_id:
                break
            if message.author == self._guild.me and message.id not in others:
                ids = button_ids(message)
                if wanted in ids:
                    return Found(message.id, ResultsButton.digest_among(ids))
        return None

    async def send(self, post: Post, report: Report) -> int:
        channel = self._channel(post.channel_id)
        if not channel:
            raise LookupError("the channel became unusable while the post was prepared")
        rendered = await self._render(post, report, corrected=False)
        message = await channel.send(**rendered.for_sending(), nonce=post.id)
        return message.id

    async def correct(self, post: Post, report: Report) -> None:
        if (channel := self._channel(post.channel_id)) and post.message_id:
            rendered = await self._render(post, report, corrected=True)
            with suppress(discord.NotFound):  # someone deleted it, and that stands
                message = await channel.fetch_message(post.message_id)
                await message.edit(**rendered.for_editing())

    async def exists(self, post: Post) -> bool:
        if (channel := self._channel(post.channel_id)) and post.message_id:
            with suppress(discord.NotFound):
                return bool(await channel.fetch_message(post.message_id))
        return False

    async def _render(self, post: Post, report: Report, corrected: bool) -> Rendered:
        card = await asyncio.to_thread(post_card, self._say, report, corrected)
        buttons = post_buttons(self._say.plain, self._context, report, post.history_digest or "0")
        return await render(self._say, Message(card, buttons), self._context)


def button_ids(message: discord.Message) -> list[str]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [item.custom_id or "" for row in rows for item in row.children]
