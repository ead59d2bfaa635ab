"""Duels, and the sides that members have picked. Scores are never stored."""

import datetime as dt
import json
from collections.abc import Iterable
from sqlite3 import Row
from typing import NamedTuple

from storage.database import Connection

_DUELS = (
    "SELECT id, course_id, after_day, after_race_id, first_entry_id, second_entry_id, percent,"
    " series_id, closes FROM duels WHERE club_id = ?"
)
_PICKS = (
    "SELECT duel_id, user_id, side, made_at FROM picks"
    " WHERE club_id = ? AND duel_id IN (SELECT value FROM json_each(?))"
)


class Duel(NamedTuple):
    """Two boats to pick between, on the series' first race day after `after_day`."""

    id: str
    course_id: str
    after_day: dt.date
    after_race_id: str
    entry_ids: tuple[str, str]
    percents: tuple[int, int]  # each boat's chance of being ahead, when the duel was set
    # Format 3 had neither. Its duels go by the course's next race, and close at that race's start.
    series_id: str | None
    closes: dt.time | None  # on the race day


class Pick(NamedTuple):
    """One press."""

    duel_id: str
    user_id: int
    side: int  # an index into the duel's pairs
    made_at: dt.datetime


def _duel(row: Row) -> Duel:
    duel_id, course_id, day, race_id, first, second, percent, series_id, closes = row
    return Duel(
        duel_id,
        course_id,
        dt.date.fromisoformat(day),
        race_id,
        (first, second),
        (percent, 100 - percent),
        series_id,
        dt.time.fromisoformat(closes) if closes else None,
    )


async def duels_since(sql: Connection, club_id: int, day: dt.date) -> list[Duel]:
    """In the order in which they were set."""
    query = f"{_DUELS} AND after_day >= ? ORDER BY rowid"
    return [_duel(row) for row in await sql.execute_fetchall(query, (club_id, day.isoformat()))]


async def duels_set_with(sql: Connection, club_id: int, duel_id: str) -> list[Duel]:
    """That duel, and the others for its series and day. None if it is another club's."""
    rows = await sql.execute_fetchall(
        f"{_DUELS} AND (course_id, series_id, after_day) IS (SELECT course_id, series_id,"
        " after_day FROM duels WHERE club_id = ? AND id = ?) ORDER BY rowid",
        (club_id, club_id, duel_id),
    )
    return [_duel(row) for row in rows]


async def add_duels(sql: Connection, club_id: int, duels: Iterable[Duel]) -> None:
    rows = [
        (
            club_id,
            duel.id,
            duel.course_id,
            duel.after_day.isoformat(),
            duel.after_race_id,
            *duel.entry_ids,
            duel.percents[0],
            duel.series_id,
            duel.closes and duel.closes.isoformat(),
        )
        for duel in duels
    ]
    await sql.executemany("INSERT INTO duels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


async def picks_in(sql: Connection, club_id: int, duels: Iterable[Duel]) -> list[Pick]:
    """In the order in which they were made."""
    ids = json.dumps([duel.id for duel in duels])
    rows = await sql.execute_fetchall(f"{_PICKS} ORDER BY rowid", (club_id, ids))
    return [Pick(duel, user, side, dt.datetime.fromisoformat(at)) for duel, user, side, at in rows]


async def sides_of(
    sql: Connection, club_id: int, user_id: int, duels: Iterable[Duel]
) -> dict[str, int]:
    """By duel, the side that a member picked last."""
    ids = json.dumps([duel.id for duel in duels])
    query = f"{_PICKS} AND user_id = ? ORDER BY rowid"
    rows = await sql.execute_fetchall(query, (club_id, ids, user_id))
    return {duel_id: side for duel_id, _, side, _ in rows}


async def add_pick(sql: Connection, club_id: int, pick: Pick, name: str) -> None:
    await sql.execute(
        "INSERT INTO picks VALUES (?, ?, ?, ?, ?)",
        (club_id, pick.duel_id, pick.user_id, pick.side, pick.made_at.isoformat()),
    )
    await sql.execute(
        "INSERT OR REPLACE INTO pickers VALUES (?, ?, ?)", (club_id, pick.user_id, name)
    )


async def names(sql: Connection, club_id: int) -> dict[int, str]:
    """By Discord id."""
    query = "SELECT user_id, name FROM pickers WHERE club_id = ?"
    return {row[0]: row[1] for row in await sql.execute_fetchall(query, (club_id,))}


async def erase_picker(sql: Connection, club_id: int, user_id: int) -> None:
    await sql.execute("DELETE FROM picks WHERE club_id = ? AND user_id = ?", (club_id, user_id))
    await sql.execute("DELETE FROM pickers WHERE club_id = ? AND user_id = ?", (club_id, user_id))
