"""The operator's jobs: running the bot, and backups."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.opening import database_path, open_service
from bot.cli.terminal import run_async, voice
from bot.names import tidy
from bot.service.admin import upkeep
from bot.service.context import Service, system_clock
from bot.service.hosting import hosting
from bot.text import UserError

app = typer.Typer()


@app.command()
@run_async
async def serve() -> None:
    """Run the bot. DISCORD_TOKEN holds its token."""
    token = os.environ.get("DISCORD_TOKEN", "").strip()
    if not token:
        raise UserError("serve.no_token")
    if not token.isascii() or len(token.split()) > 1:
        raise UserError("serve.bad_token")
    hosting()  # refuses a mistyped address now, rather than in every reply
    from bot.chat import serve as chat  # slow to import, and no other command needs it

    chat.start_logging(token)
    with upkeep.sole_owner(database_path()):
        async with open_service() as service:
            await chat.serve(service, token, partial(_announce, service))


async def _announce(service: Service, invite: str, servers: dict[int, str]) -> None:
    say = voice()
    print(say("serve.connected", link=invite), flush=True)
    if any(club.server_id is None for club in await service.clubs()):
        targets = [f"{number}  # {tidy(name)}" for number, name in servers.items()]
        commands = [f"  fleetodds clubs attach {target}" for target in targets or ["SERVER_ID"]]
        print(say("serve.attach"), *commands, sep="\n", flush=True)


@app.command()
def backup(file: Path) -> None:
    """Make a consistent copy of the database, even while the bot runs."""
    upkeep.back_up(database_path(), file)
    print(voice()("backup.saved", path=str(file)))


@app.command()
@run_async
async def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Replace the database with a backup. Stop the bot first."""
    aside, erased = await upkeep.restore(file, database_path(), system_clock())
    print(voice()("backup.restored", path=str(aside)))
    if not erased.is_complete:
        print(voice()("restore.not_erased_again"))
    elif erased.has_erased:
        print(voice()("restore.erased_again"))
    if erased.pickers:
        print(voice()("restore.picks_back", ids=list(erased.pickers)))


@app.command()
def health() -> None:
    """Exit with 0 if a bot on this database is connected to Discord."""
    if not upkeep.is_alive(database_path()):
        raise UserError("serve.not_alive")
    print(voice()("serve.alive"))
