"""One revision of a club's results: its courses, with their boats, races and series."""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from dataclasses import replace
from operator import call
from typing import Self, TypeVar

from bot.name_index import NameIndex, Names
from bot.names import name_key
from bot.service.results.boats import Boat, BoatIndex, name_boats
from bot.service.results.combining import Roster
from bot.service.results.families import Families, Family
from bot.service.results.grouping import Grouping
from bot.service.results.publications import SeriesList, own_series_id, publications_of
from bot.service.results.races import RaceSources, work_out_races
from bot.service.results.seasons import overruns
from bot.service.results.sheet import RaceSheet, in_sailing_order
from bot.service.results.stand_ins import stand_ins
from bot.text import UserError
from bot.workers.once import kept, once
from model.records import Course, Entry, Race, Series, SeriesRace
from storage.decisions import FileHabits, SeriesRef
from storage.ledger import Ledger

T = TypeVar("T")
ANSWERS_KEPT = 64  # for each course


class CourseResults:
    """A course with its boats, its series, and its races in sailing order."""

    def __init__(
        self,
        course: Course,
        family: Family,
        sources: Mapping[str, RaceSources],
        named: Iterable[Boat],
        roster: Roster,
        doubts: Mapping[str, list[str]],
    ) -> None:
        """`named` are all the family's boats. `doubts` are entries that could be several."""
        self.doubts = doubts
        self.course = course
        self.id = course.id
        self.name = course.name
        self.family = family
        self.sources = sources  # by race
        self.roster = roster
        self.siblings = [self]  # the courses that score the same starts, the main one first
        races = in_sailing_order(each.race for each in sources.values())
        racing = _entries_in(race for race in races if not race.void)
        listed = racing | _entries_in(race for race in races if race.void)
        boats = [
            replace(b, course=course, racing=not racing.isdisjoint(b.entry_ids)) for b in named
        ]
        self.boat_of = {entry.id: boat for boat in boats for entry in boat.entries}
        self.boats = {boat.name: boat for boat in boats if not listed.isdisjoint(boat.entry_ids)}
        self.boat_names = {entry_id: boat.name for entry_id, boat in self.boat_of.items()}
        self.publications = publications_of(family.editions, sources.values())
        decisions = family.about_series.get(course.id, [])
        series = SeriesList(course, self.publications, sources, decisions, roster)
        self.series = series.series  # by id
        self.members = series.members  # by series, then by race
        self.series_of = series.id_of  # by publication
        self.memberships: dict[str, list[SeriesRace]] = {race_id: [] for race_id in sources}
        for member in (each for own in self.members.values() for each in own.values()):
            self.memberships[member.race_id].append(member)
        self._series_names = self._longest_series()
        self.all_races = [self.sheet(race) for race in races]  # void races too
        self.races = [sheet for sheet in self.all_races if not sheet.race.void]
        self._worked_out = kept(call, ANSWERS_KEPT)

    @classmethod
    def without_races(cls, course: Course) -> Self:
        return cls(course, Family([course]), {}, (), Roster({}, {}), {})

    def _longest_series(self) -> dict[str, str]:
        """By race, the name of the longest series that it is in."""
        named = [s for s in self.series.values() if s.name and not s.boat_class]
        named.sort(key=lambda series: (len(self.members[series.id]), series.name))
        return {race_id: series.name for series in named for race_id in self.members[series.id]}

    @once
    def unedited(self) -> "CourseResults":
        """The course with no race edited or void."""
        sources = {
            race_id: replace(each, race=each.as_published, edits=())
            for race_id, each in self.sources.items()
        }
        boats = dict.fromkeys(self.boat_of.values())
        return CourseResults(self.course, self.family, sources, boats, self.roster, self.doubts)

    def own_series(self, season: int) -> Series:
        """The series of the races that are in no other."""
        stated = (each for each in self.series.values() if each.is_own and each.season == season)
        plain = Series(own_series_id(self.id, season), self.id, season, "", ("",), is_own=True)
        return next(stated, plain)

    def reference(self, series: Series) -> SeriesRef:
        """How a decision names one of the course's series."""
        if not series.is_own:
            return SeriesRef(self.id, series.id)
        days = (sheet.date for sheet in reversed(self.all_races) if sheet.season == series.season)
        return SeriesRef(self.id, season=series.season, day=next(filter(None, days), None))

    def worked_out(self, work: Callable[..., T], *given: Hashable) -> T:
        """`work(self, *given)`, done once and kept until something on this course changes."""
        return self._worked_out(work, self, *given)

    def forget_worked_out(self) -> None:
        """Frees the memory of what `worked_out` has kept."""
        self._worked_out = kept(call, ANSWERS_KEPT)

    def sheet(self, race: Race) -> RaceSheet:
        return RaceSheet(race, self.course, self.boat_names, self._series_names.get(race.id, ""))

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


def roster_of(grouping: Grouping) -> Roster:
    boats = grouping.boats()
    return Roster(
        {entry.id: entry.entrant for boat in boats for entry in boat},
        {entry.id: boat[0].id for boat in boats for entry in boat},
        stand_ins([entry for boat in boats for entry in boat]),
    )


def _work_out(family: Family) -> list[CourseResults]:
    grouping = Grouping(family)
    roster = roster_of(grouping)
    courses = [
        replace(course, rates=grouping.rates, overruns=overruns(course, family))
        for course in family.courses
    ]
    races = {course: work_out_races(course, family, roster) for course in courses}
    every_race = (each.race for sources in races.values() for each in sources.values())
    racing = _entries_in(race for race in every_race if not race.void)
    boats = name_boats(courses[0], grouping, racing)
    siblings = [
        CourseResults(course, family, races[course], boats, roster, grouping.doubts)
        for course in courses
    ]
    for each in siblings:
        each.siblings = siblings
    return siblings


class ClubResults:
    """All of a club's courses."""

    def __init__(
        self,
        ledger: Ledger,
        revision: int = 0,
        earlier: Self | None = None,
        left_out: Container[str] = (),
    ) -> None:
        """The courses that are as they were `earlier` are kept, with all that is worked out.

        `left_out` has the ids of main courses to do without, along with their siblings.
        """
        self.ledger = ledger
        self.revision = revision
        self.families = Families(ledger)
        self.by_id: dict[str, CourseResults] = {}  # even those with no race
        for family in self.families:
            if family.courses[0].id in left_out:
                continue
            was = earlier.by_id.get(family.courses[0].id) if earlier else None
            courses = was.siblings if was and was.family == family else _work_out(family)
            self.by_id |= {course.id: course for course in courses}
        by_name = sorted(self.by_id.values(), key=lambda course: course.name)
        # By name: those with any race, and those with one that is not void.
        self.all_courses = {course.name: course for course in by_name if course.all_races}
        self.courses = {course.name: course for course in by_name if course.races}
        self.races = {
            s.id: s.race for course in self.all_courses.values() for s in course.all_races
        }
        self.seasons = sorted({race.season for race in self.races.values() if not race.void})
        self._indexes = kept(BoatIndex, 16)
        self._worked_out = kept(call, len(self.all_courses) + 16)

    def worked_out(self, work: Callable[..., T], *given: Hashable) -> T:
        """`work(self, *given)`, done once and kept until anything in the club changes."""
        return self._worked_out(work, self, *given)

    def index_of(self, boats: frozenset[Boat]) -> BoatIndex:
        return self._indexes(boats)

    @once
    def habits(self) -> FileHabits:
        habits = FileHabits()
        for each in self.ledger.of_kind(FileHabits):
            habits = FileHabits(
                {**habits.columns, **each.columns},
                each.encoding or habits.encoding,
                {**habits.dates, **each.dates},
                tuple(sorted({*habits.scorings, *each.scorings})),
            )
        return habits

    @once
    def erased_entries(self) -> list[Entry]:
        """Those that stand, and those that only undone changes have."""
        statements = (*self.ledger.standing.values(), *self.ledger.undone.values())
        records = (statement.record for statement in statements)
        return [each for each in records if isinstance(each, Entry) and each.has_lost_a_name]

    @once
    def every_boat(self) -> BoatIndex:
        """Those that are in a race that counts, in any season."""
        boats = (boat for course in self.courses.values() for boat in course.boats.values())
        return BoatIndex(boat for boat in boats if boat.racing)

    @once
    def course_index(self) -> NameIndex[CourseResults]:
        return NameIndex(
            (course, Names([name], course.course.fleets))
            for name, course in self.all_courses.items()
        )

    def course(self, typed: str) -> CourseResults:
        found = self.course_index.match(typed)
        if len(found) != 1:
            raise UserError("course.unknown", value=typed[:100], courses=list(self.all_courses))
        return found[0]

    def course_titled(self, title: str) -> Course | None:
        """The course with this name, or else the one that has been published under it."""
        key = name_key(title)
        courses = [each.course for each in self.by_id.values()]
        named = (course for course in courses if name_key(course.name) == key)
        return next(named, None) or next((c for c in courses if key in c.fleets), None)

    def stored_courses(self, typed: str | None) -> list[CourseResults]:
        """The one that is named, or else all. For admins, as their races may all be void."""
        if not self.all_courses:
            raise UserError("results.none")
        return [self.course(typed)] if typed else list(self.all_courses.values())

    def course_of_race(self, race_id: str) -> CourseResults:
        return self.by_id[self.races[race_id].course_id]

    def sources_of(self, race_id: str) -> RaceSources:
        return self.course_of_race(race_id).sources[race_id]

    def other_scorings(self, race_id: str) -> list[RaceSheet]:
        """Return the same start as each sibling course scores it."""
        race_ids = self.course_of_race(race_id).family.other_scorings.get(race_id, ())
        return [self.course_of_race(other).sheet(self.races[other]) for other in race_ids]

    def course_by_id(self, course_id: str) -> CourseResults | None:
        course = self.by_id.get(course_id)
        return course if course and course.all_races else None

    def course_of_button(self, course_id: str) -> CourseResults:
        course = self.course_by_id(course_id)
        if not course or not course.races:
            raise UserError("button.gone")
        return course

    def siblings_of(self, course: CourseResults) -> list[CourseResults]:
        """The courses that score its starts and have a race that counts, the main one first."""
        return [each for each in course.siblings if each.races or each is course]

    def boat(self, typed: str, course: str | None = None) -> Boat:
        """For admins, who may also mean a boat whose only races are void."""
        courses = [self.course(course)] if course else list(self.all_courses.values())
        boats = [boat for each in courses for boat in each.boats.values()]
        racing = self.index_of(frozenset(boat for boat in boats if boat.racing))
        return (racing if racing.match(typed) else self.index_of(frozenset(boats))).one(typed)

    def boats_of(self, entry_id: str) -> list[Boat]:
        """An entry's boat on each course that it has raced on."""
        boats = ((course, course.boat_of.get(entry_id)) for course in self.all_courses.values())
        return [boat for course, boat in boats if boat and boat.name in course.boats]

    def boat_of(self, entry_id: str) -> Boat | None:
        return next(iter(self.boats_of(entry_id)), None)

    def require_results(self) -> None:
        if not self.courses:
            raise UserError("results.none")
