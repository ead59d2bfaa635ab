"""Databases that a release wrote."""

import json
import sqlite3
import subprocess
import sys
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from bot.service import notices
from bot.service.admin import settings, undoing
from bot.service.context import Service
from bot.service.members import profile
from bot.service.posting.poster import Poster
from storage import posts
from storage.database import Database
from storage.notices import Notice, Permission
from tests.support.club import Club, refused, table, weeks
from tests.support.histories import as_seen

FORMATS = Path(__file__).parent / "formats"
STATES = json.loads((FORMATS / "1-every-change.json").read_text("utf-8"))["states"]
SOUND = "course,date,race,boat,helm,sail,place\n"
SOUND_1 = SOUND + "\n".join(
    f"Sound,2026-05-07,R1,{row}"
    for row in ("Frida,Ann Oar,101,1", "No Name,Cy Mast,33,2", "Anna,Eve Jib,5,3")
)
SOUND_2 = SOUND + "\n".join(
    f"Sound,2026-05-14,R2,{row}"
    for row in ("No Name,Di Boom,44,1", "Frida,Dan Poe,202,2", "Anna,Eve Jib,5,3")
)


def written(path, dump):
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript((FORMATS / dump).read_text("utf-8"))
    return path


@asynccontextmanager
async def opened(path, clock):
    async with Database.open(path) as database:
        (stored,) = await Service(database).clubs()
        yield Club(Service(database, clock), stored.server_id)


@pytest.fixture
async def old(tmp_path, clock):
    clock.set("2026-06-04 12:00")
    async with opened(written(tmp_path / "old.db", "1-every-change.sql"), clock) as club:
        yield club


async def assert_as_released(club, state):
    nine_columns = [",".join(line.split(",")[:9]) for line in (await club.export()).splitlines()]
    assert nine_columns == state["export"].splitlines()
    for matchup, probability in state["odds"].items():
        course, boats = matchup.split(": ")
        (found,) = await club.odds(*boats.split(" / "), course=course)
        assert found.chance.probability == pytest.approx(probability, abs=1e-9)


async def boats_of_members(club):
    context = await club.context()
    return [
        sorted(boat.with_course for boat in await profile.own_boats(context, user))
        for user in (1, 2, 3)
    ]


async def test_format_1_opens_whole(tmp_path, clock):
    async with opened(written(tmp_path / "old.db", "1.sql"), clock) as club:
        context = await club.context()
        assert (await settings.status(context)).settings.language == "da"
        async with context.database.read() as sql:
            assert [str(p.day) for p in await posts.of_club(sql, context.club.id)] == ["2026-05-13"]
        for expected in (["Bob Anna"], ["Anna Bob", "Bob Anna"], ["Anna Bo", "Bo Anna"]):
            assert await club.orders() == expected
            await club.undo()
        assert await club.orders() == []


async def test_every_change_can_be_undone_and_redone(old):
    standing = [c for c in await undoing.history(await old.context()) if not c.undone]
    assert len(standing) == len(STATES) - 1
    for change, state in zip(standing, reversed(STATES), strict=False):
        await assert_as_released(old, state)
        await old.undo(change.id)
    for state in STATES[:-1]:
        await assert_as_released(old, state)
        await old.redo()
    await assert_as_released(old, STATES[-1])
    undone = [change for change in await undoing.history(await old.context()) if change.undone]
    for change in undone[1:]:
        with refused("nothing to bring back"):
            await old.redo(change.id)


async def test_members_keep_their_boats_through_undo(old):
    both_annas = ["Anna (Bay)", "Anna (Sound)"]
    assert await boats_of_members(old) == [["Carl (Bay)"], ["Bo Keel (Bay)"], both_annas]
    for change in (await undoing.history(await old.context()))[1:-1]:
        await old.undo(change.id)
    assert await boats_of_members(old) == [["Karl (Bay)"], ["Bo (Bay)"], ["Anna (Bay)"]]


async def test_what_the_club_taught_still_holds(old):
    settings = (await old.context()).settings
    assert (settings.language, settings.prior_sd, settings.role_id) == ("da", 1.0, 5)
    file = table(("2026-06-04", "R6", "karl bo The_Boss"), course="Wednesday")
    await old.load(file.replace("boat", "Jolle"))
    assert (await old.orders("Bay"))[-1] == "Carl Bo Keel Dea"
    await old.load(weeks("Anna Bo Carl Dea", "Bo Anna Carl=Dea"))
    assert "R2" not in [race.label for race in await old.races("Bay")]  # still void


async def test_no_post_is_sent_or_corrected_again(old):
    context = await old.context()
    await Poster(context, board=None).deliver()  # any use of the board would fail
    async with context.database.read() as sql:
        assert len(await posts.of_club(sql, context.club.id)) == 2


async def test_old_files_fill_in_what_format_1_lacked_and_double_nothing(old):
    assert await old.orders("Sound") == ["Frida No Name Anna", "No Name Frida Anna"]
    for file in (SOUND_1, SOUND_2):
        assert not (await old.load(file)).removed
    first, second = await old.races("Sound")
    assert [len(first.results), len(second.results)] == [3, 3]
    assert len(await old.boats("Sound")) == 5
    assert first.order[0] != second.order[1]  # two Fridas
    assert (first.order[1], second.order[0]) == (("Cy Mast",), ("Di Boom",))
    assert (await old.context()).results.boat("Eve Jib").name == "Anna"

    spring = "Spring Series\nBoat,R1,R2\nGull,1,2\nTern,2,1\nSkua,3,3"
    await old.load(spring, course="Pond", season=2026, accept=True)
    assert await old.orders("Pond") == ["Gull Tern Skua", "Tern Gull Skua", "Skua Tern Gull"]
    assert await old.series() == [("Spring Series", 2)]


KILLED_AT_STATEMENT = """
import os, pathlib, sqlite3, sys
from storage.upgrading import upgrade

connect = sqlite3.connect
left = int(sys.argv[2])

def count(statement):
    global left
    left -= 1
    if not left:
        os._exit(9)

def counting(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(count)
    return connection

sqlite3.connect = counting
upgrade(pathlib.Path(sys.argv[1]))
print(-left)
"""


@pytest.mark.parametrize("dump", ["1-every-change.sql", "2-every-change.sql"])
async def test_a_kill_during_the_migration_loses_nothing(tmp_path, clock, dump):
    def migrate(name, killed_at):
        path = written(tmp_path / f"{name}.db", dump)
        command = [sys.executable, "-c", KILLED_AT_STATEMENT, path, str(killed_at)]
        return path, subprocess.run(command, cwd=FORMATS.parents[2], capture_output=True)

    whole, counted = migrate("whole", 0)
    statements = int(counted.stdout)
    async with opened(whole, clock) as club:
        expected = await as_seen(club)
    for statement in (8, statements // 2, statements - 20, statements - 3):
        path, killed = migrate(statement, statement)
        assert killed.returncode == 9
        async with opened(path, clock) as club:
            assert await as_seen(club) == expected


async def test_notices_keep_their_details_and_are_not_told_again(tmp_path, clock):
    path = written(tmp_path / "old.db", "1.sql")
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.executemany(
            "INSERT INTO notices SELECT id, ?, ?, ?, 1 FROM clubs",
            [
                ("channel", "notice.permissions", "read_messages read_message_history"),
                ("follow", "notice.results_in_doubt", '"Bay" 2'),
            ],
        )
    missing = [Permission.VIEW_CHANNEL, Permission.READ_MESSAGE_HISTORY]
    async with opened(path, clock) as club:
        assert await notices.current(await club.context()) == [
            Notice("channel", "notice.permissions", missing, told=True),
            Notice("follow", "notice.results_in_doubt", '"Bay" 2', told=True),
        ]
