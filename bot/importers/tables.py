"""Finding the tables among a sheet's titles, notes and empty rows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.importers.cells import from_spreadsheet_text
from bot.importers.dates import heading_year, looks_like_date, split_label
from bot.importers.entrants import Heat, name_boats
from bot.importers.grid import read_grid
from bot.importers.headings import NAME_ROLES, Header, heading_key, read_header
from bot.importers.long_table import read_long_table
from bot.importers.rows import Row
from bot.importers.source import Skipped, Source, SourceRace
from bot.names import tidy
from bot.text import UserError
from model.results import race_number

SEARCHED_ROWS = 100  # for the first header
FLEET_WORD = re.compile(r"\b(?:fleet|division|class|klasse)\b|bane\b", re.IGNORECASE)
_BOILERPLATE = re.compile(r"as of|sailed:|discards|entries:|^sep=", re.IGNORECASE)


class Sheet(NamedTuple):
    name: str
    rows: Sequence[Row]


@dataclass
class _Table:
    sheet: str
    titles: list[str]
    header: Header
    rows: list[Row] = field(default_factory=list)


def clean_rows(rows: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    cleaned = (
        Row(number, [from_spreadsheet_text(tidy(cell)) for cell in row]) for number, row in rows
    )
    return [row for row in cleaned if any(row.cells)]


def best_header(rows: Sequence[Row], named: Mapping[str, str]) -> tuple[int, Header]:
    """The first usable header and its index, or else the row that comes closest."""
    headers = [read_header(row.cells, named) for row in rows[:SEARCHED_ROWS]] or [
        Header([], {}, {})
    ]
    usable = next((at for at, header in enumerate(headers) if header.usable), None)
    if usable is None:
        usable = max(
            range(len(headers)),
            key=lambda at: (len(headers[at].columns), sum(map(bool, headers[at].cells))),
        )
    return usable, headers[usable]


def read_sheets(sheets: Sequence[Sheet], named: Mapping[str, str]) -> Source:
    skipped: list[Skipped] = []
    tables = [table for sheet in sheets for table in _tables(sheet, named, skipped)]
    if not tables:
        _, closest = best_header(sheets[0].rows if sheets else [], named)
        raise UserError(
            "file.no_header", headings=[cell[:30] for cell in closest.cells if cell][:12]
        )
    heats: list[Heat] = []
    for table in tables:
        header, given = table.header, _given_by_titles(table, several=len(tables) > 1)
        if header.is_grid:
            heats += read_grid(header, table.rows, given.fleet, skipped)
        else:
            heats += read_long_table(header, table.rows, given, skipped)
        skipped += [
            Skipped("columns", header.cells[at][:30]) for at in header.unused if header.cells[at]
        ]
    year = heading_year([title for table in tables for title in table.titles])
    series = all(table.header.is_grid for table in tables)
    return Source(name_boats(heats), skipped, series, year if series else None)


def _tables(sheet: Sheet, named: Mapping[str, str], skipped: list[Skipped]) -> Iterator[_Table]:
    start, header = best_header(sheet.rows, named)
    if not header.usable:
        skipped.extend([Skipped("sheets", sheet.name)] if sheet.rows else [])
        return
    table = _Table(
        sheet.name, [" ".join(filter(None, row.cells)) for row in sheet.rows[:start]], header
    )
    name_heading = next(header.key(role) for role in NAME_ROLES if role in header.columns)
    titles: list[Row] = []
    for row in sheet.rows[start + 1 :]:
        header = table.header
        again = any(heading_key(cell) == name_heading for cell in row.cells) and _as_header(
            row, header, named
        )
        if not again and _is_title(row, header):
            titles.append(row)
            continue
        texts = [" ".join(filter(None, title.cells)) for title in titles]
        # A long table that names its own races only repeats its header at a page break.
        self_named = not header.is_grid and {"race", "date"} & header.columns.keys()
        subtitled = (
            any(FLEET_WORD.search(text) for text in texts) and "course" not in header.columns
        )
        if (
            subtitled
            or (again and again.cells != header.cells)
            or (not self_named and (texts or (again and header.is_grid)))
        ):
            yield table
            table = _Table(sheet.name, texts, again or header)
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


def _as_header(row: Row, above: Header, named: Mapping[str, str]) -> Header | None:
    header = read_header(row.cells, named)
    alike = header.is_grid == above.is_grid and len(header.columns) * 2 > len(above.columns)
    return header if header.usable and alike else None


def _is_title(row: Row, header: Header) -> bool:
    """Text in the first cell with no result beside it; in a table of names, not just a name."""
    filled = [at for at, cell in enumerate(row.cells) if cell]
    if len(filled) > 1:
        return row.cells[filled[0]].casefold() in ("total", "i alt", "sum") and filled[0] not in (
            header.columns.get(role) for role in NAME_ROLES
        )
    text = row.cells[filled[0]]
    if filled[0] in (header.columns.get(role) for role in NAME_ROLES):
        return bool(
            FLEET_WORD.search(text)
            or _BOILERPLATE.search(text)
            or _race_title(text)
            or (filled[0] == 0 and not header.is_grid and len(header.columns) > 2)
        )
    return not (header.is_grid and filled[0] in header.races)


def _race_title(title: str) -> tuple[str, str] | None:
    label, date = split_label(title)
    return (
        (label, date)
        if (race_number(label) is not None and not label.isdigit()) or looks_like_date(title)
        else None
    )


def _given_by_titles(table: _Table, several: bool) -> SourceRace:
    """A title names a race if it reads as one, and a fleet if it says so or has a neighbour."""
    given, columns = SourceRace(), table.header.columns
    titles = [title for title in table.titles if not _BOILERPLATE.search(title)]
    titles = ([table.sheet] if several and table.sheet else []) + titles
    if not table.header.is_grid and not {"race", "date"} & columns.keys():
        for title in list(titles):
            if race := _race_title(title):
                given.label, given.date = race[0] or given.label, race[1] or given.date
                titles.remove(title)
    if "course" not in columns:
        fleets = [title for title in titles if FLEET_WORD.search(title)]
        own_races = table.header.is_grid or not (
            given.label or given.date or {"race", "date"} & columns.keys()
        )
        given.fleet = (fleets or (titles if several and own_races else []) or [""])[-1]
    return given
