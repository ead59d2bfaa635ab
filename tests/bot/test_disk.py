"""A disk that is full or cannot be written, and a database that is damaged."""

import shutil
import sqlite3
from contextlib import asynccontextmanager, closing
from unittest.mock import Mock

import pytest

from bot.service import notices
from storage import backup
from storage.errors import StorageError
from tests.support.chat import running_chat, text_of
from tests.support.club import weeks

resource = pytest.importorskip("resource")


@pytest.fixture
async def server(service, clock):
    """A club whose post is due."""
    clock.set("2026-05-13 22:00")
    async with running_chat(service) as chat:
        server = await chat.server()
        await server.set_up()
        await server.club.load(weeks("Auk Brant Zebulon", "Brant Auk Zebulon"))
        yield server


@asynccontextmanager
async def files_limited_to(size):
    """The kernel refuses to write further into any file, much as a full disk would."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def no_room(database):
    return files_limited_to(database.path.with_name("club.db-wal").stat().st_size)


@asynccontextmanager
async def read_only(database):
    async with database.write() as sql:
        pass
    await sql.execute("PRAGMA query_only = ON")
    yield
    await sql.execute("PRAGMA query_only = OFF")


def backups(service):
    return sorted(path.name for path in backup.folder_of(service.database.path).iterdir())


@pytest.mark.parametrize("broken", [no_room, read_only])
async def test_an_admin_is_told_once_that_nothing_can_be_saved(server, service, broken):
    await notices.report(await server.club.context(), "season", "notice.new_season")
    async with broken(service.database):
        for _ in range(3):
            await server.chat.tick()
        status = text_of(await server.run("setup"))
    assert "cannot save anything" in status
    assert "No current problems" not in status
    assert server.posts() == []

    await server.chat.tick()
    assert len(server.posts()) == 1
    assert "cannot save" not in text_of(await server.run("setup"))
    season, disk = await server.told()
    assert "new season" in season
    assert "club.db cannot be read or written" in disk


async def test_setup_finds_an_unwritable_disk_before_anything_has_failed(server, service):
    async with read_only(service.database):
        assert "cannot save anything" in text_of(await server.run("setup"))


async def test_a_disk_that_fails_again_is_news_again(server, service):
    for times in (1, 2):
        async with read_only(service.database):
            await server.run("setup", weekday=times)
            await server.chat.tick()
        await server.chat.tick()
        assert len(await server.told()) == times


async def test_a_backup_that_does_not_fit_leaves_nothing_and_waits(
    server, service, clock, monkeypatch
):
    keep_house = server.chat.bot.rounds.keep_house
    monkeypatch.setattr(backup, "copy", copy := Mock(wraps=backup.copy))
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", Mock(return_value=Mock(free=50_000)))
        for _ in range(6):
            await keep_house()
            clock.advance(minutes=10)
    assert (copy.call_count, backups(service)) == (1, [])
    await server.chat.tick()
    (told,) = await server.told()
    assert "backup failed" in told

    (backup.folder_of(service.database.path) / "daily-2026-05-01.db.partial-journal").touch()
    await keep_house()
    assert backups(service) == ["daily-2026-05-13.db"]
    assert "backup" not in text_of(await server.run("setup"))


@pytest.mark.parametrize("size", [0, 5_000, 40_000])
async def test_a_backup_that_is_cut_short_leaves_nothing(server, service, clock, size):
    with pytest.raises(StorageError):
        async with files_limited_to(size):
            backup.daily(service.database.path, clock().date())
    assert backups(service) == []


def alter_an_index_entry(path):
    """The index then disagrees with its table, which the quick check does not notice."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "CREATE TABLE extra (value); CREATE INDEX by_value ON extra (value);"
            "INSERT INTO extra VALUES ('lost and found'); PRAGMA wal_checkpoint(TRUNCATE);"
        )
    path.write_bytes(path.read_bytes().replace(b"lost and found", b"lost and sound", 1))


def misspell_a_name(path):
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("UPDATE bodies SET body = replace(body, 'u', 'v') WHERE body LIKE '%entrant%'")


def garble_a_name(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    path.write_bytes(path.read_bytes().replace(b"Zebulon", b"Zeb\xff\xfeon"))


@pytest.mark.parametrize("damage", [alter_an_index_entry, garble_a_name, misspell_a_name])
async def test_a_damaged_database_is_neither_exported_nor_backed_up(server, service, damage):
    await server.run("setup")  # the bot now has the results in memory
    damage(service.database.path)
    assert "club.db is damaged" in text_of(await server.run("results export"))
    await server.chat.bot.rounds.keep_house()
    assert backups(service) == []
    assert "club.db is damaged" in text_of(await server.run("setup"))


@pytest.mark.parametrize("damage", [alter_an_index_entry, garble_a_name, misspell_a_name])
def test_the_terminal_gives_the_usual_message_for_a_damaged_database(run, tmp_path, damage):
    (tmp_path / "few.csv").write_text(weeks("Auk Zebulon"))
    run("import", "few.csv", "--yes")
    damage(tmp_path / "club.db")
    assert "club.db is damaged" in run("backup", "copy.db", fails=True)
    assert not list(tmp_path.glob("copy*"))
    assert "club.db is damaged" in run("export", fails=True)


def test_a_database_that_is_cut_to_nothing_replaces_no_backup(run, tmp_path):
    (tmp_path / "few.csv").write_text(weeks("Auk Zebulon"))
    run("import", "few.csv", "--yes")
    run("backup", "copy.db")
    saved = (tmp_path / "copy.db").read_bytes()
    (tmp_path / "club.db").write_bytes(b"")
    assert "club.db is damaged" in run("export", fails=True)
    assert "club.db is damaged" in run("backup", "copy.db", fails=True)
    assert (tmp_path / "copy.db").read_bytes() == saved
