"""Erasing every Discord name and id of a club, while its results stay."""

import json
from typing import Any

from storage import clubs
from storage.clubs import Club, Settings
from storage.database import Connection

ERASED_NAME = "–"
_DISCORD_SETTINGS = {"channel_id", "course_channels", "role_id", "contact_id"}
DISCORD_TABLES = (
    "members",
    "intentions",
    "posts",
    "notices",
    "drafts",
    "follows",
    "duels",
    "picks",
    "pickers",
)
COLUMNS_WITH_ACTORS = {"races": ["saved"], "changes": ["made", "undone", "before", "after"]}


async def erase_discord(sql: Connection, club: Club) -> None:
    for table in DISCORD_TABLES:
        await sql.execute(f"DELETE FROM {table} WHERE club_id = ?", (club.id,))
    for table, columns in COLUMNS_WITH_ACTORS.items():
        for column in columns:
            await _erase_actors(sql, club.id, table, column)
    kept = club.settings.model_dump(exclude_unset=True, exclude=_DISCORD_SETTINGS)
    await clubs.save_settings(sql, club.id, Settings.model_validate(kept))
    await sql.execute(
        "UPDATE clubs SET server_id = -id, left_at = NULL, revision = revision + 1 WHERE id = ?",
        (club.id,),
    )


async def _erase_actors(sql: Connection, club_id: int, table: str, column: str) -> None:
    rows = await sql.execute_fetchall(
        f"SELECT id, {column} FROM {table} WHERE club_id = ? AND {column} NOT NULL", (club_id,)
    )
    for row_id, stored in rows:
        erased = json.dumps(json.loads(stored, object_hook=_without_discord_user))
        await sql.execute(
            f"UPDATE {table} SET {column} = ? WHERE club_id = ? AND id = ?",
            (erased, club_id, row_id),
        )


def _without_discord_user(fields: dict[str, Any]) -> dict[str, Any]:
    """Sees every JSON object, so it finds an `Actor` however deep in an edit it lies."""
    if fields.get("via") == "discord" and "user_id" in fields:
        return fields | {"name": ERASED_NAME, "user_id": None}
    return fields
