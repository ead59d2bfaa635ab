"""Upgrading while another process does."""

import sqlite3
from contextlib import closing

from storage import backup, schema
from storage.database import Database
from storage.upgrading import upgrade
from tests.storage.test_formats import written


def format_of(path):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0]


async def test_two_processes_that_start_together_keep_the_backup_of_the_old_format(
    tmp_path, monkeypatch
):
    path = written(tmp_path / "old.db", "2-every-change.sql")
    checked_version = schema.checked_version

    def while_the_other_upgrades(checked):
        version = checked_version(checked)
        upgrade(checked)
        return version

    monkeypatch.setattr(schema, "checked_version", while_the_other_upgrades)
    async with Database.open(path):
        assert format_of(path) == len(schema.MIGRATIONS)
    assert [format_of(saved) for saved in backup.folder_of(path).iterdir()] == [2]


def test_nobody_can_write_between_the_backup_and_the_upgrade(tmp_path, monkeypatch):
    path = written(tmp_path / "old.db", "2-every-change.sql")
    refusals = []

    def try_to_write(database, version):
        with closing(sqlite3.connect(database, timeout=0)) as other:
            try:
                other.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                refusals.append(str(error))

    monkeypatch.setattr(backup, "before_upgrade", try_to_write)
    upgrade(path)
    assert refusals == ["database is locked"]
