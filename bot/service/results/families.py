"""A club's ledger, sorted into families: a course with its siblings, which share their boats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from bot.names import name_key, numbered_names, short_id
from bot.service.results.starts import same_starts
from bot.workers.once import once
from model.records import Course, Entry
from storage.decisions import (
    BoatDecision,
    BoatMerge,
    BoatSplit,
    CourseMerge,
    CourseSetting,
    EditsDropped,
    RaceDecision,
    RaceEdit,
    RaceMerge,
    SeriesDecision,
    Voiding,
)
from storage.ledger import Ledger, Statement
from storage.records import CourseOpening, Edition, FleetTitle, Listing, Siblings


class Merges:
    """Ids that have been merged into others."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._into: dict[str, str] = {}
        for merged, into in pairs:
            if self.now(merged) != self.now(into):
                self._into[self.now(merged)] = self.now(into)

    def now(self, old: str) -> str:
        while old in self._into:
            old = self._into[old]
        return old


@dataclass
class Family:
    """All that is stated about some sibling courses, each list in the order first stated.

    The ids of courses and races in its listings and decisions are those in use now.
    """

    courses: list[Course] = field(default_factory=list)  # the main one first
    entries: list[Statement[Entry]] = field(default_factory=list)
    listings: list[Statement[Listing]] = field(default_factory=list)
    editions: list[Statement[Edition]] = field(default_factory=list)
    about_races: list[Statement[RaceDecision]] = field(default_factory=list)
    about_boats: list[Statement[BoatDecision]] = field(default_factory=list)
    about_series: dict[str, list[SeriesDecision]] = field(default_factory=dict)  # by course

    @once
    def other_scorings(self) -> dict[str, list[str]]:
        """By race id, the ids of the races that score the same start on its sibling courses."""
        if len(self.courses) == 1:
            return {}
        return same_starts(self.listings, self.editions, self.about_races)

    def races_reached_by(self, decision: RaceDecision) -> list[str]:
        """Return the id of the race that a decision is about, and any others that it holds for."""
        is_shared = isinstance(decision, RaceEdit | Voiding) and decision.for_every_scoring
        if is_shared or isinstance(decision, EditsDropped):
            return [decision.race_id, *self.other_scorings.get(decision.race_id, ())]
        return [decision.race_id]


class Families:
    """Every family of one ledger."""

    def __init__(self, ledger: Ledger) -> None:
        self._stated: dict[type, list[Statement[Any]]] = defaultdict(list)
        for statement in ledger.standing.values():
            self._stated[type(statement.record)].append(statement)
        self.publication_ids = {each.publication_id for each in self._records(Edition)}
        every = (each.record for each in (*self._stated[Listing], *ledger.undone.values()))
        self.race_ids_ever = {each.race_id for each in every if isinstance(each, Listing)}
        self.course_ids = Merges((m.course_id, m.into_id) for m in self._records(CourseMerge))
        self.race_ids = Merges((m.race_id, m.into_id) for m in self._records(RaceMerge))
        self.of_course = self._families(self._courses())
        self._race_courses: dict[str, str] = {}
        self._add_listings()
        self._add_decisions(self._add_entries())

    def __iter__(self) -> Iterator[Family]:
        return iter({id(family): family for family in self.of_course.values()}.values())

    def _records(self, kind: type) -> list[Any]:
        return [statement.record for statement in self._stated[kind]]

    def _courses(self) -> dict[str, Course]:
        now = self.course_ids.now
        opened = {each.id: Course(each.id, each.name) for each in self._records(CourseOpening)}
        titles = {each.id: {name_key(each.name)} for each in opened.values()}
        for setting in self._records(CourseSetting):
            if course := opened.get(setting.course_id):
                opened[course.id] = _as_set(course, setting)
                titles[course.id].add(name_key(opened[course.id].name))
        courses = {each.id: each for each in opened.values() if now(each.id) == each.id}
        for merged in opened.values():
            if merged.id not in courses and (into := courses.get(now(merged.id))):
                courses[into.id] = replace(into, start_month=into.start_month or merged.start_month)
                titles[into.id] |= titles[merged.id]
        classes: dict[str, set[str]] = defaultdict(set)
        for title in self._records(FleetTitle):
            keys = classes if title.is_class else titles
            keys.setdefault(now(title.course_id), set()).add(title.key)
        taken: set[str] = set()
        for course in courses.values():  # a redo can bring back a name that is now another's
            name = next(n for n in numbered_names(course.name) if name_key(n) not in taken)
            taken.add(name_key(name))
            fleets = tuple(sorted(titles[course.id] - {name_key(name)}))
            courses[course.id] = replace(
                course, name=name, fleets=fleets, classes=tuple(sorted(classes[course.id]))
            )
        return courses

    def _families(self, courses: dict[str, Course]) -> dict[str, Family]:
        now = self.course_ids.now
        pairs = ((now(each.other_id), now(each.course_id)) for each in self._records(Siblings))
        main = Merges(pairs)
        families: dict[str, Family] = defaultdict(Family)
        for course in sorted(courses.values(), key=lambda each: main.now(each.id) != each.id):
            families[main.now(course.id)].courses.append(course)
        for setting in self._records(CourseSetting):  # siblings rate the same kind
            if setting.rates and (family := families.get(main.now(now(setting.course_id)))):
                chosen = {"rates": setting.rates, "rates_chosen": True}
                family.courses = [replace(course, **chosen) for course in family.courses]
        return {course.id: family for family in families.values() for course in family.courses}

    def _add_listings(self) -> None:
        main = Merges((each.other_id, each.course_id) for each in self._records(Siblings))
        for statement in self._stated[Listing]:
            listing = statement.record
            course_id = self.course_ids.now(listing.course_id)
            if not listing.results or course_id not in self.of_course:
                continue
            race_id = self.race_ids.now(listing.race_id)
            # Once a merge of courses is undone, each may have a listing of what was one race.
            if self._race_courses.setdefault(race_id, course_id) != course_id:
                race_id = short_id(f"{race_id} {course_id}")
                self._race_courses[race_id] = course_id
            restated = _restated(statement, course_id=course_id, race_id=race_id)
            is_merged = course_id != listing.course_id and race_id != listing.race_id
            if is_merged and main.now(listing.course_id) == main.now(course_id):
                restated = replace(restated, number=0)  # so the course keeps its own scoring
            self.of_course[course_id].listings.append(restated)
        for statement in self._stated[Edition]:
            if family := self.of_course.get(self.course_ids.now(statement.record.course_id)):
                family.editions.append(statement)

    def _add_entries(self) -> dict[str, list[Family]]:
        """Returns each entry's families: its own course's, and any other's that lists it."""
        listed = [
            (family, {line.entry_id for each in family.listings for line in each.record.results})
            for family in self
        ]
        for edit in self._records(RaceEdit):  # which may be from while two courses were merged
            home = self.of_course.get(self._race_courses.get(self.race_ids.now(edit.race_id), ""))
            for ids in (ids for family, ids in listed if family is home):
                ids.update(each.entry_id for each in edit.corrections)
        families = {}
        for statement in self._stated[Entry]:
            entry = statement.record
            own = self.of_course.get(self.course_ids.now(entry.course_id))
            families[entry.id] = [each for each, ids in listed if each is own or entry.id in ids]
            for family in families[entry.id]:
                family.entries.append(statement)
        return families

    def _add_decisions(self, of_entry: dict[str, list[Family]]) -> None:
        now = self.course_ids.now
        homes = {each.publication_id: each.course_id for each in self._records(Edition)}
        for statement in sorted(self._decisions(), key=lambda each: each.number):
            decision = statement.record
            if isinstance(decision, RaceDecision):
                race_id = self.race_ids.now(decision.race_id)
                if family := self.of_course.get(self._race_courses.get(race_id, "")):
                    family.about_races.append(_restated(statement, race_id=race_id))
            elif isinstance(decision, BoatDecision):
                families = (f for each in entries_in(decision) for f in of_entry.get(each, ()))
                for family in {id(each): each for each in families}.values():
                    family.about_boats.append(statement)
            else:
                series = decision.series
                course_id = now(homes.get(series.publication_id, series.course_id))
                if family := self.of_course.get(course_id):
                    family.about_series.setdefault(course_id, []).append(decision)

    def _decisions(self) -> Iterator[Statement[Any]]:
        for kind, statements in self._stated.items():
            if issubclass(kind, RaceDecision | BoatDecision | SeriesDecision):
                yield from statements


def entries_in(decision: BoatDecision) -> tuple[str, ...]:
    if isinstance(decision, BoatMerge | BoatSplit):
        return decision.entry_ids + decision.other_ids
    return decision.entry_ids


def _as_set(course: Course, setting: CourseSetting) -> Course:
    start_month = setting.start_month or course.start_month
    return replace(course, name=setting.name or course.name, start_month=start_month)


def _restated(statement: Statement[Any], **ids: str) -> Statement[Any]:
    if all(getattr(statement.record, name) == value for name, value in ids.items()):
        return statement
    return replace(statement, record=replace(statement.record, **ids))
