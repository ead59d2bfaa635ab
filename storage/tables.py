"""Records to rows and back. A table's columns are its record's fields, with JSON for the nested."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property
from sys import intern
from typing import Any

from aiosqlite import Connection
from pydantic import TypeAdapter

from model.records import Course, Entry, FileHabits, Race, Result, Series, SeriesRace
from storage.records import Edit, Records

Statement = tuple[str, Iterable[Sequence[object]]]


class _Table:
    def __init__(self, name: str, record: type, nested: str) -> None:
        self.name = name
        self._record = record
        self._nested = nested.split()
        self.columns = [each.name for each in fields(record) if each.name != "results"]
        self.column_list = ", ".join(f'"{column}"' for column in self.columns)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._record)

    def row(self, record: object) -> list[object]:
        values = self._adapter.dump_python(record, mode="json", exclude={"results"})
        values.update({column: json.dumps(values[column]) for column in self._nested})
        return [values[column] for column in self.columns]

    def record(self, row: Iterable[object]) -> Any:
        values: dict[str, Any] = dict(zip(self.columns, row, strict=True), results=())
        values.update({column: json.loads(values[column]) for column in self._nested})
        return self._adapter.validate_python(values)


_TABLES = (
    _Table("courses", Course, "fleets classes"),
    _Table("entries", Entry, "entrant earlier_names nicknames"),
    _Table("races", Race, "publisher_ids corrections saved"),
    _Table("series", Series, "titles table discards listed chosen race_days"),
    _Table("series_races", SeriesRace, "scores"),
    _Table("file_habits", FileHabits, "columns dates"),
)


async def load(sql: Connection, club_id: int) -> Records:
    records = Records()
    for table in _TABLES:
        query = f"SELECT {table.column_list} FROM {table.name} WHERE club_id = ?"
        records.put(*map(table.record, await sql.execute_fetchall(query, (club_id,))))
    for race_id, results in (await _results(sql, club_id)).items():
        records.put(replace(records.races[race_id], results=tuple(results)))
    return records


async def _results(sql: Connection, club_id: int) -> dict[str, list[Result]]:
    results = defaultdict(list)
    async with sql.execute(
        "SELECT race_id, entry_id, code, place, corrected_seconds, class FROM results"
        " WHERE club_id = ? ORDER BY race_id, entry_id",
        (club_id,),
    ) as cursor:
        while rows := await cursor.fetchmany(2000):  # in pieces, so that others get a turn
            for race_id, entry_id, code, place, seconds, boat_class in rows:
                result = Result(intern(entry_id), intern(code), place, seconds, intern(boat_class))
                results[race_id].append(result)
    return results


async def apply(sql: Connection, club_id: int, edit: Edit) -> None:
    for statement, rows in statements(club_id, edit):
        await sql.executemany(statement, rows)
    await sql.execute("UPDATE clubs SET revision = revision + 1 WHERE id = ?", (club_id,))


def statements(club_id: int, edit: Edit) -> Iterator[Statement]:
    """What saves an edit. Run each before taking the next."""
    for table in _TABLES:
        changed = edit.table(table.name)
        marks = ", ?" * len(table.columns)
        yield (
            f"DELETE FROM {table.name} WHERE club_id = ? AND id = ?",
            [(club_id, key) for key in changed],
        )
        yield (
            f"INSERT INTO {table.name} (club_id, {table.column_list}) VALUES (?{marks})",
            ((club_id, *table.row(record)) for record in changed.values() if record),
        )
    races = filter(None, edit.races.values())
    yield (
        "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((club_id, race.id, *result) for race in races for result in race.results),
    )
