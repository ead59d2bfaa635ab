"""After a change, only what it touched is loaded and worked out again."""

import asyncio
import random
import threading
from dataclasses import replace

from bot.service.context import Service
from storage import statements
from storage.records import Listing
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
    known = before.results.ledger.by_digest
    assert all(after.results.ledger.by_digest[key] is record for key, record in known.items())


async def test_catching_up_gives_what_a_whole_load_gives(club, service):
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
            assert (await watcher.context()).results.ledger == (
                await fresh.context()
            ).results.ledger
            assert await watcher.export() == await fresh.export()


async def test_times_come_back_to_the_last_bit(club):
    await club.load(weeks(" ".join(f"B{number}x" for number in range(300))))
    context = await club.context()
    (listing,) = context.results.ledger.of_kind(Listing)
    dice = random.Random(1)
    timed = tuple(line._replace(seconds=10 ** dice.uniform(-3, 7)) for line in listing.results)
    await context.commit("import", "times", [replace(listing, results=timed)])
    assert (await club.context()).results.races[listing.race_id].results == timed


async def test_those_who_cannot_wait_get_the_last_results_and_all_share_one_load(
    club, service, monkeypatch
):
    await two_courses(club)
    gate = threading.Event()
    loads = []
    as_ledger = statements.LedgerText.as_ledger

    def slowly(fetched, earlier):
        loads.append(gate.wait(30))
        return as_ledger(fetched, earlier)

    monkeypatch.setattr(statements.LedgerText, "as_ledger", slowly)
    patient = asyncio.gather(*(service.context(None) for _ in range(3)))
    hurried = await service.context(None, patience=0.01)
    gate.set()
    assert list(hurried.results.courses) == ["Bay"]
    assert [list(each.results.courses) for each in await patient] == [["Bay", "Sound"]] * 3
    assert loads == [True]
