"""Which course each fleet in a file is. A new one is made only where no stored one is meant."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import DamerauLevenshtein

from bot.name_index import NameIndex
from bot.names import MAX_NAME_LENGTH, free_id, name_key, words
from bot.readers.dates import readings
from bot.readers.source import Skipped, Source, SourceRace, SourceSeries
from bot.service.importing.courses.scorings import Scorings
from bot.service.importing.matching.comparing import Comparison, account_of, compare, most_agree
from bot.service.importing.pending import Pending
from bot.service.importing.questions import (
    ALL,
    Choice,
    OpenQuestionError,
    Question,
    plain_choices,
)
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.text import Text, UserError
from model.records import Entrant
from storage.decisions import CourseMerge
from storage.records import CourseOpening, FleetTitle, Siblings

RACES_COMPARED = 50


class _Likeness(NamedTuple):
    """What a fleet has in common with a stored course."""

    course: CourseResults
    boats: float  # as a share of the smaller of the two
    same_races: bool
    other_scoring: bool  # the same starts, with other results


class CourseFinder:
    """Finds or opens the courses of one file."""

    def __init__(self, pending: Pending, source: Source, scorings: Scorings) -> None:
        self._pending = pending
        self._answers = pending.answers
        self._source = source
        self._scorings = scorings
        self._stored = list(pending.results.all_courses.values())
        self._compared: dict[str, list[_Likeness]] = {}
        self._fleets: dict[str, list[SourceSeries]] = defaultdict(list)
        for series in source.series:
            if series.fleet not in scorings.left_out and series.fleet not in scorings.divisions:
                self._fleets[name_key(series.fleet)].append(series)

    def series_by_course(self) -> dict[str, list[SourceSeries]]:
        """By course id. A division follows its overall fleet."""
        groups = [[name_key(title) for title in group] for group in self._scorings.siblings]
        grouped = {key for group in groups for key in group}
        groups += [[key] for key in self._fleets if key not in grouped]
        given = self._answers.course
        if (
            given
            and len(groups) > 1
            and all(s.fleet and not s.boat_class for s in self._source.series)
        ):
            self._pending.findings.skipped.append(Skipped("course", given))
        ids: dict[str, str] = {}
        for group in groups:
            ids |= self._courses_of(group, is_all=len(groups) == 1)
        by_course: dict[str, list[SourceSeries]] = defaultdict(list)
        divisions = self._scorings.divisions
        for key, fleet in self._fleets.items():
            if key not in ids:
                self._pending.findings.skipped.append(Skipped("scorings", fleet[0].fleet))
                continue
            parts = (s for s in self._source.series if name_key(divisions.get(s.fleet, "?")) == key)
            by_course[ids[key]] += [*fleet, *parts]
        return by_course

    def _courses_of(self, group: Sequence[str], is_all: bool) -> dict[str, str]:
        """The course ids of fleets that score the same starts, by their keys. Most are alone.

        A course takes one scoring at most, so a second one for the same course is left out.
        """
        lead, *others = sorted(group, key=self._claim, reverse=True) if group[1:] else group
        ids = {lead: self._course_of(lead, is_all)}
        for key in others:
            course_id = self._sibling_course(key, lead, list(ids.values()))
            if course_id not in ids.values():
                ids[key] = course_id
        for key in ids:
            title = self._fleets[key][0].fleet
            if title:
                self._pending.state(
                    FleetTitle(key, bool(self._fleets[key][0].boat_class), ids[key])
                )
            if ids[key] != ids[lead]:
                self._pending.state(Siblings(ids[lead], ids[key]))
        return ids

    def _claim(self, key: str) -> tuple[bool, ...]:
        """How surely a fleet's course is known. The surest of a group settles the others'."""
        results = self._pending.results
        course = results.course_titled(self._fleets[key][0].fleet)
        given = results.course_titled(self._answers.course or "")
        return (
            bool(course and given and course.id == given.id),
            course is not None,
            bool(course and name_key(course.name) == key),
            key in self._answers.fleets,
            any(each.same_races for each in self._likenesses(key)),
        )

    def _course_of(self, key: str, is_all: bool) -> str:
        series = self._fleets[key][0]
        results = self._pending.results
        given = self._answers.course if is_all or series.boat_class or not key else None
        if series.boat_class:
            given = self._answers.classes.get(key) or given
            known = (each.id for each in results.by_id.values() if key in each.course.classes)
            if not given and (course_id := next(known, None)):
                return self._reopened(course_id)
        name = given or series.fleet or self._the_only_course(key)
        if self._source.typed and not results.course_titled(name):
            fitting = NameIndex.of(course.name for course in self._stored).match(name)
            name = fitting[0] if len(fitting) == 1 else name
        if course_id := self._as_named(name):
            return course_id
        alike = self._could_be(name, key, by_admin=bool(given))
        others = [each for each in alike if each.other_scoring and not given]
        if len(others) < len(alike) and ALL not in self._answers.scorings:
            raise _question(name, alike)
        course_id = self._opened(name)
        if others:
            self._pending.state(Siblings(others[0].course.id, course_id))
        return course_id

    def _sibling_course(self, key: str, lead: str, taken: Sequence[str]) -> str:
        """Once the lead fleet is known, so is the family that this one must be of."""
        name = self._fleets[key][0].fleet
        if course_id := self._as_named(name):
            return course_id
        family = {each.id for each in self._pending.results.by_id[taken[0]].siblings}
        left = [
            each for each in self._likenesses(key) if each.course.id in family.difference(taken)
        ]
        same = [each for each in left if each.same_races]
        if lead in self._answers.fleets:
            same = same or left
        if len(same) == 1:
            return self._reopened(same[0].course.id)
        left = [each for each in left if not each.other_scoring]
        if left and ALL not in self._answers.scorings:
            raise _question(name, left)
        return self._opened(name)

    def _as_named(self, name: str) -> str | None:
        """The course that has this title, or that an admin has said it is."""
        answer = self._answers.fleets.get(name_key(name))
        if course := self._pending.results.course_titled(answer or name):
            return self._reopened(course.id)
        return self._opened(answer) if answer else None

    def _the_only_course(self, key: str) -> str:
        if len(self._stored) == 1 and (self._source.typed or self._likenesses(key)[0].boats):
            return self._stored[0].name
        choices = plain_choices([course.name for course in self._stored])
        raise OpenQuestionError(Question("course", Text("ask.course"), choices, free_text=True))

    def _could_be(self, name: str, key: str, by_admin: bool) -> list[_Likeness]:
        """Courses with nearly this name, these races or, under a file's title, these boats."""
        return [
            each
            for each in self._likenesses(key)
            if (each.boats > 0.5 and (each.same_races or not by_admin))
            or _near_miss(name, each.course.name)
        ]

    def _likenesses(self, key: str) -> list[_Likeness]:
        """To each stored course, the closest first."""
        if key not in self._compared:
            found = [_likeness(self._fleets[key], course) for course in self._stored]
            found.sort(key=lambda each: (each.same_races, each.boats), reverse=True)
            self._compared[key] = found
        return self._compared[key]

    def _reopened(self, course_id: str) -> str:
        """State the course again, so that it outlasts an undo of the upload that opened it."""
        self._pending.state(self._pending.results.ledger.opening(course_id))
        return course_id

    def _opened(self, name: str) -> str:
        if len(name) > MAX_NAME_LENGTH:
            raise UserError("import.long_course", limit=MAX_NAME_LENGTH)
        ledger = self._pending.results.ledger
        taken = {each.id for each in ledger.of_kind(CourseOpening)}
        taken.update(each.course_id for each in ledger.of_kind(CourseMerge))
        opening = CourseOpening(free_id(name, taken), name)
        self._pending.state(opening)
        return opening.id


def _question(name: str, alike: Sequence[_Likeness]) -> OpenQuestionError:
    courses = [each.course.name for each in alike]
    choices = [Choice(other, Text("choice.same_course", course=other)) for other in courses]
    choices.append(Choice(name, Text("choice.own_course")))
    text = Text("ask.fleet", fleet=name, courses=courses)
    return OpenQuestionError(Question("fleet-is", text, choices, name))


def _near_miss(name: str, other: str) -> bool:
    """A slip of the keys or a part of the name. "Class A" and "Class B" are neither."""
    ours = words(name)
    theirs = words(other)
    marks = [[w for w in each if re.fullmatch(r"\w?|.*\d.*|[ivx]+", w)] for each in (ours, theirs)]
    slips = DamerauLevenshtein.distance("".join(ours), "".join(theirs))
    close = slips <= 1 + (len(other) > 8) or set(ours) <= set(theirs)
    return bool(ours) and close and marks[0] == marks[1]


def _likeness(fleet: Sequence[SourceSeries], course: CourseResults) -> _Likeness:
    races = [race for series in fleet for race in series.races]
    names = {e: _stored_name(e, course) for e in {row.entrant for r in races for row in r.results}}
    smaller = min(len({entrant.shown for entrant in names}), len(course.index.items))
    boats = len(set(names.values()) - {None}) / max(smaller, 2)  # one namesake alone is nothing
    # A class that is given another course is moved there, so its races are not doubled.
    ids = {race.publisher_id for race in races if fleet[0].boat_class}
    sheets = [
        sheet
        for sheet in course.all_races
        if all(ids.isdisjoint(each.publisher_ids) for each in course.sources[sheet.id].listings)
    ]
    on_same_day = []
    undated = []
    for race in races[:RACES_COMPARED] if boats > 0.5 else ():
        ours = account_of({names[row.entrant] or row.entrant.shown: row for row in race.results})
        that_day = [compare(ours, account_of(s.results)) for s in sheets if _same_day(race, s)]
        if that_day:
            on_same_day.append(max(that_day, key=lambda each: each.verdict == "same"))
        undated += [
            compare(ours, account_of(s.results)) for s in sheets if not (race.date and s.date)
        ]
    telling: list[Comparison] = [each for each in on_same_day if each.shared > 1]
    same = most_agree(each.verdict == "same" for each in telling) or any(
        c.is_proof for c in undated
    )
    other = most_agree(c.verdict == "different" or c.by_times for c in telling) and not same
    return _Likeness(course, boats, same, other)


def _stored_name(entrant: Entrant, course: CourseResults) -> str | None:
    found = course.index.known_as(entrant.shown) or course.index.called(entrant.sail)
    return found[0].name if found else None


def _same_day(race: SourceRace, sheet: RaceSheet) -> bool:
    if not sheet.date or (race.start and sheet.race.start and race.start != sheet.race.start):
        return False
    stored = sheet.date.timetuple()[:3]
    days = readings(race.date).values()
    return any((day.year or sheet.date.year, day.month, day.day) == stored for day in days)
