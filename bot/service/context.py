"""The service's door: one club, as it stands right now."""

import asyncio
import datetime as dt
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from bot.service.logbook import Logbook
from bot.text import UserError
from storage import changes, clubs, ledger
from storage.changes import Change, ChangeKind
from storage.clubs import Club, Settings
from storage.database import Connection, Database
from storage.ledger import Edit, Ledger

Clock = Callable[[], dt.datetime]


def system_clock() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class OutOfDateError(UserError):
    def __init__(self) -> None:
        super().__init__("change.out_of_date")


@dataclass(frozen=True)
class Context:
    database: Database
    club: Club
    book: Logbook
    now: dt.datetime  # UTC
    actor: str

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
    def stamp(self) -> str:
        return self.now.isoformat(timespec="seconds")

    async def commit(self, edit: Edit, kind: ChangeKind, subject: str) -> None:
        """Save an edit with its reversal, unless the results have changed since they were read."""
        async with self.database.write() as sql:
            club = await self.unchanged_club(sql)
            change = Change(kind, subject, self.actor, self.stamp)
            await changes.record(sql, club.id, change, self.book.ledger.reversal(edit))
            await ledger.apply(sql, club.id, edit)

    async def unchanged_club(self, sql: Connection) -> Club:
        club = await clubs.find_or_create(sql, self.club.server_id)
        if club.revision != self.book.ledger.revision or self.club.id not in (0, club.id):
            raise OutOfDateError
        return club


class Service:
    """Keeps each club's logbook, and with it every fit, until the club's revision moves."""

    def __init__(self, database: Database, clock: Clock = system_clock) -> None:
        self.database, self.clock = database, clock
        self._books: dict[int, Logbook] = {0: Logbook(Ledger())}
        self._loading: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def clubs(self) -> list[Club]:
        async with self.database.read() as sql:
            return await clubs.every(sql)

    async def context(self, server_id: int | None, actor: str = "") -> Context:
        """A server that has saved nothing yet gets an empty club with id 0."""
        async with self.database.read() as sql:
            club = await clubs.find(sql, server_id) or Club(0, server_id, 0, Settings())
        book = self._current(club) or await self._load(club)
        return Context(self.database, club, book, self.clock().astimezone(dt.UTC), actor)

    def _current(self, club: Club) -> Logbook | None:
        book = self._books.get(club.id)
        return book if book and book.ledger.revision == club.revision else None

    async def _load(self, club: Club) -> Logbook:
        async with self._loading[club.id]:
            if not self._current(club):
                async with self.database.snapshot() as sql:
                    stored = await ledger.load(sql, club.id)
                self._books[club.id] = await asyncio.to_thread(Logbook, stored)
            return self._books[club.id]
