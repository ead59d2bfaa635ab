"""Reading the files that a command is given."""

from pathlib import Path

from bot.importers.source import MAX_FILE_BYTES


def read_limited(path: Path) -> bytes:
    """One byte past the limit is enough to refuse a file."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)
