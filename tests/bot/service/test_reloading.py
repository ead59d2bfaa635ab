"""After a change, only what it touched is loaded and worked out again."""

import asyncio
import random
import threading
from dataclasses import replace

from bot.service.context import Service
from storage import tables
from tests.support.club import Club, table, weeks


async def two_courses(club):
    await club.load(weeks("A B C", "B A C", "C A B"))
    await club.load(weeks("X Y Z", "Y X Z", course="Sound"))


async def test_an_unchanged_course_is_kept_when_another_process_saves_a_race(club, service):
    await two_courses(club)
    before = await club.context()
    await Club(Service(service.database, service.clock)).load(table(("2026-06-03", "R4", "A C B")))
    after = await club.context()
    assert after.results.courses["Sound"] is before.results.courses["Sound"]
    assert await club.orders("Bay") == ["A B C", "B A C", "C A B", "A C B"]
    assert all(after.records.races[key] is race for key, race in before.records.races.items())


async def test_catching_up_gives_what_a_whole_load_gives(club, service, monkeypatch):
    monkeypatch.setattr(tables, "REMEMBERED_EDITS", 3)
    await two_courses(club)
    watchers = {every: Club(Service(service.database, service.clock)) for every in (1, 2, 5)}
    changes = [
        lambda: club.load(table(("2026-06-03", "R4", "A D C B"))),
        lambda: club.edit("R2", "A", "Bay", code="DSQ"),
        lambda: club.void("R1", "Sound"),
        club.undo,
        club.undo,
        club.undo,
        club.undo,
        club.redo,
    ]
    for number, change in enumerate(changes):
        await change()
        fresh = Club(Service(service.database, service.clock))
        for watcher in (each for every, each in watchers.items() if number % every == 0):
            assert (await watcher.context()).records == (await fresh.context()).records
            assert await watcher.export() == await fresh.export()


async def test_times_come_back_to_the_last_bit(club):
    await club.load(weeks(" ".join(f"B{number}x" for number in range(300))))
    context = await club.context()
    (race,) = context.records.races.values()
    dice = random.Random(1)
    timed = tuple(line._replace(seconds=10 ** dice.uniform(-3, 7)) for line in race.results)
    records = context.records.copy()
    records.put(replace(race, results=timed))
    await context.change_to(records, "edit", "times")
    assert (await club.context()).records.races[race.id].results == timed


async def test_those_who_cannot_wait_get_the_last_results_and_all_share_one_load(
    club, service, monkeypatch
):
    await two_courses(club)
    gate = threading.Event()
    loads = []
    laid_over = tables.Fetched.laid_over

    def slowly(fetched, earlier):
        loads.append(gate.wait(30))
        return laid_over(fetched, earlier)

    monkeypatch.setattr(tables.Fetched, "laid_over", slowly)
    patient = asyncio.gather(*(service.context(None) for _ in range(3)))
    hurried = await service.context(None, patience=0.01)
    gate.set()
    assert list(hurried.results.courses) == ["Bay"]
    assert [list(each.results.courses) for each in await patient] == [["Bay", "Sound"]] * 3
    assert loads == [True]
