"""The service's door: one club, as it stands right now."""

import asyncio
import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from bot.service.results.club import ClubResults
from bot.text import UserError
from bot.workers.progress import step
from bot.workers.shares import Owner, Shares
from model.records import Actor, Stamp
from storage import changes, clubs, tables
from storage.changes import Change, ChangeKind, Effect
from storage.clubs import Club, Settings
from storage.database import Connection, Database
from storage.records import Edit, Records
from storage.tables import Statement

P = ParamSpec("P")
T = TypeVar("T")
Clock = Callable[[], dt.datetime]
THE_BOT = Actor("fleetodds", "site")
_NO_RESULTS = ClubResults(Records())


def system_clock() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class OutOfDateError(UserError):
    def __init__(self) -> None:
        super().__init__("change.out_of_date")


@dataclass(frozen=True)
class Context:
    database: Database
    club: Club
    results: ClubResults
    now: dt.datetime  # UTC
    actor: Actor
    shares: Shares

    @property
    def records(self) -> Records:
        return self.results.records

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
        return await self.shares.run(self.owner, partial(work, *args, **options))

    async def change_to(self, records: Records, kind: ChangeKind, subject: str) -> None:
        """Save an altered copy of the club's records."""
        await self.commit(self.records.edit_to(records), kind, subject)

    async def commit(self, edit: Edit, kind: ChangeKind, subject: str) -> None:
        """Save an edit so that it can be undone. One that changes nothing leaves no trace."""
        if edit:
            change = Change(kind, subject[:200], self.stamp, self.results.revision + 1)
            await self.save(edit, change, Effect(self.records.reversal(edit), edit))

    async def save(self, edit: Edit, change: Change, effect: Effect) -> None:
        """All of it or none, and none if the results have changed since they were read."""

        def statements(club_id: int) -> list[Statement]:
            return [
                *changes.statements(club_id, change, effect),
                *tables.statements(club_id, edit),
                *tables.next_revision(club_id, edit, self.results.revision + 1),
            ]

        with step("progress.saving"):
            # Other clubs wait for the database, so all is made ready first, if the club has an id.
            ready = await self.compute(statements, self.club.id) if self.club.id else None
            async with self.database.write() as sql:
                club = await self.unchanged_club(sql)
                for statement, values in ready or statements(club.id):
                    await sql.execute(statement, values)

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
        return Context(self.database, club, self._known(club), now, actor, self._shares)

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
        earlier = self._known(club)
        try:
            async with self.database.snapshot() as sql:
                revision = await clubs.revision(sql, club.id)
                ids = await tables.ids_edited(sql, club.id, earlier.revision, revision)
                if ids is None or earlier is _NO_RESULTS:
                    earlier = _NO_RESULTS
                    ids = await tables.every_id(sql, club.id)
                fetched = await tables.fetch(sql, club.id, ids)
            self._results[club.id] = await self._loaders.run(
                Owner(club.server_id),
                lambda: ClubResults(fetched.laid_over(earlier.records), revision, earlier),
            )
        finally:
            del self._loading[club.id]
