"""`results`: typing in, inspecting, correcting and following results."""

from typing import Annotated

import typer

from bot.cli import follow, importing, terminal
from bot.cli.opening import open_club
from bot.cli.options import Course, Season, Server, when
from bot.cli.terminal import run_async
from bot.present.results import edited_card, races_card, season_card, taken_card, voided_card
from bot.service.admin import editing, results, undoing

app = typer.Typer(
    name="results", help="Type in, inspect, correct and follow results.", no_args_is_help=True
)
app.command()(importing.paste)
app.command()(follow.follow)

RACE_HELP = "A label, a date, or both: R7, 2026-06-10, '2026-06-10 R7'."
Number = Annotated[
    str | None, typer.Argument(metavar="[CHANGE]", help="Its number, from `results show`.")
]


@app.command()
@run_async
async def show(
    race: Annotated[str | None, typer.Argument(help=RACE_HELP)] = None,
    course: Course = None,
    season: Season = None,
    server: Server = None,
) -> None:
    """A season's races and the latest changes, or one race."""
    say = terminal.voice()
    async with open_club(server) as context:
        zone = context.settings.zone
        if race:
            card = races_card(say, results.find_races(context, race, when(course, season)), zone)
        else:
            races = results.in_latest_season(results.stored_races(context, course, season))
            card = season_card(say, races, await undoing.history(context), zone)
    terminal.show([card])


@app.command()
@run_async
async def void(
    race: Annotated[str, typer.Argument(help=RACE_HELP)],
    course: Course = None,
    season: Season = None,
    restore: Annotated[bool, typer.Option("--restore", help="Count a void race again.")] = False,
    server: Server = None,
) -> None:
    """Stop counting a race, even if it is uploaded again."""
    async with open_club(server) as context:
        changed = await results.set_void(context, race, when(course, season), not restore)
    terminal.show([voided_card(terminal.voice(), changed, restore)])


@app.command()
@run_async
async def edit(
    race: Annotated[str, typer.Argument(help=RACE_HELP)],
    boat: Annotated[str | None, typer.Argument()] = None,
    course: Course = None,
    season: Season = None,
    code: Annotated[str | None, typer.Option(help="Such as DSQ. FIN takes a code away.")] = None,
    place: Annotated[int | None, typer.Option(help="In its class. Others move down.")] = None,
    time: Annotated[str | None, typer.Option(help="Corrected, as in 1:22:45.")] = None,
    points: Annotated[float | None, typer.Option(help="As for redress or a penalty.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the boat out.")] = False,
    new: Annotated[bool, typer.Option("--new", help="The boat is new to the course.")] = False,
    date: Annotated[str | None, typer.Option(help="The race's new date.")] = None,
    label: Annotated[str | None, typer.Option(help="The race's new label.")] = None,
    server: Server = None,
) -> None:
    """Change or add one boat's result, or change a race's date or label."""
    wanted = editing.Wanted(boat, code, place, time, points, remove, new, date, label)
    async with open_club(server) as context:
        change = await editing.edit_race(context, race, when(course, season), wanted)
    terminal.show([edited_card(terminal.voice(), change, wanted)])


@app.command()
@run_async
async def undo(change: Number = None, server: Server = None) -> None:
    """Take back the latest change that a person made. Repeat to go further back."""
    async with open_club(server) as context:
        step = await undoing.plan_undo(context, undoing.change_number(change))
        undone = await undoing.take(context, step)
    terminal.show([taken_card(terminal.voice(), step, undone, context.settings.zone)])


@app.command()
@run_async
async def redo(change: Number = None, server: Server = None) -> None:
    """Bring back what was undone last."""
    say = terminal.voice()
    async with open_club(server) as context:
        step = await undoing.plan_redo(context, undoing.change_number(change))
        redone = await undoing.take(context, step)
    terminal.show([taken_card(say, step, redone, context.settings.zone)])
