"""`site`: a club's web pages."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import read_club
from bot.cli.options import Model, Server
from bot.cli.terminal import run_async
from bot.present.site.sections import write_pages
from bot.service.context import Context
from bot.service.hosting import folder_url
from bot.service.site.addresses import HOME

app = typer.Typer()


@app.command()
@run_async
async def site(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", file_okay=False)],
    url: Annotated[
        str, typer.Option(help="Where FOLDER will be seen. Chats need it to show a link's picture.")
    ] = "",
    model: Model = None,
    server: Server = None,
) -> None:
    """Write the club's web pages into FOLDER, with index.html at the top."""
    context = await read_club(server, model)
    if not context.club.id:  # a wrong database must not empty the folder of a club's pages
        context.results.require_results()
    write_site(context, folder, folder_url(url))


def write_site(context: Context, folder: Path, url: str = "") -> None:
    """In the terminal's language if one is set, and otherwise in the club's."""
    write_pages(terminal.voice(default=context.settings.language), context, folder, url)
    print(terminal.voice()("site.written", path=str(folder / HOME)))
