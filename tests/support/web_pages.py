"""Writing a club's web pages and reading them back, and the programs that their tests need."""

import os

import pytest
from selectolax.lexbor import LexborHTMLParser

from bot.languages import language_for
from bot.present.site import sections
from bot.present.voice import Voice


def needed(found, name):
    """A program or a file that a test needs. Without it the test skips, or under CI fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {name}")
    return found


async def write_pages(club, folder, url=""):
    context = await club.context()
    say = Voice(language_for(context.settings.language), discord=False)
    sections.write_pages(say, context, folder, url)


def page(folder, name):
    return LexborHTMLParser((folder / name).read_text("utf-8"))


def rows(html, selector):
    """A table's body, as the words in each cell."""
    return [
        [" ".join(cell.text(separator=" ").split()) for cell in row.css("th, td")]
        for row in html.css(f"{selector} tbody tr")
    ]


def files_in(folder):
    """Every file's content by its name, less the manifest."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.name != ".fleetodds.json"
    }


def traces_of(name, folder):
    """The files and folders that have a name in their path or their content, in any case."""
    wanted = name.lower()
    return [
        path
        for path in folder.rglob("*")
        if wanted in path.name or (path.is_file() and wanted.encode() in path.read_bytes().lower())
    ]
