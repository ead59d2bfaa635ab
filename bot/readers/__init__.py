"""Reading files: bytes in, series of races out. `formats` has a reader for each format.

The readers are imported when a file is read, as most commands want only `dates` or `cells`.
"""

from collections.abc import Mapping

from bot.readers.source import DEFAULT_CODE_PAGE, Source
from bot.readers.unknown_columns import UnknownColumns, UnknownColumnsError

__all__ = [
    "DEFAULT_CODE_PAGE",
    "begins_as_export",
    "decode",
    "read_file",
    "read_upload",
    "read_whole_export",
]


def read_file(
    data: bytes,
    named_columns: Mapping[str, str],
    code_page: str = DEFAULT_CODE_PAGE,
    charset: str | None = None,
) -> Source:
    """Return the series and races in a results file of any format, or raise `UserError`.

    `named_columns` holds the roles that the admin has given to headings. `charset` is the encoding
    that the file's web server stated, and `code_page` is used if the text is not Unicode and no
    server stated one.
    """
    from bot.readers.file import File, unpacked
    from bot.readers.formats import reader_of
    from bot.readers.review import reviewed

    file = File(unpacked(data), named_columns, code_page, charset)
    source = reader_of(file).extract(file)
    return source if source.exported else reviewed(source)


def read_upload(
    data: bytes, named_columns: Mapping[str, str], code_page: str
) -> Source | UnknownColumns:
    """Return the series and races in an uploaded file, or its table if the headings are unknown.

    The bot can then show the admin that table's columns, and ask which holds the boats or the
    places. Any other fault raises `UserError`. The arguments are as for `read_file`.
    """
    try:
        return read_file(data, named_columns, code_page)
    except UnknownColumnsError as error:
        return UnknownColumns(error.table, error.text)


def decode(data: bytes, code_page: str = DEFAULT_CODE_PAGE, charset: str | None = None) -> str:
    """Return a file's bytes as text, trying Unicode, the server's `charset`, then `code_page`."""
    from bot.readers.file import File

    return File(data, code_page=code_page, charset=charset).text


def begins_as_export(data: bytes) -> bool:
    """Return whether a file's first line is the row of headings that fleetodds' export writes."""
    from bot.readers.tables.export import is_export

    headings = data[:1000].decode("utf-8-sig", "replace").partition("\n")[0]
    return is_export(headings.strip().split(","))


def read_whole_export(data: bytes, code_page: str) -> Source:
    """Return the series in fleetodds' own export, without the usual limits on size.

    A club that has grown by many uploads may have an export that is larger than any one upload is
    allowed to be.
    """
    from bot.readers.formats.delimited import split_rows
    from bot.readers.tables.export import read_export

    top, *rows = split_rows(decode(data, code_page), ",", limit=len(data))
    return read_export(top, rows)
