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
    """Tells which id is now in use for a course, race or series that may have been merged away."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Take the merges in order, each as the id that goes and the id that it is merged into."""
        self._into: dict[str, str] = {}
        for merged, into in pairs:
            if self.now(merged) != self.now(into):
                self._into[self.now(merged)] = self.now(into)

    def now(self, old: str) -> str:
        """Return the id that this one has been merged into, through any chain, or else itself."""
        while old in self._into:
            old = self._into[old]
        return old


@dataclass
class Family:
    """The records of one course and its siblings, such as IRC and HPH, which share their boats.

    Each list is in the order first saved. Where courses or races have been merged, its listings and
    decisions have the ids that are in use now.
    """

    courses: list[Course] = field(default_factory=list)  # the main one first
    entries: list[Statement[Entry]] = field(default_factory=list)
    listings: list[Statement[Listing]] = field(default_factory=list)
    editions: list[Statement[Edition]] = field(default_factory=list)
    about_races: list[Statement[RaceDecision]] = field(default_factory=list)
    about_boats: list[Statement[BoatDecision]] = field(default_factory=list)
    about_series: dict[str, list[SeriesDecision]] = field(default_factory=dict)  # by course
    # For each race of a sibling that has been merged away, the id of the race that it is part of.
    merged_scorings: dict[str, str] = field(default_factory=dict)

    @once
    def other_scorings(self) -> dict[str, list[str]]:
        """Return, by race id, the ids of the races that score the same start on sibling courses."""
        if len(self.courses) == 1:
            return {}
        return same_starts(self.listings, self.editions, self.about_races)

    def races_reached_by(self, decision: RaceDecision) -> list[str]:
        """Return the ids of the races that an admin's decision, such as a DSQ, applies to.

        That is its own race and, if the decision carries over, the same race under other handicaps.
        """
        race_id = self.merged_scorings.get(decision.race_id, decision.race_id)
        if _is_for_every_scoring(decision):
            return [race_id, *self.other_scorings.get(race_id, ())]
        return [race_id]


class Families:
    """A ledger's records, sorted into a `Family` for each course and its siblings."""

    def __init__(self, ledger: Ledger) -> None:
        """Sort the club's saved records by course, leaving out undone ones and following merges.

        Courses that score the same races, such as IRC and HPH, share one `Family` of records.
        """
        self._statements: dict[type, list[Statement[Any]]] = defaultdict(list)
        for statement in ledger.standing.values():
            self._statements[type(statement.record)].append(statement)
        self.publication_ids = {edition.publication_id for edition in self._records(Edition)}
        # With those of undone uploads, which a new race must not take, as they may be redone.
        records = (s.record for s in (*self._statements[Listing], *ledger.undone.values()))
        self.race_ids_ever = {record.race_id for record in records if isinstance(record, Listing)}
        self.course_ids = Merges((m.course_id, m.into_id) for m in self._records(CourseMerge))
        self.race_ids = Merges((m.race_id, m.into_id) for m in self._records(RaceMerge))
        self.of_course = self._families(self._courses())
        self._race_courses: dict[str, str] = {}  # the id of each race's course
        self._add_listings()
        self._add_decisions(self._add_entries())

    def __iter__(self) -> Iterator[Family]:
        """Yield each family once, however many courses it has."""
        return iter(_distinct(self.of_course.values()))

    def _records(self, kind: type) -> list[Any]:
        """Return the standing records of one kind, in the order first saved."""
        return [statement.record for statement in self._statements[kind]]

    def _courses(self) -> dict[str, Course]:
        """Return, by id, each course that has not been merged away, with its name and titles."""
        id_now = self.course_ids.now
        opened = {c.id: Course(c.id, c.name) for c in self._records(CourseOpening)}
        titles = {course.id: {name_key(course.name)} for course in opened.values()}
        for setting in self._records(CourseSetting):
            if course := opened.get(setting.course_id):
                opened[course.id] = _as_set(course, setting)
                titles[course.id].add(name_key(opened[course.id].name))
        courses = {c.id: c for c in opened.values() if id_now(c.id) == c.id}
        for merged in opened.values():
            if merged.id not in courses and (into := courses.get(id_now(merged.id))):
                courses[into.id] = replace(into, start_month=into.start_month or merged.start_month)
                titles[into.id] |= titles[merged.id]
        classes: dict[str, set[str]] = defaultdict(set)
        for title in self._records(FleetTitle):
            keys = classes if title.is_class else titles
            keys.setdefault(id_now(title.course_id), set()).add(title.key)
        used_names: set[str] = set()
        for course in courses.values():
            # An admin may undo an upload, give its course's name to another course, and redo it.
            name = next(n for n in numbered_names(course.name) if name_key(n) not in used_names)
            used_names.add(name_key(name))
            fleets = tuple(sorted(titles[course.id] - {name_key(name)}))
            courses[course.id] = replace(
                course, name=name, fleets=fleets, classes=tuple(sorted(classes[course.id]))
            )
        return courses

    def _families(self, courses: dict[str, Course]) -> dict[str, Family]:
        """Return a `Family` for each course id, with its courses but none of their records yet.

        Courses that score the same races, such as IRC and HPH, get the same one.
        """
        now = self.course_ids.now
        main = Merges((now(pair.other_id), now(pair.course_id)) for pair in self._records(Siblings))
        families: dict[str, Family] = defaultdict(Family)
        for course in sorted(courses.values(), key=lambda course: main.now(course.id) != course.id):
            families[main.now(course.id)].courses.append(course)
        for setting in self._records(
            CourseSetting
        ):  # siblings share their boats, so all rate alike
            if setting.rates and (family := families.get(main.now(now(setting.course_id)))):
                chosen = {"rates": setting.rates, "rates_chosen": True}
                family.courses = [replace(course, **chosen) for course in family.courses]
        return {course.id: family for family in families.values() for course in family.courses}

    def _add_listings(self) -> None:
        """Put each saved race result and each upload of a series into its course's `Family`.

        Where courses or races have been merged, the results get the ids that are in use now.
        """
        main = Merges((pair.other_id, pair.course_id) for pair in self._records(Siblings))
        for statement in self._statements[Listing]:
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
                # IRC has been merged into HPH. As the oldest listing, its order overrules nothing.
                restated = replace(restated, number=0)
                self.of_course[course_id].merged_scorings[listing.race_id] = race_id
            self.of_course[course_id].listings.append(restated)
        for statement in self._statements[Edition]:
            if family := self.of_course.get(self.course_ids.now(statement.record.course_id)):
                family.editions.append(statement)

    def _add_entries(self) -> dict[str, list[Family]]:
        """Put each saved entry (a name, helm and sail number) into its course's `Family`.

        Return the families that have each entry, by its id. It is also put in any other family
        whose races list it. That happens when courses are merged, a file is uploaded, and the merge
        is undone.
        """
        listed = [
            (family, {line.entry_id for s in family.listings for line in s.record.results})
            for family in self
        ]
        # While two courses were merged, an edit may have added one's boat to the other's race.
        for edit in self._records(RaceEdit):
            home = self.of_course.get(self._race_courses.get(self.race_ids.now(edit.race_id), ""))
            for family, entry_ids in listed:
                if family is home:
                    entry_ids.update(correction.entry_id for correction in edit.corrections)
        families = {}
        for statement in self._statements[Entry]:
            entry = statement.record
            own = self.of_course.get(self.course_ids.now(entry.course_id))
            families[entry.id] = [f for f, entry_ids in listed if f is own or entry.id in entry_ids]
            for family in families[entry.id]:
                family.entries.append(statement)
        return families

    def _add_decisions(self, families_of_entry: dict[str, list[Family]]) -> None:
        """Put admins' edits, merges and other decisions into the `Family` of the course concerned.

        They keep the order in which they were made. A decision about something that is not there,
        as after an undo, is left out.
        """
        homes = {edition.publication_id: edition.course_id for edition in self._records(Edition)}
        for statement in sorted(self._decisions(), key=lambda statement: statement.number):
            decision = statement.record
            if isinstance(decision, RaceDecision):
                race_id = self.race_ids.now(decision.race_id)
                if family := self.of_course.get(self._race_courses.get(race_id, "")):
                    # A place given under IRC stays a sibling's edit once IRC is merged into HPH.
                    if decision.race_id in family.merged_scorings and _is_for_every_scoring(
                        decision
                    ):
                        race_id = decision.race_id
                    family.about_races.append(_restated(statement, race_id=race_id))
            elif isinstance(decision, BoatDecision):
                families = (f for e in entries_in(decision) for f in families_of_entry.get(e, ()))
                for family in _distinct(families):
                    family.about_boats.append(statement)
            else:
                series = decision.series
                course_id = self.course_ids.now(homes.get(series.publication_id, series.course_id))
                if family := self.of_course.get(course_id):
                    family.about_series.setdefault(course_id, []).append(decision)

    def _decisions(self) -> Iterator[Statement[Any]]:
        """Yield every standing decision about a race, a boat or a series, in no set order."""
        for kind, statements in self._statements.items():
            if issubclass(kind, RaceDecision | BoatDecision | SeriesDecision):
                yield from statements


def _is_for_every_scoring(decision: RaceDecision) -> bool:
    """Return whether a decision about a race reaches the same start on sibling courses."""
    is_shared = isinstance(decision, RaceEdit | Voiding) and decision.for_every_scoring
    return is_shared or isinstance(decision, EditsDropped)


def _distinct(families: Iterable[Family]) -> Iterable[Family]:
    """Return these groups of linked courses without repeats, in the same order."""
    return {id(family): family for family in families}.values()


def entries_in(decision: BoatDecision) -> tuple[str, ...]:
    """Return the ids of all the entries that a decision about boats names, on either side."""
    if isinstance(decision, BoatMerge | BoatSplit):
        return decision.entry_ids + decision.other_ids
    return decision.entry_ids


def _as_set(course: Course, setting: CourseSetting) -> Course:
    """Return the course with the name and season's first month that a setting gives, if any."""
    start_month = setting.start_month or course.start_month
    return replace(course, name=setting.name or course.name, start_month=start_month)


def _restated(statement: Statement[Any], **ids: str) -> Statement[Any]:
    """Return a copy of a saved record with other ids, such as the `race_id` that a merge gave it.

    `statement` is the record with when it was saved, and that stays as it is.
    """
    if all(getattr(statement.record, name) == value for name, value in ids.items()):
        return statement
    return replace(statement, record=replace(statement.record, **ids))
