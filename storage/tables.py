"""Records to rows and back. A table's columns are its record's fields, with JSON for the nested.

Rows pass to and from SQLite some hundreds in a statement. One at a time, each would have to win
the interpreter back from whichever thread is busy.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cache, lru_cache, partial
from itertools import chain, groupby, islice
from sys import intern
from typing import Any, NamedTuple, TypeVar

from aiosqlite import Connection
from pydantic import TypeAdapter

from model.records import Course, Entry, FileHabits, Race, Result, Score, Series, SeriesRace
from storage.records import TABLES, Edit, Records

T = TypeVar("T")
Statement = tuple[str, Sequence[object]]
Ids = Mapping[str, Sequence[str]]  # by table

ROWS_AT_ONCE = 200
REMEMBERED_EDITS = 50  # whoever is further behind loads everything
_AMONG = "IN (SELECT value FROM json_each(?))"
# JSON from SQLite would round a time to 15 digits.
_SECONDS = "iif(corrected_seconds IS NULL, NULL, json(printf('%!.20e', corrected_seconds)))"
_RESULT_COLUMNS = ("race_id", "entry_id", "code", "place", _SECONDS, "class")


class _Table:
    def __init__(self, name: str, record: type, nested: str) -> None:
        self.name = name
        self._record = record
        self._nested = nested.split()
        self.columns = [each.name for each in fields(record) if each.name != "results"]
        self.column_list = ", ".join(f'"{column}"' for column in self.columns)
        values = (
            f'json("{each}")' if each in self._nested else f'"{each}"' for each in self.columns
        )
        self.as_json = f"json_array({', '.join(values)})"

    def row(self, record: object) -> list[object]:
        values = _adapter(self._record).dump_python(record, mode="json", exclude={"results"})
        values.update({column: json.dumps(values[column]) for column in self._nested})
        return [values[column] for column in self.columns]

    def record(self, row: Iterable[object], results: Mapping[str, Iterable[Result]]) -> Any:
        values: dict[str, Any] = dict(zip(self.columns, row, strict=True), results=())
        if self._record is SeriesRace:
            return _series_race(values)
        record = _adapter(self._record).validate_python(values)
        if self._record is Race:
            return replace(record, results=tuple(sorted(results.get(record.id, ()))))
        return record


@cache
def _adapter(record: type) -> TypeAdapter[Any]:
    return TypeAdapter(record)


_score = lru_cache(maxsize=4096)(Score)


def _series_race(values: Mapping[str, Any]) -> SeriesRace:
    """There is a score for every result, and most are alike, so the equal ones are shared."""
    scores = {intern(entry_id): _score(*score) for entry_id, score in values["scores"].items()}
    return SeriesRace(values["series_id"], values["race_id"], values["label"], scores)


_TABLES = (
    _Table("courses", Course, "fleets classes"),
    _Table("entries", Entry, "entrant earlier_names nicknames"),
    _Table("races", Race, "publisher_ids corrections saved"),
    _Table("series", Series, "titles table discards listed chosen race_days"),
    _Table("series_races", SeriesRace, "scores"),
    _Table("file_habits", FileHabits, "columns dates"),
)


class Fetched(NamedTuple):
    """Rows as JSON. Making records of them takes time, but no database."""

    ids: Ids  # that were asked for. One without a row has been deleted
    rows: Mapping[str, Sequence[str]]  # by table
    results: Sequence[Iterable[str]]  # each column of some races' results

    def laid_over(self, earlier: Records) -> Records:
        """Those that were not fetched stay the same objects, and all are in order of id."""
        records = earlier.copy()
        results = self._results_by_race()
        for table in _TABLES:
            for key in self.ids[table.name]:
                records.table(table.name).pop(key, None)
            rows = chain.from_iterable(map(json.loads, self.rows[table.name]))
            records.put(*(table.record(row, results) for row in rows))
        return Records(**{name: dict(sorted(records.table(name).items())) for name in TABLES})

    def _results_by_race(self) -> dict[str, list[Result]]:
        """Column by column, which keeps the loops out of Python."""
        results: dict[str, list[Result]] = defaultdict(list)
        as_result = partial(tuple.__new__, Result)
        for columns in self.results:
            races, entries, codes, places, seconds, classes = map(json.loads, columns)
            parts = map(intern, entries), map(intern, codes), places, seconds, map(intern, classes)
            lines = map(as_result, zip(*parts, strict=True))
            for race_id, run in groupby(races):
                results[race_id] += islice(lines, len(list(run)))
        return results


async def every_id(sql: Connection, club_id: int) -> Ids:
    ids = {}
    for name in TABLES:
        query = f"SELECT json_group_array(id) FROM {name} WHERE club_id = ?"
        ids[name] = json.loads(await _value(sql, query, club_id))
    return ids


async def ids_edited(sql: Connection, club_id: int, since: int, revision: int) -> Ids | None:
    """What has changed from one revision to another, if every step between them is known."""
    rows = await sql.execute_fetchall(
        "SELECT ids FROM edits WHERE club_id = ? AND revision > ?", (club_id, since)
    )
    edits = [json.loads(ids) for (ids,) in rows]
    if len(edits) != revision - since:
        return None
    return {name: sorted({key for edit in edits for key in edit[name]}) for name in TABLES}


async def fetch(sql: Connection, club_id: int, ids: Ids) -> Fetched:
    rows: dict[str, list[str]] = {name: [] for name in TABLES}
    for table in _TABLES:
        query = (
            f"SELECT json_group_array({table.as_json}) FROM {table.name}"
            f" WHERE club_id = ? AND id {_AMONG}"
        )
        for some in _batches(ids[table.name]):
            rows[table.name].append(await _value(sql, query, club_id, json.dumps(some)))
    results: list[Iterable[str]] = []
    columns = ", ".join(f"json_group_array({column})" for column in _RESULT_COLUMNS)
    query = f"SELECT {columns} FROM results WHERE club_id = ? AND race_id {_AMONG}"
    for some in _batches(ids["races"]):
        results += await sql.execute_fetchall(query, (club_id, json.dumps(some)))
    return Fetched(ids, rows, results)


async def _value(sql: Connection, query: str, *parameters: object) -> str:
    (row,) = await sql.execute_fetchall(query, parameters)
    return str(row[0])


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        yield batch


def statements(club_id: int, edit: Edit) -> Iterator[Statement]:
    """What saves an edit's records."""
    for table in _TABLES:
        changed = edit.table(table.name)
        for some in _batches(changed):
            delete = f"DELETE FROM {table.name} WHERE club_id = ? AND id {_AMONG}"
            yield delete, (club_id, json.dumps(some))
        rows = ((club_id, *table.row(record)) for record in changed.values() if record)
        yield from _inserts(f"{table.name} (club_id, {table.column_list})", rows)
    races = filter(None, edit.races.values())
    lines = ((club_id, race.id, *result) for race in races for result in race.results)
    yield from _inserts("results", lines)


def _inserts(into: str, rows: Iterable[Sequence[object]]) -> Iterator[Statement]:
    for some in _batches(rows):
        marks = f"({', '.join('?' * len(some[0]))})"
        values = ", ".join([marks] * len(some))
        yield intern(f"INSERT INTO {into} VALUES {values}"), list(chain.from_iterable(some))


def next_revision(club_id: int, edit: Edit, revision: int) -> Iterator[Statement]:
    """What makes an edit the club's `revision`, and notes which records it touched."""
    ids = json.dumps({name: list(edit.table(name)) for name in TABLES})
    yield "UPDATE clubs SET revision = ? WHERE id = ?", (revision, club_id)
    yield "INSERT INTO edits VALUES (?, ?, ?)", (club_id, revision, ids)
    forgotten = revision - REMEMBERED_EDITS
    yield "DELETE FROM edits WHERE club_id = ? AND revision <= ?", (club_id, forgotten)
