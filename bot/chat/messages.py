"""Cards as Discord messages, inside Discord's limits."""

import io
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.present.card import Card, clip, length
from bot.present.voice import Voice
from bot.service.context import Context

COLOUR = 0x0072B2
MAX_TITLE = 256
MAX_DESCRIPTION = 4096
MAX_FOOTER = 1000
MAX_ALT = 1024
MAX_CHOICES = 25
MAX_CHOICE = 100
MAX_MENUS = 4  # a message has five rows, and its buttons take one
MAX_BUTTON_LABEL = 80


@dataclass
class Message:
    """A card with the buttons, menus and files that go with it."""

    card: Card
    items: Sequence[discord.ui.Item[Any]] = ()
    files: dict[str, bytes] = field(default_factory=dict)


def whole_or_attached(
    say: Voice, card_in: Callable[[Voice], Card], items: Sequence[discord.ui.Item[Any]] = ()
) -> Message:
    """Return a message with a list of names. If Discord would cut it, a file has all of it."""
    card = card_in(say)
    if length(card.body()) <= MAX_DESCRIPTION:
        return Message(card, items)
    card.sections.insert(0, [say("public.see_file")])
    return Message(card, items, {"names.txt": card_in(say.plain).as_text().encode("utf-8-sig")})


def in_menus(labels: Mapping[str, str]) -> list[dict[str, str]]:
    """Return the options in parts that each fit a menu, as many as fit above a row of buttons."""
    options = list(labels.items())
    firsts = range(0, len(options), MAX_CHOICES)[:MAX_MENUS]
    return [dict(options[first : first + MAX_CHOICES]) for first in firsts]


@dataclass
class Rendered:
    """A message in discord.py's own types, ready to send or to edit into another."""

    embed: discord.Embed
    files: list[discord.File]
    view: discord.ui.View

    def for_sending(self) -> dict[str, Any]:
        parts: dict[str, Any] = {"embed": self.embed, "files": self.files}
        if self.view.children:
            parts["view"] = self.view
        return parts

    def for_editing(self) -> dict[str, Any]:
        silent = discord.AllowedMentions.none()  # an edit does not inherit the client's setting
        return {
            "content": None,  # where progress was shown
            "embed": self.embed,
            "attachments": self.files,
            "view": self.view,
            "allowed_mentions": silent,
        }


def _tell_apart(items: Sequence[discord.ui.Item[Any]]) -> None:
    """Number the buttons whose labels came out alike, as long names can when they are cut."""
    by_label = defaultdict(list)
    for item in items:
        button = item.item if isinstance(item, discord.ui.DynamicItem) else item
        if isinstance(button, discord.ui.Button):
            by_label[button.label].append(button)
    for label, alike in by_label.items():
        if len(alike) > 1:
            for number, button in enumerate(alike, start=1):
                button.label = clip(f"{number}. {label}", MAX_BUTTON_LABEL)


async def render(say: Voice, message: Message, context: Context | None = None) -> Rendered:
    """Make a message ready to send. One with a chart needs its club's `context`."""
    card = message.card
    embed = discord.Embed(
        title=clip(card.title, MAX_TITLE) or None,
        description=card.fitted_body(say, MAX_DESCRIPTION),
        colour=COLOUR,
    )
    if card.footer:
        embed.set_footer(text=clip(card.footer, MAX_FOOTER))
    files = [discord.File(io.BytesIO(data), name) for name, data in message.files.items()]
    if card.chart:
        assert context
        image = await context.draw(card.chart.draw)
        files.append(
            discord.File(io.BytesIO(image), "chart.png", description=clip(card.chart.alt, MAX_ALT))
        )
        embed.set_image(url="attachment://chart.png")
    _tell_apart(message.items)
    view = discord.ui.View(timeout=None)
    for item in message.items:
        view.add_item(item)
    view.stop()  # its items are found by their ids, so no copy need be kept per message
    return Rendered(embed, files, view)
