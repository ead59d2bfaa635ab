"""Reading the files that a command is given."""

from pathlib import Path

from bot.readers import begins_as_export
from bot.readers.source import MAX_FILE_BYTES


def read_limited(path: Path) -> bytes:
    """The file, up to one byte past the limit on size, which is enough to refuse it."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def read_results(path: Path) -> bytes:
    """A results file, limited likewise unless it is an export, which may have any size."""
    with path.open("rb") as file:
        start = file.read(MAX_FILE_BYTES + 1)
        return start + file.read() if begins_as_export(start) else start
