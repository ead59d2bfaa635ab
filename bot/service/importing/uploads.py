"""Reading an upload into a draft, previewing it, and saving it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.names import tidy
from bot.readers import DEFAULT_CODE_PAGE, begins_as_export, read_file, read_whole_export
from bot.readers.headings import read_named_columns
from bot.readers.paste import read_paste
from bot.readers.source import MAX_EXPORT_ROWS, MAX_ROWS, check_rows
from bot.service.context import Context
from bot.service.importing import followed
from bot.service.importing.draft import Draft
from bot.service.importing.plan import Plan
from bot.service.importing.planning import plan_import
from bot.service.importing.questions import Answers, Bulk
from bot.service.programme.race_days import is_race_day
from bot.text import UserError
from bot.workers.progress import step
from bot.workers.reading import read_safely, read_safely_at_any_size

MORNING_ENDS = dt.time(12)


def read_files(
    context: Context,
    files: Iterable[tuple[str, bytes]],
    columns: Sequence[str] = (),
    encoding: str | None = None,
) -> Draft:
    """Read each file in a capped process, into one draft. Saving it remembers the two options."""
    habits = context.results.habits
    draft = Draft([], Answers(context.today), read_named_columns(columns), encoding)
    draft.race_days = _days_just_past(context)
    draft.usual_weekday = context.settings.weekday
    code_page = encoding or habits.encoding or DEFAULT_CODE_PAGE
    named_columns = {**habits.columns, **draft.columns}
    rows = 0
    for filename, data in files:
        name = tidy(filename)[:100]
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
    *earlier, today = _days_just_past(context)
    races = context.results.races.values()
    sailed = [race.date for race in races if race.date and race.date.year == today.year]
    days = [day for day in earlier if is_race_day(day, sailed, context.settings.weekday)]
    return Draft([source], Answers(today), race_days=[*days, today])


def _days_just_past(context: Context) -> list[dt.date]:
    """Today, after yesterday if it is still morning."""
    if context.local_now.time() < MORNING_ENDS:
        return [context.today - dt.timedelta(days=1), context.today]
    return [context.today]


async def preview(context: Context, draft: Draft) -> Plan:
    draft.revision = context.results.revision
    with step("progress.comparing"):
        plan = await context.compute(plan_import, context.results, draft, context.stamp)
    if not plan.records and not plan.blocked:  # there will be no Save to press
        await followed.remember(context, draft)
    return plan


def accept_all(draft: Draft, plan: Plan, bulk: Bulk) -> None:
    for question in plan.answerable_at_once(bulk):
        draft.answers.give(question.option, question.choices[0].value, question.subject)


async def save(context: Context, draft: Draft, plan: Plan) -> None:
    """Save a plan made from this context. Saving the same results again changes nothing."""
    if plan.blocked:
        raise UserError("import.open_questions")
    courses = dict.fromkeys(change.after.course.name for change in plan.races)
    names = [source.name for source in draft.sources if source.name]
    if draft.site and draft.is_unattended:  # plain undo takes back an admin's own load
        context = replace(context, actor=draft.site)
    await context.commit("import", ", ".join(names or courses), plan.records)
    await followed.remember(context, draft)
