"""Running jobs every few seconds, whatever the clock does."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from apscheduler.jobstores.memory import MemoryJobStore
from apscheduler.schedulers.asyncio import AsyncIOScheduler

ROUND_SECONDS = 20.0
Work = Callable[[], Awaitable[None]]
log = logging.getLogger(__name__)


class _SteadyJobStore(MemoryJobStore):  # type: ignore[misc]
    """A job store that makes a job due when the wall clock jumps, so that it never stands still."""

    def get_due_jobs(self, now: dt.datetime) -> Any:
        for job in self.get_all_jobs():
            if abs(job.next_run_time - now) > 2 * job.trigger.interval:
                job.modify(next_run_time=now)
        return super().get_due_jobs(now)


class Schedule:
    """Runs jobs side by side, so that a slow one delays no other. None overlaps itself."""

    def __init__(self, jobs: Mapping[str, Work]) -> None:
        self._scheduler = AsyncIOScheduler(
            timezone=dt.UTC,
            jobstores={"default": _SteadyJobStore()},
            job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1},
        )
        self._busy = {name: asyncio.Lock() for name in jobs}
        for name, work in jobs.items():
            self._scheduler.add_job(
                self._run, "interval", args=(name, work), name=name, seconds=ROUND_SECONDS
            )

    def start(self) -> None:
        self._scheduler.start()

    def run_now(self) -> None:
        for job in self._scheduler.get_jobs():
            job.modify(next_run_time=dt.datetime.now(dt.UTC))

    async def stop(self) -> None:
        """Cancel the jobs that are running, and wait until they have let go of the database."""
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)
            await asyncio.sleep(0)  # it shuts down on the loop's next turn
        for busy in self._busy.values():
            async with busy:
                pass

    async def _run(self, name: str, work: Work) -> None:
        async with self._busy[name]:
            try:
                await work()
            except asyncio.CancelledError:  # which the scheduler would log as a crash
                log.debug("The %s job was stopped", name)
            except Exception:
                log.exception("The %s job failed, and will be tried again", name)
