"""What every terminal command needs: the environment, its club, and a way to print."""

import asyncio
import getpass
import json
import sys
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TypeVar

from platformdirs import user_data_path
from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.importers.source import MAX_FILE_BYTES
from bot.languages import DEFAULT, language_for
from bot.present.card import Card
from bot.present.voice import Voice
from bot.service.admin.settings import checked_prior_sd
from bot.service.context import Context, Service
from bot.service.forecasts.when import When
from bot.text import Text, UserError
from model.forecaster import ModelName
from storage.database import Database

T = TypeVar("T")
LOCAL = "local"


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    fleetodds_db: Path = user_data_path("fleetodds") / "fleetodds.db"
    fleetodds_language: str = DEFAULT
    discord_token: SecretStr = SecretStr("")

    @property
    def database(self) -> Path:
        return self.fleetodds_db.expanduser().resolve()


def voice() -> Voice:
    return Voice(language_for(Environment().fleetodds_language), discord=False)


def when(course: str | None, season: int | None, date: str | None = None) -> When:
    return When(course, season, date, voice().language.date_order)


def with_service(work: Callable[[Service], Awaitable[T]], path: Path | None = None) -> T:
    async def run() -> T:
        async with Database.open(path or Environment().database) as database:
            return await work(Service(database))

    return asyncio.run(run())


def server_id(typed: str) -> int | None:
    if typed == LOCAL:
        return None
    if not typed.isdecimal() or not 0 < int(typed) < 2**63:
        raise UserError("clubs.bad_id", value=typed)
    return int(typed)


async def pick_club(service: Service, server: str | None, create: bool = False) -> Context:
    known = [club.server_id for club in await service.clubs()]
    listed = [str(each or LOCAL) for each in known]
    if server is None and len(known) > 1:
        raise UserError("clubs.several", clubs=listed)
    chosen = next(iter(known), None) if server is None else server_id(server)
    if server is not None and chosen not in known and not create:
        raise UserError("clubs.unknown", value=server, clubs=listed or ["–"])
    return await service.context(chosen, f"{_user()} (terminal)")


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "operator"


def with_club(
    server: str | None, work: Callable[[Context], Awaitable[T]], create: bool = False
) -> T:
    async def run(service: Service) -> T:
        return await work(await pick_club(service, server, create))

    return with_service(run)


def club(server: str | None) -> Context:
    """For questions, which need nothing but what is already loaded."""
    return with_service(lambda service: pick_club(service, server))


def club_under(
    server: str | None, model: ModelName | None, prior_sd: float | None = None
) -> Context:
    """The club as if it had these settings, for one command."""
    context = club(server)
    chosen: dict[str, object] = {"model": model} if model else {}
    if prior_sd is not None:
        chosen["prior_sd"] = checked_prior_sd(prior_sd)
    return replace(
        context, club=replace(context.club, settings=context.settings.model_copy(update=chosen))
    )


def read_limited(path: Path) -> bytes:
    """One byte past the limit is enough to refuse a file."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def show(cards: Sequence[Card], chart: Path | None = None) -> None:
    print("\n\n".join(card.as_text() for card in cards))
    save_charts(cards, chart)


def save_charts(cards: Sequence[Card], path: Path | None) -> None:
    """A second chart goes to `name-2.png`, and so on."""
    for number, chart in enumerate(filter(None, (card.chart for card in cards)), start=1):
        if path:
            (path.with_stem(f"{path.stem}-{number}") if number > 1 else path).write_bytes(
                chart.draw()
            )


def show_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def show_error(text: Text) -> NoReturn:
    print(voice().say(text), file=sys.stderr)
    sys.exit(1)


def confirm(question: str, yes: bool) -> None:
    if not yes:
        try:
            agreed = input(question).strip().casefold() in (
                "y",
                "yes",
                *voice()("confirm.yes").split(),
            )
        except EOFError:
            agreed = False
        if not agreed:
            raise UserError("confirm.declined")
