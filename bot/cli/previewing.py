"""The preview of an upload, and the options that answer its questions."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

import typer

from bot.cli import terminal
from bot.languages import DateOrder
from bot.present.preview import open_questions, preview_card, saved_card
from bot.present.voice import Markup
from bot.service.context import Context
from bot.service.importing import uploads
from bot.service.importing.draft import Draft
from bot.service.importing.questions import NEW, SAME, Bulk, Option
from bot.text import UserError
from model.records import Rated

Given = Mapping[Option, str | list[str] | None]


def answer(metavar: str, text: str, *names: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        *names, metavar=metavar, help=text, rich_help_panel="Answers to a preview's questions"
    )
    return option


Several = list[str] | None
RaceDate = Annotated[str | None, typer.Option(help="For races that have no date.")]
BoatIs = Annotated[Several, answer("NAME=BOAT|new", "Which boat a name is.")]
RaceIs = Annotated[
    Several, answer("[RACE=]same|new", "Whether the races in doubt are stored ones.")
]
SeriesIs = Annotated[
    Literal["same", "new"] | None, answer("same|new", "For a title that has partly changed.")
]
FleetIs = Annotated[Several, answer("FLEET=COURSE", "Which course a fleet in the file is.")]
DateIs = Annotated[Several, answer("TEXT=DATE|none", "What an unreadable date means.")]
Scoring = Annotated[Several, answer("NAME|all", "Which scoring to use, of races scored twice.")]
StrayDates = Annotated[
    Literal["fix", "keep"] | None, answer("fix|keep", "For dates outside the file's season.")
]
AcceptMatches = Annotated[
    bool, answer("", "Yes to all that has the same results as what is stored.", "--accept-matches")
]
Classes = Annotated[
    Several,
    typer.Option("--class", metavar="CLASS=COURSE", help="The course of a Manage2Sail class."),
]
MergeDuplicates = Annotated[
    bool, answer("", "Merge all the likely duplicates.", "--merge-duplicates")
]
Edits = Annotated[
    Literal["keep", "replace"] | None, answer("keep|replace", "For races that an admin has edited.")
]
DatesRead = Annotated[DateOrder | None, answer("dmy|mdy|ymd", "How to read 06/05/26.")]
Points = Annotated[Literal["low", "high"] | None, answer("low|high", "Which points win.")]
Discards = Annotated[str | None, answer("6,9,12|none", "The races that each bring a discard.")]
Rate = Annotated[Rated | None, answer("boats|helms", "What the course rates.")]
SeasonStart = Annotated[str | None, answer("MONTH", "When the course's seasons start.")]


def given_to(command: typer.Context, *others: Option) -> Given:
    """The command's options that answer a question, but for `others`, which it uses itself."""
    names = {option: option.replace("-", "_") for option in get_args(Option)}
    names["class"] = "classes"
    values = {option: command.params.get(name) for option, name in names.items()}
    return {
        option: list(value) if isinstance(value, tuple) else value
        for option, value in values.items()
        if option not in others
    }


def give(draft: Draft, given: Given) -> None:
    answers = draft.answers
    answers.typed_order = terminal.voice().language.date_order
    answers.give_all({option: text for option, text in given.items() if isinstance(text, str)})
    for option, several in given.items():
        for written in several if isinstance(several, list) else ():
            for subject, value in _readings(option, written):
                answers.give(option, value, subject)


def _readings(option: Option, written: str) -> list[tuple[str, str]]:
    """`SUBJECT=VALUE`. Names may hold an equals sign themselves, so each cut is tried."""
    if option == "scoring" or (option == "race-is" and written in (SAME, NEW)):
        return [("", written)]
    cuts = [(written[:at], written[at + 1 :]) for at, sign in enumerate(written) if sign == "="]
    if not cuts:
        raise UserError("import.bad_answer", name=option, value=written[:100])
    return cuts[-1:] if option in ("race-is", "date-is") else cuts


async def preview_and_save(
    context: Context, draft: Draft, yes: bool, matches: bool = False, duplicates: bool = False
) -> None:
    say = terminal.voice()
    plan = await uploads.preview(context, draft)
    accepted: dict[Bulk, bool] = {"matches": matches, "duplicates": duplicates}
    for bulk in filter(accepted.get, accepted):
        while plan.answerable_at_once(bulk):
            uploads.accept_all(draft, plan, bulk)
            plan = await uploads.preview(context, draft)
    if plan.blocked:
        questions = "\n".join(open_questions(say, plan, options=True))
        raise UserError("import.stopped", questions=Markup(questions))
    terminal.show([preview_card(say, plan, options=True)])
    if plan.records:
        terminal.confirm(say("confirm.save"), yes)
        await uploads.save(context, draft, plan)
        print(f"\n{saved_card(say, plan).as_text()}")
