"""The full check of a database file. Opening one makes only the quick check."""

import sqlite3
from contextlib import closing
from pathlib import Path

from storage.bodies import digest_of
from storage.errors import StorageError, reporting_faults
from storage.schema import BUSY_SECONDS


def require_sound(path: Path) -> None:
    """Raise `damaged` unless every page, index, reference and text in the file is whole."""
    with reporting_faults(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        connection.execute("BEGIN")  # one state of the file, whatever is saved meanwhile
        if not path.stat().st_size:  # which SQLite takes for a new database
            raise StorageError("damaged", path)
        if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise StorageError("damaged", path)
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            raise StorageError("damaged", path)
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        for (table,) in tables.fetchall():
            # SQLite never checks that text is UTF-8, but fetching it does.
            for row in connection.execute(f'SELECT * FROM "{table}"'):
                if table == "bodies" and row[1] != digest_of(row[2]):
                    raise StorageError("damaged", path)
