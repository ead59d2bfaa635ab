"""The formats of a database file, and checking which one a file has."""

import sqlite3
from contextlib import closing
from pathlib import Path

from storage.errors import StorageError

APPLICATION_ID = 0x464C4F44  # "FLOD"
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
BUSY_SECONDS = 30


def checked_version(path: Path) -> int:
    """The format version of a sound fleetodds database; 0 if it is new. Changes nothing."""
    if not path.exists():
        return 0
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        owner, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise StorageError("foreign", path)
        if version > len(MIGRATIONS):
            raise StorageError("newer", path)
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise StorageError("damaged", path)
    return int(version)
