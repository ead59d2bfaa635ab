"""Web pages give way to charts and uploads, but not for ever."""

import asyncio
import os

import pytest

from bot.workers import turns
from bot.workers.drawing import Charts
from bot.workers.shares import Owner
from tests.support.discord_stand_in import until


@pytest.fixture(autouse=True)
def brief_quiet(monkeypatch):
    monkeypatch.setattr(turns, "QUIET_SECONDS", 0)


class Writer:
    def __init__(self):
        self.events = []
        self.may_finish = asyncio.Event()

    async def __call__(self):
        self.events.append("started")
        try:
            await self.may_finish.wait()
        finally:
            self.events.append("ended")


async def test_work_waits_for_quiet_gives_way_and_starts_again():
    writer = Writer()
    with turns.somebody_waits():
        writing = asyncio.create_task(turns.when_quiet(writer))
        await asyncio.sleep(3 * turns.LOOK_SECONDS)
        assert writer.events == []
    await until(lambda: writer.events == ["started"])
    with turns.somebody_waits():
        await until(lambda: writer.events == ["started", "ended"])
    writer.may_finish.set()
    await writing
    assert writer.events == ["started", "ended"] * 2


async def test_a_chart_is_something_to_give_way_to(monkeypatch):
    writer = Writer()
    writing = asyncio.create_task(turns.when_quiet(writer))
    await until(lambda: writer.events)
    monkeypatch.setattr(turns, "QUIET_SECONDS", 60)
    await Charts().draw(Owner(1), os.getcwdb)
    await until(lambda: writer.events == ["started", "ended"])
    writing.cancel()


async def test_a_bot_that_is_never_quiet_does_the_work_in_the_end(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 0.1)
    writer = Writer()
    writer.may_finish.set()
    with turns.somebody_waits():
        await turns.when_quiet(writer)
    assert writer.events == ["started", "ended"]


async def test_cancelling_ends_the_work_and_a_failure_is_passed_on():
    writer = Writer()
    writing = asyncio.create_task(turns.when_quiet(writer))
    await until(lambda: writer.events)
    writing.cancel()
    await asyncio.wait([writing])
    assert writer.events == ["started", "ended"]

    async def fail():
        raise ChildProcessError

    with pytest.raises(ChildProcessError):
        await turns.when_quiet(fail)
