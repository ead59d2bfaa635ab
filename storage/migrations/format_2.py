"""Moving format 2's rows into format 3.

Format 2 kept one merged record of everything, and each change as those records before and after.
The history is walked back to its start and then forward again, and each change states whatever
it takes to give the records as that change left them.
"""

import hashlib
import json
from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

from storage.migrations import format_2_records as format_2
from storage.migrations.format_2_records import Edit, Json, Records
from storage.migrations.format_3_statements import HistoryTranslator, Statements


class _Change(NamedTuple):
    """A change of format 2, with the records before and after it."""

    id: int
    kind: str
    is_undone: bool
    before: Edit | None  # None if it was undone under format 1
    after: Edit | None


def move_rows(sql: Connection) -> None:
    for (club_id,) in sql.execute("SELECT id FROM clubs").fetchall():
        history = _history(sql, club_id)
        stated = list(_stated(format_2.read(sql, club_id), history))
        stated += _move_follows(sql, club_id, history)
        _write(sql, club_id, stated)
    for table in ("results", "old_changes", *format_2.TABLES):
        sql.execute(f"DROP TABLE {table}")


def _history(sql: Connection, club_id: int) -> list[_Change]:
    """The latest to be made, undone or redone comes first."""
    rows = sql.execute(
        "SELECT id, kind, undone != 'null', before, after FROM old_changes"
        " WHERE club_id = ? ORDER BY revision DESC, id DESC",
        (club_id,),
    )
    return [
        _Change(number, kind, undone, *(edit and json.loads(edit) for edit in edits))
        for number, kind, undone, *edits in rows
    ]


def _stated(records: Records, history: list[_Change]) -> Iterator[tuple[int, Statements]]:
    """Each change's statements: the standing ones first, then the undone in order of redoing."""
    translator = HistoryTranslator(records)
    steps = []
    for change in history:
        if not change.is_undone and change.before and change.after:
            steps.append((change, _replay(records, change.after, change.before)))
    leftovers = format_2.edit(format_2.no_records(), records)  # of changes undone out of order
    for change, step in reversed(steps):
        edit = {table: leftovers.pop(table, {}) | step[table] for table in format_2.TABLES}
        yield change.id, translator.statements(change.kind, edit)
    for change in history:
        if change.is_undone and change.before and change.after:
            now = {table: dict(each) for table, each in translator.records.items()}
            if not _was_saved_again(now, change.before, change.after):
                _replay(now, change.before, change.after)
                edit = format_2.edit(translator.records, now)
                yield change.id, translator.statements(change.kind, edit)


def _replay(records: Records, expected: Edit, wanted: Edit) -> Edit:
    """Change only the fields that differ, as format 2's undo did. Returns the way back."""
    back: Edit = {table: {} for table in format_2.TABLES}
    for table, changed in wanted.items():
        for key, record in changed.items():
            present = back[table][key] = records[table].pop(key, None)
            old = expected[table][key]
            if record and present and old:
                record = present | {
                    name: each for name, each in record.items() if each != old[name]
                }
            if record:
                records[table][key] = record
    return back


def _was_saved_again(records: Records, before: Edit, after: Edit) -> bool:
    """Whether a redo would double a race, which format 2 refused."""

    def heading(race: Json) -> tuple[object, ...]:
        return race["course_id"], race["season"], race["date"] or race["label"]

    new = {
        heading(race) for key, race in after["races"].items() if race and not before["races"][key]
    }
    return not new.isdisjoint(map(heading, records["races"].values()))


def _move_follows(
    sql: Connection, club_id: int, history: list[_Change]
) -> Iterator[tuple[int, Statements]]:
    """Format 1 knew the races that were undone by their ids alone: those become empty listings."""
    undone = next((each.id for each in history if each.is_undone and not each.after), None)
    rows = sql.execute("SELECT id, body FROM follows WHERE club_id = ?", (club_id,)).fetchall()
    for follow_id, body in rows:
        follow = json.loads(body)
        follow["progress"] = {
            key: _progress(old) for key, old in follow.get("progress", {}).items()
        }
        listings = [
            {
                "id": f"{feed['course_id']}/{publisher_id}",
                "course_id": feed["course_id"],
                "race_id": format_2.name_id(f"{feed['course_id']} {publisher_id}"),
                "season": 0,
                "label": "",
                "results": [],
                "publisher_ids": [publisher_id],
                "author": "site",
            }
            for publisher_id in follow.pop("undone_ids", ())
            for feed in follow["feeds"]
        ]
        if undone and listings:
            yield undone, {f"Listing/{each['id']}": ("Listing", each) for each in listings}
        update = "UPDATE follows SET body = ? WHERE club_id = ? AND id = ?"
        sql.execute(update, (json.dumps(follow), club_id, follow_id))


def _progress(old: Json) -> Json:
    kept = {
        name: old[name] for name in ("listed_days", "scheduled", "has_calendar", "waiting", "held")
    }
    return kept | {
        "race_count": len(old["listed"]),
        "titles": sorted({key.split("\n")[1] for key in old["listed"]}),
        "race_ids": sorted(set(old["stored"].values())),
        "excused": [mark.partition("|")[2] or mark for mark in old["seen"]],
    }


def _write(sql: Connection, club_id: int, stated: list[tuple[int, Statements]]) -> None:
    every = ((change_id, *each) for change_id, statements in stated for each in statements.items())
    for number, (change_id, key, record) in enumerate(every, start=1):
        digest = ""
        if record:
            body = json.dumps(record, separators=(",", ":"), ensure_ascii=False)
            digest = hashlib.sha256(body.encode()).hexdigest()[:20]
            sql.execute("INSERT OR IGNORE INTO bodies VALUES (?, ?, ?)", (club_id, digest, body))
        row = club_id, key, number, change_id, digest
        sql.execute("INSERT INTO statements VALUES (?, ?, ?, ?, ?)", row)
