"""All of a club's records, and the reversible edits that change them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from model.records import Course, Entry, FileHabits, Race, Series, SeriesRace


@dataclass
class Edit:
    """New records by id. None removes one."""

    courses: dict[str, Course | None] = field(default_factory=dict)
    entries: dict[str, Entry | None] = field(default_factory=dict)
    races: dict[str, Race | None] = field(default_factory=dict)
    series: dict[str, Series | None] = field(default_factory=dict)
    series_races: dict[str, SeriesRace | None] = field(default_factory=dict)
    file_habits: dict[str, FileHabits | None] = field(default_factory=dict)

    def table(self, name: str) -> dict[str, Any]:
        found: dict[str, Any] = getattr(self, name)
        return found

    def __iter__(self) -> Iterator[tuple[str, str, Any]]:
        """Each table's name, with an id and its record."""
        return ((name, *item) for name in TABLES for item in self.table(name).items())

    def __bool__(self) -> bool:
        return any(map(self.table, TABLES))


TABLES = tuple(table.name for table in fields(Edit))


@dataclass
class Records:
    """By id. To change them, alter a `copy` and save the `edit_to` it."""

    courses: dict[str, Course] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)
    races: dict[str, Race] = field(default_factory=dict)
    series: dict[str, Series] = field(default_factory=dict)
    series_races: dict[str, SeriesRace] = field(default_factory=dict)
    file_habits: dict[str, FileHabits] = field(default_factory=dict)

    @property
    def habits(self) -> FileHabits:
        return self.file_habits.get("", FileHabits())

    def table(self, name: str) -> dict[str, Any]:
        found: dict[str, Any] = getattr(self, name)
        return found

    def put(self, *records: Course | Entry | Race | Series | SeriesRace | FileHabits) -> None:
        for record in records:
            self.table(_TABLE_OF[type(record)])[record.id] = record

    def courses_in_use(self) -> list[Course]:
        """Those that have a race, by name."""
        in_use = {race.course_id for race in self.races.values()}
        return sorted((self.courses[each] for each in in_use), key=lambda course: course.name)

    def boats_by_entry(self, course_id: str) -> dict[str, str]:
        return {entry.id: entry.boat for entry in self.entries_of(course_id)}

    def entries_of(self, course_id: str) -> list[Entry]:
        """In the order in which they were first seen."""
        found = (entry for entry in self.entries.values() if entry.course_id == course_id)
        return sorted(found, key=lambda entry: (entry.number, entry.id))

    def races_of(self, course_id: str) -> list[Race]:
        """In the order in which they were first saved."""
        found = (race for race in self.races.values() if race.course_id == course_id)
        return sorted(found, key=lambda race: race.position)

    def series_of(self, course_id: str) -> list[Series]:
        found = (series for series in self.series.values() if series.course_id == course_id)
        return sorted(found, key=lambda series: (series.season, series.name))

    def races_in(self, series_id: str) -> list[SeriesRace]:
        found = (each for each in self.series_races.values() if each.series_id == series_id)
        return sorted(found, key=lambda each: self.races[each.race_id].position)

    def memberships_of(self, race_id: str) -> list[SeriesRace]:
        return [each for each in self.series_races.values() if each.race_id == race_id]

    def copy(self) -> "Records":
        return Records(**{name: dict(self.table(name)) for name in TABLES})

    def reversal(self, edit: Edit) -> Edit:
        """The edit that brings these records back after `edit`."""
        reversal = Edit()
        for name, key, _ in edit:
            reversal.table(name)[key] = self.table(name).get(key)
        return reversal

    def edit_to(self, after: "Records") -> Edit:
        edit = Edit()
        for name in TABLES:
            old = self.table(name)
            new = after.table(name)
            for key in old | new:
                if old.get(key) is not new.get(key) and old.get(key) != new.get(key):
                    edit.table(name)[key] = new.get(key)
        return edit


_TABLE_OF = dict(zip((Course, Entry, Race, Series, SeriesRace, FileHabits), TABLES, strict=True))
