"""The manual's pages, and the bot's messages that they quote.

A page asks for a quote with a line such as `<!-- reply: hello -->`. The block quote under that
line is then written by `make manual`.
"""

import re
import textwrap
from pathlib import Path

from tests.support.chat import items_of

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
QUOTE = re.compile(r"^<!-- reply: (?P<name>[\w-]+) -->\n(?:>.*\n)*", re.MULTILINE)


def all_pages():
    return [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]


def as_quote(message):
    """Return a message as a block quote in Markdown, with its menus and buttons at the end."""
    (embed,) = message.embeds
    title = embed.title and f"**{embed.title}**"
    controls = " ".join(f"<kbd>{_label(item)}</kbd>" for item in items_of(message))
    body = "\n".join(filter(None, (title, embed.description)))
    text = "\n\n".join(filter(None, (body, embed.footer.text, controls)))
    text = re.sub(r"</([\w ]+):\d+>", r"`/\1`", text)  # a mention of a command
    text = re.sub(r"<#\d+>", "#results", text)  # of the simulated server's only channel
    text = re.sub(r"(?<=.)\n(?=.)", "<br>\n", text)
    return "".join(f"> {line}".rstrip() + "\n" for line in text.split("\n"))


def _label(item):
    """Return what a button says, or as much of a closed menu as fits on a phone."""
    return item.get("label") or textwrap.shorten(item["placeholder"], 45, placeholder="…") + " ▾"


def with_quotes(text, quotes):
    """Return a page's text with each of its quotes as the bot gives it now."""
    return QUOTE.sub(lambda old: f"<!-- reply: {old['name']} -->\n{quotes[old['name']]}", text)
