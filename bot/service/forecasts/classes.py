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
        """Return the name to show for the course or the class."""
        return title_of(self.course.name, self.boat_class)


def title_of(course: str, boat_class: str) -> str:
    """Return the name to show for a course's class, such as "Bay, Big", or for the whole course.

    A class whose name begins with its course's, such as "Bay 1", goes by that alone.
    """
    if not boat_class:
        return course
    says_both = name_key(boat_class).startswith(name_key(course))
    is_longer = name_key(boat_class) != name_key(course)
    return boat_class if says_both and is_longer else f"{course}, {boat_class}"


def course_or_class(results: ClubResults, typed: str) -> CourseOrClass:
    """Return the course or class that a typed name means. Refuse if none fits, or several do.

    A whole name comes before a part of one, and then a course before a class.
    """
    if results.course_index.known_as(typed):
        return CourseOrClass(results.course(typed))
    index = class_index(results)
    classes = index.known_as(typed)
    if not classes and not results.course_index.match(typed):
        classes = index.match(typed)
    if len(classes) > 1:
        raise UserError("course.which", courses=[fitting.name for fitting in classes])
    return classes[0] if classes else CourseOrClass(results.course(typed))


def class_index(results: ClubResults) -> NameIndex[CourseOrClass]:
    """Return a cached index in which to look up the classes of all the club's courses by name."""
    return results.worked_out(_class_index)


def _class_index(results: ClubResults) -> NameIndex[CourseOrClass]:
    """Build the index of the club's classes, each by its full title and by its own name."""
    classes = (
        CourseOrClass(course, name)
        for course in results.courses.values()
        for name in course.worked_out(_class_names)
    )
    return NameIndex((found, Names([found.name], [found.boat_class])) for found in classes)


def _class_names(course: CourseResults) -> list[str]:
    """Return the names of a course's classes, each once. Return none if it has only one class."""
    spellings = dict.fromkeys(
        line.boat_class for race in course.races for line in race.race.results if line.boat_class
    )
    names = {name_key(name): name for name in spellings}
    return list(names.values()) if len(names) > 1 else []


def boats_of_class(races: Sequence[RaceSheet], boat_class: str) -> frozenset[str]:
    """Return the boats that were in that class when these races last gave them one."""
    last_listed = {
        boat: line.boat_class
        for race in races
        for boat, line in race.results.items()
        if line.boat_class
    }
    key = name_key(boat_class)
    return frozenset(boat for boat, name in last_listed.items() if name_key(name) == key)


def sheet_of_class(course: CourseResults, sheet: RaceSheet, boat_class: str) -> RaceSheet:
    """Return the race with only one class's results in it."""
    key = name_key(boat_class)
    lines = tuple(line for line in sheet.race.results if name_key(line.boat_class) == key)
    return course.sheet(replace(sheet.race, results=lines))
