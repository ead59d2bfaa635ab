"""What the HTML formats share: text and rows out of elements, as a browser would show them."""

import re
from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.importers.rows import Row, padded
from bot.importers.source import Skipped, Source, check_cells, check_rows
from bot.importers.tables.finding import Sheet
from bot.importers.tables.sheets import read_sheets
from bot.importers.titles import BOILERPLATE, FLEET_WORD, race_in_title, series_title
from bot.names import tidy
from bot.text import UserError

Page = LexborHTMLParser
Element = LexborNode

_MAX_SPAN = 100
_LONGEST_TITLE = 150


def parse_page(text: str) -> Page:
    lower = text.lower()
    check_rows(lower.count("<tr"))
    last_table = lower[max(lower.rfind("<table"), 0) :]
    if "<html" in lower and "<table" in lower and not re.search("</(table|body|html)", last_table):
        raise UserError("file.damaged")  # cut off, so its last race would lack boats
    page = LexborHTMLParser(text)
    for line_break in page.css("br"):
        line_break.replace_with(" ")
    for struck in page.css("td s, td strike, td del"):  # a discard
        struck.insert_before("(")
        struck.insert_after(")")
    return page


def text_of(element: Element) -> str:
    return tidy(element.text())


def attribute(element: Element, name: str) -> str:
    return element.attributes.get(name) or ""


def classes_of(element: Element) -> list[str]:
    return attribute(element, "class").split()


def children(element: Element, *tags: str) -> Iterator[Element]:
    return (child for child in element.iter() if child.tag in tags)


def rows_of(table: Element) -> list[Row]:
    """The table's own rows that hold anything, numbered and padded to one width."""
    rows = []
    size = 0
    for section in children(table, "thead", "tbody", "tfoot"):
        hanging: dict[int, tuple[str, int]] = {}
        for line in children(section, "tr"):
            texts = _texts(line, hanging)
            size += len(texts)
            check_cells(size)
            rows.append(texts)
    width = max(map(len, rows), default=0)
    check_cells(width * len(rows))
    return [
        Row(number, padded(texts, width), width)
        for number, texts in enumerate(rows, start=1)
        if any(texts)
    ]


def _texts(line: Element, hanging: dict[int, tuple[str, int]]) -> list[str]:
    """`hanging` holds, by column, the cells from above that span more rows, and how many."""
    texts: list[str] = []

    def take_hanging() -> None:
        while len(texts) in hanging:
            text, rows_left = hanging.pop(len(texts))
            if rows_left > 1:
                hanging[len(texts)] = text, rows_left - 1
            texts.append(text)

    for cell in children(line, "td", "th"):
        take_hanging()
        frames_a_table = _holds_a_table(cell) and len(cell.css("tr")) > 1
        text = "" if frames_a_table else text_of(cell)
        rows_below = _span(cell, "rowspan") - 1
        for part in [text] + [""] * (_span(cell, "colspan") - 1):
            if rows_below:
                hanging[len(texts)] = part, rows_below
            texts.append(part)
    take_hanging()
    return texts


def _holds_a_table(cell: Element) -> bool:
    return cell.css_first("table") is not None


def _span(cell: Element, name: str) -> int:
    span = attribute(cell, name)[:4]
    return min(max(int(span), 1), _MAX_SPAN) if span.isdecimal() else 1


def without_notes(rows: list[Row], skipped: list[Skipped]) -> list[Row]:
    """A row with one cell across the table is a note, and a second header is a page break."""
    kept = []
    for row in rows[1:]:
        if row.cells[0] and not any(row.cells[1:]):
            skipped.append(Skipped("rows", f"“{row.cells[0][:60]}”"))
        elif row.cells != rows[0].cells:
            kept.append(row)
    return kept


def read_plain_page(page: Page, named: Mapping[str, str]) -> Source:
    """Any other page: its tables under their headings, as if it were one sheet."""
    page.strip_tags(["script", "style"])
    lines = []
    for element in page.css("h1, h2, h3, h4, h5, p, .caption, table"):
        if element.tag == "table":
            lines += [[text_of(caption)] for caption in children(element, "caption")]
            lines += [list(row.cells) for row in rows_of(element)]
        elif _is_a_title(element):
            lines.append([text_of(element)])
    width = max(map(len, lines), default=0)
    rows = []
    for number, cells in enumerate(filter(any, lines), start=1):
        while not cells[-1]:
            cells.pop()
        rows.append(Row(number, cells, width))
    titles = [text_of(heading) for heading in page.css("h1, h2")[:2]]
    title = series_title(t for t in titles if not (race_in_title(t) or FLEET_WORD.search(t)))
    return read_sheets([Sheet("", rows)], named, title)


def _is_a_title(element: Element) -> bool:
    """A heading, or a short paragraph that reads like one. A cell's own text is neither."""
    cell = element.parent
    while cell is not None and cell.tag not in ("td", "th", "caption"):
        cell = cell.parent
    if cell is not None and not _holds_a_table(cell):
        return False
    text = text_of(element)
    if element.tag in ("h1", "h2", "h3", "h4", "h5") or BOILERPLATE.search(text[:_LONGEST_TITLE]):
        return True
    return len(text.split()) < 9 and bool(race_in_title(text) or FLEET_WORD.search(text))
