"""The service's door: one club, as it stands right now."""

import asyncio
import datetime as dt
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from bot.service.results.club import ClubResults
from bot.text import UserError
from model.records import Actor, Stamp
from storage import changes, clubs, tables
from storage.changes import Change, ChangeKind, Effect
from storage.clubs import Club, Settings
from storage.database import Connection, Database
from storage.records import Edit, Records

Clock = Callable[[], dt.datetime]
THE_BOT = Actor("fleetodds", "site")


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
        async with self.database.write() as sql:
            club = await self.unchanged_club(sql)
            await changes.put(sql, club.id, change, effect)
            await tables.apply(sql, club.id, edit)

    async def unchanged_club(self, sql: Connection) -> Club:
        club = await clubs.find_or_create(sql, self.club.server_id)
        if club.revision != self.results.revision or self.club.id not in (0, club.id):
            raise OutOfDateError
        return club


class Service:
    """Keeps each club's results, and with them every fit, until the club's revision moves."""

    def __init__(self, database: Database, clock: Clock = system_clock) -> None:
        self.database = database
        self.clock = clock
        self._results: dict[int, ClubResults] = {0: ClubResults(Records())}
        self._loading: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def clubs(self) -> list[Club]:
        async with self.database.read() as sql:
            return await clubs.every(sql)

    async def context(self, server_id: int | None, actor: Actor = THE_BOT) -> Context:
        """A server that has saved nothing yet gets an empty club with id 0."""
        async with self.database.read() as sql:
            club = await clubs.find(sql, server_id) or Club(0, server_id, 0, Settings())
        results = self._current(club) or await self._load(club)
        return Context(self.database, club, results, self.clock().astimezone(dt.UTC), actor)

    def _current(self, club: Club) -> ClubResults | None:
        results = self._results.get(club.id)
        return results if results and results.revision == club.revision else None

    async def _load(self, club: Club) -> ClubResults:
        async with self._loading[club.id]:
            if not self._current(club):
                async with self.database.snapshot() as sql:
                    records = await tables.load(sql, club.id)
                    revision = await clubs.revision(sql, club.id)
                self._results[club.id] = await asyncio.to_thread(ClubResults, records, revision)
            return self._results[club.id]
