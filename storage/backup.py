"""Consistent copies of a live database, and putting one back."""

import datetime as dt
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from storage.errors import StorageError, reporting_faults
from storage.schema import BUSY_SECONDS, checked_version
from storage.soundness import require_sound

KEEP_DAILY = 14
KEEP_BEFORE_UPGRADE = 3
ONE_DAY = dt.timedelta(days=1)
SPARE_BYTES = 5_000_000  # that a copy leaves free, so that results can still be saved


def copy(source: Path, target: Path) -> None:
    """Copy a sound database with SQLite's backup API. Only a whole copy replaces the target."""
    require_sound(source)
    partial = target.with_name(target.name + ".partial")
    with reporting_faults(target):
        _remove(partial)
        if shutil.disk_usage(target.parent).free < source.stat().st_size + SPARE_BYTES:
            raise StorageError("full", target)
        try:
            partial.touch(mode=0o600)
            with (
                closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as live,
                closing(sqlite3.connect(partial)) as saved,
            ):
                live.backup(saved)
                saved.execute("PRAGMA journal_mode = DELETE")  # one file, readable anywhere
            partial.replace(target)
        finally:
            _remove(partial)


def _remove(database: Path) -> None:
    """Delete a database file, with the files that SQLite keeps beside it."""
    for suffix in ("", "-journal", "-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)


def folder_of(database: Path) -> Path:
    return database.with_name(database.name + ".backups")


def require_present(database: Path) -> None:
    """Refuse to start afresh beside backups, which would in time be replaced by empty ones."""
    if not any(folder_of(database).glob("*.db")):
        return
    if not database.exists():
        raise StorageError("missing", database)
    if not database.stat().st_size:
        raise StorageError("damaged", database)


def is_backup(path: Path) -> bool:
    """Whether it is a sound fleetodds file that was never in use, which turns its log on."""
    try:
        with reporting_faults(path):
            checked_version(path)
            with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
                (mode,) = connection.execute("PRAGMA journal_mode").fetchone()
    except StorageError:
        return False
    return mode != "wal" and not folder_of(path).exists()


def daily(database: Path, today: dt.date) -> None:
    """Make today's backup, unless it is made, and drop those that it outdates."""
    target = _daily_file(database, today)
    if target.exists():
        return
    with reporting_faults(target):
        _add(database, target)
        files = target.parent.glob("daily-????-??-??.db")
        days = {dt.date.fromisoformat(file.stem.removeprefix("daily-")) for file in files}
        for day in _outdated(days, today):
            _daily_file(database, day).unlink()


def _daily_file(database: Path, day: dt.date) -> Path:
    return folder_of(database) / f"daily-{day}.db"


def _outdated(days: set[dt.date], today: dt.date) -> list[dt.date]:
    """The days whose backups can go.

    Backups age only by nights seen to pass: pairs of neighbouring days, up to today.
    So a clock that jumps, either way and however often, ages none.
    """
    evenings = sorted(day for day in days if day < today and day + ONE_DAY in days)
    if len(evenings) < KEEP_DAILY - 1:
        return []
    oldest_kept = evenings[-(KEEP_DAILY - 1)]
    return [day for day in days if day < oldest_kept]


def before_upgrade(database: Path, version: int) -> None:
    """Back up a database of an earlier format, and drop the oldest such backups."""
    target = folder_of(database) / f"format-{version:03}.db"
    with reporting_faults(target):
        _add(database, target)
        others = sorted(set(target.parent.glob("format-*.db")) - {target}, reverse=True)
        for old in others[KEEP_BEFORE_UPGRADE - 1 :]:
            old.unlink()


def _add(database: Path, target: Path) -> None:
    if not database.exists():  # deleted under a running bot; SQLite would make an empty one
        raise StorageError("missing", database)
    target.parent.mkdir(mode=0o700, exist_ok=True)
    for leftover in target.parent.glob("*.db.partial*"):  # of a process that was killed
        leftover.unlink()
    copy(database, target)


def restore(saved: Path, database: Path, now: dt.datetime) -> Path:
    """Put a backup in the database's place. Returns where the old files were set aside."""
    with reporting_faults(saved):
        if not checked_version(saved):
            raise StorageError("foreign", saved)
    incoming = database.with_name(database.name + ".restoring")
    aside = database.with_name(f"{database.name}.replaced-{now:%Y%m%d-%H%M%S}")
    copy(saved, incoming)
    with reporting_faults(database):
        with closing(sqlite3.connect(incoming)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")  # from now on it is no backup
        for suffix in ("", "-wal", "-shm"):  # a log left behind would be replayed onto the backup
            if (old := Path(f"{database}{suffix}")).exists():
                old.replace(f"{aside}{suffix}")
        incoming.replace(database)
    return aside
