"""Bringing a database file up to the present format."""

import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

from storage import backup, schema


def upgrade(path: Path) -> None:
    """Back the database up and apply every migration that it lacks, all in one transaction."""
    with closing(sqlite3.connect(path, timeout=schema.BUSY_SECONDS, isolation_level=None)) as sql:
        sql.execute("PRAGMA secure_delete = ON")
        # The bot and a terminal command may start together. The second waits here, and then
        # finds nothing to do. Without the lock it would back up the upgraded file over the old.
        sql.execute("BEGIN IMMEDIATE")
        (version,) = sql.execute("PRAGMA user_version").fetchone()
        if 0 < version < len(schema.MIGRATIONS):
            backup.before_upgrade(path, version)
        for old_format, script in enumerate(schema.MIGRATIONS[version:], start=version):
            for statement in script.read_text(encoding="utf-8").split(";\n"):
                sql.execute(statement)
            if script.with_name(f"format_{old_format}.py").exists():
                import_module(f"storage.migrations.format_{old_format}").move_rows(sql)
            sql.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            sql.execute(f"PRAGMA user_version = {old_format + 1}")
        sql.execute("COMMIT")
