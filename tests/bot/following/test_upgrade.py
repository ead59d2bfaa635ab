"""Databases that were following under an earlier format."""

import sqlite3
from contextlib import asynccontextmanager, closing

from bot.service.context import Service
from storage.database import Database
from tests.storage.test_formats import FORMATS
from tests.support.following import Follower, publish
from tests.support.sites import class_id


@asynccontextmanager
async def upgraded(dump, tmp_path, site, clock):
    with closing(sqlite3.connect(tmp_path / "old.db")) as sql:
        sql.executescript(dump)
    async with Database.open(tmp_path / "old.db") as database:
        (stored,) = await Service(database).clubs()
        yield Follower(Service(database, clock), site, stored.server_id)


async def test_it_carries_on_with_its_void_and_its_rename(tmp_path, site, clock):
    races = {
        "2026-05-06": {"Anna": 10, "Bo": 20},
        "2026-05-13": {"Anna": 30, "Bo": 20},
        "2026-05-20": {"Anna": 10, "Bo": 40},
    }
    publish(site, Bay=races)
    async with upgraded((FORMATS / "1.sql").read_text("utf-8"), tmp_path, site, clock) as club:
        await club.at("2026-05-20 21:00")
        assert (await club.orders(), club.told) == (["Bob Anna", "Anna Bob"], [])


async def test_what_was_undone_stays_out(tmp_path, site, clock):
    dump = (FORMATS / "1-every-change.sql").read_text("utf-8")
    for old, name in (("a", "Big"), ("b", "Small")):
        dump = dump.replace(f'"id":"{old}"', f'"id":"{class_id(name)}"')
    days = ("2026-05-26", "2026-06-02", "2026-06-09")
    async with upgraded(dump, tmp_path, site, clock) as club:
        (first,) = await club.races("Sea")
        for name in ("Big", "Small"):
            own = {b: line.seconds for b, line in first.results.items() if line.boat_class == name}
            races = {day: {b: time + n for b, time in own.items()} for n, day in enumerate(days)}
            publish(site, **{name: races})
        await club.at("2026-06-09 21:00")
        assert await club.days("Sea") == [days[0], days[2]]
        assert ["R2 2026-06-02 were undone" in told for told in club.told].count(True) == 1


async def test_format_2_carries_on_without_the_fetch_that_was_undone(tmp_path, site, clock):
    days = ("2026-05-20", "2026-05-27", "2026-06-03")
    times = ({"Anna": 10, "Carl": 20}, {"Anna": 30, "Carl": 20}, {"Anna": 50, "Carl": 60})
    publish(site, Sea=dict(zip(days, times, strict=True)))
    dump = (FORMATS / "2-every-change.sql").read_text("utf-8")
    async with upgraded(dump, tmp_path, site, clock) as club:
        await club.at("2026-06-03 21:00")
        assert (await club.days("Sea"), club.told) == ([days[0], days[2]], [])
        (problem,) = await club.problems()
        assert "R2 2026-05-27 were undone" in problem
