"""Erasing a club's Discord names and ids, or a boat's names, while the results stay."""

from collections.abc import Callable, Container
from dataclasses import replace

from model.records import Actor, Stamp
from storage import changes, clubs, follows, posts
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
    sql: Connection, club_id: int, course_ids: Container[str], renamed: Callable[[str], str]
) -> None:
    """Take a boat's names out of all but the ledger. Problems with links are found afresh."""
    await sql.execute("DELETE FROM drafts WHERE club_id = ?", (club_id,))
    await sql.execute(
        "DELETE FROM notices WHERE club_id = ? AND (topic LIKE 'follow/%' OR topic LIKE 'news/%')",
        (club_id,),
    )
    for post in await posts.of_club(sql, club_id):
        if post.course_id in course_ids:
            post.boats = list(map(renamed, post.boats))
            await posts.put(sql, club_id, post)
    for follow in await follows.of_club(sql, club_id):
        answers = follow.settled.boats.items()
        follow.settled.boats = {k: v and renamed(v) for k, v in answers if renamed(k) == k}
        follow.problems = []
        follow.token = follows.new_token()
        for progress in follow.progress.values():
            progress.held = []
            progress.handled = ""
        await follows.put(sql, club_id, follow)
