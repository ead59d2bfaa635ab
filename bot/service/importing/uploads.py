"""Reading an upload into a draft, previewing it, and saving it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.names import tidy
from bot.readers import DEFAULT_CODE_PAGE, begins_as_export, read_upload, read_whole_export
from bot.readers.headings import read_named_columns
from bot.readers.paste import read_paste
from bot.readers.source import MAX_EXPORT_ROWS, MAX_ROWS, Source, check_rows
from bot.readers.unknown_columns import UnknownColumns
from bot.service.context import Context
from bot.service.importing import followed
from bot.service.importing.column_questions import column_questions
from bot.service.importing.draft import Draft, UnreadFile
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
    """Return a draft of the files, each read in a capped process.

    A file with unknown headings is left unread, to be asked about. Saving the draft remembers the
    `columns` and the `encoding` for the club's later files.
    """
    draft = Draft([], Answers(context.today, columns=read_named_columns(columns)), encoding)
    draft.race_days = _days_just_past(context)
    draft.usual_weekday = context.settings.weekday
    for position, (filename, data) in enumerate(files):
        _add_file(context, draft, tidy(filename)[:100], data, position)
    return draft


def _add_file(context: Context, draft: Draft, name: str, data: bytes, position: int) -> None:
    """Read a file into the draft, or refuse it by name."""
    habits = context.results.habits
    code_page = draft.encoding or habits.encoding or DEFAULT_CODE_PAGE
    named = {**habits.columns, **draft.answers.columns}
    read: Source | UnknownColumns
    try:
        with step("progress.reading", name=name):
            if context.actor.via == "terminal" and begins_as_export(data):
                read = read_safely_at_any_size(read_whole_export, data, code_page)
            else:
                read = read_safely(read_upload, data, named, code_page)
    except UserError as error:
        raise UserError("file.named", name=name, problem=error.text) from error
    if isinstance(read, Source):
        draft.sources.insert(position, replace(read, name=name))
        _check_size(context, draft.sources, read)
    elif column_questions(read.table, named):
        draft.unread.append(UnreadFile(name, data, read.table, position))
    else:
        raise UserError("file.named", name=name, problem=read.refusal)


def _check_size(context: Context, sources: Sequence[Source], latest: Source) -> None:
    """Refuse an upload with too many results. The operator's own exports may have any number."""
    if context.actor.via == "terminal":
        sources = [source for source in sources if not source.exported]
    all_series = (series for source in sources for series in source.series)
    rows = sum(len(race.results) for series in all_series for race in series.races)
    check_rows(rows, MAX_EXPORT_ROWS if latest.exported else MAX_ROWS)


def _read_answered_files(context: Context, draft: Draft) -> None:
    """Read again each unread file whose columns the admin has now named."""
    named = {**context.results.habits.columns, **draft.answers.columns}
    waiting, draft.unread = draft.unread, []
    for file in waiting:
        if column_questions(file.table, named):
            draft.unread.append(file)
        else:
            _add_file(context, draft, file.name, file.data, file.position)


def read_typed(context: Context, text: str, label: str | None) -> Draft:
    """Return a draft of a pasted finishing order.

    The race is today's, but on the morning after race day it may be last night's.
    """
    source = read_paste(text, tidy(label or ""))
    *earlier, today = _days_just_past(context)
    races = context.results.races.values()
    sailed = [race.date for race in races if race.date and race.date.year == today.year]
    days = [day for day in earlier if is_race_day(day, sailed, context.settings.weekday)]
    return Draft([source], Answers(today), race_days=[*days, today])


def _days_just_past(context: Context) -> list[dt.date]:
    """Return the days that a race just uploaded could be from: today, or last night until noon."""
    if context.local_now.time() < MORNING_ENDS:
        return [context.today - dt.timedelta(days=1), context.today]
    return [context.today]


async def preview(context: Context, draft: Draft) -> Plan:
    """Return the plan for the draft with its answers so far. No result is saved by it."""
    draft.revision = context.results.revision
    if draft.unread:
        await context.compute(_read_answered_files, context, draft)
    with step("progress.comparing"):
        plan = await context.compute(plan_import, context.results, draft, context.stamp)
    if not plan.records and not plan.blocked:  # there will be no Save to press
        await followed.remember(context, draft)
    return plan


def accept_all(draft: Draft, plan: Plan, bulk: Bulk) -> None:
    """Say yes to all of the plan's questions of one kind, such as all likely duplicates."""
    for question in plan.answerable_at_once(bulk):
        draft.answers.give(question.option, question.choices[0].value, question.subject)


async def save(context: Context, draft: Draft, plan: Plan) -> None:
    """Save a plan that was made from this context, as one change. An empty plan saves nothing."""
    if plan.blocked:
        raise UserError("import.open_questions")
    courses = dict.fromkeys(change.after.course.name for change in plan.races)
    names = [source.name for source in draft.sources if source.name]
    if draft.site and draft.is_unattended:  # plain undo takes back an admin's own load
        context = replace(context, actor=draft.site)
    await context.commit("import", ", ".join(names or courses), plan.records)
    await followed.remember(context, draft)
