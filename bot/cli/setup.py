"""`setup`: show or change a club's settings."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import open_service, pick_club
from bot.cli.options import Server, Yes
from bot.cli.terminal import run_async
from bot.cli.withdrawing import take_down
from bot.languages import languages
from bot.present.end_questions import question_in_terminal
from bot.present.public_names import public_names_card
from bot.present.status import posting_day, status_card
from bot.present.voice import Voice
from bot.service.admin import public_courses, settings
from bot.service.context import Context
from bot.service.endings.questions import open_questions
from bot.service.posting.timetable import timetable
from bot.text import UserError
from model.forecaster import ModelName

app = typer.Typer()
DiscordId = Annotated[
    int | None, typer.Option(metavar="ID", min=0, max=2**63 - 1, help="A Discord id; 0 for none.")
]


def _weekday(typed: str) -> int:
    voices = [Voice(language, discord=False) for language in languages().values()]
    choices = [*range(7), settings.EACH_RACE_DAY]
    wanted = typed.casefold().replace("-", " ")
    days = {
        day
        for say in voices
        for day in choices
        if posting_day(say, day).casefold().startswith(wanted)
    }
    if len(days) != 1:
        names = [posting_day(terminal.voice(), day) for day in choices]
        raise UserError("setup.bad_choice", value=typed, choices=names)
    return days.pop()


def _left_off_site(context: Context, typed: list[str]) -> list[str]:
    chosen = [context.results.course(each).id for each in typed if each != "-"]
    return public_courses.left_off_site(context, chosen, among=context.results.by_id)


def _confirm_names(context: Context, given: Mapping[str, object], yes: bool) -> None:
    """Show whose names will be public with the given settings, and ask if anyone can answer."""
    left_off = given.get("left_off_site", context.settings.left_off_site)
    club = replace(context.club, settings=context.settings.with_values({"left_off_site": left_off}))
    courses = public_courses.names_by_course(replace(context, club=club))
    print(public_names_card(terminal.voice(), courses).as_text(), end="\n\n")
    terminal.confirm(terminal.voice()("public.confirm"), yes or not sys.stdin.isatty())


@app.command()
@run_async
async def setup(
    channel: DiscordId = None,
    weekday: Annotated[str | None, typer.Option(help="Of the post, or each-race-day.")] = None,
    time: Annotated[str | None, typer.Option(help="Of the post: 22:00.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Copenhagen.")] = None,
    language: Annotated[str | None, typer.Option(help="Of the posts: en or da.")] = None,
    role: DiscordId = None,
    model: Annotated[ModelName | None, typer.Option(help="The club's model.")] = None,
    prior_sd: Annotated[float | None, typer.Option(help="For the season model.")] = None,
    tuned_on: Annotated[
        list[int] | None, typer.Option(help="The season on which the prior SD was chosen.")
    ] = None,
    site: Annotated[
        bool | None, typer.Option("--site/--no-site", help="Whether the bot publishes web pages.")
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar="COURSE", help="Each course to keep off the web pages; - for none."),
    ] = None,
    club_name: Annotated[str | None, typer.Option(help="For its web pages and pictures.")] = None,
    yes: Yes = False,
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
        "site": site,
        "club_name": club_name,
    }
    given: dict[str, object] = {name: value for name, value in chosen.items() if value is not None}
    async with open_service() as service:
        if site or leave_out:
            context = await pick_club(service, server, create=True)
            if leave_out:
                given["left_off_site"] = _left_off_site(context, leave_out)
            if site:
                _confirm_names(context, given, yes)
        if given:
            await settings.change(await pick_club(service, server, create=True), given)
        context = await pick_club(service, server)
        if site is False:
            await take_down(context.club)
        status = await settings.status(context)
        card = status_card(terminal.voice(), status, await timetable(context))
        for question in await open_questions(context):
            card.add(*question_in_terminal(terminal.voice(), question))
        terminal.show([card])
