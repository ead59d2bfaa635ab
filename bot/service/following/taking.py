"""Taking in one course's read: plan it, save what is not held, and note the rest as problems."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import get_args

from bot.names import name_key
from bot.readers.source import FaultReason
from bot.service import notices
from bot.service.context import Context
from bot.service.following import courses, dating, waiting
from bot.service.following.reading import Read, digest, draft_of, racing_digest
from bot.service.importing import uploads
from bot.service.importing.draft import Draft
from bot.service.importing.holding import HoldReason
from bot.service.importing.plan import Plan
from bot.service.notices import wording_of
from bot.text import Text, UserError
from storage import changes
from storage.follows import CheckProgress, Follow, Problem
from storage.notices import Particulars

STILL_NEWS = dt.timedelta(days=14)
_NOTICES: dict[HoldReason, str] = {
    "question": "notice.results_in_doubt",
    "future": "notice.future_date",
    "error": "notice.not_saved",
    "undone": "notice.undone",
    "differs": "notice.results_differ",
    "boat_gone": "notice.boat_gone",
}


def note_read(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> bool:
    """Date the read's races and mark those that must wait. True if it repeats the last read."""
    reached = courses.courses_reached(context.results, read.feeds, progress)
    sailed = Counter(sheet.date for each in reached[:1] for sheet in each.all_races if sheet.date)
    dating.settle_reading(context, follow, read, progress)
    dating.note_calendar(context, follow, read, progress)
    dating.note_sightings(context, read, progress, sailed)
    dating.date_by_sightings(read, progress)
    days = dating.days_written(context, follow, [race.date for race in read.races])
    is_new_series = bool(read.races) and read.titles != progress.titles
    if len(read.races) > progress.race_count or is_new_series:
        latest = max(days, default=read.source.published) or dt.date.min
        follow.quiet_days = 0
        follow.raced |= bool(progress.read_at) or abs(context.today - latest) <= dating.JUST_SAILED
    content = digest(read.source.series, _faults(read))
    problems = waiting.hold_half_entered(context, read)
    problems += waiting.hold_for_late_classes(context, read, progress)
    waiting.hold_thin_races(context, follow, read, reached)
    since = {(each.message, *each.items): each.day for each in progress.waiting}
    for problem in problems:
        problem.day = since.get((problem.message, *problem.items), problem.day)
    confirmed = content == progress.digest
    progress.waiting = problems
    progress.read_at = context.now
    progress.digest = content
    progress.race_count = len(read.races)
    progress.titles = read.titles or progress.titles
    progress.listed_days = days
    return confirmed


async def take_in(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> None:
    """The same read is planned again only once an admin has done something, such as an undo."""
    async with context.database.read() as sql:
        history = await changes.of_club(sql, context.club.id)
    admins_work = [change.revision for change in history if change.by_a_person or change.undone]
    state = digest(progress.digest, admins_work, [race.complete for race in read.races])
    if progress.held:  # tomorrow, a race may no longer lie in the future
        state += str(context.today)
    if state == progress.handled:
        return
    problems = list(_unreadable(read, progress))
    draft = draft_of(context, follow, read)
    try:
        plan = await _plan(context, follow, draft) if read.races else Plan()
    except UserError as error:
        problems.append(_about_the_page(follow, read, "notice.not_saved", error.text))
    else:
        if plan.blocked:
            question = plan.questions[0].text
            problems.append(_about_the_page(follow, read, "notice.results_in_doubt", question))
        else:
            await uploads.save(context, draft, plan)
            problems += _held(read, plan)
            problems += _edits_kept(read, progress, plan)
            problems += _undated(context, read, progress, plan)
            problems += _vanished(context, read, progress, plan)
            progress.race_ids.update(change.after.id for change in plan.races)
            await _tell_of_duplicates(context, read, plan)
    progress.held = problems
    progress.handled = state


async def _plan(context: Context, follow: Follow, draft: Draft) -> Plan:
    """An old answer about a boat is used only if it is asked for again, lest it undo a split."""
    plan = await uploads.preview(context, draft)
    causes = (held.cause for held in plan.held if held.cause)
    asked = {name_key(str(cause.values.get("boat", ""))) for cause in causes}
    draft.answers.boats = {key: boat for key, boat in follow.settled.boats.items() if key in asked}
    if not draft.answers.boats:
        return plan
    try:
        return await uploads.preview(context, draft)
    except UserError:  # the answer no longer fits, so the question stands
        return plan


def _about_the_page(follow: Follow, read: Read, message: str, cause: Text) -> Problem:
    """It is told once, however many races join the wait."""
    items = [follow.title]
    return Problem(
        message=message, scope=read.scope, items=items, cause=wording_of(cause), marks=[]
    )


def _held(read: Read, plan: Plan) -> Iterator[Problem]:
    titles = defaultdict(list)
    causes: dict[HoldReason, Text | None] = {}
    for race, reason, cause in plan.held:
        titles[reason].append(race.title)
        causes.setdefault(reason, cause)
    for reason in (each for each in titles if each in _NOTICES):
        cause = causes[reason]
        yield Problem(
            message=_NOTICES[reason],
            scope=read.scope,
            items=list(dict.fromkeys(titles[reason])),
            cause=wording_of(cause) if cause else None,
            marks=None if reason in ("future", "error") else [],
        )


def _edits_kept(read: Read, progress: CheckProgress, plan: Plan) -> Iterator[Problem]:
    """An admin who edits a race knows what the site said. Only the site's next word is news."""
    progress.against_edits.update(sheet.id for sheet in plan.republished)
    sheets = [sheet for sheet in plan.edits_kept if sheet.id in progress.against_edits]
    progress.against_edits = {sheet.id for sheet in sheets}
    if items := [f"{sheet.label} {sheet.date or ''}".strip() for sheet in sheets]:
        yield Problem(message="notice.edit_kept", scope=read.scope, items=items, marks=[])


def _faults(read: Read) -> list[tuple[str, str]]:
    skipped = read.source.skipped
    return [(each.reason, each.what) for each in skipped if each.reason in get_args(FaultReason)]


def _unreadable(read: Read, progress: CheckProgress) -> Iterator[Problem]:
    """Races that the reader has left out."""
    for reason, what in _faults(read):
        if digest(what) not in progress.excused:
            yield Problem(
                message="notice.unreadable",
                scope=read.scope,
                items=[what],
                cause=wording_of(Text(f"skipped.{reason}", what=[what])),
                marks=[digest(what)],
            )


def _undated(
    context: Context, read: Read, progress: CheckProgress, plan: Plan
) -> Iterator[Problem]:
    """New races whose day is not clear. They count, but get no post."""
    undated = {c.after.id for c in plan.races if not c.after.date and not c.after.race.void}
    labels = {listing.label for listing in plan.listings if listing.race_id in undated}
    titles = [
        race.title
        for race in read.races
        if race.label in labels and (sighting := progress.sightings.get(racing_digest(race)))
        if not sighting.day and sighting.seen_at and context.now - sighting.seen_at < STILL_NEWS
    ]
    if titles:
        yield Problem(message="notice.no_day", scope=read.scope, items=list(dict.fromkeys(titles)))


def _vanished(
    context: Context, read: Read, progress: CheckProgress, plan: Plan
) -> Iterator[Problem]:
    """Stored races that the site no longer lists, unless a later series has taken their page."""
    listed = {(listing.publication_id, listing.race_id) for listing in plan.listings}
    if listed and len(read.feeds) == 1:
        progress.publication_ids.clear()
    progress.publication_ids.update(publication_id for publication_id, _ in listed)
    if _faults(read) or len(plan.listings) < len(read.races):  # one of those may be it
        return
    first_season = min((listing.season for listing in plan.listings), default=0)
    gone = {
        race.id: f"{race.label} {race.date or ''}".strip()
        for course in context.results.all_courses.values()
        for key in progress.publication_ids & course.publications.keys()
        for race in (sources.race for sources in course.publications[key].races)
        if race.id in progress.race_ids - progress.excused and (key, race.id) not in listed
        if not race.void and race.season >= first_season
    }
    if gone:
        items = list(dict.fromkeys(gone.values()))
        yield Problem(message="notice.races_vanished", scope=read.scope, items=items, marks=[*gone])


async def _tell_of_duplicates(context: Context, read: Read, plan: Plan) -> None:
    """A boat is new only once, so each pair is told only once."""
    pairs = [f"{q.subject} ≈ {q.choices[0].value}" for q in plan.answerable_at_once("duplicates")]
    if pairs and plan.records:
        particulars = Particulars(scope=read.scope, items=pairs, cause=None)
        await notices.report(context, f"news/{digest(pairs)}", "notice.duplicates", particulars)
