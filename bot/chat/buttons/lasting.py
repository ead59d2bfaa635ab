"""Buttons that carry all they need in their id, so that they outlive a restart."""

import asyncio
import datetime as dt
import re
from typing import Any, Self

import discord
from discord.ui import Button, DynamicItem

from bot.chat.messages import MAX_BUTTON_LABEL
from bot.chat.responding import Reply, Request, respond
from bot.names import short_id
from bot.present.card import clip
from bot.present.fleet import fleet_card
from bot.present.odds import trend_card
from bot.present.voice import Voice
from bot.service.forecasts import odds
from bot.service.forecasts.forecast import Matchup
from bot.service.forecasts.when import forecasts


class LastingButton(DynamicItem[Button[Any]], template=r"(?!)"):
    """A button whose id is `kind:reference`."""

    def __init__(
        self,
        custom_id: str,
        label: str = "",
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
    ) -> None:
        super().__init__(
            Button(label=clip(label, MAX_BUTTON_LABEL), custom_id=custom_id, style=style)
        )
        self.reference = custom_id.partition(":")[2]

    @classmethod
    async def from_custom_id(
        cls,
        interaction: discord.Interaction[Any],
        item: discord.ui.Item[Any],
        match: re.Match[str],
        /,
    ) -> Self:
        return cls(match[0])


class TrendButton(LastingButton, template=r"trend:(?:[0-9a-f]{12}:){3}\d{4}:\d{1,6}"):
    @classmethod
    def of(cls, say: Voice, matchup: Matchup, alone: bool) -> Self:
        pair = {"boat": clip(matchup.boat, 30), "opponent": clip(matchup.opponent, 30)}
        return cls(
            f"trend:{odds.reference(matchup)}",
            say.plain("trend.button" if alone else "trend.button_for", **pair),
        )

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        async def handler(request: Request) -> Reply:
            return trend_card(
                request.say, *await asyncio.to_thread(odds.trend, request.context, self.reference)
            )

        await respond(interaction, handler, private=True)


class PostButton(LastingButton, template=r"post:[0-9a-f]{12}:\d{4}-\d\d-\d\d"):
    """Shows the fleet as it stood. Its id is also how a post is recognised in the channel."""

    @staticmethod
    def id_for(course: str, day: dt.date) -> str:
        return f"post:{short_id(course)}:{day}"

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        course_id, day = self.reference.split(":")

        def compute(request: Request) -> Reply:
            course = request.context.book.course_of_button(course_id)
            return [
                fleet_card(request.say, each)
                for each in forecasts(request.context, request.when(course, date=day))
            ]

        await respond(
            interaction, lambda request: asyncio.to_thread(compute, request), private=True
        )
