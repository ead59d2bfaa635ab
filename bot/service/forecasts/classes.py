"""The classes of a combined course, which can be named wherever a course can."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.name_index import NameIndex, Names
from bot.names import name_key
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sheet import RaceSheet
from bot.text import UserError


class CourseOrClass(NamedTuple):
    """A whole course, or one of its classes."""

    course: CourseResults
    boat_class: str = ""

    @property
    def name(self) -> str:
        return title_of(self.course.name, self.boat_class)


def title_of(course: str, boat_class: str) -> str:
    """A class goes by its course's name and its own, unless its own says both."""
    if not boat_class:
        return course
    says_both = name_key(boat_class).startswith(name_key(course))
    is_longer = name_key(boat_class) != name_key(course)
    return boat_class if says_both and is_longer else f"{course}, {boat_class}"


def course_or_class(results: ClubResults, typed: str) -> CourseOrClass:
    """A whole name comes before a part of one, and then a course before a class."""
    if results.course_index.known_as(typed):
        return CourseOrClass(results.course(typed))
    index = class_index(results)
    classes = index.known_as(typed)
    if not classes and not results.course_index.match(typed):
        classes = index.match(typed)
    if len(classes) > 1:
        raise UserError("course.which", courses=[each.name for each in classes])
    return classes[0] if classes else CourseOrClass(results.course(typed))


def class_index(results: ClubResults) -> NameIndex[CourseOrClass]:
    """The classes of all of a club's combined courses."""
    return results.worked_out(_class_index)


def _class_index(results: ClubResults) -> NameIndex[CourseOrClass]:
    classes = (
        CourseOrClass(course, name)
        for course in results.courses.values()
        for name in course.worked_out(_class_names)
    )
    return NameIndex((each, Names([each.name], [each.boat_class])) for each in classes)


def _class_names(course: CourseResults) -> list[str]:
    """Each as it was last spelled. A course with a single class has none to choose from."""
    spellings = dict.fromkeys(
        line.boat_class for race in course.races for line in race.race.results if line.boat_class
    )
    names = {name_key(name): name for name in spellings}
    return list(names.values()) if len(names) > 1 else []


def boats_of_class(races: Sequence[RaceSheet], boat_class: str) -> frozenset[str]:
    """The boats that were last listed in that class, in these races."""
    last_listed = {
        boat: line.boat_class
        for race in races
        for boat, line in race.results.items()
        if line.boat_class
    }
    key = name_key(boat_class)
    return frozenset(boat for boat, name in last_listed.items() if name_key(name) == key)


def sheet_of_class(course: CourseResults, sheet: RaceSheet, boat_class: str) -> RaceSheet:
    """A race with the lines of one class alone."""
    key = name_key(boat_class)
    lines = tuple(line for line in sheet.race.results if name_key(line.boat_class) == key)
    return course.sheet(replace(sheet.race, results=lines))
