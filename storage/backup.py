"""Consistent copies of a live database, and putting one back."""

import datetime as dt
import sqlite3
from contextlib import closing
from pathlib import Path

from storage.errors import StorageError, reporting_faults
from storage.schema import BUSY_SECONDS, checked_version

KEEP_DAILY = 14
KEEP_BEFORE_UPGRADE = 3


def copy(source: Path, target: Path) -> None:
    """Copy with SQLite's backup API. The target is replaced only by a whole, checked copy."""
    partial = target.with_name(target.name + ".partial")
    with reporting_faults(target):
        try:
            partial.unlink(missing_ok=True)
            partial.touch(mode=0o600)
            with (
                closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as live,
                closing(sqlite3.connect(partial)) as saved,
            ):
                live.backup(saved)
                saved.execute("PRAGMA journal_mode = DELETE")  # one file, readable anywhere
                if saved.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    raise StorageError("damaged", source)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def folder_of(database: Path) -> Path:
    return database.with_name(database.name + ".backups")


def daily(database: Path, today: dt.date) -> None:
    target = folder_of(database) / f"daily-{today}.db"
    if not target.exists():
        _rotate(database, target, "daily-*.db", KEEP_DAILY)


def before_upgrade(database: Path, version: int) -> None:
    target = folder_of(database) / f"format-{version:03}.db"
    _rotate(database, target, "format-*.db", KEEP_BEFORE_UPGRADE)


def _rotate(database: Path, target: Path, pattern: str, keep: int) -> None:
    with reporting_faults(target):
        target.parent.mkdir(mode=0o700, exist_ok=True)
        copy(database, target)
        # The new copy is kept even if a wrong clock has left later dates behind.
        others = sorted(set(target.parent.glob(pattern)) - {target}, reverse=True)
        for old in others[keep - 1 :]:
            old.unlink()


def restore(saved: Path, database: Path, now: dt.datetime) -> Path:
    """Put a backup in the database's place. Returns where the old files were set aside."""
    with reporting_faults(saved):
        if not checked_version(saved):
            raise StorageError("foreign", saved)
    incoming = database.with_name(database.name + ".restoring")
    aside = database.with_name(f"{database.name}.replaced-{now:%Y%m%d-%H%M%S}")
    copy(saved, incoming)
    with reporting_faults(database):
        for suffix in ("", "-wal", "-shm"):  # a log left behind would be replayed onto the backup
            if (old := Path(f"{database}{suffix}")).exists():
                old.replace(f"{aside}{suffix}")
        incoming.replace(database)
    return aside
