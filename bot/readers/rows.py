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
    """The numbered rows that hold anything, with their text tidied."""

    @cache
    def clean(cell: str) -> str:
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
    return (*cells, *[""] * (width - len(cells)))


def column(header: Header, rows: Sequence[Row], role: str) -> list[str]:
    """Every row's cell under a role's heading; blanks if the table has no such column."""
    at = header.columns.get(role)
    if at is None:
        return [""] * len(rows)
    return [row.cells[at] for row in rows]


def columns(header: Header, rows: Sequence[Row], *roles: str) -> Iterator[tuple[str, ...]]:
    """Every row's cells under these roles' headings."""
    return zip(*(column(header, rows, role) for role in roles), strict=True)


def read_cell(reader: Callable[[str], T], header: Header, row: Row, column: int | None) -> T:
    """Read a cell that the file cannot do without, or refuse the file."""
    text = row.cells[column] if column is not None and column < len(row.cells) else ""
    try:
        return reader(text)
    except ValueError:
        heading = header.cells[column or 0]
        raise UserError(
            "row.unreadable", row=row.number, value=text[:60], heading=heading
        ) from None


def filled_down(header: Header, rows: Sequence[Row], *roles: str) -> Sequence[Row]:
    """The rows with a group's cells repeated, where only its first row has them, as if merged."""
    for role in roles:
        texts = column(header, rows, role)
        if not texts or not texts[0] or texts.count("") * 2 < len(texts):
            continue
        if not any(above and above == below for above, below in pairwise(texts)):
            filled: Iterable[str] = accumulate(texts, lambda above, text: text or above)
            rows = with_column(rows, header.columns[role], filled)
    return rows


def with_column(rows: Sequence[Row], at: int, texts: Iterable[str]) -> list[Row]:
    return [
        row._replace(cells=(*row.cells[:at], text, *row.cells[at + 1 :]))
        for row, text in zip(rows, texts, strict=True)
    ]
