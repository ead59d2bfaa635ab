"""`results follow`: having the bot fetch results by itself."""

from typing import Annotated

import typer

from bot.cli import previewing, terminal
from bot.cli.opening import open_service, pick_club
from bot.cli.options import Server, Yes
from bot.cli.previewing import (
    AcceptMatches,
    BoatIs,
    Classes,
    Edits,
    FleetIs,
    Given,
    RaceIs,
    Scoring,
    SeasonStart,
    StrayDates,
)
from bot.cli.terminal import run_async
from bot.present.status import follow_lines
from bot.service.following import control
from bot.service.following.web import Web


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
    edits: Edits = None,
    season_start: SeasonStart = None,
    accept_matches: AcceptMatches = False,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Have the running bot fetch results from Manage2Sail."""
    say = terminal.voice()
    site = Web()
    given: Given = {
        "stray-dates": stray_dates,
        "scoring": scoring,
        "fleet-is": fleet_is,
        "race-is": race_is,
        "boat-is": boat_is,
        "edits": edits,
        "season-start": season_start,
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
            previewing.give(draft, given)
            await previewing.preview_and_save(context, draft, yes, accept_matches)
