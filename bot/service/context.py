"""The service's door: one club, as it stands right now."""

import asyncio
import datetime as dt
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from bot.service.results.club import ClubResults
from bot.text import UserError
from bot.workers.drawing import Charts
from bot.workers.progress import step
from bot.workers.shares import Owner, Shares
from model.records import Actor, Stamp
from storage import changes, clubs, statements
from storage.changes import Change, ChangeKind
from storage.clubs import Club, Settings
from storage.database import Connection, Database
from storage.errors import StorageError
from storage.ledger import Ledger, Record

P = ParamSpec("P")
T = TypeVar("T")
Clock = Callable[[], dt.datetime]
THE_BOT = Actor("fleetodds", "site")
_NO_RESULTS = ClubResults(Ledger())


def system_clock() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class OutOfDateError(UserError):
    """The results changed between reading them and saving."""

    def __init__(self) -> None:
        super().__init__("change.out_of_date")


@dataclass(frozen=True)
class Context:
    """One club at one moment, and who is acting on it."""

    database: Database
    club: Club
    results: ClubResults
    now: dt.datetime  # UTC
    actor: Actor
    shares: Shares
    charts: Charts

    @property
    def settings(self) -> Settings:
        return self.club.settings

    @property
    def local_now(self) -> dt.datetime:
        return self.now.astimezone(self.settings.zone)

    @property
    def today(self) -> dt.date:
        return self.local_now.date()

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.actor, self.now.replace(microsecond=0))

    @property
    def owner(self) -> Owner:
        return Owner(self.club.server_id, self.actor.user_id)

    def noon_after(self, day: dt.date) -> dt.datetime:
        """By when a race day's results are expected."""
        return dt.datetime.combine(day + dt.timedelta(days=1), dt.time(12), self.settings.zone)

    async def compute(self, work: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
        """Do slow work, such as anything that may fit a model, in the club's share of threads."""
        self.shares.set_pace()
        return await self.shares.run(self.owner, partial(work, *args, **options))

    async def draw(self, chart: Callable[[], bytes]) -> bytes:
        """Charts queue apart, so that no other work waits for one."""
        return await self.charts.draw(self.owner, chart)

    async def commit(self, kind: ChangeKind, subject: str, records: Sequence[Record]) -> None:
        """Save a change that states these records, if there are any.

        All of it is saved or none, and none if the results have changed since they were read.
        """
        if not records:
            return
        change = Change(kind, subject[:200], self.stamp, self.results.revision + 1)
        with step("progress.saving"):
            encoded = await self.compute(statements.encoded, records)  # before others must wait
            async with self.database.write() as sql:
                club = await self.next_revision(sql)
                await statements.add(sql, club.id, await changes.add(sql, club.id, change), encoded)

    def after(self, records: Iterable[Record]) -> ClubResults:
        """The results as a change that states these records would leave them. It is slow."""
        ledger = self.results.ledger.stating(records, self.stamp)
        return ClubResults(ledger, self.results.revision + 1, self.results)

    async def next_revision(self, sql: Connection) -> Club:
        """Count a change to the results, unless another has been made since they were read."""
        club = await self.unchanged_club(sql)
        await clubs.set_revision(sql, club.id, club.revision + 1)
        return club

    async def unchanged_club(self, sql: Connection) -> Club:
        club = await clubs.find_or_create(sql, self.club.server_id)
        if club.revision != self.results.revision or self.club.id not in (0, club.id):
            raise OutOfDateError
        return club


class Service:
    """Keeps each club's results in memory, and loads again only what has changed."""

    def __init__(self, database: Database, clock: Clock = system_clock) -> None:
        self.database = database
        self.clock = clock
        self._shares = Shares(threads=6, for_one_club=2)
        self._loaders = Shares(threads=4, for_one_club=1)  # apart, so that no load waits for a fit
        self._charts = Charts()
        self._results: dict[int, ClubResults] = {0: _NO_RESULTS}
        self._loading: dict[int, asyncio.Task[None]] = {}

    async def clubs(self) -> list[Club]:
        async with self.database.read() as sql:
            return await clubs.every(sql)

    async def context(
        self, server_id: int | None, actor: Actor = THE_BOT, patience: float | None = None
    ) -> Context:
        """A server that has saved nothing yet gets an empty club with id 0.

        If loading takes more than `patience` seconds, the results are the last known, or none.
        """
        async with self.database.read() as sql:
            club = await clubs.find(sql, server_id) or Club(0, server_id, 0, Settings())
        if self._is_behind(club):
            with step("progress.loading"), suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await self._catch_up(club)
        now = self.clock().astimezone(dt.UTC)
        results = self._known(club)
        return Context(self.database, club, results, now, actor, self._shares, self._charts)

    def _known(self, club: Club) -> ClubResults:
        return self._results.get(club.id, _NO_RESULTS)

    def _is_behind(self, club: Club) -> bool:
        return club.id not in self._results or self._known(club).revision < club.revision

    async def _catch_up(self, club: Club) -> None:
        """All who ask share one load, which goes on if they give up."""
        if earlier := self._loading.get(club.id):  # it may have begun before this revision
            await asyncio.shield(earlier)
        if self._is_behind(club):
            if club.id not in self._loading:
                self._loading[club.id] = asyncio.create_task(self._load(club))
            await asyncio.shield(self._loading[club.id])

    async def _load(self, club: Club) -> None:
        try:
            self._results[club.id] = await load(
                self.database, club, self._known(club), self._loaders
            )
        finally:
            del self._loading[club.id]


async def load(
    database: Database, club: Club, earlier: ClubResults, shares: Shares, flipped: int | None = None
) -> ClubResults:
    """A club's results. With `flipped`, as they would be if that change were undone or redone."""
    async with database.snapshot() as sql:
        revision = await clubs.revision(sql, club.id)
        fetched = await statements.fetch(sql, club.id, earlier.ledger.by_digest, flipped)

    def work_out() -> ClubResults:
        try:
            ledger = fetched.as_ledger(earlier.ledger.by_digest)
        except (ValueError, KeyError, TypeError) as error:
            raise StorageError("damaged", database.path) from error
        return ClubResults(ledger, revision, earlier)

    return await shares.run(Owner(club.server_id), work_out)
