"""One revision of a club's records, indexed for questions."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Self, TypeVar

from bot.name_index import NameIndex, Names
from bot.names import name_key
from bot.service.results.boats import Boat, BoatIndex, name_boats
from bot.service.results.sheet import RaceSheet, in_sailing_order
from bot.text import UserError
from bot.workers.once import Kept, once
from model.records import Course, Race
from storage.records import Edit, Records

T = TypeVar("T")


class CourseResults:
    """A course with its boats and its races in sailing order."""

    def __init__(self, records: Records, course: Course) -> None:
        self.course = course
        self.id = course.id
        self.name = course.name
        stored = in_sailing_order(records.races_of(course.id))
        racing = _entries_in(race for race in stored if not race.void)
        listed = racing | _entries_in(race for race in stored if race.void)
        named = name_boats(course, records.entries_of(course.id), racing)
        self.boat_of = {entry.id: boat for boat in named for entry in boat.entries}
        self.boats = {
            boat.name: boat for boat in named if any(entry.id in listed for entry in boat.entries)
        }
        self._boat_names = {entry_id: boat.name for entry_id, boat in self.boat_of.items()}
        self._series_names = _longest_series(records, course.id)
        self.stored = [self.sheet(race) for race in stored]  # void races too
        self.races = [sheet for sheet in self.stored if not sheet.race.void]
        self._worked_out = Kept(64)

    def worked_out(self, work: Callable[..., T], *given: Hashable) -> T:
        """`work(self, *given)`, done once and kept until something on this course changes."""
        return self._worked_out.answer((work, *given), partial(work, self, *given))

    def sheet(self, race: Race) -> RaceSheet:
        return RaceSheet(race, self.course, self._boat_names, self._series_names.get(race.id, ""))

    @once
    def index(self) -> BoatIndex:
        """The boats that are in a race that counts."""
        return BoatIndex(boat for boat in self.boats.values() if boat.racing)

    def boat_now_called(self, name: str) -> Boat | None:
        """The boat that was once shown by this name, even if it has been renamed or merged."""
        found = self.index.known_as(name)
        return self.boats.get(name) or (found[0] if len(found) == 1 else None)


def _entries_in(races: Iterable[Race]) -> set[str]:
    return {result.entry_id for race in races for result in race.results}


def _longest_series(records: Records, course_id: str) -> dict[str, str]:
    named = {s.id: s.name for s in records.series_of(course_id) if s.name and not s.boat_class}
    members = [each for each in records.series_races.values() if each.series_id in named]
    lengths = Counter(each.series_id for each in members)
    members.sort(key=lambda each: (lengths[each.series_id], named[each.series_id]))
    return {each.race_id: named[each.series_id] for each in members}


def _courses_touched(records: Records, edit: Edit) -> set[str]:
    members = filter(None, map(records.series_races.get, edit.series_races))
    touched = [
        *map(records.entries.get, edit.entries),
        *map(records.races.get, edit.races),
        *map(records.series.get, [*edit.series, *(member.series_id for member in members)]),
    ]
    return {*edit.courses, *(record.course_id for record in touched if record)}


class ClubResults:
    def __init__(self, records: Records, revision: int = 0, earlier: Self | None = None) -> None:
        """The courses that are as they were `earlier` are kept, with all that is worked out."""
        self.records = records
        self.revision = revision
        kept = earlier.unchanged_in(records) if earlier else {}
        self.stored: dict[str, CourseResults] = {
            course.name: kept.get(course.id) or CourseResults(records, course)
            for course in records.courses_in_use()
        }
        # Those with a race that counts.
        self.courses = {name: course for name, course in self.stored.items() if course.races}
        self.seasons = sorted({race.season for race in records.races.values() if not race.void})
        self._indexes = Kept(16)
        self._worked_out = Kept(len(self.stored) + 16)

    def worked_out(self, work: Callable[..., T], *given: Hashable) -> T:
        """`work(self, *given)`, done once and kept until anything in the club changes."""
        return self._worked_out.answer((work, *given), partial(work, self, *given))

    def index_of(self, boats: frozenset[Boat]) -> BoatIndex:
        return self._indexes.answer(boats, partial(BoatIndex, boats))

    def unchanged_in(self, later: Records) -> dict[str, CourseResults]:
        """By id, the courses of which no record differs."""
        edit = self.records.edit_to(later)
        changed = _courses_touched(self.records, edit) | _courses_touched(later, edit)
        return {each.id: each for each in self.stored.values() if each.id not in changed}

    @once
    def every_boat(self) -> BoatIndex:
        """Those that are in a race that counts, in any season."""
        boats = (boat for course in self.courses.values() for boat in course.boats.values())
        return BoatIndex(boat for boat in boats if boat.racing)

    @once
    def course_index(self) -> NameIndex[CourseResults]:
        return NameIndex(
            (course, Names([name], course.course.fleets)) for name, course in self.stored.items()
        )

    def course(self, typed: str) -> CourseResults:
        found = self.course_index.match(typed)
        if len(found) != 1:
            raise UserError("course.unknown", value=typed[:100], courses=list(self.stored))
        return found[0]

    def stored_courses(self, typed: str | None) -> list[CourseResults]:
        """The one that is named, or else all. For admins, as their races may all be void."""
        if not self.stored:
            raise UserError("results.none")
        return [self.course(typed)] if typed else list(self.stored.values())

    def course_by_id(self, course_id: str) -> CourseResults | None:
        return next((course for course in self.stored.values() if course.id == course_id), None)

    def course_of_button(self, course_id: str) -> CourseResults:
        course = self.course_by_id(course_id)
        if not course or not course.races:
            raise UserError("button.gone")
        return course

    def boat(self, typed: str, course: str | None = None) -> Boat:
        """For admins, who may also mean a boat whose only races are void."""
        courses = [self.course(course)] if course else self.stored.values()
        boats = [boat for each in courses for boat in each.boats.values()]
        racing = self.index_of(frozenset(boat for boat in boats if boat.racing))
        return (racing if racing.match(typed) else self.index_of(frozenset(boats))).one(typed)

    def boat_of(self, entry_id: str) -> Boat | None:
        entry = self.records.entries.get(entry_id)
        course = self.course_by_id(entry.course_id) if entry else None
        return course.boat_of[entry_id] if course else None

    def require_results(self) -> None:
        if not self.courses:
            raise UserError("results.none")


def course_titled(records: Records, title: str) -> Course | None:
    """The course with this name, or else the one that has been published under it."""
    key = name_key(title)
    courses = records.courses.values()
    named = (course for course in courses if name_key(course.name) == key)
    return next(named, None) or next((c for c in courses if key in c.fleets), None)
