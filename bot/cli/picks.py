"""`picks`: the table of pickers, and this week's duels."""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import open_club
from bot.cli.options import Course, Season, Server, when
from bot.cli.terminal import run_async
from bot.present.picks import slate_card, table_card
from bot.service.forecasts.finder import Asker
from bot.service.picks import playing
from bot.service.picks.overview import overview
from bot.text import UserError

app = typer.Typer()


@app.command()
@run_async
async def picks(
    course: Course = None,
    season: Season = None,
    erase: Annotated[
        int | None,
        typer.Option(metavar="ID", min=1, max=2**63 - 1, help="Erase this Discord user's picks."),
    ] = None,
    server: Server = None,
) -> None:
    """The table of pickers, and this week's duels."""
    say = terminal.voice()
    async with open_club(server) as context:
        if erase:
            if not await playing.erase_picks(context, erase):
                raise UserError("picks.no_such_picker", id=erase)
            print(say("picks.erased"))
            return
        found = await overview(context, when(course, season), Asker())
        courses = [] if found.is_past else found.courses
        slates = [await playing.view_slate(context, each) for each in courses]
    terminal.show([table_card(say, found), *(slate_card(say, slate) for slate in slates)])
