"""`boats`: keeping identities straight."""

from typing import Annotated

import typer

from bot.cli.opening import open_club
from bot.cli.options import Server
from bot.cli.terminal import run_async, voice
from bot.service.admin import boats

app = typer.Typer(name="boats", help="Keep boats' identities straight.", no_args_is_help=True)


@app.command()
@run_async
async def rename(boat: str, name: str, server: Server = None) -> None:
    """Give a boat another name. The old one still works in uploads."""
    async with open_club(server) as context:
        old, new = await boats.rename(context, boat, name)
    print(voice()("boat.renamed", boat=old, name=new))


@app.command()
@run_async
async def merge(boat: str, into: str, server: Server = None) -> None:
    """Make two names one boat, called by the second."""
    async with open_club(server) as context:
        gone, kept = await boats.merge(context, boat, into)
    print(voice()("boat.merged", boat=gone, name=kept))


@app.command()
@run_async
async def nickname(
    boat: str,
    nickname: str,
    remove: Annotated[bool, typer.Option("--remove", help="Forget it instead.")] = False,
    server: Server = None,
) -> None:
    """Let a short name mean one boat."""
    async with open_club(server) as context:
        found, name = await boats.nickname(context, boat, nickname, remove)
    key = "boat.nickname_removed" if remove else "boat.nicknamed"
    print(voice()(key, boat=found, name=name))
