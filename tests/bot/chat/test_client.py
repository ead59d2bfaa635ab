import asyncio
import datetime as dt

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.chat import client


async def test_rounds_go_on_after_the_clock_is_set_back(monkeypatch):
    monkeypatch.setattr(client, "ROUND_SECONDS", 0.01)
    scheduler, ran = AsyncIOScheduler(timezone=dt.UTC), asyncio.Event()

    async def work():
        ran.set()

    # To the scheduler, a clock set back two hours is a next run that is two hours away.
    job = scheduler.add_job(
        work,
        "interval",
        seconds=1,
        next_run_time=dt.datetime.now(dt.UTC) + dt.timedelta(hours=2),
        misfire_grace_time=None,
    )
    scheduler.start()
    watching = asyncio.create_task(client._watch_the_clock(job))
    assert await asyncio.wait_for(ran.wait(), 30)
    watching.cancel()
    scheduler.shutdown()
