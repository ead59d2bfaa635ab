"""Races that were edited under format 2 come through the upgrade as they were."""

import json
import lzma
import sqlite3
from contextlib import closing

import pytest

from bot.service.admin import undoing
from bot.service.context import Service
from bot.service.forecasts.when import Moment
from bot.service.series.standings import every_series
from storage.database import Database
from tests.storage.test_formats import FORMATS, opened, written
from tests.support.club import Club, order_of, weeks

HISTORIES = FORMATS / "2-histories.json.xz"  # from write_2_histories.py, which is beside it
EDITED = ["Brant Eider Coot Diver", "Coot Auk Brant Diver Eider", "Brant Coot Diver Eider"]


async def races_and_points(club):
    """The same as `write_2_histories.py` takes from the release."""
    context = await club.context()
    seen = {}
    for course in context.results.courses.values():
        for race in course.races:
            codes = {boat: line.code for boat, line in race.results.items() if line.code}
            seen[race.title] = [order_of(race), codes]
        for standings in every_series(context, Moment(course, 2026, None)):
            seen[f"{course.name}: {standings.name}"] = {
                line.name: [score.points for score in line.scores] for line in standings.lines
            }
    return seen


@pytest.fixture
def released(tmp_path):
    """What the release showed of each club in old.db."""
    histories = json.loads(lzma.decompress(HISTORIES.read_bytes()))
    with closing(sqlite3.connect(tmp_path / "old.db")) as sql:
        sql.executescript(histories["dump"])
    return histories["clubs"]


async def test_a_boat_that_only_a_series_has_in_a_race_keeps_her_points(tmp_path, clock, released):
    expected = released[-1][0]
    expected["Bay 2026-05-06 R0"][1]["Frida (DEN 11)"] = "DNC"  # the race now lists her too
    async with Database.open(tmp_path / "old.db") as database:
        assert await races_and_points(Club(Service(database, clock), len(released))) == expected


async def test_random_histories_open_undo_and_redo_as_released(tmp_path, clock, released):
    async with Database.open(tmp_path / "old.db") as database:
        for server_id, shown in enumerate(released[:-1], start=1):
            club = Club(Service(database, clock), server_id)
            standing = [c for c in await undoing.history(await club.context()) if not c.undone]
            for change, expected in zip(standing, shown, strict=False):
                assert await races_and_points(club) == expected, f"club {server_id}"
                await club.undo(change.id)
            for expected in reversed(shown[:-1]):
                await club.redo()
                assert await races_and_points(club) == expected, f"club {server_id}"


async def test_races_that_were_edited_twice_keep_their_order(tmp_path, clock, data):
    path = written(tmp_path / "old.db", data / "databases/format-2-edited.sql")
    async with opened(path, clock) as club:
        assert await club.orders() == EDITED
        await club.load(weeks(*["Auk Brant Coot Diver Eider"] * 4), edits="keep")
        assert (await club.orders())[:3] == EDITED
        assert (await club.races())[2].results["Auk"].code == "RDG"
