"""Bytes to races. The format is recognised by content, never by the file's name."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence

import charset_normalizer

from bot.importers.delimited import SEPARATORS, read_delimited, split_rows
from bot.importers.halsail import is_halsail, read_halsail
from bot.importers.manage2sail import read_manage2sail
from bot.importers.pages import parse_page, read_plain_page
from bot.importers.rows import Row
from bot.importers.sailwave import is_sailwave, read_sailwave
from bot.importers.sheets import read_sheets
from bot.importers.source import Source, check_size
from bot.importers.spreadsheet import read_workbook
from bot.text import UserError

DEFAULT_CODE_PAGE = "cp1252"
ZIP = b"PK\x03\x04"


def decode(data: bytes, code_page: str = DEFAULT_CODE_PAGE) -> str:
    try:
        allowed = ["utf_8", "utf_16", codecs.lookup(code_page).name]
    except LookupError:
        raise UserError("file.unknown_encoding", value=code_page) from None
    text = charset_normalizer.from_bytes(data, cp_isolation=allowed, threshold=10).best()
    if text is None:
        raise UserError("file.not_text")
    return str(text)


def read_file(
    data: bytes, named_columns: Mapping[str, str], code_page: str = DEFAULT_CODE_PAGE
) -> Source:
    check_size(len(data))
    if data.startswith(ZIP):
        return read_sheets(read_workbook(data), named_columns)
    if data.startswith((b"%PDF", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff")):
        raise UserError("file.unknown_format")
    text = decode(data, code_page)
    if re.match(r'\s*\[?\s*\{\s*["}]', text):
        return read_manage2sail(text)
    if text.lstrip().startswith("<") and re.search(r"<(?:html|table|body)", text, re.IGNORECASE):
        page = parse_page(text)
        if is_sailwave(page):
            return read_sailwave(page, named_columns)
        return (read_halsail if is_halsail(page) else read_plain_page)(page, named_columns)
    return read_delimited(text, named_columns)


def read_table(data: bytes) -> Iterator[Sequence[Row]]:
    """Each way to see a plain table in the file: a workbook's sheets, or text per separator."""
    check_size(len(data))
    if data.startswith(ZIP):
        return (sheet.rows for sheet in read_workbook(data))
    text = decode(data)
    return (split_rows(text, separator) for separator in SEPARATORS)
