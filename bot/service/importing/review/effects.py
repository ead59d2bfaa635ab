"""How a club would differ once the pending records were saved."""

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
        """`courses_left` are those that a class has moved from, whose races lose its boats."""
        self._findings = findings
        self._before = before
        self._after = after
        written = self._findings.as_read
        taken = [key for key in written if not all(map(findings.is_held, written[key]))]
        self.races = {key: race_change(before, after, key) for key in taken if key in after.races}
        for key, race in before.races.items():
            if race.course_id in courses_left and key not in self.races:
                change = race_change(before, after, key)
                if not change.is_same:
                    self.races[key] = change
        course_ids = dict.fromkeys(change.after.course.id for change in self.races.values())
        self.courses = [after.by_id[each] for each in course_ids]
        self.new_boats = {course: self._new_boats(course) for course in self.courses}
        self.removed = [each for change in self.races.values() for each in self._removed(change)]

    def sheets(self, race_ids: Sequence[str]) -> list[RaceSheet]:
        return [self.races[each].after for each in race_ids if each in self.races]

    def races_losing_a_boat(self) -> set[str]:
        return {each.race.id for each in self.removed if not self._has_changed_fleet(each)}

    def unlisted(self) -> list[BoatInRace]:
        """Finishers that the upload lacks, and that stay even so."""
        return [each for change in self.races.values() for each in self._unlisted(change)]

    def unknown_codes(self) -> list[str]:
        codes = {line.code for change in self.races.values() for line in change.after.race.results}
        return sorted(codes - KNOWN_CODES - {""})

    def _has_changed_fleet(self, removed: BoatInRace) -> bool:
        boat, race = removed
        return any(
            after.course.id != race.course.id and boat in after.results
            for _, after in self.races.values()
            if (after.date, after.label) == (race.date, race.label)
        )

    def _removed(self, change: RaceChange) -> Iterator[BoatInRace]:
        before, after = change
        course = self._after.by_id[after.course.id]
        for boat, line in before.results.items() if before and after.results else ():
            if boat not in after.results and line.code != "DNC":
                others = [each.entry_id for each in after.results.values()]
                if not is_now_named_in_full(course, line.entry_id, others):
                    yield BoatInRace(boat, after)

    def _unlisted(self, change: RaceChange) -> Iterator[BoatInRace]:
        """A class or a paste is not expected to list every boat."""
        listings = self._findings.listings.get(change.after.id, [])
        lines = [line for listing in listings for line in listing.results]
        if change.before and lines and not lines[0].boat_class and listings[0].author != "paste":
            sources = self._after.sources_of(change.after.id)
            ids = {listing.id for listing in listings}
            lines += [x for each in sources.listings if each.id in ids for x in each.results]
            names = self._after.by_id[change.after.course.id].boat_names
            listed = {names.get(line.entry_id) for line in lines}
            yield from (BoatInRace(b, change.after) for b in change.after.places if b not in listed)

    def races_unlisted(self) -> list[RaceSheet]:
        return [
            course.sheet(sources.race)
            for course in self.courses
            for key in set(self._findings.page_ids) & course.publications.keys()
            for sources in course.publications[key].races
            if sources.race.id not in self._findings.as_read and not sources.race.void
        ]

    def new_series(self) -> list[Series]:
        known = {key for course in self._before.by_id.values() for key in course.series}
        every = (series for course in self.courses for series in course.series.values())
        return [series for series in every if series.name and series.id not in known]

    def new_siblings(self) -> list[list[str]]:
        def count(course_id: str) -> int:
            known = self._before.by_id.get(course_id)
            return len(known.siblings) if known else 1

        families = {course.siblings[0]: course.siblings for course in self.courses}
        grown = (each for main, each in families.items() if len(each) > count(main.id))
        return [[course.name for course in family] for family in grown]

    def _is_new(self, entry_id: str) -> bool:
        return not self._before.ledger.has_entry(entry_id)

    def _new_boats(self, course: CourseResults) -> list[Boat]:
        return [
            b for b in course.boats.values() if b.racing and all(map(self._is_new, b.entry_ids))
        ]

    def read_as(self) -> dict[str, str]:
        names = {e: name for course in self.courses for e, name in course.boat_names.items()}
        return {
            typed: names[entry]
            for typed, entry in dict(self._findings.read_as).items()
            if entry in names
        }

    def relisted(self) -> list[Boat]:
        """Boats that were taken as one on their name, though they have several helms or sails."""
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
