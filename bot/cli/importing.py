"""Getting results in and out."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli import terminal
from bot.cli.files import read_limited
from bot.cli.opening import open_club, read_club
from bot.cli.options import Course, Server, Yes
from bot.cli.terminal import run_async
from bot.importers import decode
from bot.importers.source import MAX_FILE_BYTES, check_size
from bot.languages import DateOrder
from bot.present.preview import preview_card, question_lines, saved_card
from bot.present.voice import Markup
from bot.service.admin.export import export_csv
from bot.service.context import Context
from bot.service.importing import uploads
from bot.service.importing.draft import Draft, Option
from bot.text import UserError

app = typer.Typer()


def _answer(metavar: str, text: str, *names: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        *names, metavar=metavar, help=text, rich_help_panel="Answers to a preview's questions"
    )
    return option


Answers = list[str] | None
RaceDate = Annotated[str | None, typer.Option(help="For races that have no date.")]
BoatIs = Annotated[Answers, _answer("NAME=BOAT|new", "Which boat a name is.")]
RaceIs = Annotated[Answers, _answer("RACE=same|new", "Whether a race is one that is stored.")]
FleetIs = Annotated[Answers, _answer("FLEET=COURSE", "Which course a fleet in the file is.")]
DateIs = Annotated[Answers, _answer("TEXT=DATE|none", "What an unreadable date means.")]
Scoring = Annotated[Answers, _answer("NAME|all", "Which scoring to use, of races scored twice.")]
StrayDates = Annotated[
    Literal["fix", "keep"] | None, _answer("fix|keep", "For dates outside the file's season.")
]
AcceptMatches = Annotated[
    bool, _answer("", "Yes to all that has the same results as what is stored.", "--accept-matches")
]
Classes = Annotated[
    Answers,
    typer.Option("--class", metavar="CLASS=COURSE", help="The course of a Manage2Sail class."),
]


async def preview_and_save(
    context: Context,
    draft: Draft,
    answers: Mapping[Option, object],
    accept_matches: bool,
    yes: bool,
) -> None:
    for option, given in answers.items():
        draft.give(option, *(given if isinstance(given, list) else [given]))
    say = terminal.voice()
    plan = await uploads.preview(context, draft)
    while accept_matches and plan.proposals:
        uploads.accept_proposals(draft, plan)
        plan = await uploads.preview(context, draft)
    if plan.blocked:
        lines = [
            line
            for question in plan.questions
            if question.blocking
            for line in question_lines(say, question, options=True)
        ]
        if plan.proposals:
            lines.append(say("preview.accept_matches"))
        raise UserError("import.stopped", questions=Markup("\n".join(lines)))
    terminal.show([preview_card(say, plan, options=True)])
    if plan.edit:
        terminal.confirm(say("confirm.save"), yes)
        await uploads.save(context, draft, plan)
        print(f"\n{saved_card(say, plan).as_text()}")


@app.command("import")
@run_async
async def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    course: Annotated[
        str | None, typer.Option(help="Names a file's one fleet, and combines Manage2Sail classes.")
    ] = None,
    season: Annotated[
        int | None, typer.Option(help="For a file that does not state its year.")
    ] = None,
    date: RaceDate = None,
    columns: Annotated[
        Answers,
        typer.Option("--columns", "--column", metavar="HEADING=ROLE", help="What a heading means."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The code page, if not Western European: cp1257.")
    ] = None,
    classes: Classes = None,
    date_order: Annotated[DateOrder | None, _answer("dmy|mdy|ymd", "How to read 06/05/26.")] = None,
    stray_dates: StrayDates = None,
    scoring: Scoring = None,
    fleet_is: FleetIs = None,
    date_is: DateIs = None,
    race_is: RaceIs = None,
    boat_is: BoatIs = None,
    accept_matches: AcceptMatches = False,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Preview results files, then save them."""
    answers: dict[Option, object] = {
        "course": course,
        "season": season,
        "date": date,
        "class": classes,
        "date-order": date_order,
        "stray-dates": stray_dates,
        "scoring": scoring,
        "fleet-is": fleet_is,
        "date-is": date_is,
        "race-is": race_is,
        "boat-is": boat_is,
    }
    contents = ((path.name, read_limited(path)) for path in files)
    async with open_club(server, create=True) as context:
        draft = uploads.read_files(context, contents, columns or [], encoding)
        await preview_and_save(context, draft, answers, accept_matches, yes)


@run_async
async def paste(
    course: Course = None,
    date: Annotated[str | None, typer.Option(help="By default today.")] = None,
    label: Annotated[str | None, typer.Option(help="The race's name, such as R7.")] = None,
    fleet_is: FleetIs = None,
    race_is: RaceIs = None,
    boat_is: BoatIs = None,
    accept_matches: AcceptMatches = False,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Read names in finishing order from standard input, one per line."""
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    check_size(len(data))
    answers: dict[Option, object] = {
        "course": course,
        "date": date,
        "fleet-is": fleet_is,
        "race-is": race_is,
        "boat-is": boat_is,
    }
    async with open_club(server, create=True) as context:
        draft = uploads.read_typed(context, decode(data), label)
        await preview_and_save(context, draft, answers, accept_matches, yes)


@app.command()
@run_async
async def export(
    course: Course = None,
    season: Annotated[int | None, typer.Option(help="By default all.")] = None,
    server: Server = None,
) -> None:
    """Write the results as CSV to standard output."""
    context = await read_club(server)
    sys.stdout.write(export_csv(context, course, season))
