"""`results`: typing in, inspecting, correcting and following results."""

from typing import Annotated

import typer

from bot.cli import importing, terminal
from bot.cli.importing import AcceptMatches, BoatIs, Classes, FleetIs, RaceIs, Scoring, StrayDates
from bot.cli.opening import open_club, open_service, pick_club
from bot.cli.options import Course, Season, Server, Yes, when
from bot.cli.terminal import run_async
from bot.present.results import change_line, races_card, season_card
from bot.present.status import follow_lines
from bot.service.admin import results
from bot.service.following import control
from bot.service.following.site import Site
from bot.service.importing.draft import Option

app = typer.Typer(
    name="results", help="Type in, inspect, correct and follow results.", no_args_is_help=True
)
app.command()(importing.paste)

RACE_HELP = "A label, a date, or both: R7, 2026-06-10, '2026-06-10 R7'."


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
            card = season_card(say, races, await results.history(context), zone)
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
    print(terminal.voice()("results.restored" if restore else "results.voided", race=changed))


@app.command()
@run_async
async def undo(server: Server = None) -> None:
    """Take back the latest change. Repeat to go further back."""
    async with open_club(server) as context:
        undone = await results.undo(context)
    print(change_line(terminal.voice(), undone, context.settings.zone))


@app.command()
@run_async
async def follow(
    link: Annotated[str | None, typer.Argument(help="The event's Manage2Sail link.")] = None,
    classes: Classes = None,
    load: Annotated[
        bool, typer.Option("--load", help="Preview the season so far, then save it.")
    ] = False,
    stop: Annotated[bool, typer.Option("--stop", help="Stop following.")] = False,
    stray_dates: StrayDates = None,
    scoring: Scoring = None,
    fleet_is: FleetIs = None,
    race_is: RaceIs = None,
    boat_is: BoatIs = None,
    accept_matches: AcceptMatches = False,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Have the running bot fetch results from Manage2Sail."""
    say = terminal.voice()
    site = Site()
    answers: dict[Option, object] = {
        "stray-dates": stray_dates,
        "scoring": scoring,
        "fleet-is": fleet_is,
        "race-is": race_is,
        "boat-is": boat_is,
    }
    async with open_service() as service:
        context = await pick_club(service, server, create=bool(link))
        if stop:
            await control.stop(context)
        elif link:
            event = await control.look_up(context, site, link)
            print(say("follow.classes"), *(classes or event.lines), sep="\n")
            terminal.confirm(say("confirm.follow"), yes)
            await control.start(context, event, classes or event.lines)
        context = await pick_club(service, server)
        print(*follow_lines(say, await control.current(context), context.settings.zone), sep="\n")
        if load:
            draft = await control.season_so_far(context, site)
            await importing.preview_and_save(context, draft, answers, accept_matches, yes)
