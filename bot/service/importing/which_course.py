"""Which course a fleet in a file is. A new one is made only where no stored one could be meant."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from rapidfuzz.distance import DamerauLevenshtein

from bot.importers.dates import readings
from bot.importers.source import Source, SourceRace, SourceSeries
from bot.name_index import NameIndex
from bot.names import MAX_NAME_LENGTH, name_key, short_id, words
from bot.service.importing.matching.likeness import Likeness
from bot.service.importing.questions import (
    ALL,
    Answers,
    Choice,
    OpenQuestionError,
    Question,
    plain_choices,
)
from bot.service.results.club import CourseResults, course_titled
from bot.service.results.sheet import RaceSheet
from bot.text import Text, UserError
from model.records import Course, Entrant
from storage.records import Records


class CourseFinder:
    """For one file."""

    def __init__(self, records: Records, source: Source, answers: Answers) -> None:
        self._records = records
        self._source = source
        self._answers = answers
        self._stored = records.courses_in_use()

    def course_id(self, fleet: Sequence[SourceSeries], only_fleet: bool) -> str:
        """`fleet` is every series that the file has under one fleet's title."""
        title = fleet[0].fleet
        is_class = bool(fleet[0].boat_class)
        given = self._answers.course if only_fleet or is_class or not title else None
        if is_class:
            given = self._answers.classes.get(name_key(title)) or given
        known = (c for c in self._records.courses.values() if name_key(title) in c.classes)
        course = next(known, None) if is_class and not given else None
        course = course or self._named(given or title, fleet, by_admin=bool(given))
        if title:
            self._remember(course, name_key(title), is_class)
        return course.id

    def _named(self, name: str, fleet: Sequence[SourceSeries], by_admin: bool) -> Course:
        name = name or self._the_only_course(fleet)
        if self._source.typed and not course_titled(self._records, name):
            fitting = NameIndex.of(course.name for course in self._stored).match(name)
            name = fitting[0] if len(fitting) == 1 else name
        answer = self._answers.fleets.get(name_key(name))
        if course := course_titled(self._records, answer or name):
            return course
        if not answer and (alike := self._could_be(name, fleet, by_admin)):
            choices = [Choice(other, Text("choice.same_course", course=other)) for other in alike]
            choices.append(Choice(name, Text("choice.own_course")))
            text = Text("ask.fleet", fleet=name, courses=alike)
            raise OpenQuestionError(Question("fleet-is", text, choices, name))
        return self._new_course(answer or name)

    def _the_only_course(self, fleet: Sequence[SourceSeries]) -> str:
        if len(self._stored) == 1:
            course = CourseResults(self._records, self._stored[0])
            if self._source.typed or _shared_boats(fleet, course):
                return course.name
        choices = plain_choices([course.name for course in self._stored])
        raise OpenQuestionError(Question("course", Text("ask.course"), choices, free_text=True))

    def _could_be(self, name: str, fleet: Sequence[SourceSeries], by_admin: bool) -> list[str]:
        """Courses with nearly this name, these races or, under a file's title, these boats."""
        if ALL in self._answers.scorings:
            return []
        scores = {}
        for stored in self._stored:
            course = CourseResults(self._records, stored)
            shared = _shared_boats(fleet, course)
            same_boats = shared > 0.5 and (not by_admin or _holds_the_races(course, fleet))
            if same_boats or _near_miss(name, course.name):
                scores[course.name] = shared
        return sorted(scores, key=lambda course: -scores[course])

    def _new_course(self, name: str) -> Course:
        if len(name) > MAX_NAME_LENGTH:
            raise UserError("import.long_course", limit=MAX_NAME_LENGTH)
        ids = (short_id(name + "+" * attempt) for attempt in count())
        course = Course(next(each for each in ids if each not in self._records.courses), name)
        self._records.put(course)
        return course

    def _remember(self, chosen: Course, key: str, is_class: bool) -> None:
        for course in list(self._records.courses.values()):
            keys = set(course.classes if is_class else course.fleets) - {key}
            if course.id == chosen.id and (is_class or key != name_key(course.name)):
                keys.add(key)
            titles = tuple(sorted(keys))
            if is_class:
                self._records.put(replace(course, classes=titles))
            else:
                self._records.put(replace(course, fleets=titles))


def _near_miss(name: str, other: str) -> bool:
    """A slip of the keys or a part of the name. "Class A" and "Class B" are neither."""
    ours = words(name)
    theirs = words(other)
    marks = [[w for w in each if re.fullmatch(r"\w?|.*\d.*|[ivx]+", w)] for each in (ours, theirs)]
    slips = DamerauLevenshtein.distance("".join(ours), "".join(theirs))
    close = slips <= 1 + (len(other) > 8) or set(ours) <= set(theirs)
    return bool(ours) and close and marks[0] == marks[1]


def _stored_name(entrant: Entrant, course: CourseResults) -> str | None:
    found = course.index.known_as(entrant.shown) or course.index.called(entrant.sail)
    return found[0].name if found else None


def _shared_boats(fleet: Sequence[SourceSeries], course: CourseResults) -> float:
    """As a share of the smaller of the two. One namesake alone is nothing."""
    entrants = {row.entrant for series in fleet for race in series.races for row in race.results}
    shared = {_stored_name(entrant, course) for entrant in entrants} - {None}
    smaller = min(len({entrant.shown for entrant in entrants}), len(course.index.items))
    return len(shared) / max(smaller, 2)


def _holds_the_races(course: CourseResults, fleet: Sequence[SourceSeries]) -> bool:
    """A class that is given another course is moved there, so its races are not doubled."""
    races = [race for series in fleet for race in series.races]
    ids = {race.publisher_id for race in races if fleet[0].boat_class}
    sheets = [sheet for sheet in course.stored if ids.isdisjoint(sheet.race.publisher_ids)]
    return any(_same_race(race, sheet, course) for race in races[:50] for sheet in sheets)


def _same_race(race: SourceRace, sheet: RaceSheet, course: CourseResults) -> bool:
    days = {(day.month, day.day) for day in readings(race.date).values()}
    if days and sheet.date and (sheet.date.month, sheet.date.day) not in days:
        return False
    ours = {_stored_name(row.entrant, course) or row.entrant.shown: row for row in race.results}
    likeness = Likeness(ours, sheet.results)
    return likeness.identical and likeness.shared >= (2 if days and sheet.date else 4)
