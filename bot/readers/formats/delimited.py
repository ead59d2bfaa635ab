"""CSV and TSV, with whichever separator makes sense of the headings."""

import csv
import io
from collections.abc import Iterator, Mapping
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
    return True  # any text that no other reader knows


def extract(file: File) -> Source:
    if file.is_json:
        raise UserError("file.other_json")
    return read_sheets([_sheet(file.text, file.named_columns)], file.named_columns)


def _sheet(text: str, named: Mapping[str, str]) -> Sheet:
    tops = {separator: _top(text, separator) for separator in SEPARATORS}

    def sense(separator: str) -> tuple[bool, int, int]:
        _, header = best_header(tops[separator], named)
        return header.likely, len(header.columns) + len(header.races), len(header.cells)

    separator = max(SEPARATORS, key=sense)
    if not sense(separator)[0] and _is_lined_up_with_spaces(text, named):
        raise UserError("file.fixed_width")
    exported = any(is_export(row.cells) for row in tops[separator])
    return Sheet("", split_rows(text, separator, MAX_EXPORT_ROWS if exported else MAX_ROWS))


def _is_lined_up_with_spaces(text: str, named: Mapping[str, str]) -> bool:
    lines = text[:10_000].splitlines()
    rows = clean_rows(enumerate(line.split() for line in lines if "  " in line.strip()))
    return best_header(rows, named)[1].likely


def split_rows(text: str, separator: str, limit: int = MAX_ROWS) -> list[Row]:
    rows = clean_rows(islice(_records(text, separator), limit + 2))
    check_rows(len(rows) - 1, limit)
    return rows


def _top(text: str, separator: str) -> list[Row]:
    records = []
    with suppress(UserError):  # a fault further down is reported once the separator is known
        for record in islice(_records(text.lstrip()[:1_000_000], separator), SEARCHED_ROWS):
            records.append(record)
    return clean_rows(records)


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
            if any(map(str.strip, record)):
                yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise UserError("row.open_quote", row=line) from None
