"""XLSX and ODS workbooks."""

import datetime as dt
import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from bot.readers.cells import Typed
from bot.readers.file import File
from bot.readers.formats.hidden_columns import hidden_columns, without_hidden_names
from bot.readers.rows import clean_rows
from bot.readers.source import Source, check_cells, check_rows, check_unpacked_size
from bot.readers.tables.blocks import Sheet
from bot.readers.tables.sheets import read_sheets
from bot.text import UserError

_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<\w+:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/?)>")
_ODS_REPEAT = re.compile(rb"""-repeated\s*=\s*["'](\d{1,12})""")


def identify(file: File) -> bool:
    """Return whether the file is a zip archive, as XLSX and ODS workbooks are."""
    return file.data.startswith(b"PK\x03\x04")


def extract(file: File) -> Source:
    """Return the series in a workbook's visible sheets."""
    return read_sheets(visible_sheets(file.data), file.named_columns)


def visible_sheets(data: bytes) -> list[Sheet]:
    """Return the workbook's unhidden sheets, or raise `UserError` if it is damaged or huge."""
    try:
        _check_limits(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        hidden = hidden_columns(data)
        sheets = []
        for position, about in enumerate(workbook.sheets_metadata):
            if about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = clean_rows(_rows(sheet))
                if sheet.start and position in hidden:
                    rows = without_hidden_names(rows, hidden[position], sheet.start[1])
                sheets.append(Sheet(about.name, rows))
                check_rows(sum(len(loaded.rows) - 1 for loaded in sheets))
    except (UserError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # the reader is native code, and its panics are no Exception
        raise UserError("file.damaged") from error
    return sheets


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    """Yield the row number and the cells, as text, of each non-empty row of a sheet."""
    first_row = sheet.start[0] + 1 if sheet.start else 1
    for number, row in enumerate(sheet.to_python(skip_empty_area=True), first_row):
        if row.count("") < len(row):
            yield number, [cell if isinstance(cell, str) else _as_text(cell) for cell in row]


def _check_limits(data: bytes) -> None:
    """Raise `UserError` if the archive is not a workbook, or would be too large once it is loaded.

    A sheet is loaded as a full rectangle, so one stray cell far away can take gigabytes.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        if not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
            raise UserError("file.unknown_format")  # such as a Word document
        cells = 0
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                cells += _xlsx_area(archive.read(name))
            elif name == "content.xml":
                cells += _ods_area(archive.read(name))
            check_cells(cells)


def _xlsx_area(sheet: bytes) -> int:
    """Return how many cells are in the rectangle around the filled ones, in an XLSX sheet's XML."""
    letters = set()
    rows = set()
    for cell in _XLSX_CELL.finditer(sheet):
        letters.add(cell[1])
        rows.add(int(cell[2]))
    if not rows:
        return 0
    columns = [_column_number(name) for name in letters]
    return (max(columns) - min(columns) + 1) * (max(rows) - min(rows) + 1)


def _column_number(letters: bytes) -> int:
    """Return the number of a spreadsheet column from its letters: A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _ods_area(content: bytes) -> int:
    """Return how many cells an ODS file's XML has, counting each sheet to its last filled cell.

    ODS writes a run of equal cells or rows once, with a count.
    """
    areas = [0]
    row = 0
    column = 0
    width = 0
    for tag in _ODS_TAG.finditer(content):
        repeated = _ODS_REPEAT.search(tag[2])
        count = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            areas.append(0)
            row = 0
            width = 0
        elif tag[1] == b"table-row":
            row += count
            column = 0
        else:
            column += count
            if b"value" in tag[2] or not tag[2].endswith(b"/"):
                width = max(width, column)
                areas[-1] = row * width
    return sum(areas)


def _as_text(cell: object) -> str:
    """Return a spreadsheet cell as text. A number or duration keeps its value too, as `Typed`."""
    if isinstance(cell, float):
        return Typed.of(cell, f"{cell:.9f}".rstrip("0").rstrip("."))
    if isinstance(cell, dt.time):
        cell = dt.datetime.combine(dt.date.min, cell) - dt.datetime.min
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(int(cell.total_seconds()), 60)
        text = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        return Typed.of(cell, text + (f".{cell.microseconds:06}" if cell.microseconds else ""))
    return str(cell)
