"""Looking after the database file: one bot at a time, its disk, backups, and a sign of life."""

import asyncio
import datetime as dt
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.service import notices
from bot.service.admin.erasing.restoring import ErasedAgain, erase_again
from bot.service.admin.erasing.rewriting import finish_erasures
from bot.service.context import Context, Service
from bot.text import Text, UserError
from storage import backup, drafts, soundness
from storage.database import Database
from storage.errors import StorageError, reporting_faults
from storage.notices import Notice, Particulars
from storage.schema import checked_version

HEALTHY_SECONDS = 120
BACKUP_RETRY = dt.timedelta(hours=1)
log = logging.getLogger(__name__)


@contextmanager
def sole_owner(database: Path) -> Iterator[None]:
    """Lock the database against a second bot. The lock ends with its process, even if killed."""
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
    """Leave the sign of life that `is_alive` looks for."""
    with suppress(OSError):  # a bot that cannot write is rightly found unhealthy
        Path(f"{database}.alive").touch()


def is_alive(database: Path) -> bool:
    sign = Path(f"{database}.alive")
    return sign.exists() and abs(time.time() - sign.stat().st_mtime) < HEALTHY_SECONDS


async def disk_problem(database: Database) -> Notice | None:
    """The notice that nothing can be saved, if that is so now. It is never stored."""
    try:
        await database.try_writing()
    except StorageError as error:
        return Notice("disk", "disk.cannot_save", _particulars(error))
    return None


def _particulars(error: StorageError) -> Particulars:
    cause = Text(f"storage.{error.fault}", path=error.path.name)
    return Particulars(scope="", items=[], cause=notices.wording_of(cause))


class DailyUpkeep:
    """Drops expired previews and makes each day's backup. After a failure, it waits an hour."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._failed_at: dt.datetime | None = None

    async def run(self) -> None:
        now = self._service.clock().astimezone(dt.UTC)
        async with self._service.database.write() as sql:
            await drafts.delete_expired(sql, now)
        if self._failed_at and abs(now - self._failed_at) < BACKUP_RETRY:
            return
        await finish_erasures(self._service.database)
        try:
            await asyncio.to_thread(backup.daily, self._service.database.path, now.date())
        except StorageError as error:
            log.error("The daily backup failed: %s", error)
            self._failed_at = now
            await self._report_to_every_club(error)
        else:
            await self._report_to_every_club(None)

    async def _report_to_every_club(self, error: StorageError | None) -> None:
        for club in await self._service.clubs():
            with suppress(StorageError):  # a club that cannot be loaded is told by every command
                await _report_backup(await self._service.context(club.server_id), error)


async def _report_backup(context: Context, error: StorageError | None) -> None:
    if error is None:
        await notices.clear(context, "backup")
    elif error.fault in ("damaged", "missing"):
        await notices.report(context, "backup", "disk.no_backup", _particulars(error))
    else:
        await notices.report(context, "backup", "notice.backup_failed")


def require_sound(database: Path) -> None:
    """Check the whole file, as a damaged one can give fewer results with no error."""
    if database.exists():
        soundness.require_sound(database)


def back_up(database: Path, target: Path) -> None:
    """Copy the database to `target`, which may replace only an earlier backup."""
    backup.require_present(database)
    if not database.exists():
        raise UserError("results.none")
    if target.exists() and (target.samefile(database) or not backup.is_backup(target)):
        raise UserError("backup.in_the_way", path=str(target))
    with reporting_faults(database):
        checked_version(database)
    backup.copy(database, target)


async def restore(saved: Path, database: Path, now: dt.datetime) -> tuple[Path, ErasedAgain]:
    """Put a backup in the database's place, with no name that has been erased since it was made.

    Return where the old database was set aside, and how the erasing went.
    """
    with sole_owner(database):
        aside = await asyncio.to_thread(backup.restore, saved, database, now)
        return aside, await erase_again(database, aside)
