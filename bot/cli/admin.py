"""An admin's jobs: correcting results, naming boats, following an event, and settings."""

from typing import Annotated

import typer

from bot.cli import importing, session
from bot.cli.importing import AcceptMatches, BoatIs, Classes, FleetIs, RaceIs, Scoring, StrayDates
from bot.cli.session import Course, Season, Server, Yes
from bot.present.language import languages
from bot.present.results import change_line, races_card, season_card
from bot.present.status import follow_lines, status_card
from bot.present.voice import Voice
from bot.service import boats, results, settings
from bot.service.context import Context, Service
from bot.service.following import control
from bot.service.following.site import Site
from bot.service.importing.draft import Option
from bot.text import UserError
from model.forecaster import ModelName

app = typer.Typer()
results_app = typer.Typer(
    help="Type in, inspect, correct and follow results.", no_args_is_help=True
)
boats_app = typer.Typer(help="Keep boats' identities straight.", no_args_is_help=True)
app.add_typer(results_app, name="results")
app.add_typer(boats_app, name="boats")
results_app.command()(importing.paste)

RACE_HELP = "A label, a date, or both: R7, 2026-06-10, '2026-06-10 R7'."
DiscordId = Annotated[
    int | None, typer.Option(metavar="ID", min=0, max=2**63 - 1, help="A Discord id; 0 for none.")
]


@results_app.command()
def show(
    race: Annotated[str | None, typer.Argument(help=RACE_HELP)] = None,
    course: Course = None,
    season: Season = None,
    server: Server = None,
) -> None:
    """A season's races and the latest changes, or one race."""

    async def work(context: Context) -> None:
        say, zone = session.voice(), context.settings.zone
        if race:
            session.show(
                [
                    races_card(
                        say, results.find_races(context, race, session.when(course, season)), zone
                    )
                ]
            )
        else:
            races = results.in_latest_season(results.stored_races(context, course, season))
            session.show([season_card(say, races, await results.history(context), zone)])

    session.with_club(server, work)


@results_app.command()
def void(
    race: Annotated[str, typer.Argument(help=RACE_HELP)],
    course: Course = None,
    season: Season = None,
    restore: Annotated[bool, typer.Option("--restore", help="Count a void race again.")] = False,
    server: Server = None,
) -> None:
    """Stop counting a race, even if it is uploaded again."""
    changed = session.with_club(
        server,
        lambda context: results.set_void(context, race, session.when(course, season), not restore),
    )
    print(session.voice()("results.restored" if restore else "results.voided", race=changed))


@results_app.command()
def undo(server: Server = None) -> None:
    """Take back the latest change. Repeat to go further back."""

    async def work(context: Context) -> None:
        print(change_line(session.voice(), await results.undo(context), context.settings.zone))

    session.with_club(server, work)


@results_app.command()
def follow(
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
    say, site = session.voice(), Site()
    answers: dict[Option, object] = {
        "stray-dates": stray_dates,
        "scoring": scoring,
        "fleet-is": fleet_is,
        "race-is": race_is,
        "boat-is": boat_is,
    }

    async def work(service: Service) -> None:
        context = await session.pick_club(service, server, create=bool(link))
        if stop:
            await control.stop(context)
        elif link:
            event = await control.look_up(context, site, link)
            print(say("follow.classes"), *(classes or event.lines), sep="\n")
            session.confirm(say("confirm.follow"), yes)
            await control.start(context, event, classes or event.lines)
        context = await session.pick_club(service, server)
        print(*follow_lines(say, await control.current(context), context.settings.zone), sep="\n")
        if load:
            await importing.preview_and_save(
                context, await control.season_so_far(context, site), answers, accept_matches, yes
            )

    session.with_service(work)


def _report(key: str, changed: tuple[str, str]) -> None:
    print(session.voice()(key, boat=changed[0], name=changed[1]))


@boats_app.command()
def rename(boat: str, name: str, server: Server = None) -> None:
    """Give a boat another name. The old one still works in uploads."""
    _report(
        "boat.renamed", session.with_club(server, lambda context: boats.rename(context, boat, name))
    )


@boats_app.command()
def merge(boat: str, into: str, server: Server = None) -> None:
    """Make two names one boat, called by the second."""
    _report(
        "boat.merged", session.with_club(server, lambda context: boats.merge(context, boat, into))
    )


@boats_app.command()
def nickname(
    boat: str,
    nickname: str,
    remove: Annotated[bool, typer.Option("--remove", help="Forget it instead.")] = False,
    server: Server = None,
) -> None:
    """Let a short name mean one boat."""
    changed = session.with_club(
        server, lambda context: boats.nickname(context, boat, nickname, remove)
    )
    _report("boat.nickname_removed" if remove else "boat.nicknamed", changed)


def _weekday(typed: str) -> int:
    voices = [Voice(language, discord=False) for language in languages().values()]
    days = {
        day
        for say in voices
        for day in range(7)
        if say.weekday(day).casefold().startswith(typed.casefold())
    }
    if len(days) != 1:
        raise UserError(
            "setup.bad_choice",
            value=typed,
            choices=[session.voice().weekday(day) for day in range(7)],
        )
    return days.pop()


@app.command()
def setup(
    channel: DiscordId = None,
    weekday: Annotated[str | None, typer.Option(help="Of the weekly post.")] = None,
    time: Annotated[str | None, typer.Option(help="Of the weekly post: 22:00.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Copenhagen.")] = None,
    language: Annotated[str | None, typer.Option(help="Of the posts: en or da.")] = None,
    role: DiscordId = None,
    model: Annotated[ModelName | None, typer.Option(help="The club's model.")] = None,
    prior_sd: Annotated[float | None, typer.Option(help="For the season model.")] = None,
    tuned_on: Annotated[
        list[int] | None, typer.Option(help="The season on which the prior SD was chosen.")
    ] = None,
    server: Server = None,
) -> None:
    """Show or change a club's settings."""
    if language and language not in languages():
        raise UserError("setup.bad_choice", value=language, choices=list(languages()))
    chosen = {
        "weekday": _weekday(weekday) if weekday else None,
        "time": time,
        "timezone": timezone,
        "language": language,
        "model": model,
        "prior_sd": prior_sd,
        "tuned_on": tuned_on or None,
        "channel_id": channel,
        "role_id": role,
    }
    given = {name: value for name, value in chosen.items() if value is not None}

    async def work(service: Service) -> None:
        if given:
            await settings.change(await session.pick_club(service, server, create=True), given)
        session.show(
            [
                status_card(
                    session.voice(), await settings.status(await session.pick_club(service, server))
                )
            ]
        )

    session.with_service(work)
