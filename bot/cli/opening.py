"""Opening the database, and the club that a terminal command is about."""

import getpass
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from bot.service.admin.clubs import FORMER, club_name, server_named
from bot.service.admin.erasing.rewriting import finish_erasures
from bot.service.context import Context, Service
from bot.service.forecasts.fleet import Lineups
from bot.service.members import intentions
from bot.text import UserError
from model.forecaster import ModelName
from model.records import Actor
from storage.database import Database


def database_path() -> Path:
    path = os.environ.get("FLEETODDS_DB") or user_data_path("fleetodds") / "fleetodds.db"
    return Path(path).expanduser().resolve()


@asynccontextmanager
async def open_service(path: Path | None = None) -> AsyncIterator[Service]:
    async with Database.open(path or database_path()) as database:
        await finish_erasures(database)  # for a club that has no bot running to do it
        yield Service(database)


@asynccontextmanager
async def open_club(server: str | None, create: bool = False) -> AsyncIterator[Context]:
    async with open_service() as service:
        yield await pick_club(service, server, create)


async def read_club(
    server: str | None, model: ModelName | None = None, prior_sd: float | None = None
) -> Context:
    """The club as if it had these settings, for a question that needs no open database."""
    async with open_club(server) as context:
        return _as_if_set(context, model, prior_sd)


async def read_club_with_lineups(
    server: str | None, model: ModelName | None
) -> tuple[Context, Lineups]:
    """Likewise, with who has said that they will or will not sail."""
    async with open_club(server) as context:
        return _as_if_set(context, model), await intentions.lineups(context)


def _as_if_set(context: Context, model: ModelName | None, prior_sd: float | None = None) -> Context:
    chosen = {"model": model, "prior_sd": prior_sd}
    given = {name: value for name, value in chosen.items() if value is not None}
    settings = context.settings.model_copy(update=given)
    return replace(context, club=replace(context.club, settings=settings))


async def pick_club(service: Service, server: str | None, create: bool = False) -> Context:
    """The club that `--server` names, or else the only one."""
    clubs = await service.clubs()
    known = [club.server_id for club in clubs]
    listed = [club_name(each) for each in known]
    # A server that the bot has only said hello in is no rival to the operator's local club.
    in_use = [club.server_id for club in clubs if club.revision or club.settings.model_fields_set]
    candidates = in_use or known
    if server is None and len(candidates) > 1:
        raise UserError("clubs.several", clubs=listed)
    chosen = next(iter(candidates), None) if server is None else server_named(server)
    if server is not None and chosen not in known and (not create or server.startswith(FORMER)):
        raise UserError("clubs.unknown", value=server, clubs=listed or ["–"])
    return await service.context(chosen, Actor(_user(), "terminal"))


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "operator"
