"""Reading the files that a command is given."""

from pathlib import Path

from bot.importers import begins_as_export
from bot.importers.source import MAX_FILE_BYTES


def read_limited(path: Path) -> bytes:
    """One byte past the limit is enough to refuse a file."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def read_results(path: Path) -> bytes:
    """The same, but an export may have any size."""
    with path.open("rb") as file:
        start = file.read(MAX_FILE_BYTES + 1)
        return start + file.read() if begins_as_export(start) else start
