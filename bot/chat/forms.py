"""Forms: modals with one text box or one file, for admins."""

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


class AdminForm(discord.ui.Modal):
    """A form for admins. A subclass gives `submit`, before which rights are checked again."""

    in_place = False  # whether the reply replaces the message whose button opened the form
    server_id: int | None = None  # of the club, as the form may be opened from a direct message

    def __init__(self, title: str) -> None:
        super().__init__(title=clip(title, MAX_LABEL), timeout=PATIENCE_SECONDS)

    async def submit(self, request: Request) -> Reply:
        raise NotImplementedError

    async def on_submit(self, interaction: discord.Interaction[Any]) -> None:
        await respond(
            interaction, self.submit, admin=True, in_place=self.in_place, server_id=self.server_id
        )


class Form(AdminForm):
    """A form with one text box."""

    one_line = False
    required = True

    def __init__(self, title: str, label: str, *, example: str = "", text: str = "") -> None:
        super().__init__(title)
        self._box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="text",
            style=discord.TextStyle.short if self.one_line else discord.TextStyle.paragraph,
            placeholder=clip(example, MAX_PLACEHOLDER) or None,
            required=self.required,
            default=clip(text, MAX_TEXT) or None,
        )
        self.add_item(discord.ui.Label(text=clip(label, MAX_LABEL), component=self._box))

    @property
    def typed(self) -> str:
        return self._box.value


class FileForm(AdminForm):
    """A form that takes one file."""

    def __init__(self, title: str, label: str, hint: str) -> None:
        super().__init__(title)
        self._upload: discord.ui.FileUpload[Any] = discord.ui.FileUpload(custom_id="file")
        text, description = clip(label, MAX_LABEL), clip(hint, MAX_PLACEHOLDER)
        self.add_item(discord.ui.Label(text=text, description=description, component=self._upload))

    @property
    def file(self) -> discord.Attachment:
        return self._upload.values[0]


def opens_form(command: Callable[Concatenate[Request, P], Awaitable[AdminForm]]) -> Callback[P]:
    """Like `responds`, for a function that gives a form. It cannot be deferred, so be quick."""

    @wraps(command)
    async def callback(interaction: Interaction, /, *args: P.args, **options: P.kwargs) -> None:
        await open_form(interaction, lambda request: command(request, *args, **options))

    return callback


async def open_form(
    interaction: Interaction,
    make: Callable[[Request], Awaitable[AdminForm]],
    server_id: int | None = None,
) -> None:
    """Show an admin the form that `make` gives, or else what went wrong."""
    try:
        request = await request_for(interaction, admin=True, at_once=True, server_id=server_id)
        form = await make(request)
        form.server_id = server_id
        await interaction.response.send_modal(form)
    except Exception as error:
        await show_error(interaction, error)
