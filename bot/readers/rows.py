"""A table's rows as text, whatever the file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

from bot.names import tidy
from bot.readers.cells import Typed, from_spreadsheet_text
from bot.readers.headings import Header
from bot.text import UserError

T = TypeVar("T")


class Row(NamedTuple):
    """One row of a table, with its number in the file."""

    number: int
    cells: Sequence[str]  # up to the last that holds anything
    width: int  # with the empty cells after it
    spans: bool = False  # most of its cells span several columns, as no boat's do


def clean_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """Return a `Row` with tidied text for each (number, cells) pair that is not empty."""

    @cache
    def clean(cell: str) -> str:
        """Return a cell's text with tidy spacing, and without a spreadsheet's escape for text."""
        return from_spreadsheet_text(tidy(cell))

    cleaned = []
    for number, row in rows:
        cells = [cell if type(cell) is Typed else clean(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            cleaned.append(Row(number, tuple(cells), len(row)))
    return cleaned


def padded(cells: Sequence[str], width: int) -> Sequence[str]:
    """Return the cells with blanks added at the end, up to `width`."""
    return (*cells, *[""] * (width - len(cells)))


def column(header: Header, rows: Sequence[Row], role: str) -> list[str]:
    """Return every row's cell in the column that has this role, or blanks if none has."""
    at = header.columns.get(role)
    if at is None:
        return [""] * len(rows)
    return [row.cells[at] for row in rows]


def columns(header: Header, rows: Sequence[Row], *roles: str) -> Iterator[tuple[str, ...]]:
    """Return, for each row, a tuple of its cells in the columns that have these roles."""
    return zip(*(column(header, rows, role) for role in roles), strict=True)


def read_cell(reader: Callable[[str], T], header: Header, row: Row, column: int | None) -> T:
    """Return the row's cell at index `column`, parsed by `reader`. A missing cell reads as blank.

    If `reader` raises `ValueError`, the file is refused with a `UserError` that names the cell.
    """
    text = row.cells[column] if column is not None and column < len(row.cells) else ""
    try:
        return reader(text)
    except ValueError:
        heading = header.cells[column or 0]
        raise UserError(
            "row.unreadable", row=row.number, value=text[:60], heading=heading
        ) from None


def filled_down(header: Header, rows: Sequence[Row], *roles: str) -> Sequence[Row]:
    """Return the rows with blanks in these roles' columns filled from the cell above.

    People write a date or fleet only on its first row, or merge its cells. A column is filled only
    if it looks like that: it is at least half blank, and never has a value twice running.
    """
    for role in roles:
        texts = column(header, rows, role)
        if not texts or not texts[0] or texts.count("") * 2 < len(texts):
            continue
        if not any(above and above == below for above, below in pairwise(texts)):
            filled: Iterable[str] = accumulate(texts, lambda above, text: text or above)
            rows = with_column(rows, header.columns[role], filled)
    return rows


def with_column(rows: Sequence[Row], at: int, texts: Iterable[str]) -> list[Row]:
    """Return the rows with their cells in column `at` replaced by `texts`."""
    return [
        row._replace(cells=(*row.cells[:at], text, *row.cells[at + 1 :]))
        for row, text in zip(rows, texts, strict=True)
    ]
