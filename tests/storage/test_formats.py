import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.service.admin import settings
from bot.service.context import Service
from storage import posts, schema
from storage.database import Database
from tests.support.club import Club


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
async def test_a_database_in_each_format_opens_whole(tmp_path, clock, version):
    with closing(sqlite3.connect(tmp_path / "old.db")) as sql:
        sql.executescript((Path(__file__).parent / f"formats/{version}.sql").read_text("utf-8"))
    async with Database.open(tmp_path / "old.db") as database:
        (stored,) = await Service(database).clubs()
        club = Club(Service(database, clock), stored.server_id)
        status = await settings.status(await club.context())
        assert (status.settings.language, status.follow.classes[0].course) == ("da", "Bay")
        async with database.read() as sql:
            assert [str(post.day) for post in await posts.of_club(sql, stored.id)] == ["2026-05-13"]
        for expected in (["Bob Anna"], ["Anna Bob", "Bob Anna"], ["Anna Bo", "Bo Anna"]):
            assert await club.orders() == expected
            await club.undo()
        assert await club.orders() == []
