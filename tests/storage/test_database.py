import asyncio
import datetime as dt
import sqlite3
from contextlib import closing

import pytest

from bot.service.admin import upkeep
from bot.service.admin.clubs import delete_club
from bot.service.context import Service
from bot.service.demo_club import simulated_results
from storage import backup, clubs, schema
from storage.database import Database
from storage.errors import StorageError
from tests.support.club import Club, refused, weeks


async def make(path, clock):
    async with Database.open(path) as database:
        club = Club(Service(database, clock))
        await club.load(simulated_results())
        return await club.export()


async def read(path, clock):
    async with Database.open(path) as database:
        return await Club(Service(database, clock)).export()


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


async def test_a_failed_transaction_is_not_committed_by_another(service):
    async def fails():
        async with service.database.write() as sql:
            await clubs.find_or_create(sql, 1)
            assert await service.clubs() == []
            await asyncio.sleep(0.02)
            raise KeyError

    async def succeeds():
        async with service.database.write() as sql:
            await clubs.find_or_create(sql, 2)

    assert [type(r) for r in await asyncio.gather(fails(), succeeds(), return_exceptions=True)] == [
        KeyError,
        type(None),
    ]
    assert [club.server_id for club in await service.clubs()] == [2]


@pytest.mark.parametrize("fault", ["newer", "foreign", "damaged", "cut", "text"])
async def test_a_file_that_cannot_be_used_is_left_alone(tmp_path, clock, fault):
    path = tmp_path / "x.db"
    await make(path, clock)
    whole = path.read_bytes()
    if fault in ("newer", "foreign"):
        execute(
            path, "PRAGMA user_version = 99" if fault == "newer" else "PRAGMA application_id = 5"
        )
    else:
        path.write_bytes(
            {
                "damaged": whole[:20480] + b"\xff" * (len(whole) - 20480),
                "cut": whole[:30000],
                "text": b"a,b\n" * 500,
            }[fault]
        )
    before = path.read_bytes()
    with pytest.raises(StorageError) as caught:
        await read(path, clock)
    assert caught.value.fault == (fault if fault in ("newer", "foreign") else "damaged")
    assert path.read_bytes() == before


async def test_a_full_disk_saves_nothing_and_harms_nothing(club, service):
    await club.load(weeks("A B"))
    before = await club.export()
    execute(service.database.path, "VACUUM")  # or the pages of migrated tables would be room
    async with service.database.write() as sql:
        await sql.execute("PRAGMA max_page_count = 1")  # SQLite stops at the present size
    with pytest.raises(StorageError, match="full"):
        await club.load(simulated_results())
    assert await club.export() == before
    assert execute(service.database.path, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("sound", [True, False])
async def test_a_migration_is_backed_up_first_and_commits_with_its_version(
    tmp_path, clock, monkeypatch, sound
):
    path, script, version = tmp_path / "x.db", tmp_path / "next.sql", len(schema.MIGRATIONS)
    before = await make(path, clock)
    script.write_text("CREATE TABLE extra (x);\n" + ("" if sound else "NONSENSE;\n"))
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, script])
    if sound:
        assert await read(path, clock) == before
    else:
        with pytest.raises(sqlite3.OperationalError):
            await read(path, clock)
    assert execute(path, "PRAGMA user_version") == [(version + sound,)]
    assert len(execute(path, "SELECT 1 FROM sqlite_master WHERE name = 'extra'")) == sound
    (saved,) = backup.folder_of(path).iterdir()
    assert execute(saved, "PRAGMA user_version") == [(version,)]


async def test_a_backup_taken_during_writes_restores_to_the_same_odds(
    club, service, tmp_path, clock
):
    async def odds(of):
        return (await of.odds("Casper", "Christian"))[0].chance

    await club.load(simulated_results())
    states, copies = [await odds(club)], []

    async def keep_writing():
        for seed in range(12):
            await club.load(simulated_results(seed=seed))
            states.append(await odds(club))

    writing = asyncio.create_task(keep_writing())
    while not writing.done() and len(copies) < 40:
        copies.append(tmp_path / f"copy{len(copies)}.db")
        await asyncio.to_thread(upkeep.back_up, service.database.path, copies[-1])
    await writing
    restored = set()
    for saved in copies:
        clock.advance(seconds=1)
        await upkeep.restore(saved, tmp_path / "restored.db", clock())
        async with Database.open(tmp_path / "restored.db") as database:
            restored.add(await odds(Club(Service(database, clock))))
    assert len(restored) > 1
    assert restored <= set(states)


async def test_restoring_keeps_the_damaged_file_and_refuses_while_the_bot_runs(tmp_path, clock):
    path, saved = tmp_path / "x.db", tmp_path / "saved.db"
    before = await make(path, clock)
    upkeep.back_up(path, saved)
    with upkeep.sole_owner(path), refused("already running"):
        await upkeep.restore(saved, path, clock())
    path.write_bytes(b"rubbish" * 100)
    aside, _ = await upkeep.restore(saved, path, clock())
    assert aside.read_bytes() == b"rubbish" * 100
    assert await read(path, clock) == before


async def test_a_backup_never_replaces_another_kind_of_file(club, service, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("keep me " * 50)
    for target in (notes, service.database.path):
        with refused("not an earlier backup"):
            upkeep.back_up(service.database.path, target)
    assert notes.read_text().startswith("keep me")


async def test_a_backup_replaces_an_earlier_one_but_never_a_working_database(tmp_path, clock):
    path = tmp_path / "x.db"
    saved = tmp_path / "saved.db"
    async with Database.open(path) as database:
        upkeep.back_up(path, saved)
        await Club(Service(database, clock)).load(weeks("A B"))
        upkeep.back_up(path, saved)
    assert execute(saved, "SELECT count(*) FROM changes") == [(1,)]

    await make(tmp_path / "another.db", clock)
    await upkeep.restore(saved, tmp_path / "restored.db", clock())
    await read(saved, clock)  # a backup that has been put to work
    for name in ("another.db", "restored.db", "saved.db"):
        before = (tmp_path / name).read_bytes()
        with refused("not an earlier backup"):
            upkeep.back_up(path, tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


async def test_a_database_that_is_missing_beside_its_backups_is_not_begun_again(tmp_path, clock):
    before = await make(path := tmp_path / "x.db", clock)
    backup.daily(path, clock().date())
    path.unlink()
    with pytest.raises(StorageError, match="missing"):
        await read(path, clock)
    with pytest.raises(StorageError, match="missing"):
        upkeep.back_up(path, tmp_path / "saved.db")
    with pytest.raises(StorageError, match="missing"):
        backup.daily(path, clock().date() + dt.timedelta(days=1))
    assert not path.exists()
    (saved,) = backup.folder_of(path).iterdir()
    await upkeep.restore(saved, path, clock())
    assert await read(path, clock) == before


@pytest.mark.parametrize(
    "wrong_days", [[3650], [-20000], range(400, 8000, 400), range(-400, -8000, -400), [-5, 30]]
)
async def test_a_wrong_clock_prunes_no_good_backup(service, wrong_days):
    def back_up_on(days):
        dates = [dt.date(2026, 6, 1) + dt.timedelta(days=day) for day in days]
        for date in dates:
            backup.daily(service.database.path, date)
        return {f"daily-{date}.db" for date in dates}

    def kept():
        return {path.name for path in backup.folder_of(service.database.path).iterdir()}

    good = back_up_on(range(-13, 1))
    back_up_on(wrong_days)
    assert good <= kept()
    good |= back_up_on([1, 2])  # the clock is put right, and two days pass
    assert good - kept() == {"daily-2026-05-19.db", "daily-2026-05-20.db"}


async def test_daily_backups_are_pruned(service, clock):
    for _ in range(20):
        clock.advance(days=1)
        await upkeep.DailyUpkeep(service).run()
    kept = sorted(path.name for path in backup.folder_of(service.database.path).iterdir())
    assert kept == [
        f"daily-{clock().date() - dt.timedelta(days=back)}.db" for back in range(13, -1, -1)
    ]


async def test_deleting_a_club_leaves_no_trace_and_spares_the_others(service):
    gone, kept = Club(service, 1), Club(service, 2)
    await gone.load(weeks("Zebulon Quentin"))
    await kept.load(weeks("A B"))
    await delete_club(service.database, (await gone.context()).club.id)
    assert (await gone.orders(), await kept.orders()) == ([], ["A B"])
    assert not any(
        b"Zebulon" in file.read_bytes() for file in service.database.path.parent.glob("club.db*")
    )


async def test_an_emptied_file_beside_backups_is_damaged_and_not_new(tmp_path, clock):
    await make(path := tmp_path / "x.db", clock)
    backup.daily(path, clock().date())
    path.write_bytes(b"")
    with pytest.raises(StorageError, match="damaged"):
        await read(path, clock)
