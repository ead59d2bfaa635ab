"""Finding the tables among a sheet's titles, notes and empty rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.importers.cells import from_spreadsheet_text
from bot.importers.headings import NAME_ROLES, Header, heading_key, read_header
from bot.importers.rows import Row
from bot.importers.source import Skipped
from bot.importers.titles import BOILERPLATE, FLEET_WORD, race_in_title
from bot.names import tidy
from bot.text import UserError

SEARCHED_ROWS = 100  # for the first header


class Sheet(NamedTuple):
    name: str
    rows: Sequence[Row]


@dataclass
class Table:
    sheet: str
    above: Sequence[Row]
    header: Header
    rows: list[Row] = field(default_factory=list)

    @property
    def titles(self) -> list[str]:
        """A title's cells are one text, apart from any such as "Sailed: 4"."""
        notes = [cell for row in self.above for cell in row.cells if BOILERPLATE.search(cell)]
        texts = (
            " ".join(cell for cell in row.cells if cell and cell not in notes) for row in self.above
        )
        return [*filter(None, texts), *notes]


def clean_rows(rows: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    cleaned = (
        Row(number, [from_spreadsheet_text(tidy(cell)) for cell in row]) for number, row in rows
    )
    return [row for row in cleaned if any(row.cells)]


def best_header(rows: Sequence[Row], named: Mapping[str, str]) -> tuple[int, Header]:
    """The first likely header and its index, or else the row that comes closest."""
    headers = []
    for at, row in enumerate(rows[:SEARCHED_ROWS]):
        headers.append(header := read_header(row.cells, named))
        if header.likely:
            return at, header
    return max(
        enumerate(headers),
        key=lambda found: (len(found[1].columns), sum(map(bool, found[1].cells))),
        default=(0, Header([], {}, {})),
    )


def find_tables(sheet: Sheet, named: Mapping[str, str], skipped: list[Skipped]) -> Iterator[Table]:
    start, header = best_header(sheet.rows, named)
    if not header.likely:
        skipped.extend([Skipped("sheets", sheet.name)] if sheet.rows else [])
        return
    table = Table(sheet.name, sheet.rows[:start], header)
    name_heading = next(header.key(role) for role in NAME_ROLES if role in header.columns)
    titles: list[Row] = []
    for row in sheet.rows[start + 1 :]:
        header = table.header
        again = (
            _as_header(row, header, named) if name_heading in map(heading_key, row.cells) else None
        )
        if not again and _is_title(row, header):
            titles.append(row)
            continue
        if _starts_a_table(header, titles, again):
            yield table
            table = Table(sheet.name, titles, again or read_header(header.cells, named))
        else:
            skipped += [Skipped("rows", str(title.number)) for title in titles]
        titles = []
        if not again:
            width = len(header.cells)
            if any(row.cells[width:]):
                raise UserError("row.too_wide", row=row.number)
            table.rows.append(Row(row.number, [*row.cells, *[""] * (width - len(row.cells))]))
    skipped += [Skipped("rows", str(title.number)) for title in titles]
    yield table


def _starts_a_table(header: Header, titles: Sequence[Row], again: Header | None) -> bool:
    if again and again.cells != header.cells:
        return True
    if header.is_long:  # it names its own races, so a repeated header is only a page break
        return "course" not in header.columns and any(
            FLEET_WORD.search(cell) for title in titles for cell in title.cells
        )
    return bool(titles or (again and header.is_grid))


def _as_header(row: Row, above: Header, named: Mapping[str, str]) -> Header | None:
    header = read_header(row.cells, named)
    alike = header.is_grid == above.is_grid and len(header.columns) * 2 > len(above.columns)
    return header if header.likely and alike else None


def _is_title(row: Row, header: Header) -> bool:
    """Text with no result beside it. Under the names, that is a boat unless it says otherwise."""
    first, *others = (at for at, cell in enumerate(row.cells) if cell)
    text, under_names = row.cells[first], first in (header.columns.get(role) for role in NAME_ROLES)
    if others:
        total = text.casefold() in ("total", "i alt", "sum") and not under_names
        return total or all(BOILERPLATE.search(row.cells[at]) for at in others)
    if under_names:
        footer = first == 0 and header.is_long
        return bool(
            footer or FLEET_WORD.search(text) or BOILERPLATE.search(text) or race_in_title(text)
        )
    return first not in header.races
