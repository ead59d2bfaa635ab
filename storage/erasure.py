"""Erasing a club's Discord names and ids, or a boat's names, while the results stay."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import aiosqlite

from model.records import Actor, Stamp
from storage import changes, clubs, follows, posts, schema, statements
from storage.clubs import Club, Settings
from storage.database import Connection
from storage.errors import StorageError, reporting_faults

ERASED_NAME = "–"
FIRST_FORMAT_WITH_ERASURE = 3
_DISCORD_SETTINGS = {"channel_id", "course_channels", "role_id", "contact_id"}
DISCORD_TABLES = (
    "members",
    "intentions",
    "posts",
    "finales",
    "watched_series",
    "notices",
    "drafts",
    "follows",
    "duels",
    "picks",
    "pickers",
)


async def erase_discord(sql: Connection, club: Club) -> None:
    for table in DISCORD_TABLES:
        await sql.execute(f"DELETE FROM {table} WHERE club_id = ?", (club.id,))
    for change in await changes.of_club(sql, club.id):
        undone = change.undone and _without_user(change.undone)
        erased = replace(change, made=_without_user(change.made), undone=undone)
        await changes.update(sql, club.id, erased)
    kept = club.settings.model_dump(exclude_unset=True, exclude=_DISCORD_SETTINGS)
    await clubs.save_settings(sql, club.id, Settings.model_validate(kept))
    await sql.execute(
        "UPDATE clubs SET server_id = -id, left_at = NULL, revision = revision + 1 WHERE id = ?",
        (club.id,),
    )


def _without_user(stamp: Stamp) -> Stamp:
    return replace(stamp, by=Actor(ERASED_NAME)) if stamp.by.via == "discord" else stamp


async def erase_boat_elsewhere(
    sql: Connection, club_id: int, renamed: Callable[[str, str], str]
) -> None:
    """Take names out of all but the ledger. Problems with links are found afresh.

    `renamed` is given a course's id, or a blank, and a boat's name.
    """
    await sql.execute("DELETE FROM drafts WHERE club_id = ?", (club_id,))
    await sql.execute(
        "DELETE FROM notices WHERE club_id = ? AND (topic LIKE 'follow/%' OR topic LIKE 'news/%')",
        (club_id,),
    )
    for post in await posts.of_club(sql, club_id):
        boats = [renamed(post.course_id, boat) for boat in post.boats]
        if boats != post.boats:
            await posts.put(sql, club_id, post.model_copy(update={"boats": boats}))
    for follow in await follows.of_club(sql, club_id):
        follow.settled.boats = {
            listed: meant
            for listed, meant in follow.settled.boats.items()
            if all(renamed("", name) == name for name in (listed, meant or ""))
        }
        follow.problems = []
        follow.token = follows.new_token()
        for progress in follow.progress.values():
            progress.held = []
            progress.handled = ""
        await follows.put(sql, club_id, follow)


async def clubs_with_notice(sql: Connection, topic: str) -> list[int]:
    rows = await sql.execute_fetchall("SELECT club_id FROM notices WHERE topic = ?", (topic,))
    return [row[0] for row in rows]


class StoredClub(NamedTuple):
    """As much of a club as shows what it has erased."""

    id: int
    server_id: int | None
    bodies: list[str]
    picker_ids: list[int]


async def read_clubs(path: Path, kinds: Sequence[type]) -> list[StoredClub]:
    """Return the clubs in a database file, with their bodies of these kinds, and change nothing.

    A file from before names could be erased has none. One that is missing or damaged is an error.
    """
    with reporting_faults(path):
        version = await asyncio.to_thread(schema.checked_version, path)
        if not version:
            raise StorageError("missing", path)
        if version < FIRST_FORMAT_WITH_ERASURE:
            return []
        async with aiosqlite.connect(path) as sql:
            found = []
            for club_id, server_id in await sql.execute_fetchall("SELECT id, server_id FROM clubs"):
                bodies = await statements.ever_stated(sql, club_id, kinds)
                query = "SELECT user_id FROM pickers WHERE club_id = ?"
                pickers = [row[0] for row in await sql.execute_fetchall(query, (club_id,))]
                found.append(StoredClub(club_id, server_id, bodies, pickers))
            return found
