"""What the HTML formats share: text and rows out of elements."""

from collections.abc import Mapping

import lxml.html
from lxml.etree import LxmlError
from lxml.html import HtmlElement

from bot.importers.rows import Row
from bot.importers.sheets import read_sheets
from bot.importers.source import Source, check_rows
from bot.importers.tables import Sheet
from bot.names import tidy
from bot.text import UserError


def parse_page(text: str) -> HtmlElement:
    check_rows(text.count("<tr") + text.count("<TR"))
    try:
        page = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    except LxmlError:
        raise UserError("file.damaged") from None
    if "<html" in text.casefold() and text.casefold().rfind("<table") > text.casefold().rfind(
        "</table"
    ):
        raise UserError("file.damaged")  # cut off, so its last race would lack boats
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    return page


def text_of(element: HtmlElement) -> str:
    return tidy(element.text_content())


def rows_of(table: HtmlElement) -> list[Row]:
    """The table's own rows that hold anything, numbered and padded to one width."""
    rows = []
    for number, line in enumerate(table.xpath("tr | */tr"), start=1):
        texts = []
        for cell in line.xpath("td | th"):
            span = cell.get("colspan", "1")
            texts += [text_of(cell)] + [""] * (min(int(span), 100) - 1 if span.isdecimal() else 0)
        if any(texts):
            rows.append(Row(number, texts))
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.number, [*row.cells, *[""] * (width - len(row.cells))]) for row in rows]


def read_plain_page(page: HtmlElement, named: Mapping[str, str]) -> Source:
    """Any other page: its tables under their headings, as if it were one sheet."""
    rows: list[Row] = []
    for element in page.iter("h1", "h2", "h3", "h4", "table"):
        if element.tag == "table":
            rows += [Row(0, [text_of(caption)]) for caption in element.findall("caption")]
            rows += rows_of(element)
        else:
            rows.append(Row(0, [text_of(element)]))
    numbered = [Row(number, row.cells) for number, row in enumerate(rows, 1) if any(row.cells)]
    return read_sheets([Sheet("", numbered)], named)
