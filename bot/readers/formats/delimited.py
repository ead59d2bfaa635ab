"""CSV and TSV, with whichever separator makes sense of the headings."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from bot.readers.file import File
from bot.readers.rows import Row, clean_rows
from bot.readers.source import MAX_EXPORT_ROWS, MAX_ROWS, Source, check_rows
from bot.readers.tables.blocks import SEARCHED_ROWS, Sheet, best_header
from bot.readers.tables.export import is_export
from bot.readers.tables.sheets import read_sheets
from bot.text import UserError

SEPARATORS = ",;\t|"


def identify(file: File) -> bool:
    """Return True: any text that no other reader knows is tried as CSV."""
    return True


def extract(file: File) -> Source:
    """Return the series in a CSV or TSV file, or raise `UserError` saying what is wrong."""
    if file.is_json:
        raise UserError("file.other_json")
    return read_sheets([_sheet(file.text, file.named_columns)], file.named_columns)


def _sheet(text: str, named: Mapping[str, str]) -> Sheet:
    """Split the text into rows and cells, with the separator under which most headings are known.

    `named` holds the roles that the admin has given to headings.
    """
    tops = {separator: _top(text, separator) for separator in SEPARATORS}

    def sense(separator: str) -> tuple[bool, int, int]:
        """Return a sort key for how well the header is understood with this separator."""
        _, header = best_header(tops[separator], named)
        return header.likely, len(header.columns) + len(header.races), len(header.cells)

    separator = max(SEPARATORS, key=sense)
    if not sense(separator)[0]:  # the headings are unknown, so only the rows' shape can tell
        if _is_lined_up_with_spaces(text, named):
            raise UserError("file.fixed_width")
        separator = max(SEPARATORS, key=lambda other: _cells_in_even_rows(tops[other]))
    exported = any(is_export(row.cells) for row in tops[separator])
    return Sheet("", split_rows(text, separator, MAX_EXPORT_ROWS if exported else MAX_ROWS))


def _cells_in_even_rows(rows: Sequence[Row]) -> int:
    """Return the size in cells of the largest group of rows that are equally wide and split."""
    widths = Counter(row.width for row in rows if row.width > 1)
    return max((width * count for width, count in widths.items()), default=0)


def _is_lined_up_with_spaces(text: str, named: Mapping[str, str]) -> bool:
    """Return whether the text is a table of results whose columns are lined up with spaces.

    Such a file is refused, since a space may as well be inside a name.
    """
    lines = text[:10_000].splitlines()
    rows = clean_rows(enumerate(line.split() for line in lines if "  " in line.strip()))
    return best_header(rows, named)[1].likely


def split_rows(text: str, separator: str, limit: int = MAX_ROWS) -> list[Row]:
    """Return the non-empty rows of CSV text. Raises `UserError` if there are more than `limit`."""
    rows = clean_rows(islice(_records(text, separator), limit + 2))
    check_rows(len(rows) - 1, limit)
    return rows


def _top(text: str, separator: str) -> list[Row]:
    """Return the first rows of CSV text, split at this separator, to look for the header in."""
    records = []
    with suppress(UserError):  # a fault further down is reported once the separator is known
        for record in islice(_records(text.lstrip()[:1_000_000], separator), SEARCHED_ROWS):
            records.append(record)
    return clean_rows(records)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each non-empty row of CSV text.

    Raises `UserError` if a quotation mark is never closed.
    """
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            # A quote that is never closed swallows the rows below it.
            if reader.line_num > line and any(
                "\n" in cell and cell.count(separator) >= max(len(record), 2) for cell in record
            ):
                raise UserError("row.open_quote", row=line)
            if any(map(str.strip, record)):
                yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise UserError("row.open_quote", row=line) from None
