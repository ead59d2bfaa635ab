"""Forms: modals with one text box, for admins."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import discord

from bot.chat.request import Interaction, Request, request_for
from bot.chat.responding import Callback, Reply, respond, show_error
from bot.present.card import clip

MAX_LABEL = 45
MAX_PLACEHOLDER = 100
MAX_TEXT = 4000
PATIENCE_SECONDS = 3600

P = ParamSpec("P")


class Form(discord.ui.Modal):
    """A form with one text box. A subclass gives `submit`, where rights are checked again."""

    one_line = False
    in_place = False  # whether the reply replaces the message whose button opened the form

    def __init__(self, title: str, label: str, *, example: str = "", text: str = "") -> None:
        super().__init__(title=clip(title, MAX_LABEL), timeout=PATIENCE_SECONDS)
        self._box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="text",
            style=discord.TextStyle.short if self.one_line else discord.TextStyle.paragraph,
            placeholder=clip(example, MAX_PLACEHOLDER) or None,
            default=clip(text, MAX_TEXT) or None,
        )
        self.add_item(discord.ui.Label(text=clip(label, MAX_LABEL), component=self._box))

    @property
    def typed(self) -> str:
        return self._box.value

    async def submit(self, request: Request) -> Reply:
        raise NotImplementedError

    async def on_submit(self, interaction: discord.Interaction[Any]) -> None:
        await respond(interaction, self.submit, admin=True, in_place=self.in_place)


def opens_form(command: Callable[Concatenate[Request, P], Awaitable[Form]]) -> Callback[P]:
    """Like `responds`, for a function that gives a form. It cannot be deferred, so be quick."""

    @wraps(command)
    async def callback(interaction: Interaction, /, *args: P.args, **options: P.kwargs) -> None:
        try:
            request = await request_for(interaction, admin=True, at_once=True)
            form = await command(request, *args, **options)
            await interaction.response.send_modal(form)
        except Exception as error:
            await show_error(interaction, error)

    return callback
