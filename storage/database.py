"""Connections and transactions."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import aiosqlite

from storage import backup, schema
from storage.errors import StorageError, reporting_faults
from storage.upgrading import upgrade

Connection = aiosqlite.Connection
TRIAL_BYTES = 100_000  # more than a post or a race night needs


@asynccontextmanager
async def _connect(path: Path) -> AsyncIterator[Connection]:
    async with aiosqlite.connect(path, timeout=schema.BUSY_SECONDS, isolation_level=None) as sql:
        await sql.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )
        yield sql


def _prepare(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    backup.require_present(path)
    if not path.exists():
        path.touch(mode=0o600)
    if schema.checked_version(path) < len(schema.MIGRATIONS):
        upgrade(path)


class Database:
    """An open database. Readers do not use the writer's connection, so see committed work only."""

    def __init__(self, path: Path, reader: Connection, writer: Connection) -> None:
        self.path = path
        self._reader = reader
        self._writer = writer
        self._writing = asyncio.Lock()
        self.write_has_failed = False  # since `try_writing` last succeeded

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator["Database"]:
        async with AsyncExitStack() as stack:
            with reporting_faults(path):
                await asyncio.to_thread(_prepare, path)
                reader = await stack.enter_async_context(_connect(path))
                writer = await stack.enter_async_context(_connect(path))
            yield cls(path, reader, writer)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """For statements that each stand alone."""
        with reporting_faults(self.path):
            yield self._reader

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """For several reads that must agree with each other."""
        with reporting_faults(self.path):
            async with _connect(self.path) as connection:
                await connection.execute("BEGIN")
                yield connection

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """One transaction: all of it is saved, or none."""
        async with self._writing:
            try:
                with reporting_faults(self.path):
                    try:
                        await self._writer.execute("BEGIN IMMEDIATE")
                        yield self._writer
                        await self._writer.commit()
                    finally:
                        await self._writer.rollback()
            except StorageError:
                self.write_has_failed = True
                raise

    async def try_writing(self) -> None:
        """Raise StorageError if nothing can be saved now. Only a real write can show that."""
        async with self.write() as sql:
            await sql.execute(f"CREATE TABLE trial AS SELECT zeroblob({TRIAL_BYTES})")
            await sql.execute("DROP TABLE trial")
        self.write_has_failed = False

    async def compact(self) -> None:
        """Rewrite the file, so that nothing that was deleted is left in any byte of it."""
        async with self._writing:
            with reporting_faults(self.path):
                await self._writer.execute("VACUUM")
        if not await self.empty_log():
            raise StorageError("busy", self.path)

    async def empty_log(self) -> bool:
        """Overwrite what was deleted now, rather than at some later checkpoint.

        Return False if another program went on reading the old pages for too long.
        """
        async with self._writing:
            with reporting_faults(self.path):
                (row,) = await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
        was_blocked = row[0]
        return not was_blocked
