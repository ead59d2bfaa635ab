"""Bytes to series of races. The format is recognised by content, never by the file's name.

Each reader is imported when it is needed, as most commands want only `dates` or `cells`.
"""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence

from bot.importers.rows import Row
from bot.importers.source import MAX_UNPACKED_BYTES, Source, check_size, check_unpacked_size
from bot.text import UserError

DEFAULT_CODE_PAGE = "cp1252"
_AS_BROWSERS_READ = {"iso-8859-1": "sloppy-cp1252", "latin1": "sloppy-cp1252"}
_ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_REFUSED = {
    b"%PDF": "file.pdf",
    b"\xd0\xcf\x11\xe0": "file.old_office",
    b"\x89PNG": "file.picture",
    b"\xff\xd8\xff": "file.picture",
    b"GIF8": "file.picture",
    b"{\\rtf": "file.unknown_format",
}
_SAILWAVE_SERIES = re.compile(r'^"(?:ser|comp|race|scr)[a-z]+",".*","\d*","\d*"\s*$', re.MULTILINE)


def decode(data: bytes, code_page: str = DEFAULT_CODE_PAGE, charset: str | None = None) -> str:
    """The bytes as Unicode, else in the `charset` that their server states, else the code page."""
    import ftfy.bad_codecs  # noqa: F401 (registers the sloppy code pages)
    from bs4.dammit import UnicodeDammit

    try:
        name = codecs.lookup(code_page).name
        b"text".decode(name, "replace")  # base64 and the like are codecs too
    except (LookupError, ValueError):
        raise UserError("file.unknown_encoding", value=code_page) from None
    encodings = ["utf-8", f"sloppy-{name}", name]  # "sloppy" passes unassigned bytes
    if charset:
        encodings.insert(1, _AS_BROWSERS_READ.get(charset.lower(), charset))
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup
    if text is None or text.rstrip("\0").count("\0", 0, 1000) > 3:
        raise UserError("file.not_text")
    return text


def read_file(
    data: bytes,
    named_columns: Mapping[str, str],
    code_page: str = DEFAULT_CODE_PAGE,
    charset: str | None = None,
) -> Source:
    from bot.importers.formats.delimited import read_delimited
    from bot.importers.tables.sheets import read_sheets

    data = _unpacked(data)
    if data.startswith(_ZIP):
        from bot.importers.formats.workbook import read_workbook

        return read_sheets(read_workbook(data), named_columns)
    text = decode(data, code_page, charset)
    if not text.strip():
        raise UserError("file.empty")
    if re.match(r'\s*(?:\[\s*)?\{\s*["}]', text):
        from bot.importers.formats.manage2sail import read_manage2sail

        return read_manage2sail(text)
    if re.search(r"<(?:!doctype html|html|table|body)\b", text[:2000], re.IGNORECASE) or (
        text.lstrip().startswith("<") and re.search(r"<table\b", text, re.IGNORECASE)
    ):
        return _read_page(text, named_columns)
    if _SAILWAVE_SERIES.search(text[:2000]):
        raise UserError("file.sailwave_series")
    return read_sheets([read_delimited(text, named_columns)], named_columns)


def begins_as_export(data: bytes) -> bool:
    from bot.importers.tables.export import is_export

    headings = data[:1000].decode("utf-8-sig", "replace").partition("\n")[0]
    return is_export(headings.strip().split(","))


def read_whole_export(data: bytes, code_page: str) -> Source:
    """With no limit, as a club that has grown by many uploads is exported in one piece."""
    from bot.importers.formats.delimited import split_rows
    from bot.importers.tables.export import read_export

    top, *rows = split_rows(decode(data, code_page), ",", limit=len(data))
    return read_export(top, rows)


def read_table(data: bytes) -> Iterator[Sequence[Row]]:
    """Each way to see a plain table in the file: a workbook's sheets, or text per separator."""
    from bot.importers.formats.delimited import SEPARATORS, split_rows
    from bot.importers.formats.workbook import read_workbook

    data = _unpacked(data)
    if data.startswith(_ZIP):
        return (sheet.rows for sheet in read_workbook(data))
    text = decode(data)
    return (split_rows(text, separator) for separator in SEPARATORS)


def _unpacked(data: bytes) -> bytes:
    """The file's own bytes, unless it is too large or of a kind that holds no table."""
    check_size(len(data))
    if data.startswith(_GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise UserError("file.damaged") from None
        check_unpacked_size(len(data))
    for signature, refusal in _REFUSED.items():
        if data.startswith(signature):
            raise UserError(refusal)
    return data


def _read_page(text: str, named_columns: Mapping[str, str]) -> Source:
    from bot.importers.formats.halsail import is_halsail, read_halsail
    from bot.importers.formats.sailwave import is_sailwave, read_sailwave
    from bot.importers.formats.web_page import read_plain_page
    from bot.importers.markup import parse_page

    page = parse_page(text)
    if is_sailwave(page):
        return read_sailwave(page, named_columns)
    if is_halsail(page):
        return read_halsail(page, named_columns)
    if page.css_first("#ddRacingClasses") is not None:
        raise UserError("file.halsail_shell")
    if page.css_first("table") is None:
        raise UserError("file.no_tables")
    return read_plain_page(page, named_columns)
