"""Any other web page: its tables under their titles, read as if they were one sheet."""

import datetime as dt
import re
from collections.abc import Iterator

from bot.importers.dates import full_date
from bot.importers.file import File
from bot.importers.markup import Element, Page, ancestors, children, is_in_a_cell, rows_of, text_of
from bot.importers.rows import Row
from bot.importers.source import Source
from bot.importers.tables.blocks import Sheet
from bot.importers.tables.sheets import read_sheets
from bot.importers.titles import BOILERPLATE, read_title, title_parts
from bot.text import UserError

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ", ".join((*_HEADINGS, "p", "div", "center", "table"))
_LOOSE_TEXT = ":is(body, div, center, td) > :is(b, strong, font, span)"
_AROUND_THE_RESULTS = ("nav", "aside", "footer", "li", "a", "caption")
_MOST_WORDS_IN_A_TITLE = 8
_SAIL100_STAMP = re.compile(r"\w{3} (\d\d? \w{3} \d{2,4}) \d\d:\d\d Sail100")


def identify(file: File) -> bool:
    return file.is_html


def extract(file: File) -> Source:
    page = file.page
    page.strip_tags(["script", "style"])
    if page.css_first("#ddRacingClasses") is not None:
        raise UserError("file.halsail_shell")
    try:
        source = read_sheets([_as_sheet(page)], file.named_columns, _main_headings(page))
    except UserError as error:
        if error.text.key != "file.no_header":
            raise
        raise _why_there_is_no_table(page) or error from None
    source.published = source.published or _sail100_stamp(page)
    return source


def _why_there_is_no_table(page: Page) -> UserError | None:
    if any(block.text().strip().count("\n") > 1 for block in page.css("pre")):
        return UserError("file.fixed_width")
    if len(page.css("tr")) > 2:
        return None  # there is one, and its headings are not understood
    if page.css_first("frame, iframe") is not None:
        return UserError("file.in_a_frame")
    return UserError("file.no_tables")


def _as_sheet(page: Page) -> Sheet:
    lines = [line for line in _lines(page) if any(line.cells)]
    width = max((line.width for line in lines), default=0)
    rows = []
    for number, line in enumerate(lines, start=1):
        last = max(at for at, cell in enumerate(line.cells) if cell)
        rows.append(Row(number, line.cells[: last + 1], width, line.spans))
    return Sheet("", rows)


def _lines(page: Page) -> Iterator[Row]:
    """Each table's rows after the titles above it. What follows the last table is left out."""
    containers = _containers(page)
    titles = []
    for element in page.css(f"{_BLOCKS}, .caption, {_LOOSE_TEXT}"):
        if element.tag != "table":
            titles.append(_title_in(element, containers))
            continue
        titles += map(text_of, children(element, "caption"))
        yield from (Row(0, [title], 1, spans=True) for title in dict.fromkeys(titles))
        yield from rows_of(element)
        titles = []


def _containers(page: Page) -> set[int]:
    """The `mem_id` of every element that has a heading, paragraph or table inside it."""
    containers = set()
    for block in page.css(_BLOCKS):
        for ancestor in ancestors(block):
            if ancestor.mem_id in containers:
                break
            containers.add(ancestor.mem_id)
    return containers


def _title_in(element: Element, containers: set[int]) -> str:
    """The text of a heading, or of a line that is short enough to be one."""
    if is_in_a_cell(element):
        return ""
    if element.tag in _HEADINGS:
        return text_of(element)
    if not _is_a_line_of_its_own(element, containers):
        return ""
    text = text_of(element)
    is_short = all(len(part.split()) <= _MOST_WORDS_IN_A_TITLE for part in title_parts(text))
    return text if is_short or BOILERPLATE.search(text[:150]) else ""


def _is_a_line_of_its_own(element: Element, containers: set[int]) -> bool:
    """Whether it is neither a container of other lines, nor a piece of one, nor in a menu."""
    around = list(ancestors(element))
    is_a_piece = element.tag not in ("p", "div", "center") and around[0].mem_id not in containers
    if element.mem_id in containers or is_a_piece:
        return False
    is_a_link = text_of(element) in map(text_of, element.css("a[href]"))
    return not is_a_link and not any(each.tag in _AROUND_THE_RESULTS for each in around)


def _main_headings(page: Page) -> list[str]:
    headings = map(text_of, page.css("h1, h2")[:2] or page.css("title")[:1])
    return [text for text in headings if not read_title(text).names_a_race]


def _sail100_stamp(page: Page) -> dt.date | None:
    found = (_SAIL100_STAMP.match(text_of(element)) for element in page.css("h3, h4, h5, p"))
    return next((full_date(stamp[1]) for stamp in found if stamp), None)
