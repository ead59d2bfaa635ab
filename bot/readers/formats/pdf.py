"""PDFs whose tables have ruled lines. The tables and the text between them are read as a sheet."""

from bot.readers.file import File
from bot.readers.source import Skipped, Source
from bot.readers.tables.sheets import read_sheets


def identify(file: File) -> bool:
    """Return whether the file is a PDF."""
    return file.data.startswith(b"%PDF")


def extract(file: File) -> Source:
    """Return the series in a PDF's ruled tables, or raise `UserError` if a boat might be lost."""
    from bot.readers.printed.sheet import as_sheet  # pdfplumber takes 0.1 s to import

    skipped: list[Skipped] = []
    source = read_sheets([as_sheet(file.data, file.named_columns, skipped)], file.named_columns)
    source.skipped += skipped
    return source
