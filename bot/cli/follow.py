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
    DateIs,
    DatesRead,
    Edits,
    FleetIs,
    Points,
    RaceIs,
    Scoring,
    SeasonStart,
    SeriesIs,
    StrayDates,
    answer,
)
from bot.cli.terminal import run_async
from bot.present.offer import offer_card
from bot.present.status import follow_lines
from bot.service.following import control, courses, offers
from bot.service.following.web import Web
from bot.text import UserError


@run_async
async def follow(
    command: typer.Context,
    link: Annotated[
        str | None,
        typer.Argument(help="A Manage2Sail event, a page of results, or a HalSail club."),
    ] = None,
    course: Annotated[
        str | None, typer.Option(help="The link's course. With no link, which to load or stop.")
    ] = None,
    classes: Classes = None,
    load: Annotated[
        bool, typer.Option("--load", help="Preview the season so far, then save it.")
    ] = False,
    stop: Annotated[
        bool, typer.Option("--stop", help="Stop following the link, the course, or else all.")
    ] = False,
    season: Annotated[str | None, answer("YEAR", "For a page that does not state it.")] = None,
    date_order: DatesRead = None,
    points: Points = None,
    stray_dates: StrayDates = None,
    scoring: Scoring = None,
    fleet_is: FleetIs = None,
    date_is: DateIs = None,
    race_is: RaceIs = None,
    series_is: SeriesIs = None,
    boat_is: BoatIs = None,
    edits: Edits = None,
    season_start: SeasonStart = None,
    accept_matches: AcceptMatches = False,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Have the running bot fetch results from Manage2Sail, Sailwave, HalSail or Sail Scoring."""
    say = terminal.voice()
    web = Web()
    async with open_service() as service:
        context = await pick_club(service, server, create=bool(link) and not stop)
        if link and not stop:
            offer = await offers.look_up(context, web, link, course)
            lines = classes or offer.lines
            terminal.show([offer_card(say, offer, lines)])
            terminal.confirm(say("confirm.follow"), yes)
            meant = await control.start(context, offer, lines)
        elif load and not stop:
            meant = await control.to_load(context, web, course)
        else:
            meant = await control.matching(context, web, link, course)
        if stop:
            await control.stop(context, meant, course)
        context = await pick_club(service, server)
        print(*follow_lines(say, await courses.links(context), context.settings.zone), sep="\n")
        if stop or not load:
            return
        for each in meant:
            context = await pick_club(service, server)
            try:
                draft, left_out = await control.season_so_far(context, web, each)
            except UserError as error:
                if len(meant) == 1:
                    raise
                print(say("file.named", name=each.title, problem=error.text))
                continue
            for reason in left_out:
                print(say.say(reason))
            draft.answers.course = draft.answers.course or course
            previewing.give(draft, previewing.given_to(command, "course", "class"))
            await previewing.preview_and_save(context, draft, yes, accept_matches)
