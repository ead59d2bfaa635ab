"""Saving a change's statements, and loading a club's ledger from them.

Rows pass to and from SQLite as one JSON text. One at a time, each would have to win the
interpreter back from whichever thread is busy.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from aiosqlite import Connection

from storage import changes
from storage.bodies import body_of, digest_of, record_in
from storage.changes import Change
from storage.ledger import Ledger, Record, Statement, key_of

_AMONG = "IN (SELECT value FROM json_each(?))"
_LATEST = """
    SELECT json_group_array(json_array(key, number, first, first_change, change_id, digest))
    FROM (
        SELECT key, min(number) AS first, min(change_id) AS first_change, max(number) AS number
        FROM statements
        WHERE club_id = ?1 AND change_id {} IN (SELECT value FROM json_each(?2)) GROUP BY key
    ) JOIN statements USING (key, number) WHERE club_id = ?1
"""


class StatementRow(NamedTuple):
    """A record's latest statement, without its body."""

    key: str
    number: int
    first: int
    first_change_id: int
    change_id: int
    digest: str


class Encoded(NamedTuple):
    """Records that are ready to be saved."""

    statements: str  # JSON: each one's key and digest, in order
    bodies: str  # JSON: by digest


class LedgerText(NamedTuple):
    """A ledger as text. Making records of it takes time, but no database."""

    standing: list[StatementRow]
    undone: list[StatementRow]
    bodies: str  # a line for each that was not known: its digest, a space and the body
    changes: Sequence[Change]

    def as_ledger(self, known: Mapping[str, Record]) -> Ledger:
        """The records that were `known` stay the same objects."""
        lines = (line.partition(" ") for line in self.bodies.split("\n") if line)
        loaded = {digest: record_in(body) for digest, _, body in lines}
        rows = [*self.standing, *self.undone]
        records = {
            row.digest: loaded.get(row.digest) or known[row.digest] for row in rows if row.digest
        }
        made = {change.id: change.made for change in self.changes}

        def by_key(rows: Iterable[StatementRow]) -> dict[str, Statement[Record]]:
            return {
                row.key: Statement(records[row.digest], *row[1:-1], made[row.change_id])
                for row in sorted(rows, key=lambda each: each.first)
                if row.digest
            }

        latest = {row.key: row.number for row in self.standing}
        undone = by_key(row for row in self.undone if row.number > latest.get(row.key, 0))
        last_number = max((row.number for row in rows), default=0)
        return Ledger(by_key(self.standing), undone, last_number, records)


async def fetch(
    sql: Connection, club_id: int, known: Mapping[str, Record], flipped: int | None = None
) -> LedgerText:
    """With `flipped`, as it would be if that change were undone or redone."""
    every = await changes.of_club(sql, club_id)
    undone_ids = json.dumps([c.id for c in every if bool(c.undone) != (c.id == flipped)])
    standing = await _rows(sql, _LATEST.format("NOT"), club_id, undone_ids)
    undone = await _rows(sql, _LATEST.format(""), club_id, undone_ids)
    lacking = {row.digest for row in (*standing, *undone)} - known.keys()
    ((bodies,),) = await sql.execute_fetchall(
        "SELECT group_concat(digest || ' ' || body, char(10)) FROM bodies"
        f" WHERE club_id = ? AND digest {_AMONG}",
        (club_id, json.dumps(list(lacking))),
    )
    return LedgerText(standing, undone, bodies or "", every)


async def _rows(sql: Connection, query: str, *parameters: object) -> list[StatementRow]:
    ((rows,),) = await sql.execute_fetchall(query, parameters)
    return list(map(StatementRow._make, json.loads(rows)))


def encoded(records: Iterable[Record]) -> Encoded:
    stated = [(key_of(record), body_of(record)) for record in records]
    bodies = {body: digest_of(body) for _, body in stated}
    return Encoded(
        json.dumps([(key, bodies[body]) for key, body in stated]),
        json.dumps({digest: body for body, digest in bodies.items()}),
    )


async def add(sql: Connection, club_id: int, change_id: int, records: Encoded) -> None:
    await sql.execute(
        "INSERT OR IGNORE INTO bodies SELECT ?, key, value FROM json_each(?)",
        (club_id, records.bodies),
    )
    ((last,),) = await sql.execute_fetchall(
        "SELECT coalesce(max(number), 0) FROM statements WHERE club_id = ?", (club_id,)
    )
    await sql.execute(
        "INSERT INTO statements SELECT ?, json_extract(value, '$[0]'), ? + key, ?,"
        " json_extract(value, '$[1]') FROM json_each(?)",
        (club_id, last + 1, change_id, records.statements),
    )


async def any_by(sql: Connection, club_id: int, change_id: int) -> bool:
    query = "SELECT 1 FROM statements WHERE club_id = ? AND change_id = ? LIMIT 1"
    return bool(await sql.execute_fetchall(query, (club_id, change_id)))


async def ever_stated(sql: Connection, club_id: int, kinds: Iterable[type]) -> list[str]:
    """The bodies of these kinds, whether they stand, were undone or have been replaced."""
    ((bodies,),) = await sql.execute_fetchall(
        "SELECT group_concat(body, char(10)) FROM bodies"
        f" WHERE club_id = ? AND json_extract(body, '$[0]') {_AMONG}",
        (club_id, json.dumps([kind.__name__ for kind in kinds])),
    )
    return str(bodies).split("\n") if bodies else []


async def titles_ever_stated(sql: Connection, club_id: int) -> list[str]:
    """Return every name that a course or a series has had, and every label of a race."""
    ((titles,),) = await sql.execute_fetchall(
        "SELECT json_group_array(DISTINCT"
        " coalesce(json_extract(body, '$[1].name'), json_extract(body, '$[1].label'), ''))"
        " FROM bodies WHERE club_id = ? AND json_extract(body, '$[1].entry_ids') IS NULL",
        (club_id,),
    )
    return [title for title in json.loads(titles) if title]


async def rewrite(sql: Connection, club_id: int, bodies: Mapping[str, Record | None]) -> None:
    """Put a record, or none, in place of each body, throughout the history. For erasure alone."""
    for old, record in bodies.items():
        new = body_of(record) if record else ""
        where = club_id, digest_of(old)
        await sql.execute("DELETE FROM bodies WHERE club_id = ? AND digest = ?", where)
        await sql.execute(
            "UPDATE statements SET digest = ? WHERE club_id = ? AND digest = ?",
            (new and digest_of(new), *where),
        )
        if new:
            row = club_id, digest_of(new), new
            await sql.execute("INSERT OR IGNORE INTO bodies VALUES (?, ?, ?)", row)
