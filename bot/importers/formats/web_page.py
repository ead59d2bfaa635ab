"""Any other page: its tables under their headings, as if it were one sheet."""

import re

from bot.importers.dates import full_date
from bot.importers.file import File
from bot.importers.markup import Element, Page, children, holds_a_table, rows_of, text_of
from bot.importers.rows import Row
from bot.importers.source import Source
from bot.importers.tables.blocks import Sheet
from bot.importers.tables.sheets import read_sheets
from bot.importers.titles import BOILERPLATE, FLEET_WORD, race_in_title, series_title, split_fleet
from bot.text import UserError

_LONGEST_TITLE = 150
_SAIL100_STAMP = re.compile(r"\w{3} (\d\d? \w{3} \d{2,4}) \d\d:\d\d Sail100")


def identify(file: File) -> bool:
    return file.is_html


def extract(file: File) -> Source:
    page = file.page
    if page.css_first("#ddRacingClasses") is not None:
        raise UserError("file.halsail_shell")
    if page.css_first("table") is None:
        raise UserError("file.no_tables")
    page.strip_tags(["script", "style"])
    lines: list[Row] = []
    stamp = None
    for element in page.css("h1, h2, h3, h4, h5, p, .caption, table"):
        if element.tag == "table":
            lines += [Row(0, [text_of(caption)], 1) for caption in children(element, "caption")]
            lines += rows_of(element)
        elif found := _SAIL100_STAMP.match(_title_in(element)):
            stamp = full_date(found[1])
        else:
            lines.append(Row(0, [_title_in(element)], 1))
    width = max((line.width for line in lines), default=0)
    rows = []
    for number, line in enumerate((line for line in lines if any(line.cells)), start=1):
        last = max(at for at, cell in enumerate(line.cells) if cell)
        rows.append(Row(number, line.cells[: last + 1], width, line.spans))
    source = read_sheets([Sheet("", rows)], file.named_columns, _series_title(page))
    source.published = source.published or stamp
    return source


def _title_in(element: Element) -> str:
    """A heading, or a short paragraph that reads like one. A cell's own text is neither."""
    cell = element.parent
    while cell is not None and cell.tag not in ("td", "th", "caption"):
        cell = cell.parent
    if cell is not None and not holds_a_table(cell):
        return ""
    text = text_of(element)
    if element.tag in ("h1", "h2", "h3", "h4", "h5") or BOILERPLATE.search(text[:_LONGEST_TITLE]):
        return text
    is_short = len(text.split()) < 9
    return text if is_short and (race_in_title(text) or FLEET_WORD.search(text)) else ""


def _series_title(page: Page) -> str:
    headings = [text_of(heading) for heading in page.css("h1, h2")[:2] or page.css("title")[:1]]
    return series_title(split_fleet(text)[0] for text in headings if not race_in_title(text))
