"""`race`: one race's full result."""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import read_club
from bot.cli.options import Course, Json, Season, Server, when
from bot.cli.terminal import run_async
from bot.present.json_shapes import race_json
from bot.present.race import race_card
from bot.service.forecasts.finder import Asker
from bot.service.members.race import race_view, races_meant

app = typer.Typer()


@app.command()
@run_async
async def race(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RACE]", help="Its label, its date or both; by default the latest."
        ),
    ] = None,
    course: Course = None,
    season: Season = None,
    json: Json = False,
    server: Server = None,
) -> None:
    """One race's full result."""
    context = await read_club(server)
    found = races_meant(context, " ".join(words or ()), when(course, season), Asker())
    if json:
        terminal.show_json(race_json(found))
    else:
        terminal.show([race_card(terminal.voice(), race_view(context, each)) for each in found])
