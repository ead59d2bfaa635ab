"""CSV and TSV, with whichever separator makes sense of the headings."""

import csv
import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from bot.importers.rows import Row
from bot.importers.sheets import read_sheets
from bot.importers.source import MAX_ROWS, Source, check_rows
from bot.importers.tables import SEARCHED_ROWS, Sheet, best_header, clean_rows
from bot.text import UserError

SEPARATORS = ",;\t|"


def read_delimited(text: str, named: Mapping[str, str]) -> Source:
    def sense(separator: str) -> tuple[bool, int, int]:
        top = []
        with suppress(UserError):  # a fault further down is reported once the separator is known
            for record in islice(_records(text, separator), SEARCHED_ROWS):
                top.append(record)
        _, header = best_header(clean_rows(top), named)
        return header.likely, len(header.columns) + len(header.races), len(header.cells)

    return read_sheets([Sheet("", split_rows(text, max(SEPARATORS, key=sense)))], named)


def split_rows(text: str, separator: str) -> list[Row]:
    check_rows(sum(1 for _ in islice(_records(text, separator), MAX_ROWS + 2)) - 1)
    return clean_rows(_records(text, separator))


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            # A quote that is never closed swallows the rows below it.
            if reader.line_num > line and any(
                "\n" in cell and cell.count(separator) >= max(len(record), 2) for cell in record
            ):
                raise UserError("row.open_quote", row=line)
            if any(record):
                yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise UserError("row.open_quote", row=line) from None
