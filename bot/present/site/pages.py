"""Filling in the templates. Every value is escaped, so that users' text stays text."""

import json
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.present import common
from bot.present.card import Chart
from bot.present.site.downloads import ODDS_CSV, spreadsheet_name
from bot.present.site.previews import LinkPreview
from bot.present.voice import Voice
from bot.service.site import addresses
from bot.service.site.folder import SiteFile, digest_of

MAX_PAGE_BYTES = 150_000
RETIRED_IDS = "retired-ids.js"
HERE = Path(__file__).parent


class Picture(NamedTuple):
    """A chart's file, and its description."""

    file: SiteFile
    alt: str

    @classmethod
    def beside(cls, page: str, chart: Chart | None) -> "Picture | None":
        """The chart as SVG, named after its page."""
        if not chart:
            return None
        return cls(SiteFile(beside(page, "svg"), chart.draw("svg")), chart.alt)


@dataclass(frozen=True)
class PageWriter:
    """Makes the pages of one club, in one language."""

    say: Voice
    club_name: str
    url: str  # of the site's top, or blank

    def page(self, template: str, name: str, **values: object) -> SiteFile:
        folder = posixpath.dirname(name) or "."
        html = (
            _templates()
            .get_template(f"{template}.html.jinja")
            .render(
                say=self.say,
                club_name=self.club_name,
                url=self.url,
                page=name,
                link=partial(_link, folder),
                spreadsheet=spreadsheet_name(self.say),
                **values,
            )
        )
        return SiteFile(name, html.encode())

    def pages(
        self, template: str, name: str, rows: int, preview: LinkPreview | None, **values: object
    ) -> list[SiteFile]:
        """Return a page with its link's picture. One that is too large comes in several parts.

        `rows` is the length of its longest table. The template shows the slice `shown` of each
        table, and links to all the `parts`.
        """
        pictures = [SiteFile(beside(name, "png"), preview.draw())] if preview else []
        values["preview"] = versioned(pictures[0]) if pictures else None
        each = max(rows, 1)
        while True:
            starts = range(0, max(rows, 1), each)
            parts = {_part(name, number): start for number, start in enumerate(starts, start=1)}
            files = [
                self.page(template, part, shown=slice(start, start + each), parts=parts, **values)
                for part, start in parts.items()
            ]
            largest = max(len(file.content) for file in files)
            if largest <= MAX_PAGE_BYTES or each == 1:
                return pictures + files
            each = min(each - 1, ceil(0.9 * each * MAX_PAGE_BYTES / largest))

    def with_club(self, words: str) -> str:
        return " · ".join(filter(None, (words, self.club_name)))


def beside(page: str, ending: str) -> str:
    """Return the name of a file that belongs to a page."""
    return f"{page.removesuffix('.html')}.{ending}"


def script(name: str, function: str, *arguments: object) -> SiteFile:
    """Return data as a script that calls a function. A browser would load no JSON from a disk."""
    given = ",".join(json.dumps(each, separators=(",", ":")) for each in arguments)
    return SiteFile(name, f"{function}({given});\n".encode())


def _part(name: str, number: int) -> str:
    return name if number == 1 else beside(name, f"{number}.html")


def _link(folder: str, target: str) -> str:
    """Relative, so that the pages work under any address, and from a disk."""
    target_folder, _, name = target.rpartition("/")
    return _way_between(folder, target_folder) + name


@lru_cache(maxsize=256)
def _way_between(folder: str, other: str) -> str:
    return f"{posixpath.relpath(f'/{other}', f'/{folder}')}/".removeprefix("./")


def versioned(file: SiteFile) -> str:
    """A file's address, which changes with its content so that no browser keeps an old copy."""
    return f"{file.name}?v={digest_of(file.content)[:8]}"


def _widest_word(words: str) -> int:
    """Return the width of the widest word, in small letters. A capital is half as wide again."""
    widths = (len(word) + sum(map(str.isupper, word)) // 2 for word in words.split())
    return max(widths, default=1)


@cache
def static_files() -> Sequence[SiteFile]:
    return [SiteFile(path.name, path.read_bytes()) for path in sorted((HERE / "static").iterdir())]


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        addresses=addresses,
        common=common,
        versioned=versioned,
        widest_word=_widest_word,
        static={file.name: versioned(file) for file in static_files()},
        ODDS_CSV=ODDS_CSV,
        RETIRED_IDS=RETIRED_IDS,
    )
    return environment
