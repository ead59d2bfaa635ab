"""A modal with one text box."""

from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.chat.responding import Reply, Request, respond
from bot.present.card import clip

MAX_LABEL, MAX_PLACEHOLDER, MAX_TEXT = 45, 100, 4000
PATIENCE_SECONDS = 3600


class Form(discord.ui.Modal):
    """Admins only: rights are checked again when it is submitted."""

    def __init__(
        self,
        title: str,
        label: str,
        on_text: Callable[[Request, str], Awaitable[Reply]],
        *,
        example: str = "",
        text: str = "",
        one_line: bool = False,
        in_place: bool = False,
    ) -> None:
        super().__init__(title=clip(title, MAX_LABEL), timeout=PATIENCE_SECONDS)
        self._on_text, self._in_place = on_text, in_place
        self._box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            label=clip(label, MAX_LABEL),
            custom_id="text",
            style=discord.TextStyle.short if one_line else discord.TextStyle.paragraph,
            placeholder=clip(example, MAX_PLACEHOLDER) or None,
            default=clip(text, MAX_TEXT) or None,
        )
        self.add_item(self._box)

    async def on_submit(self, interaction: discord.Interaction[Any]) -> None:
        await respond(
            interaction,
            lambda request: self._on_text(request, self._box.value),
            admin=True,
            in_place=self._in_place,
        )
