"""Any other web page: its tables under their titles, read as if they were one sheet."""

import datetime as dt
import re
from collections.abc import Iterator

from bot.names import tidy
from bot.readers.dates import full_date
from bot.readers.file import File
from bot.readers.markup import (
    LINE_BREAK,
    Element,
    Page,
    children,
    count_hidden_rows,
    holds_a_table,
    lines_of,
    rows_of,
    text_of,
)
from bot.readers.rows import Row
from bot.readers.source import Skipped, Source
from bot.readers.tables.blocks import Sheet
from bot.readers.tables.sheets import read_sheets
from bot.readers.titles import BOILERPLATE, read_title, title_parts
from bot.text import UserError

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = ("a", "b", "big", "em", "font", "i", "small", "span", "strong", "sup", "time", "u")
_MENUS = ("nav", "aside", "footer", "li", "select", "button", "label", "title")
_MOST_WORDS_IN_A_TITLE = 8  # more is a sentence of a race report, whose dates name no race
_SAIL100_STAMP = re.compile(r"\w{3} (\d\d? \w{3} \d{2,4}) \d\d:\d\d Sail100")


def identify(file: File) -> bool:
    """Return whether the file is a web page."""
    return file.is_html


def extract(file: File) -> Source:
    """Return the series in the tables of a web page that no known scoring program made."""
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
    if hidden := count_hidden_rows(page):  # they may only be behind a "Show all" button
        source.skipped.append(Skipped("hidden_rows", str(hidden)))
    return source


def _why_there_is_no_table(page: Page) -> UserError | None:
    """Return the error that explains why a page has no table, or None if it does have one."""
    if any(block.text().strip().count("\n") > 1 for block in page.css("pre")):
        return UserError("file.fixed_width")
    if len(page.css("tr")) > 2:
        return None  # there is one, and its headings are not understood
    if page.css_first("frame, iframe") is not None:
        return UserError("file.in_a_frame")
    return UserError("file.no_tables")


def _as_sheet(page: Page) -> Sheet:
    """Return the page's titles and table rows, in reading order, as the rows of one sheet."""
    lines = [line for line in _lines(page) if any(line.cells)]
    width = max((line.width for line in lines), default=0)
    rows = []
    for number, line in enumerate(lines, start=1):
        last = max(at for at, cell in enumerate(line.cells) if cell)
        rows.append(Row(number, line.cells[: last + 1], width, line.spans))
    return Sheet("", rows)


def _lines(page: Page) -> Iterator[Row]:
    """Yield a one-cell row for each of the page's titles, and each table's rows, in reading order.

    Text after the last table is left out.
    """
    titles: list[str] = []
    loose_text = ""
    for part in _in_reading_order(page):
        if isinstance(part, str):
            loose_text += part
            continue
        titles += filter(_could_be_a_title, map(tidy, loose_text.split(LINE_BREAK)))
        loose_text = ""
        if part.tag in _HEADINGS:
            titles += lines_of(part)
        else:
            titles += [line for caption in children(part, "caption") for line in lines_of(caption)]
            yield from (Row(0, [title], 1, spans=True) for title in titles)
            yield from rows_of(part)
            titles = []


def _in_reading_order(page: Page) -> Iterator[Element | str]:
    """Yield the page's headings, its tables and the text between them, without menus and links."""
    pending: list[Element | str] = [page.body or ""]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            yield part
        elif part.is_text_node:
            yield part.text()
        elif part.tag == "table" and not _only_lays_out_titles(part):
            yield part
            rows = (row for section in part.iter() for row in children(section, "tr"))
            cells = [cell for row in rows for cell in children(row, "td", "th")]
            # Old sites lay out the whole page in a table.
            pending += [cell for cell in reversed(cells) if holds_a_table(cell)]
        elif part.tag in _HEADINGS and not holds_a_table(part):
            yield part
        elif part.is_element_node and (not _is_for_navigating(part) or holds_a_table(part)):
            edge = "" if part.tag in _INLINE else LINE_BREAK
            pending += reversed([edge, *part.iter(include_text=True), edge])


def _only_lays_out_titles(table: Element) -> bool:
    """Return whether a table is a banner, as with a club's flag beside the page's title.

    It is if no row has text in more than one cell, or if its only row holds a heading.
    """
    rows = table.css("tr")
    if len(table.css("table")) > 1:
        return False
    has_heading = table.css_first(", ".join(_HEADINGS)) is not None
    filled = (sum(bool(text_of(cell)) for cell in children(row, "td", "th")) for row in rows)
    return (len(rows) == 1 and has_heading) or all(count < 2 for count in filled)


def _is_for_navigating(element: Element) -> bool:
    """Return whether the element is a link, a menu or the like, whose text is no table's title."""
    return element.tag in _MENUS or "href" in element.attributes


def _could_be_a_title(line: str) -> bool:
    """Return whether a line is short enough to be a title, or is like `Results as of ...`."""
    is_short = all(len(part.split()) <= _MOST_WORDS_IN_A_TITLE for part in title_parts(line))
    return is_short or BOILERPLATE.search(line[:150]) is not None


def _main_headings(page: Page) -> list[str]:
    """Return the page's top headings, which may name its series, without any that names a race."""
    found = page.css("h1, h2")[:2] or page.css("p[class*=heading]")[:1] or page.css("title")[:1]
    lines = [line for heading in found for line in lines_of(heading)]
    return [text for text in lines if not read_title(text).names_a_race]


def _sail100_stamp(page: Page) -> dt.date | None:
    """Return the day on which the program Sail100 made the page, or None if it does not say."""
    found = (_SAIL100_STAMP.match(text_of(element)) for element in page.css("h3, h4, h5, p"))
    return next((full_date(stamp[1]) for stamp in found if stamp), None)
