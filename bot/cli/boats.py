"""`boats`: keeping identities straight."""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.options import Server
from bot.service.admin import boats

app = typer.Typer(name="boats", help="Keep boats' identities straight.", no_args_is_help=True)


def _report(key: str, changed: tuple[str, str]) -> None:
    print(terminal.voice()(key, boat=changed[0], name=changed[1]))


@app.command()
def rename(boat: str, name: str, server: Server = None) -> None:
    """Give a boat another name. The old one still works in uploads."""
    _report(
        "boat.renamed",
        terminal.with_club(server, lambda context: boats.rename(context, boat, name)),
    )


@app.command()
def merge(boat: str, into: str, server: Server = None) -> None:
    """Make two names one boat, called by the second."""
    _report(
        "boat.merged", terminal.with_club(server, lambda context: boats.merge(context, boat, into))
    )


@app.command()
def nickname(
    boat: str,
    nickname: str,
    remove: Annotated[bool, typer.Option("--remove", help="Forget it instead.")] = False,
    server: Server = None,
) -> None:
    """Let a short name mean one boat."""
    changed = terminal.with_club(
        server, lambda context: boats.nickname(context, boat, nickname, remove)
    )
    _report("boat.nickname_removed" if remove else "boat.nicknamed", changed)
