"""Looking after the database file: one bot at a time, backups, and a sign of life."""

import asyncio
import datetime as dt
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.service import notices
from bot.service.context import Service
from bot.text import UserError
from storage import backup, drafts
from storage.errors import StorageError, reporting_faults
from storage.schema import checked_version

HEALTHY_SECONDS = 120
log = logging.getLogger(__name__)


@contextmanager
def sole_owner(database: Path) -> Iterator[None]:
    """The system releases this lock when its process dies, so a killed bot can restart at once."""
    lock = FileLock(f"{database}.lock", blocking=False)
    try:
        with reporting_faults(database):
            database.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise UserError("serve.already_running", path=str(database)) from None
        yield
    finally:
        lock.release()


def beat(database: Path) -> None:
    Path(f"{database}.alive").touch()


def is_alive(database: Path) -> bool:
    sign = Path(f"{database}.alive")
    return sign.exists() and abs(time.time() - sign.stat().st_mtime) < HEALTHY_SECONDS


async def daily(service: Service) -> None:
    """Drop expired previews and make today's backup, unless that is done."""
    database = service.database
    now = service.clock().astimezone(dt.UTC)
    async with database.write() as sql:
        await drafts.delete_expired(sql, now)
    try:
        await asyncio.to_thread(backup.daily, database.path, now.date())
        failed = False
    except StorageError as error:
        log.error("The daily backup failed: %s", error)
        failed = True
    for club in await service.clubs():
        context = await service.context(club.server_id)
        if failed:
            await notices.report(context, "backup", "notice.backup_failed")
        else:
            await notices.clear(context, "backup")


def back_up(database: Path, target: Path) -> None:
    """An existing file is replaced only if it is an earlier backup."""
    backup.require_present(database)
    if not database.exists():
        raise UserError("results.none")
    if target.exists() and (target.samefile(database) or not backup.is_backup(target)):
        raise UserError("backup.in_the_way", path=str(target))
    with reporting_faults(database):
        checked_version(database)
    backup.copy(database, target)


def restore(saved: Path, database: Path, now: dt.datetime) -> Path:
    with sole_owner(database):
        return backup.restore(saved, database, now)
