"""Finding the tables among a sheet's titles, notes and empty rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.importers.cells import KNOWN_CODES
from bot.importers.headings import NAME_KEYS, NAME_ROLES, Header, heading_key, read_header
from bot.importers.rows import Row, padded
from bot.importers.source import Skipped, check_cells
from bot.importers.titles import BOILERPLATE, FLEET_WORD, is_a_label, labelled_facts, race_in_title

SEARCHED_ROWS = 100  # for the first header


class Sheet(NamedTuple):
    name: str
    rows: Sequence[Row]


@dataclass
class Table:
    sheet: str
    above: Sequence[Row]
    header: Header
    width: int  # of the header's row, with its empty cells
    rows: list[Row] = field(default_factory=list)

    @property
    def titles(self) -> list[str]:
        """A title's cells are one text, apart from any such as "Sailed: 4"."""
        notes = [cell for row in self.above for cell in row.cells if BOILERPLATE.search(cell)]
        texts = (
            " ".join(cell for cell in row.cells if cell and cell not in notes) for row in self.above
        )
        return [*filter(None, texts), *notes]


def best_header(rows: Sequence[Row], named: Mapping[str, str]) -> tuple[int, Header]:
    """The first likely header and its index, or else the row that comes closest."""
    headers = []
    for at, row in enumerate(rows[:SEARCHED_ROWS]):
        headers.append(header := read_header(row.cells, named))
        if header.likely and not labelled_facts([row.cells]):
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
    table = Table(sheet.name, sheet.rows[:start], header, sheet.rows[start].width)
    name_headings = _spellings_of_name_headings(sheet.rows[start:])
    header_spans = sheet.rows[start].spans
    titles: list[Row] = []
    for row in sheet.rows[start + 1 :]:
        header = table.header
        again = None
        if not name_headings.isdisjoint(row.cells) and row.spans == header_spans:
            again = _as_header(row, header, named)
        if not again and _is_title(row, header):
            titles.append(row)
            continue
        if (again or titles) and _starts_a_table(header, titles, again):
            yield _squared(table)
            width = row.width if again else table.width
            table = Table(sheet.name, titles, again or read_header(header.cells, named), width)
        else:
            skipped += [Skipped("rows", str(title.number)) for title in titles]
        titles = []
        if not again:
            table.rows.append(row)
    skipped += [Skipped("rows", str(title.number)) for title in titles]
    yield _squared(table)


def _spellings_of_name_headings(rows: Sequence[Row]) -> set[str]:
    """The texts that could head a column of names, so that most rows need no closer look."""
    texts = {cell for row in rows for cell in row.cells}
    first = set(map(heading_key, rows[0].cells))
    wanted = first | NAME_KEYS
    return {text for text in texts if text[:1].isalpha() and heading_key(text) in wanted}


def _squared(table: Table) -> Table:
    """Pad the header and rows to one width. A row that outruns its header stays longer."""
    widths = (len(row.cells) for row in table.rows if len(row.cells) <= table.width)
    width = max(len(table.header.cells), max(widths, default=0))
    check_cells(width * len(table.rows))
    table.header = replace(table.header, cells=padded(table.header.cells, width))
    table.rows = [
        row if len(row.cells) >= width else row._replace(cells=padded(row.cells, width))
        for row in table.rows
    ]
    return table


def _starts_a_table(header: Header, titles: Sequence[Row], again: Header | None) -> bool:
    if again and again.cells != header.cells:
        return True
    if again and labelled_facts(title.cells for title in titles):
        return True
    if header.is_long:  # it names its own races, so a repeated header is only a page break
        return "course" not in header.columns and any(
            FLEET_WORD.search(cell) for title in titles for cell in title.cells
        )
    return bool(titles or (again and header.is_grid))


def _as_header(row: Row, above: Header, named: Mapping[str, str]) -> Header | None:
    header = read_header(row.cells, named)
    alike = header.is_grid == above.is_grid and len(header.columns) * 2 > len(above.columns)
    # Results hold numbers, so a row of known headings without any is a header of another kind.
    plain = len(header.columns) > 2 or (header.usable and header.is_grid != above.is_grid)
    numbers = any(row.cells[at][:1].isdigit() for at in header.unused)
    return header if header.likely and (alike or (plain and not numbers)) else None


def _has_a_result(row: Row) -> bool:
    """For a row of merged cells, as when one `DNF` spans the columns of times."""
    has_code = any(cell.upper() in KNOWN_CODES for cell in row.cells)
    return has_code or row.cells[0][:1].isdecimal()


def _is_title(row: Row, header: Header) -> bool:
    """Text with no result beside it. Under the names, that is a boat unless it says otherwise."""
    if row.spans and not _has_a_result(row):
        return True
    if len(row.cells) > 2 and all(row.cells[:3]) and row.cells[-1][:1].isdigit():
        return False  # the usual row, told quickly
    first, *others = (at for at, cell in enumerate(row.cells) if cell)
    text = row.cells[first]
    under_names = first in (header.columns.get(role) for role in NAME_ROLES)
    if others:
        total = text.casefold() in ("total", "i alt", "sum") and not under_names
        if is_a_label(text):
            return True
        return total or all(BOILERPLATE.search(row.cells[at]) for at in others)
    if under_names:
        footer = first == 0 and header.is_long
        return bool(
            footer or FLEET_WORD.search(text) or BOILERPLATE.search(text) or race_in_title(text)
        )
    return first not in header.races
