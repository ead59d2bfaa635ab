"""Reading an upload into a draft, previewing it, and saving it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.importers import DEFAULT_CODE_PAGE, begins_as_export, read_file, read_whole_export
from bot.importers.headings import read_named_columns
from bot.importers.paste import read_paste
from bot.importers.source import MAX_EXPORT_ROWS, MAX_ROWS, check_rows
from bot.names import tidy
from bot.service.context import Context
from bot.service.importing import followed
from bot.service.importing.draft import Draft
from bot.service.importing.plan import Plan, plan_import
from bot.service.importing.questions import Answers, Bulk
from bot.text import UserError
from bot.workers.progress import step
from bot.workers.reading import read_safely, read_safely_at_any_size

MORNING_ENDS = dt.time(12)
RECENT_RACE_DAYS = dt.timedelta(days=22)


def read_files(
    context: Context,
    files: Iterable[tuple[str, bytes]],
    columns: Sequence[str] = (),
    encoding: str | None = None,
) -> Draft:
    """Named columns and the code page are remembered for the club once the draft is saved."""
    habits = context.records.habits
    draft = Draft([], Answers(context.today), read_named_columns(columns), encoding)
    code_page = encoding or habits.encoding or DEFAULT_CODE_PAGE
    named_columns = {**habits.columns, **draft.columns}
    rows = 0
    for written, data in files:
        name = tidy(written)[:100]
        operators_export = context.actor.via == "terminal" and begins_as_export(data)
        try:
            with step("progress.reading", name=name):
                if operators_export:
                    source = read_safely_at_any_size(read_whole_export, data, code_page)
                else:
                    source = read_safely(read_file, data, named_columns, code_page)
        except UserError as error:
            raise UserError("file.named", name=name, problem=error.text) from error
        draft.sources.append(replace(source, name=name))
        if not operators_export:
            rows += sum(len(race.results) for series in source.series for race in series.races)
            check_rows(rows, MAX_EXPORT_ROWS if source.exported else MAX_ROWS)
    return draft


def read_typed(context: Context, text: str, label: str | None) -> Draft:
    """A pasted race is today's, but on the morning after race day it may be last night's."""
    source = read_paste(text, tidy(label or ""))
    days = [context.today]
    yesterday = context.today - dt.timedelta(days=1)
    if context.local_now.time() < MORNING_ENDS and _is_race_day(context, yesterday):
        days.insert(0, yesterday)
    return Draft([source], Answers(context.today), paste_days=days)


def _is_race_day(context: Context, day: dt.date) -> bool:
    days = (race.date for race in context.records.races.values() if race.date)
    recent = {each.weekday() for each in days if day - each < RECENT_RACE_DAYS}
    return day.weekday() in {context.settings.weekday, *recent}


async def preview(context: Context, draft: Draft) -> Plan:
    draft.revision = context.results.revision
    with step("progress.comparing"):
        plan = await context.compute(plan_import, context.records, draft)
    if not plan.edit and not plan.blocked:  # there will be no Save to press
        await followed.remember(context, draft)
    return plan


def accept_all(draft: Draft, plan: Plan, bulk: Bulk) -> None:
    for question in plan.answerable_at_once(bulk):
        draft.answers.give(question.option, question.choices[0].value, question.subject)


async def save(context: Context, draft: Draft, plan: Plan) -> None:
    """Save a plan made from this context. Saving the same results again changes nothing."""
    if plan.blocked:
        raise UserError("import.open_questions")
    saver = replace(context, actor=draft.site or context.actor)
    for race in filter(None, list(plan.edit.races.values())):
        plan.edit.races[race.id] = replace(race, saved=saver.stamp)
    courses = dict.fromkeys(change.after.course.name for change in plan.races)
    names = [source.name for source in draft.sources if source.name]
    maker = context if draft.follow_id else saver  # plain undo takes back an admin's own load
    await maker.commit(plan.edit, "import", ", ".join(names or courses))
    await followed.remember(context, draft)
