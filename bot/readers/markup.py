"""What the HTML formats share: text and rows out of elements, as a browser would show them."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.names import tidy
from bot.readers.hidden import hidden_elements
from bot.readers.rows import Row, padded
from bot.readers.source import Skipped, check_cells, check_rows, note
from bot.text import UserError

Page = LexborHTMLParser
Element = LexborNode

LINE_BREAK = "\u2028"  # stands for <br>, since a newline in the source is only a space
# Pages write colspan="999" to mean the whole row.
_MAX_SPAN = 100
_IN_A_CELL = ":is(td, th)"
_CELLS = ("td", "th")
_TEXT_BLOCKS = ("h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "span")
_FOOTNOTE = re.compile(r"[(\[]?(?:\d\d?|[a-z])[)\]]?")


def parse_page(text: str) -> Page:
    """Return the parsed web page, with its cells' text as a browser would show it.

    Raises `UserError` if the page was cut off inside a table, or has too many rows.
    """
    lower = text.lower()
    check_rows(lower.count("<tr"))
    last_table = lower[max(lower.rfind("<table"), 0) :]
    if "<html" in lower and "<table" in lower and not re.search("</(table|body|html)", last_table):
        raise UserError("file.damaged")  # cut off, so its last race would lack boats
    page = LexborHTMLParser(text)
    _as_displayed(page)
    return page


def _as_displayed(page: Page) -> None:
    """Change the page so that its text is what a browser shows.

    Hidden text and footnote marks are removed, and a struck-out score is put in brackets, as a
    discard.
    """
    _empty_what_is_hidden(page)
    for line_break in page.css("br"):
        line_break.replace_with(LINE_BREAK)
    for block in page.css(f"{_IN_A_CELL} :is(div, p, li)"):
        block.insert_before(LINE_BREAK)
        block.insert_after(LINE_BREAK)
    for struck in page.css("td :is(s, strike, del, span[style*=line-through])"):  # a discard
        struck.insert_before("(")
        struck.insert_after(")")
    marks = [mark for mark in page.css(f"{_IN_A_CELL} sup") if _FOOTNOTE.fullmatch(text_of(mark))]
    for element in marks + page.css(f"{_IN_A_CELL} :is(script, style)"):
        if _is_in_a_cell(element):
            element.remove(recursive=False)


def _empty_what_is_hidden(page: Page) -> None:
    """Remove the text that the page hides. Hidden cells stay as blanks, so the columns line up.

    A whole hidden table is another tab of the page, so it is kept, and so are the page's titles.
    """
    hidden = hidden_elements(page)
    has_tabs = any(element.tag == "table" or holds_a_table(element) for element in hidden)
    for element in hidden:
        if element.tag == "col":
            element.attrs["hidden"] = ""  # for `rows_of`
        elif element.tag == "tr" or element.tag in _CELLS or _is_in_a_cell(element):
            if not holds_a_table(element):
                if element.tag == "tr" and text_of(element):
                    element.attrs["hidden"] = "with text"  # for `count_hidden_rows`
                _empty(element)
        elif not has_tabs and element.tag in _TEXT_BLOCKS and not element.css_first("select"):
            _empty(element)  # but HalSail lists a club's series in hidden menus


def count_hidden_rows(page: Page) -> int:
    """Return how many table rows with text in them the page hides."""
    return len(page.css("tr[hidden='with text']"))


def _empty(element: Element) -> None:
    """Take everything out of an element."""
    for child in list(element.iter(include_text=True)):
        child.remove(recursive=False)


def _is_in_a_cell(element: Element) -> bool:
    """Return whether the element is inside a table cell that holds no further table.

    A cell that holds a table only lays out the page, as old sites do.
    """
    cell = element.parent
    while cell is not None and cell.tag not in _CELLS:
        cell = cell.parent
    return cell is not None and not holds_a_table(cell)


def text_of(element: Element) -> str:
    """Return an element's text, with its spacing tidied."""
    return tidy(element.text())


def lines_of(element: Element) -> list[str]:
    """Return the lines of an element's text, as <br> breaks it, without empty ones."""
    return [line for line in map(tidy, element.text().split(LINE_BREAK)) if line]


def attribute(element: Element, name: str) -> str:
    """Return the value of an element's attribute, or "" if it has none."""
    return element.attributes.get(name) or ""


def classes_of(element: Element) -> list[str]:
    """Return an element's CSS classes."""
    return attribute(element, "class").split()


def children(element: Element, *tags: str) -> Iterator[Element]:
    """Return the element's direct children that have one of these tags."""
    return (child for child in element.iter() if child.tag in tags)


def rows_of(table: Element) -> list[Row]:
    """Return an HTML table's non-empty rows, numbered and padded to the same width.

    Rows of tables that are nested inside it are not included.
    """
    lines = []
    size = 0
    hidden = _hidden_columns(table)
    for section in children(table, "thead", "tbody", "tfoot"):
        hanging: dict[int, tuple[str, int]] = {}
        for line in children(section, "tr"):
            texts = _texts(line, hanging)
            if hidden:
                texts = ["" if at in hidden else text for at, text in enumerate(texts)]
            size += len(texts)
            check_cells(size)
            spans = [_span(cell, "colspan") > 1 for cell in children(line, "td", "th")]
            lines.append((texts, sum(spans) * 2 > len(spans)))
    width = max((len(texts) for texts, _ in lines), default=0)
    check_cells(width * len(lines))
    # Some spreadsheets save every row with merged cells, and then that tells nothing.
    spans_tell = not all(spans for _, spans in lines)
    return [
        Row(number, padded(texts, width), width, spans and spans_tell)
        for number, (texts, spans) in enumerate(lines, start=1)
        if any(texts)
    ]


def _hidden_columns(table: Element) -> set[int]:
    """Return the indexes of the columns that a hidden <col> covers, as in pages saved by Excel."""
    is_hidden: list[bool] = []
    for group in children(table, "colgroup"):
        for column in children(group, "col"):
            is_hidden += ["hidden" in column.attributes] * _span(column, "span")
    return {at for at, hidden in enumerate(is_hidden) if hidden}


def _texts(line: Element, hanging: dict[int, tuple[str, int]]) -> list[str]:
    """Return the text in each column of one table row, allowing for merged cells.

    `hanging` holds, by column, the text of a cell above that spans down into this row, and how many
    rows it has left. It is updated for the next row.
    """
    texts: list[str] = []

    def take_hanging() -> None:
        """Append the cells from rows above that span down into the next columns."""
        while len(texts) in hanging:
            text, rows_left = hanging.pop(len(texts))
            if rows_left > 1:
                hanging[len(texts)] = text, rows_left - 1
            texts.append(text)

    for cell in children(line, "td", "th"):
        take_hanging()
        frames_a_table = holds_a_table(cell) and len(cell.css("tr")) > 1
        text = "" if frames_a_table else text_of(cell)
        rows_below = _span(cell, "rowspan") - 1
        for part in [text] + [""] * (_span(cell, "colspan") - 1):
            if rows_below:
                hanging[len(texts)] = part, rows_below
            texts.append(part)
    take_hanging()
    return texts


def holds_a_table(cell: Element) -> bool:
    """Return whether there is a table anywhere inside the element."""
    return cell.css_first("table") is not None


def _span(cell: Element, name: str) -> int:
    """Return the number in the attribute `name`, such as `colspan`, or 1 if there is none."""
    span = attribute(cell, name)[:4]
    return min(max(int(span), 1), _MAX_SPAN) if span.isdecimal() else 1


def without_notes(rows: list[Row], skipped: list[Skipped]) -> list[Row]:
    """Return the rows after the first, without notes across the table and repeats of the header.

    Each note that is dropped is added to `skipped`.
    """
    kept = []
    for row in rows[1:]:
        filled = list(filter(None, row.cells))
        if (len(filled) == 1 and row.cells[0]) or (row.spans and len(filled) < 3):
            skipped.append(note("rows", "", value=" ".join(filled)))
        elif row.cells != rows[0].cells:
            kept.append(row)
    return kept
