"""`series`: a series' length, discards and name."""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import open_club
from bot.cli.options import Course, Season, Server, when
from bot.cli.terminal import run_async, voice
from bot.present.standings_rules import rules_card
from bot.service.admin import series as admin
from model.records import NonFinishers

app = typer.Typer(name="series", help="Set up, rename and merge series.", no_args_is_help=True)


@app.command("set")
@run_async
async def set_series(
    series: Annotated[str | None, typer.Argument(metavar="[SERIES]")] = None,
    course: Course = None,
    season: Season = None,
    races: Annotated[int | None, typer.Option(metavar="N", help="How many are planned.")] = None,
    discards: Annotated[
        str | None,
        typer.Option(metavar="6,9,12", help="The races that each bring one more, or none."),
    ] = None,
    non_finishers: Annotated[
        NonFinishers | None, typer.Option(help="A boat that retires scores this number plus one.")
    ] = None,
    server: Server = None,
) -> None:
    """Show or change a series' planned races, its discards and its score for non-finishers."""
    asked = when(course, season)
    async with open_club(server) as context:
        changed = await admin.change(context, series, asked, races, discards, non_finishers)
    terminal.show([rules_card(voice(), each) for each in changed])


@app.command()
@run_async
async def rename(
    series: str, name: str, course: Course = None, season: Season = None, server: Server = None
) -> None:
    """Give a series another name. Uploads under its old title still go to it."""
    async with open_club(server) as context:
        print(voice().say(await admin.rename(context, series, name, when(course, season))))


@app.command()
@run_async
async def merge(
    series: str, into: str, course: Course = None, season: Season = None, server: Server = None
) -> None:
    """Make two series of one course one, called by the second."""
    async with open_club(server) as context:
        print(voice().say(await admin.merge(context, series, into, when(course, season))))
