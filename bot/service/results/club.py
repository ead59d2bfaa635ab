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
# How many worked-out answers, such as fits, are kept in memory. The least recently used go first.
ANSWERS_KEPT = 64  # for each course
CLUB_ANSWERS_KEPT = 16  # for the club, beyond one for each course


class CourseResults:
    """A course with its boats, its series, and its races in sailing order."""

    def __init__(
        self,
        course: Course,
        family: Family,
        sources: Mapping[str, RaceSources],
        family_boats: Iterable[Boat],
        roster: Roster,
        doubts: Mapping[str, list[str]],
    ) -> None:
        """Put a course's races in order, pick out its boats, and work out its series.

        `sources` are its races, by id. `family` has the stored records of this course and of any
        that score the same races under another handicap, and `family_boats` the boats of them all.
        `roster` says which boat each entry is. `doubts` gives, for an entry that could be any of
        several boats, an entry of each of them.
        """
        self.doubts = doubts
        self.course = course
        self.id = course.id
        self.name = course.name
        self.family = family
        self.sources = sources  # by race
        self.roster = roster
        self.siblings = [self]  # the courses that score the same starts, the main one first
        races = in_sailing_order(source.race for source in sources.values())
        racing = _entries_in(race for race in races if not race.void)
        listed = racing | _entries_in(race for race in races if race.void)
        boats = [
            replace(boat, course=course, racing=not racing.isdisjoint(boat.entry_ids))
            for boat in family_boats
        ]
        self.boat_of = {entry.id: boat for boat in boats for entry in boat.entries}
        # By name. A boat that has only sailed on a sibling course is left out.
        self.boats = {boat.name: boat for boat in boats if not listed.isdisjoint(boat.entry_ids)}
        self.boat_names = {entry_id: boat.name for entry_id, boat in self.boat_of.items()}
        self.publications = publications_of(family.editions, sources.values())
        decisions = family.about_series.get(course.id, [])
        series = SeriesList(course, self.publications, sources, decisions, roster)
        self.series = series.series  # by id
        self.members = series.members  # by series, then by race
        self.series_of = series.id_of  # the id of each publication's series
        # By race: how each series that has it scores it.
        self.memberships: dict[str, list[SeriesRace]] = {race_id: [] for race_id in sources}
        for races_of_series in self.members.values():
            for member in races_of_series.values():
                self.memberships[member.race_id].append(member)
        self._series_names = self._longest_series()
        self.all_races = [self.sheet(race) for race in races]  # void races too
        self.races = [sheet for sheet in self.all_races if not sheet.race.void]
        self._worked_out = kept(call, ANSWERS_KEPT)

    @classmethod
    def without_races(cls, course: Course) -> Self:
        """Return the results of a course that has no races, boats or series."""
        return cls(course, Family([course]), {}, (), Roster({}, {}), {})

    def _longest_series(self) -> dict[str, str]:
        """Return, by race id, the name of the series with most races among those that have it.

        Series with no name, and those of a single class, are passed over.
        """
        named = [s for s in self.series.values() if s.name and not s.boat_class]
        named.sort(key=lambda series: (len(self.members[series.id]), series.name))
        return {race_id: series.name for series in named for race_id in self.members[series.id]}

    @once
    def unedited(self) -> "CourseResults":
        """Return the course as its sources published it, with no race edited or void."""
        sources = {
            race_id: source.uncorrected() if source.is_corrected else source
            for race_id, source in self.sources.items()
        }
        boats = dict.fromkeys(self.boat_of.values())
        return CourseResults(self.course, self.family, sources, boats, self.roster, self.doubts)

    def own_series(self, season: int) -> Series:
        """Return the course's own series for a season, which holds the races that are in no other.

        If no file or admin has said anything about it, it is a blank one with no name or rules.
        """
        stored = (s for s in self.series.values() if s.is_own and s.season == season)
        plain = Series(own_series_id(self.id, season), self.id, season, "", ("",), is_own=True)
        return next(stored, plain)

    def reference(self, series: Series) -> SeriesRef:
        """Return the reference by which a stored decision, such as a rename, names this series."""
        if not series.is_own:
            return SeriesRef(self.id, series.id)
        days = (sheet.date for sheet in reversed(self.all_races) if sheet.season == series.season)
        return SeriesRef(self.id, season=series.season, day=next(filter(None, days), None))

    def worked_out(self, work: Callable[..., T], *given: Hashable) -> T:
        """Return `work(self, *given)`, and keep the answer until this course changes."""
        return self._worked_out(work, self, *given)

    def forget_worked_out(self) -> None:
        """Drop the answers that `worked_out` has kept, to free their memory."""
        self._worked_out = kept(call, ANSWERS_KEPT)

    def sheet(self, race: Race) -> RaceSheet:
        """Return one of the course's races as a race sheet, with its boats' names."""
        return RaceSheet(race, self.course, self.boat_names, self._series_names.get(race.id, ""))

    @once
    def seasons(self) -> list[int]:
        """Return the seasons in which the course has a race that counts, oldest first."""
        return sorted({sheet.season for sheet in self.races})

    @once
    def index(self) -> BoatIndex:
        """Return an index for finding the course's boats by name, less any only in void races."""
        return BoatIndex(boat for boat in self.boats.values() if boat.racing)

    def boat_now_called(self, name: str) -> Boat | None:
        """Return the boat that has or once had this name, or None unless there is just one.

        An old post or export may name a boat that has since been renamed or merged.
        """
        found = self.index.known_as(name)
        return self.boats.get(name) or (found[0] if len(found) == 1 else None)


def seasons_raced(courses: Iterable[CourseResults]) -> list[int]:
    """Return the seasons in which any of the courses has a race that counts, oldest first."""
    return sorted({season for course in courses for season in course.seasons})


def _entries_in(races: Iterable[Race]) -> set[str]:
    """Return the ids of all the entries that have a result in any of these races."""
    return {result.entry_id for race in races for result in race.results}


def roster_of(grouping: Grouping) -> Roster:
    """Return a lookup from each entry's id to its name, helm and sail number, and to its boat.

    An entry is one way in which a file wrote a boat. A boat goes by the id of her first entry.
    """
    boats = grouping.boats()
    return Roster(
        {entry.id: entry.entrant for boat in boats for entry in boat},
        {entry.id: boat[0].id for boat in boats for entry in boat},
        stand_ins([entry for boat in boats for entry in boat]),
    )


def _work_out(family: Family) -> list[CourseResults]:
    """Work out the boats, races and series of a course from its stored records, and return them.

    Courses that score the same races under other handicaps share their boats, so `family` holds
    them all. The list has one item for each, the main course first.
    """
    grouping = Grouping(family)
    roster = roster_of(grouping)
    courses = [
        replace(course, rates=grouping.rates, overruns=overruns(course, family))
        for course in family.courses
    ]
    races = {course: work_out_races(course, family, roster) for course in courses}
    every_race = (source.race for sources in races.values() for source in sources.values())
    racing = _entries_in(race for race in every_race if not race.void)
    boats = name_boats(courses[0], grouping, racing)
    siblings = [
        CourseResults(course, family, races[course], boats, roster, grouping.doubts)
        for course in courses
    ]
    for sibling in siblings:
        sibling.siblings = siblings
    return siblings


class ClubResults:
    """All of a club's courses, with their boats, races and series, at one revision."""

    def __init__(
        self,
        ledger: Ledger,
        revision: int = 0,
        earlier: Self | None = None,
        left_out: Container[str] = (),
    ) -> None:
        """Work out every course from the ledger, reusing any that is unchanged since `earlier`.

        `left_out` has the ids of main courses to do without, along with their siblings.
        """
        self.ledger = ledger
        self.revision = revision
        self.families = Families(ledger)
        self.by_id: dict[str, CourseResults] = {}  # every course, even one with no race
        for family in self.families:
            if family.courses[0].id in left_out:
                continue
            known = earlier.by_id.get(family.courses[0].id) if earlier else None
            courses = known.siblings if known and known.family == family else _work_out(family)
            self.by_id |= {course.id: course for course in courses}
        by_name = sorted(self.by_id.values(), key=lambda course: course.name)
        # By name: those with any race, and those with one that is not void.
        self.all_courses = {course.name: course for course in by_name if course.all_races}
        self.courses = {course.name: course for course in by_name if course.races}
        self.races = {
            sheet.id: sheet.race
            for course in self.all_courses.values()
            for sheet in course.all_races
        }
        self.seasons = seasons_raced(self.courses.values())
        self._indexes = kept(BoatIndex, CLUB_ANSWERS_KEPT)
        self._worked_out = kept(call, len(self.all_courses) + CLUB_ANSWERS_KEPT)

    def worked_out(self, work: Callable[..., T], *given: Hashable) -> T:
        """Return `work(self, *given)`, and keep the answer until anything in the club changes."""
        return self._worked_out(work, self, *given)

    def index_of(self, boats: frozenset[Boat]) -> BoatIndex:
        """Return an index for finding these boats by name, and keep it for the next time."""
        return self._indexes(boats)

    @once
    def habits(self) -> FileHabits:
        """Return all that admins have said of how the club's files are written. The latest wins."""
        habits = FileHabits()
        for later in self.ledger.of_kind(FileHabits):
            habits = FileHabits(
                {**habits.columns, **later.columns},
                later.encoding or habits.encoding,
                {**habits.dates, **later.dates},
                tuple(sorted({*habits.scorings, *later.scorings})),
            )
        return habits

    @once
    def erased_entries(self) -> list[Entry]:
        """Return the entries from which a name has been erased, even those of undone changes."""
        statements = (*self.ledger.standing.values(), *self.ledger.undone.values())
        records = (statement.record for statement in statements)
        return [entry for entry in records if isinstance(entry, Entry) and entry.has_lost_a_name]

    @once
    def every_boat(self) -> BoatIndex:
        """Return an index of the boats on all courses that are in a race that is not void."""
        boats = (boat for course in self.courses.values() for boat in course.boats.values())
        return BoatIndex(boat for boat in boats if boat.racing)

    @once
    def course_index(self) -> NameIndex[CourseResults]:
        """Return an index for finding a course by its name, or by a fleet title that it has had."""
        return NameIndex(
            (course, Names([name], course.course.fleets))
            for name, course in self.all_courses.items()
        )

    def course(self, typed: str) -> CourseResults:
        """Return the one course that the text names, or raise an error that lists the courses."""
        found = self.course_index.match(typed)
        if len(found) != 1:
            raise UserError("course.unknown", value=typed[:100], courses=list(self.all_courses))
        return found[0]

    def course_titled(self, title: str) -> Course | None:
        """Return the course with this name, or else one published under this title, or None."""
        key = name_key(title)
        courses = [results.course for results in self.by_id.values()]
        named = (course for course in courses if name_key(course.name) == key)
        return next(named, None) or next((c for c in courses if key in c.fleets), None)

    def stored_courses(self, typed: str | None) -> list[CourseResults]:
        """Return the course that the text names, or all courses if there is no text.

        Courses whose races are all void are included, so that an admin can restore one. A club with
        no races at all gets an error.
        """
        if not self.all_courses:
            raise UserError("results.none")
        return [self.course(typed)] if typed else list(self.all_courses.values())

    def course_of_race(self, race_id: str) -> CourseResults:
        """Return the course that the race with this id is on."""
        return self.by_id[self.races[race_id].course_id]

    def sources_of(self, race_id: str) -> RaceSources:
        """Return the race with this id, along with what each file and each edit said about it."""
        return self.course_of_race(race_id).sources[race_id]

    def other_scorings(self, race_id: str) -> list[RaceSheet]:
        """Return the races of sibling courses that score the same start as this race."""
        race_ids = self.course_of_race(race_id).family.other_scorings.get(race_id, ())
        return [self.course_of_race(other).sheet(self.races[other]) for other in race_ids]

    def course_by_id(self, course_id: str) -> CourseResults | None:
        """Return the course with this id, or None if it is gone or has no races."""
        course = self.by_id.get(course_id)
        return course if course and course.all_races else None

    def course_of_button(self, course_id: str) -> CourseResults:
        """Return the course whose id is in a pressed button, or raise that it is out of date.

        A button outlives its post, and the course's races may since have been undone or voided.
        """
        course = self.course_by_id(course_id)
        if not course or not course.races:
            raise UserError("button.gone")
        return course

    def siblings_of(self, course: CourseResults) -> list[CourseResults]:
        """Return this course and the others that score its starts, the main one first.

        A sibling with no race that counts is left out.
        """
        return [sibling for sibling in course.siblings if sibling.races or sibling is course]

    def boat(self, typed: str, course: str | None = None) -> Boat:
        """Return the one boat that the text names, or raise an error that asks which is meant.

        With no `course`, all are searched. A boat that is only in void races is found if no other
        fits, since an admin may want to mend her.
        """
        courses = [self.course(course)] if course else list(self.all_courses.values())
        boats = [boat for results in courses for boat in results.boats.values()]
        racing = self.index_of(frozenset(boat for boat in boats if boat.racing))
        return (racing if racing.match(typed) else self.index_of(frozenset(boats))).one(typed)

    def boats_of(self, entry_id: str) -> list[Boat]:
        """Return the boat that an entry belongs to, once for each course that she has raced on."""
        boats = ((course, course.boat_of.get(entry_id)) for course in self.all_courses.values())
        return [boat for course, boat in boats if boat and boat.name in course.boats]

    def boat_of(self, entry_id: str) -> Boat | None:
        """Return an entry's boat on the first course that she has raced on, or None if on none."""
        return next(iter(self.boats_of(entry_id)), None)

    def require_results(self) -> None:
        """Raise an error for the user unless the club has a race that is not void."""
        if not self.courses:
            raise UserError("results.none")
