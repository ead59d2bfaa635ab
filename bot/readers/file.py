"""A file as it arrived, and the ways in which a reader may look at it."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import ftfy.bad_codecs  # noqa: F401 (its "sloppy" code pages pass unassigned bytes, as browsers do)
from bs4.dammit import UnicodeDammit

from bot.readers.markup import Page, parse_page
from bot.readers.source import (
    DEFAULT_CODE_PAGE,
    MAX_UNPACKED_BYTES,
    check_size,
    check_unpacked_size,
)
from bot.text import UserError

_GZIP = b"\x1f\x8b"
# A server that says Latin-1 nearly always means Windows-1252, and browsers read it so.
_AS_BROWSERS_READ = {"iso-8859-1": "sloppy-cp1252", "latin1": "sloppy-cp1252"}


@dataclass
class File:
    """A file's bytes, with what the admin and the server have said about them."""

    data: bytes
    named_columns: Mapping[str, str] = field(default_factory=dict)  # roles, by heading key
    code_page: str = DEFAULT_CODE_PAGE
    charset: str | None = None  # as its server states

    @cached_property
    def text(self) -> str:
        """Return the bytes as text, trying Unicode, the server's charset, then the code page.

        Raises `UserError` for a binary file, which shows by its zero bytes.
        """
        code_page = _codec_name(self.code_page)
        if not self.data:
            return ""
        encodings = ["utf-8", f"sloppy-{code_page}", code_page]
        if self.charset:
            encodings.insert(1, _AS_BROWSERS_READ.get(self.charset.lower(), self.charset))
        text = UnicodeDammit(self.data, user_encodings=encodings).unicode_markup
        if text is None or text.rstrip("\0").count("\0", 0, 1000) > 3:
            raise UserError("file.not_text")
        return text

    @cached_property
    def is_json(self) -> bool:
        """Return whether the file begins as JSON does, even if it is cut short."""
        return re.match(r'\s*(?:\[\s*)*(?:\{\s*["}]|\[\s*["\]])', self.text) is not None

    @cached_property
    def is_html(self) -> bool:
        """Return whether the file is a web page, or a piece of one that holds a table."""
        if re.search(r"<(?:!doctype html|html|table|body|pre)\b", self.text[:2000], re.IGNORECASE):
            return True
        has_table = re.search(r"<table\b", self.text, re.IGNORECASE) is not None
        return has_table and self.text.lstrip().startswith("<")

    @cached_property
    def page(self) -> Page:
        """Return the file parsed as a web page."""
        return parse_page(self.text)


def _codec_name(code_page: str) -> str:
    """Return Python's name for a code page, or raise `UserError` if it is no text encoding."""
    try:
        b"text".decode(code_page, "replace")  # base64 and the like are codecs too
    except (LookupError, ValueError):
        raise UserError("file.unknown_encoding", value=code_page) from None
    return codecs.lookup(code_page).name


def unpacked(data: bytes) -> bytes:
    """Return a file's bytes, unzipped if it is gzipped. Raises `UserError` if it is too large."""
    check_size(len(data))
    if not data.startswith(_GZIP):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UserError("file.damaged") from None
    check_unpacked_size(len(data))
    return data
