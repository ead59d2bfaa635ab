"""Leaving out the names that a workbook hides. Calamine does not say which columns are hidden."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from bot.readers.cells import KNOWN_CODES, is_empty, read_code
from bot.readers.rows import Row

_XLSX_COLUMN = re.compile(rb"<(?:\w+:)?col\s([^>]*)>")
_ODS_SHEET_OR_COLUMN = re.compile(rb"<\w+:(table|table-column)(\s[^>]*|/?)>")
_ATTRIBUTE = re.compile(rb"""([\w-]+)\s*=\s*["']([^"']*)""")


def hidden_columns(data: bytes) -> dict[int, list[range]]:
    """Return the runs of hidden columns in each sheet of a workbook. Both are counted from 0."""
    found: list[tuple[int, range]] = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" in archive.namelist():
            found += _in_xlsx(archive)
        elif "content.xml" in archive.namelist():
            found += _in_ods(archive.read("content.xml"))
    runs = defaultdict(list)
    for position, run in found:
        runs[position].append(run)
    return runs


def _in_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[int, range]]:
    """Yield each run of hidden columns in an XLSX workbook, with its sheet's position."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    path_of = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    for position, sheet in enumerate(sheets):
        link_id = next((value for name, value in sheet.items() if name.endswith("}id")), None)
        path = "xl/" + path_of.get(link_id, "").removeprefix("/").removeprefix("xl/")
        if path not in archive.namelist():  # a sheet of macros has no file
            continue
        for tag in _XLSX_COLUMN.finditer(archive.read(path)):
            column = dict(_ATTRIBUTE.findall(tag[1]))
            if column.get(b"hidden") in (b"1", b"true"):
                yield position, range(int(column[b"min"]) - 1, int(column[b"max"]))


def _in_ods(content: bytes) -> Iterator[tuple[int, range]]:
    """Yield each run of hidden columns in an ODS file's XML, with its sheet's position."""
    position = -1
    end = 0
    for tag in _ODS_SHEET_OR_COLUMN.finditer(content):
        if tag[1] == b"table":
            position += 1
            end = 0
            continue
        column = dict(_ATTRIBUTE.findall(tag[2]))
        start, end = end, end + int(column.get(b"number-columns-repeated", 1))
        if column.get(b"visibility", b"visible") != b"visible":
            yield position, range(start, end)


def without_hidden_names(rows: list[Row], hidden: Sequence[range], first_column: int) -> list[Row]:
    """Return the rows with each hidden column of words emptied. They begin at `first_column`.

    A hidden column of scores, times or dates stays. Scorers hide the early races to fit the rest on
    the screen, and the table would be wrong without them.
    """
    width = max((len(row.cells) for row in rows), default=0)
    columns = [at for at in range(width) if any(first_column + at in run for run in hidden)]
    of_words = {at for at in columns if _is_of_words(rows, at)}
    if not of_words:
        return rows
    shown = (
        row._replace(cells=tuple("" if at in of_words else c for at, c in enumerate(row.cells)))
        for row in rows
    )
    return [row for row in shown if any(row.cells)]


def _is_of_words(rows: Sequence[Row], at: int) -> bool:
    """Return whether a column has more words, such as names, than figures and scoring codes."""
    cells = (row.cells[at] for row in rows if at < len(row.cells))
    # A formula that looks up a name gives 0 in the rows that have none.
    is_result = Counter(_is_a_result(cell) for cell in cells if not is_empty(cell) and cell != "0")
    return is_result[False] > is_result[True]


def _is_a_result(cell: str) -> bool:
    """Return whether a cell has a figure or a scoring code."""
    return any(map(str.isdigit, cell)) or read_code(cell) in KNOWN_CODES
