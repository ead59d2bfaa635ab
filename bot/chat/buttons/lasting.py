"""Buttons and menus that carry all they need in their id, so that they outlive a restart."""

import re
from collections.abc import Collection, Mapping
from typing import Any, Self

import discord
from discord.ui import Button, DynamicItem, Select

from bot.chat.forms import AdminForm, open_form
from bot.chat.messages import MAX_BUTTON_LABEL, MAX_CHOICE
from bot.chat.request import Request
from bot.chat.responding import Reply, respond
from bot.present.card import clip


def _parts_of(item: DynamicItem[Any]) -> dict[str, str]:
    """Return the named groups of the item's template, as its id fills them."""
    match = item.template.match(item.custom_id)
    assert match  # discord.py refuses an id that does not fit
    return match.groupdict()


def _server_in(item: DynamicItem[Any]) -> int | None:
    """Return the server that an id names in a group `server`, as those in direct messages must."""
    server = _parts_of(item).get("server")
    return int(server) if server else None


class LastingButton(DynamicItem[Button[Any]], template=r"(?!)"):
    """A button that outlives a restart. Its reply is private.

    A subclass gives `press`, and a template for its ids, whose named groups are in `self.parts`.
    """

    look = discord.ButtonStyle.secondary
    admin = False
    in_place = False  # whether the reply replaces the button's own message

    def __init__(self, custom_id: str, label: str = "") -> None:
        label = clip(label, MAX_BUTTON_LABEL)
        super().__init__(Button(label=label, custom_id=custom_id, style=self.look))

    @classmethod
    async def from_custom_id(
        cls,
        interaction: discord.Interaction[Any],
        item: discord.ui.Item[Any],
        match: re.Match[str],
        /,
    ) -> Self:
        return cls(match[0])

    @property
    def parts(self) -> dict[str, str]:
        return _parts_of(self)

    async def press(self, request: Request) -> Reply:
        raise NotImplementedError

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await respond(
            interaction,
            self.press,
            private=True,
            admin=self.admin,
            in_place=self.in_place,
            server_id=_server_in(self),
        )


class FormButton(LastingButton, template=r"(?!)"):
    """Opens a form for an admin. A subclass gives `form` in place of `press`."""

    async def form(self, request: Request) -> AdminForm:
        raise NotImplementedError

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await open_form(interaction, self.form, _server_in(self))


class LastingMenu(DynamicItem[Select[Any]], template=r"(?!)"):
    """A menu that outlives a restart. A subclass gives a template for its ids, and `choose`."""

    admin = True
    in_place = True

    @classmethod
    def of(
        cls,
        custom_id: str,
        prompt: str,
        labels: Mapping[str, str],
        ticked: Collection[str] | None = None,
    ) -> Self:
        """A menu of `labels`, which are by value. With `ticked`, any number can be chosen."""
        options = [
            discord.SelectOption(
                label=clip(label, MAX_CHOICE), value=value, default=value in (ticked or ())
            )
            for value, label in labels.items()
        ]
        select: Select[Any] = Select(
            custom_id=custom_id, placeholder=clip(prompt, MAX_CHOICE), options=options
        )
        if ticked is not None:
            select.min_values = 0
            select.required = False  # Discord rejects a required menu that may be left empty
            select.max_values = len(options)
        return cls(select)

    @classmethod
    async def from_custom_id(
        cls,
        interaction: discord.Interaction[Any],
        item: discord.ui.Item[Any],
        match: re.Match[str],
        /,
    ) -> Self:
        return cls(Select(custom_id=match[0]))

    @property
    def parts(self) -> dict[str, str]:
        return _parts_of(self)

    def offered_in(self, interaction: discord.Interaction[Any]) -> list[str]:
        """Return the values of all the options that the menu had when it was used."""
        assert interaction.message  # a menu is always in one
        rows = (row for row in interaction.message.components if isinstance(row, discord.ActionRow))
        menus = (item for row in rows for item in row.children if item.custom_id == self.custom_id)
        menu = next(each for each in menus if isinstance(each, discord.SelectMenu))
        return [option.value for option in menu.options]

    async def choose(self, request: Request) -> Reply:
        raise NotImplementedError

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await respond(
            interaction,
            self.choose,
            private=True,
            admin=self.admin,
            in_place=self.in_place,
            server_id=_server_in(self),
        )
