"""How a club would differ once an upload was saved, in the terms that its preview uses."""

from collections.abc import Container, Iterator, Sequence

from bot.readers.cells import KNOWN_CODES
from bot.service.importing.boats.renamed import is_now_named_in_full
from bot.service.importing.findings import Findings
from bot.service.importing.plan import BoatInRace
from bot.service.results.boats import Boat
from bot.service.results.changes import RaceChange, race_change
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sheet import RaceSheet
from model.records import Series


class Effects:
    """The races that an upload holds, before and after, and what else its preview lists."""

    def __init__(
        self,
        before: ClubResults,
        after: ClubResults,
        findings: Findings,
        courses_left: Container[str],
    ) -> None:
        """Compare the club before and after.

        `courses_left` has the ids of the courses that a class has moved from, whose races lose its
        boats though the upload does not hold them.
        """
        self._findings = findings
        self._before = before
        self._after = after
        as_read = findings.as_read
        saved = [key for key in as_read if not all(map(findings.is_held, as_read[key]))]
        self.races = {key: race_change(before, after, key) for key in saved if key in after.races}
        for key, race in before.races.items():
            if race.course_id in courses_left and key not in self.races:
                change = race_change(before, after, key)
                if not change.is_same:
                    self.races[key] = change
        course_ids = dict.fromkeys(change.after.course.id for change in self.races.values())
        self.courses = [after.by_id[course_id] for course_id in course_ids]
        self.new_boats = {course: self._new_boats(course) for course in self.courses}
        self.removed = [boat for change in self.races.values() for boat in self._removed(change)]

    def sheets(self, race_ids: Sequence[str]) -> list[RaceSheet]:
        """Return these races as they would be after saving, leaving out any that is held."""
        return [self.races[race_id].after for race_id in race_ids if race_id in self.races]

    def races_losing_a_boat(self) -> set[str]:
        """Return the ids of the races that lose a boat, unless it has only moved fleet."""
        return {gone.race.id for gone in self.removed if not self._has_changed_fleet(gone)}

    def unlisted(self) -> list[BoatInRace]:
        """Return the stored finishers that the upload lacks, but that keep their results."""
        return [boat for change in self.races.values() for boat in self._unlisted(change)]

    def unknown_codes(self) -> list[str]:
        """Return the scoring codes in the upload's races that the bot does not know."""
        codes = {line.code for change in self.races.values() for line in change.after.race.results}
        return sorted(codes - KNOWN_CODES - {""})

    def _has_changed_fleet(self, removed: BoatInRace) -> bool:
        """Return whether the upload has the boat in the same race on another course."""
        boat, race = removed
        return any(
            after.course.id != race.course.id and boat in after.results
            for _, after in self.races.values()
            if (after.date, after.label) == (race.date, race.label)
        )

    def _removed(self, change: RaceChange) -> Iterator[BoatInRace]:
        """Yield the boats that lose their result in this race, apart from a DNC."""
        before, after = change
        if not before or not after.results:
            return
        course = self._after.by_id[after.course.id]
        for boat, line in before.results.items():
            if boat not in after.results and line.code != "DNC":
                others = [other.entry_id for other in after.results.values()]
                if not is_now_named_in_full(course, line.entry_id, others):
                    yield BoatInRace(boat, after)

    def _unlisted(self, change: RaceChange) -> Iterator[BoatInRace]:
        """Yield the race's finishers that the file lacks. A class or a paste need not list all."""
        listings = self._findings.listings.get(change.after.id, [])
        lines = [line for listing in listings for line in listing.results]
        if change.before and lines and not lines[0].boat_class and listings[0].author != "paste":
            sources = self._after.sources_of(change.after.id)
            ids = {listing.id for listing in listings}
            lines += [x for own in sources.listings if own.id in ids for x in own.results]
            names = self._after.by_id[change.after.course.id].boat_names
            listed = {names.get(line.entry_id) for line in lines}
            yield from (BoatInRace(b, change.after) for b in change.after.places if b not in listed)

    def races_unlisted(self) -> list[RaceSheet]:
        """Return the stored races that their page no longer lists. They stay until voided."""
        return [
            course.sheet(sources.race)
            for course in self.courses
            for key in set(self._findings.page_ids) & course.publications.keys()
            for sources in course.publications[key].races
            if sources.race.id not in self._findings.as_read and not sources.race.void
        ]

    def new_series(self) -> list[Series]:
        """Return the named series that the upload begins."""
        known = {key for course in self._before.by_id.values() for key in course.series}
        every = (series for course in self.courses for series in course.series.values())
        return [series for series in every if series.name and series.id not in known]

    def new_siblings(self) -> list[list[str]]:
        """Return the names in each group of linked courses that the upload adds a course to.

        Linked courses score the same races under different handicaps, as in [["IRC", "ECHO"]].
        """

        def count(course_id: str) -> int:
            """Return how many courses scored this course's starts before, itself included."""
            known = self._before.by_id.get(course_id)
            return len(known.siblings) if known else 1

        families = {course.siblings[0]: course.siblings for course in self.courses}
        grown = (family for main, family in families.items() if len(family) > count(main.id))
        return [[course.name for course in family] for family in grown]

    def _is_new(self, entry_id: str) -> bool:
        """Return whether the club did not have this entry before."""
        return not self._before.ledger.has_entry(entry_id)

    def _new_boats(self, course: CourseResults) -> list[Boat]:
        """Return the course's boats that race, and that it had under no name before."""
        return [
            b for b in course.boats.values() if b.racing and all(map(self._is_new, b.entry_ids))
        ]

    def read_as(self) -> dict[str, str]:
        """Return the name of the boat that each shortened or answered name was taken to be."""
        names = {e: name for course in self.courses for e, name in course.boat_names.items()}
        return {
            typed: names[entry]
            for typed, entry in dict(self._findings.read_as).items()
            if entry in names
        }

    def relisted(self) -> list[Boat]:
        """Return the boats that the upload writes in a new way, and that might really be two.

        Such a boat now has several helms or sail numbers, with no single one of either to go by.
        """
        read_as = set(self.read_as().values())
        relisted = {
            boat.name: boat
            for course in self.courses
            if course.course.rates == "boats"
            for boat in course.boats.values()
            if any(map(self._is_new, boat.entry_ids)) and boat.name not in read_as
            if 1 not in (len(boat.helms), len(boat.sails)) and len(boat.helms + boat.sails) > 1
        }
        return [relisted[name] for name in sorted(relisted)]
