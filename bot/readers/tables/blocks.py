"""Cutting a sheet into blocks: each a header, the titles above it and the rows under it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from bot.names import name_key
from bot.readers.cells import KNOWN_CODES, score_in
from bot.readers.headings import NAME_KEYS, NAME_ROLES, Header, heading_key, read_header
from bot.readers.rows import Row, padded
from bot.readers.source import Skipped, check_cells
from bot.readers.titles import (
    BOILERPLATE,
    FLEET_WORD,
    TIME_OF_YEAR,
    is_a_label,
    labelled_cells,
    read_title,
)

SEARCHED_ROWS = 100  # for the first header
_COMPARED_ROWS = 50  # enough of a table to see who its boats are, and whether it has a winner
# What a printed table has at a page break: `Page 2`, or `continued`.
_PAGE_MARK = re.compile(r"\b(?:page|side) \d|\bcont(?:inued|'?d)\b|\bfortsat\b", re.IGNORECASE)


class Sheet(NamedTuple):
    """The rows of a CSV file, of one sheet of a workbook, or of a web page."""

    name: str
    rows: Sequence[Row]


@dataclass
class Block:
    """One table of a sheet, with the rows of titles between it and the table before."""

    sheet: str
    above: Sequence[Row]
    header: Header
    width: int  # of the header's row, with its empty cells
    rows: list[Row] = field(default_factory=list)
    below: Sequence[Row] = ()  # the titles between the header and the first of the rows

    @cached_property
    def titles(self) -> list[str]:
        """Return the texts of the titles over this table.

        A row is one title, but a pair such as `Class | Solo`, or a `Results as of ...`, is a title
        of its own.
        """
        titles = []
        for row in (*self.above, *self.below):
            stamps = [cell for cell in row.cells if BOILERPLATE.search(cell)]
            others = [cell for cell in row.cells if cell and cell not in stamps]
            titles += labelled_cells(others) or [" ".join(others)]
            titles += stamps
        return [title for title in titles if title]

    def boats(self) -> set[str]:
        """Return the name keys of the table's boats: by name, else helm, else sail number."""
        role = next(role for role in NAME_ROLES if role in self.header.columns)
        return {name_key(name) for name in {self.header.cell(row.cells, role) for row in self.rows}}

    def marks(self, at: int) -> list[float]:
        """Return the places or points in column `at`, leaving out those that come with a code."""
        scores = (score_in(row.cells[at]) for row in self.rows if at < len(row.cells))
        return [score.points for score in scores if score.points and not score.code]


def best_header(rows: Sequence[Row], named: Mapping[str, str]) -> tuple[int, Header]:
    """Return the index and header of the first row that looks like the headings of a results table.

    If no row does, return the one with most known headings, for the error message to show.
    """
    headers = []
    for at, row in enumerate(rows[:SEARCHED_ROWS]):
        header = read_header(row.cells, named)
        if header.likely and not _labels_a_race(row):
            return at, header
        headers.append((at, header))
    return max(
        headers,
        key=lambda found: (len(found[1].columns), sum(map(bool, found[1].cells))),
        default=(0, Header([], {}, {})),
    )


def _labels_a_race(row: Row) -> bool:
    """Return whether the row is a race's title in labelled cells, like `Class | Solo | Race | 3`.

    Its labels are also known headings, so it could be mistaken for a header.
    """
    return any(read_title(title).names_a_race for title in labelled_cells(row.cells))


def cut_into_blocks(sheet: Sheet, named: Mapping[str, str], skipped: list[Skipped]) -> list[Block]:
    """Return the tables in a sheet, each with its header, its titles and its rows.

    A table that a page break or a note interrupts is returned as one.
    """
    blocks: list[Block] = []
    for piece in _pieces(sheet, named):
        if blocks and (not piece.rows or _continues(blocks[-1], piece)):
            blocks[-1].rows += piece.rows
            skipped += [Skipped("rows", str(row.number)) for row in (*piece.above, *piece.below)]
        else:
            blocks.append(piece)
    if sheet.rows and not blocks:
        skipped.append(Skipped("sheets", sheet.name))
    return [_squared(block) for block in blocks]


def _pieces(sheet: Sheet, named: Mapping[str, str]) -> Iterator[Block]:
    """Yield the sheet in pieces, cut at every header and at every title between rows.

    A piece with no header of its own has the header of the piece before.
    """
    start, header = best_header(sheet.rows, named)
    if not header.likely:
        return
    top = sheet.rows[start]
    name_headings = _spellings_of_name_headings(sheet.rows[start:])
    piece = Block(sheet.name, sheet.rows[:start], header, top.width)
    titles: list[Row] = []
    for row in sheet.rows[start + 1 :]:
        could_be_header = row.spans == top.spans and not name_headings.isdisjoint(row.cells)
        if could_be_header and (again := _as_header(row, piece.header, named)):
            while piece.rows and _heads_a_table(piece.rows[-1], piece.header):
                titles.insert(0, piece.rows.pop())
            yield piece
            piece = Block(sheet.name, titles, again, row.width)
            titles = []
        elif _is_title(row, piece.header):
            titles.append(row)
        elif not piece.rows:
            piece = replace(piece, rows=[row], below=titles)
            titles = []
        elif titles:
            yield piece
            piece = Block(sheet.name, titles, piece.header.without(), piece.width, [row])
            titles = []
        else:
            piece.rows.append(row)
    yield piece
    yield Block(sheet.name, titles, piece.header, piece.width)


def _heads_a_table(row: Row, header: Header) -> bool:
    """Return whether a row just above a new header is that table's title, and not a boat.

    `header` is that of the table before, whose last boat the row would otherwise be.
    """
    filled = [cell for cell in row.cells if cell]
    if len(filled) == 1:
        return True
    if header.is_long:
        return False  # its rows begin with a fleet or a date
    first = read_title(filled[0])
    has_a_result = any(
        score.points or score.code in KNOWN_CODES for score in map(score_in, filled[1:])
    )
    return bool(first.fleet or first.names_a_race) and not has_a_result


def _continues(block: Block, piece: Block) -> bool:
    """Return whether `piece` is the rest of the table in `block`, and not a new table.

    It needs the same headings. It is a new table if it has a winner of its own, or if a new title
    stands over it and its places do not run on from the block's.
    """
    header = block.header
    if piece.header.cells != header.cells:
        return False
    new_titles = [
        title
        for title in piece.titles
        if title not in block.titles and not BOILERPLATE.search(title)
        if not _PAGE_MARK.search(title)
    ]
    if len(block.rows) > _COMPARED_ROWS:  # a long table may be interrupted very often
        block = replace(block, rows=[*block.rows[:_COMPARED_ROWS], block.rows[-1]])
    if header.is_long:
        return not any(_adds_to_the_columns(title, block, piece) for title in new_titles)
    rank = header.columns.get("rank", header.columns.get("place"))
    if _each_has_a_winner(block, piece, list(header.races) if rank is None else [rank]):
        # With no title to tell two races apart, they stay one, which is refused with the cause.
        return not piece.titles and not header.is_grid
    if not new_titles:
        return True
    races = list(header.races)
    if _each_has_a_winner(block, piece, races):
        return False
    if rank is None:
        runs_on = _each_has_a_winner(block, block, races)  # the piece has only lower places
    else:
        runs_on = min(piece.marks(rank), default=0) >= max(block.marks(rank), default=1)
    return runs_on and block.boats().isdisjoint(piece.boats())


def _adds_to_the_columns(title: str, block: Block, piece: Block) -> bool:
    """Return whether a title between rows names a fleet, series or date that no column gives.

    The table has a row per boat and race. `block` is its part above the title, and `piece` the part
    below.
    """
    titled = read_title(title)
    said = {"course": titled.fleet, "series": titled.series, "date": titled.date}
    if titled.name and not any(said.values()) and _begins_a_race(block, piece):
        if TIME_OF_YEAR.search(titled.name):
            said["series"] = titled.name
        elif "class" not in block.header.columns and block.boats().isdisjoint(piece.boats()):
            said["course"] = titled.name
    return any(value and role not in block.header.columns for role, value in said.items())


def _begins_a_race(block: Block, piece: Block) -> bool:
    """Return whether the first row of `piece` starts a new race, and not more of `block`'s last."""
    header = block.header
    if not block.rows or len(piece.boats()) < 2:
        return False
    if "place" in header.columns:
        return score_in(header.cell(piece.rows[0].cells, "place")).points == 1
    last, first = block.rows[-1].cells, piece.rows[0].cells
    return any(header.cell(first, r) not in ("", header.cell(last, r)) for r in ("date", "race"))


def _each_has_a_winner(block: Block, other: Block, columns: Sequence[int]) -> bool:
    """Return whether both blocks have a first place in most of the `columns` that both fill."""
    best = [
        max(min(ours), min(theirs))
        for at in columns
        if (ours := block.marks(at)) and (theirs := other.marks(at))
    ]
    return sum(place <= 1 for place in best) * 2 > len(best)


def _spellings_of_name_headings(rows: Sequence[Row]) -> set[str]:
    """Return the cell texts in these rows that could be headings, such as `Boat` or `HELM`.

    They are the known headings for names, and those of the first row. A row with none of them need
    not be checked for being a header, which saves time.
    """
    texts = {cell for row in rows for cell in row.cells}
    wanted = NAME_KEYS.union(map(heading_key, rows[0].cells))
    return {text for text in texts if text[:1].isalpha() and heading_key(text) in wanted}


def _as_header(row: Row, above: Header, named: Mapping[str, str]) -> Header | None:
    """Return the row as a header if it starts another table, or None if it is an ordinary row.

    A boat may be called `Skipper`, so the row must resemble the header `above`, or else have
    several known headings and no numbers.
    """
    header = read_header(row.cells, named)
    if not header.likely or _labels_a_race(row):
        return None
    same_kind = header.is_grid == above.is_grid
    if same_kind and len(header.columns) * 2 > len(above.columns):
        return header
    well_known = len(header.columns) > 2 or (header.usable and not same_kind)
    has_numbers = any(row.cells[at][:1].isdigit() for at in header.unused)
    return header if well_known and not has_numbers else None


def _is_title(row: Row, header: Header) -> bool:
    """Return whether a row inside a table is a title, a note or a total, and not a boat's row.

    A lone text in the column of names is taken as a boat with no result, unless it reads like a
    title.
    """
    if row.spans and not _has_a_result(row):
        return True
    if len(row.cells) > 2 and all(row.cells[:3]) and row.cells[-1][:1].isdigit():
        return False  # the usual row, told quickly
    first, *others = (at for at, cell in enumerate(row.cells) if cell)
    text = row.cells[first]
    under_names = first in (header.columns.get(role) for role in NAME_ROLES)
    if others:
        is_total = text.casefold() in ("total", "i alt", "sum") and not under_names
        only_stamps = all(BOILERPLATE.search(row.cells[at]) for at in others)
        return is_total or only_stamps or is_a_label(text)
    if not under_names:
        return first not in header.races
    is_footer = first == 0 and header.is_long
    has_title_words = bool(FLEET_WORD.search(text) or BOILERPLATE.search(text))
    return is_footer or has_title_words or read_title(text).names_a_race


def _has_a_result(row: Row) -> bool:
    """Return whether a row of merged cells has a place or a code, as when `DNF` spans the times."""
    has_code = any(cell.upper() in KNOWN_CODES for cell in row.cells)
    return len(row.cells) > 1 and (has_code or row.cells[0][:1].isdecimal())


def _squared(block: Block) -> Block:
    """Pad the block's header and rows with blanks to the same width, and return the block.

    A row with more cells than the header stays longer, so that it can be reported.
    """
    widths = (len(row.cells) for row in block.rows if len(row.cells) <= block.width)
    width = max(len(block.header.cells), max(widths, default=0))
    check_cells(width * len(block.rows))
    block.header = replace(block.header, cells=padded(block.header.cells, width))
    block.rows = [
        row if len(row.cells) >= width else row._replace(cells=padded(row.cells, width))
        for row in block.rows
    ]
    return block
