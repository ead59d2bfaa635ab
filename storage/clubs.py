"""Clubs and their settings."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from sqlite3 import Row
from typing import TypeGuard
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

from model import forecaster_for
from model.forecaster import Forecaster, ModelName
from storage.database import Connection

_SELECT = "SELECT id, server_id, revision, settings, left_at FROM clubs"


class Settings(BaseModel):
    """What a club's admins have chosen in `/setup`."""

    model_config = ConfigDict(frozen=True)

    channel_id: int | None = None
    course_channels: dict[str, int] = {}  # by course id, for those that have their own
    posts_weekly: bool = False  # on `weekday`; otherwise on each race day
    weekday: int = 2  # Monday is 0. Also the likeliest day for a race that has no date
    time: dt.time = dt.time(22)
    timezone: str = "Europe/Copenhagen"
    language: str = "en"
    role_id: int | None = None
    model: ModelName = "season"
    prior_sd: float | None = None  # None until an admin sets it
    tuned_on: tuple[int, ...] = ()  # the seasons in view when prior_sd was chosen
    told_of_form: bool = False  # that it has done better here
    contact_id: int | None = None  # the admin who hears about problems
    site: bool = False  # whether the bot publishes the club's web pages
    left_off_site: tuple[str, ...] = ()  # the ids of courses that the pages must not show
    club_name: str = ""  # heads the pages and pictures

    def with_values(self, values: Mapping[str, object]) -> "Settings":
        """These settings with some changed. Those that were never set stay unset."""
        return Settings.model_validate({**self.model_dump(exclude_unset=True), **values})

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def forecaster(self) -> Forecaster:
        return forecaster_for(self.model, self.prior_sd)


@dataclass(frozen=True)
class Club:
    """A club's row: its server, its settings, and the revision of its results."""

    id: int
    server_id: int | None  # None for the local club; minus `id` once its server is erased
    revision: int
    settings: Settings
    left_at: dt.datetime | None = None  # when the bot found itself gone from the server


def is_server(server_id: int | None) -> TypeGuard[int]:
    """Whether this is an id from Discord, and not that of the local club or a former one."""
    return server_id is not None and server_id > 0


def _club(row: Row) -> Club:
    number, server_id, revision, settings, left = row
    left_at = dt.datetime.fromisoformat(left) if left else None
    return Club(number, server_id, revision, Settings.model_validate_json(settings), left_at)


async def every(sql: Connection) -> list[Club]:
    rows = await sql.execute_fetchall(f"{_SELECT} ORDER BY id")
    return [_club(row) for row in rows]


async def find(sql: Connection, server_id: int | None) -> Club | None:
    rows = await sql.execute_fetchall(f"{_SELECT} WHERE server_id IS ?", (server_id,))
    return next(map(_club, rows), None)


async def find_or_create(sql: Connection, server_id: int | None) -> Club:
    if club := await find(sql, server_id):
        return club
    (row,) = await sql.execute_fetchall(
        "INSERT INTO clubs (server_id) VALUES (?) RETURNING id", (server_id,)
    )
    return Club(row[0], server_id, 0, Settings())


async def revision(sql: Connection, club_id: int) -> int:
    rows = await sql.execute_fetchall("SELECT revision FROM clubs WHERE id = ?", (club_id,))
    return next((row[0] for row in rows), 0)


async def set_revision(sql: Connection, club_id: int, revision: int) -> None:
    await sql.execute("UPDATE clubs SET revision = ? WHERE id = ?", (revision, club_id))


async def save_settings(sql: Connection, club_id: int, settings: Settings) -> None:
    chosen = settings.model_dump_json(exclude_unset=True)
    await sql.execute("UPDATE clubs SET settings = ? WHERE id = ?", (chosen, club_id))


async def give_to_server(sql: Connection, club_id: int, server_id: int) -> None:
    await sql.execute("UPDATE clubs SET server_id = ? WHERE id = ?", (server_id, club_id))


async def set_left_at(sql: Connection, club_id: int, left_at: dt.datetime | None) -> None:
    stored = left_at and left_at.isoformat()
    await sql.execute("UPDATE clubs SET left_at = ? WHERE id = ?", (stored, club_id))


async def delete(sql: Connection, club_id: int) -> None:
    await sql.execute("DELETE FROM clubs WHERE id = ?", (club_id,))
