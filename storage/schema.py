"""Checking a database file and bringing it up to date."""

import sqlite3
from contextlib import closing
from importlib import import_module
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


def migrate(path: Path) -> None:
    """Apply each missing migration in one transaction with its version number."""
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
        connection.execute("PRAGMA secure_delete = ON")
        for version, script in enumerate(MIGRATIONS, start=1):
            connection.execute("BEGIN IMMEDIATE")
            # Read under the lock, since another process may be migrating too.
            if connection.execute("PRAGMA user_version").fetchone()[0] < version:
                for statement in script.read_text(encoding="utf-8").split(";\n"):
                    connection.execute(statement)
                if script.with_name(f"format_{version - 1}.py").exists():
                    import_module(f"storage.migrations.format_{version - 1}").move_rows(connection)
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {version}")
            connection.execute("COMMIT")
