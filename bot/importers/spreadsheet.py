"""XLSX and ODS workbooks."""

import datetime as dt
import io
import re
import zipfile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from bot.importers.source import MAX_UNPACKED_BYTES, check_rows
from bot.importers.tables import Sheet, clean_rows
from bot.text import UserError

MAX_CELLS = 6_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        _check_limits(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        tables = {}
        for name in shown:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            check_rows(sheet.height - 1)
            tables[name] = sheet.to_python(skip_empty_area=False)
    except (UserError, KeyboardInterrupt):
        raise
    except BaseException as error:  # the reader is native code, and its panics are no Exception
        raise UserError("file.damaged") from error
    return [
        Sheet(name, clean_rows((number, map(_as_text, row)) for number, row in enumerate(rows, 1)))
        for name, rows in tables.items()
    ]


def _check_limits(data: bytes) -> None:
    """Look before unpacking: the reader fills a whole rectangle, out to any stray cell."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError("file.too_big_unpacked", megabytes=MAX_UNPACKED_BYTES // 10**6)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                columns, height = {b"A"}, 0
                for cell in _FILLED_CELL.finditer(archive.read(name)):
                    columns.add(cell[1])
                    height = max(height, int(cell[2]))
                check_rows(height - 1)
                width = max(
                    sum((c - 64) * 26**n for n, c in enumerate(letters[::-1]))
                    for letters in columns
                )
                if width * height > MAX_CELLS:
                    raise UserError("file.stray_cell")


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        # Four decimals, so that 12.345 is not taken for a number with a thousands separator.
        return (
            str(int(cell))
            if cell.is_integer()
            else f"{cell:.4f}"
            if cell == round(cell, 3)
            else f"{cell:.9f}"
        )
    if isinstance(cell, dt.time):
        cell = dt.datetime.combine(dt.date.min, cell) - dt.datetime.min
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell)
