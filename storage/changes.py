"""The history: who changed what and when, and whether it has been undone."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Literal

from aiosqlite import Connection
from pydantic import TypeAdapter

from model.records import Stamp

ChangeKind = Literal[
    "import", "edit", "void", "unvoid", "rename", "merge", "split", "nickname", "course", "series"
]


@dataclass(frozen=True)
class Change:
    """One upload, fetch or command in a club's history."""

    kind: ChangeKind
    subject: str
    made: Stamp
    revision: int  # the club's, when this was last made, undone or redone
    undone: Stamp | None = None
    id: int = 0  # until it is saved

    @property
    def by_a_person(self) -> bool:
        return self.made.by.via != "site"


@cache
def _changes() -> TypeAdapter[list[Change]]:
    return TypeAdapter(list[Change])


def _stamps(change: Change) -> tuple[str, str]:
    (fields,) = _changes().dump_python([change], mode="json")
    return json.dumps(fields["made"]), json.dumps(fields["undone"])


async def add(sql: Connection, club_id: int, change: Change) -> int:
    """Returns its id."""
    (row,) = await sql.execute_fetchall(
        "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
        (club_id, change.kind, change.subject, change.revision, *_stamps(change)),
    )
    return int(row[0])


async def update(sql: Connection, club_id: int, change: Change) -> None:
    await sql.execute(
        "UPDATE changes SET subject = ?, revision = ?, made = ?, undone = ?"
        " WHERE club_id = ? AND id = ?",
        (change.subject, change.revision, *_stamps(change), club_id, change.id),
    )


async def of_club(sql: Connection, club_id: int) -> list[Change]:
    """The latest to be made, undone or redone comes first."""
    ((rows,),) = await sql.execute_fetchall(
        "SELECT json_group_array(json_object('id', id, 'kind', kind, 'subject', subject,"
        " 'revision', revision, 'made', json(made), 'undone', json(undone)))"
        " FROM changes WHERE club_id = ?",
        (club_id,),
    )
    every = _changes().validate_json(rows)
    return sorted(every, key=lambda change: (change.revision, change.id), reverse=True)
