"""Keeping the clubs' web pages in step with their results."""

import asyncio
import datetime as dt
import logging
from functools import partial
from typing import NamedTuple

from bot.chat.jobs.site_writer import SiteOrder, write_in_process
from bot.service import notices
from bot.service.context import Service
from bot.service.hosting import Hosting, hosting, subfolder, wants_pages
from bot.service.site.publishing import published_subfolders, send_on, withdraw
from bot.service.site.remote import RemoteError
from storage.clubs import Club

WRITERS_AT_ONCE = 2  # so that one large club's first site holds up no other's
LOOK_AGAIN = dt.timedelta(hours=6)  # in case files have gone missing
FIRST_PAUSE = dt.timedelta(seconds=30)
LONGEST_PAUSE = dt.timedelta(hours=1)  # a web hotel bans those who keep failing to log in
NOTICE_TOPIC = "site"
log = logging.getLogger(__name__)


class _Attempt(NamedTuple):
    """The last try at one subfolder."""

    club: Club | None  # with its revision and settings; None once it is deleted
    at: dt.datetime
    day: dt.date | None  # the club's, when the try began
    pause: dt.timedelta  # until the next, if the club stays as it is
    failures: int  # in a row


class _Work(NamedTuple):
    """A try that is under way."""

    club: Club | None  # as it was at the start
    task: asyncio.Task[None]


class Publisher:
    """Each club's pages are written by a task of their own, which may outlast many rounds."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._writers = asyncio.Semaphore(WRITERS_AT_ONCE)
        self._work: dict[str, _Work] = {}
        self._attempts: dict[str, _Attempt] = {}

    async def start_round(self) -> None:
        host = hosting()
        if not host:
            return
        clubs = {subfolder(club): club for club in await self._service.clubs()}
        wanted = {name for name, club in clubs.items() if wants_pages(club)}
        failed = {name for name, attempt in self._attempts.items() if attempt.failures}
        for name, work in self._work.items():
            if work.club != clubs.get(name):  # so that a long upload holds up no erasure
                work.task.cancel()  # the next round goes on from the manifest
        for name in wanted | failed | await asyncio.to_thread(published_subfolders, host):
            club = clubs.get(name)
            if name not in self._work and self._is_due(name, club):
                task = asyncio.create_task(self._attempt(host, name, club))
                task.add_done_callback(partial(self._forget_work, name))
                self._work[name] = _Work(club, task)

    async def finish(self) -> None:
        """Waits for the work that is under way."""
        await asyncio.gather(*(work.task for work in self._work.values()), return_exceptions=True)

    async def stop(self) -> None:
        for work in self._work.values():
            work.task.cancel()
        await self.finish()

    def _forget_work(self, name: str, task: asyncio.Task[None]) -> None:
        del self._work[name]
        if task.cancelled():
            self._attempts.pop(name, None)
        elif task.exception():
            log.error("A problem with %s could not be recorded", name, exc_info=task.exception())

    def _is_due(self, name: str, club: Club | None) -> bool:
        last = self._attempts.get(name)
        if not last or last.club != club:
            return True
        # A series starts to rest, or a race day passes, with no change to the results.
        if not last.failures and last.day != self._today(club):
            return True
        return not last.at <= self._service.clock() < last.at + last.pause

    def _today(self, club: Club | None) -> dt.date | None:
        return self._service.clock().astimezone(club.settings.zone).date() if club else None

    async def _attempt(self, host: Hosting, name: str, club: Club | None) -> None:
        day = self._today(club)
        problem = ""
        try:
            await self._update(host, name, club)
        except RemoteError as error:
            log.error("The pages of %s were not sent, and will be tried again. %s", name, error)
            problem = "site.not_sent"
        except Exception:
            log.exception("The pages of %s were not written, and will be tried again", name)
            problem = "site.not_written"
        self._note_attempt(name, club, day, failed=bool(problem))
        if club:
            context = await self._service.context(club.server_id, patience=0)  # needs no results
            if problem and context.club.id == club.id:
                await notices.report(context, NOTICE_TOPIC, problem)
            else:
                await notices.clear(context, NOTICE_TOPIC)

    async def _update(self, host: Hosting, name: str, club: Club | None) -> None:
        if club and wants_pages(club):
            async with self._writers:
                order = SiteOrder(
                    database=self._service.database.path,
                    club_id=club.id,
                    server_id=club.server_id,
                    now=self._service.clock(),
                    folder=host.folder / name,
                    url=host.url_of(club),
                )
                await write_in_process(order)
            await send_on(host, name)
        else:
            await withdraw(host, name)

    def _note_attempt(
        self, name: str, club: Club | None, day: dt.date | None, failed: bool
    ) -> None:
        """The first retry is in the next round, and later ones wait longer each time."""
        last = self._attempts.get(name)
        failures = last.failures if last else 0
        if failed:
            pause = min(FIRST_PAUSE * (2 ** min(failures, 10) - 1), LONGEST_PAUSE)
            self._attempts[name] = _Attempt(club, self._service.clock(), day, pause, failures + 1)
        else:
            self._attempts[name] = _Attempt(club, self._service.clock(), day, LOOK_AGAIN, 0)
