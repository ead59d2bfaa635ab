"""Every name that a club's ledger has ever held, in changes that stand and in those undone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from bot.names import identity
from bot.service.context import Context
from bot.service.results.boats import Boat, Given
from bot.service.results.club import ClubResults
from model.records import Course, Entry
from storage import statements
from storage.bodies import record_in
from storage.decisions import BoatName, Nickname
from storage.records import CourseOpening

GivenName = BoatName | Nickname
KINDS = (Entry, BoatName, Nickname, CourseOpening)


class NameHistory:
    """The entries and the names given by admins, each by the text that it is stored as."""

    def __init__(self, results: ClubResults, bodies: Sequence[str]) -> None:
        self.results = results
        records = {body: record_in(body) for body in bodies}
        self.entries = {body: each for body, each in records.items() if isinstance(each, Entry)}
        self.given = {body: each for body, each in records.items() if isinstance(each, GivenName)}
        openings = (each for each in records.values() if isinstance(each, CourseOpening))
        self._first_names = {each.id: each.name for each in openings}
        self._names_given: dict[str, list[str]] = defaultdict(list)
        for given in self.given.values():
            self._names_given[self.entry_named_by(given)].append(given.name)

    def entry_named_by(self, given: GivenName) -> str:
        standing = filter(self.results.ledger.has_entry, given.entry_ids)
        return next(standing, given.entry_ids[0])

    def names_given(self, boat: Boat) -> list[str]:
        """Return all that admins have called a boat, even where they have taken it back."""
        return [name for entry_id in boat.entry_ids for name in self._names_given.get(entry_id, ())]

    def family_of(self, boat: Boat) -> str:
        """Return the id of the boat's course or, among siblings, of the main one."""
        course = self.results.by_id.get(boat.course.id)
        return course.siblings[0].id if course else boat.course.id

    def boats(self) -> list[Boat]:
        """Return every boat once: those in races, and those that only the history still has."""
        found: dict[tuple[str, ...], Boat] = {}
        for course in self.results.by_id.values():
            for boat in dict.fromkeys(course.boat_of.values()):
                if boat.entry_ids not in found or boat.racing > found[boat.entry_ids].racing:
                    found[boat.entry_ids] = boat
        standing = set(chain.from_iterable(found))
        return [*found.values(), *self._undone_boats(standing)]

    def _undone_boats(self, standing: set[str]) -> Iterator[Boat]:
        alike: dict[tuple[Course, tuple[str, ...]], list[Entry]] = defaultdict(list)
        for entry in sorted(self.entries.values(), key=lambda each: (each.id, each.entrant)):
            if entry.id not in standing:
                alike[self._course_of(entry), identity(entry.entrant)].append(entry)
        for (course, _), entries in alike.items():
            name = entries[0].entrant.shown
            yield Boat(course, name, tuple(entries), racing=False, plain_name=name)

    def _course_of(self, entry: Entry) -> Course:
        course = self.results.by_id.get(self.results.families.course_ids.now(entry.course_id))
        name = self._first_names.get(entry.course_id, "")
        return course.course if course else Course(entry.course_id, name)

    def with_every_name(self, boat: Boat) -> Boat:
        """Return the boat as it would be if no name given to it had been taken back."""
        given = Given(boat.given.name, self.names_given(boat), boat.nicknames, boat.given.splits)
        return replace(boat, given=given)


async def read_history(context: Context) -> NameHistory:
    async with context.database.read() as sql:
        bodies = await statements.ever_stated(sql, context.club.id, KINDS)
    return await context.compute(NameHistory, context.results, bodies)
