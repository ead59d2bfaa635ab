"""A reader for each format. To add one, write its module and list it in `READERS`."""

from typing import Protocol

from bot.readers.file import File
from bot.readers.formats import (
    delimited,
    halsail,
    manage2sail,
    pdf,
    sail_scoring,
    sailwave,
    unsupported,
    web_page,
    workbook,
)
from bot.readers.source import Source


class Reader(Protocol):
    """What a format's module provides."""

    def identify(self, file: File) -> bool:
        """Return whether the file is in this format, judged by its content and never its name."""

    def extract(self, file: File) -> Source:
        """Return the series as the file states them, or raise `UserError` saying what is wrong."""


# The first to identify a file reads it, so a program's pages come before web pages in general.
READERS: tuple[Reader, ...] = (
    workbook,
    pdf,
    unsupported,
    manage2sail,
    sail_scoring,
    sailwave,
    halsail,
    web_page,
    delimited,
)


def reader_of(file: File) -> Reader:
    """Return the module that reads this file's format."""
    return next(reader for reader in READERS if reader.identify(file))
