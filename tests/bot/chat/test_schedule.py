import asyncio
import datetime as dt

import pytest
from apscheduler.schedulers import base

from bot.chat.jobs import schedule
from bot.chat.jobs.schedule import Schedule


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch):
    monkeypatch.setattr(schedule, "ROUND_SECONDS", 0.01)


async def three_runs(runs):
    async with asyncio.timeout(30):
        for _ in range(3):
            await runs.get()


@pytest.mark.parametrize("hours", [-2, 2])
async def test_jobs_go_on_after_the_clock_is_moved(monkeypatch, hours):
    class Moved(dt.datetime):
        @classmethod
        def now(cls, zone=None):
            return dt.datetime.now(zone) + dt.timedelta(hours=hours)

    runs = asyncio.Queue()

    async def work():
        runs.put_nowait(None)

    jobs = Schedule({"posts": work})
    jobs.start()
    await runs.get()
    monkeypatch.setattr(base, "datetime", Moved)
    await three_runs(runs)
    await jobs.stop()


async def test_a_job_that_hangs_or_fails_holds_up_no_other_and_is_stopped():
    runs = asyncio.Queue()
    events = []

    async def hang():
        events.append("started")
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.01)
            events.append("tidied up")

    async def fail():
        runs.put_nowait(None)
        raise ValueError

    jobs = Schedule({"following": hang, "posts": fail})
    jobs.start()
    await three_runs(runs)
    await jobs.stop()
    assert events == ["started", "tidied up"]
