"""Taking in what a link holds for one course: save the races, and note problems with the rest."""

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
from bot.service.importing.days.date_order import JUST_SAILED
from bot.service.importing.draft import Draft
from bot.service.importing.holding import HoldReason
from bot.service.importing.plan import Plan
from bot.service.notices import wording_of
from bot.text import Text, UserError
from storage import changes
from storage.follows import CheckProgress, Follow, Problem
from storage.notices import Particulars

STILL_NEWS = dt.timedelta(days=14)  # for so long an admin is asked to date a race that has no day
# What to tell an admin of a race that is held back. The other reasons need no message here.
_NOTICES: dict[HoldReason, str] = {
    "question": "notice.results_in_doubt",
    "future": "notice.future_date",
    "error": "notice.not_saved",
    "undone": "notice.undone",
    "differs": "notice.results_differ",
    "boat_gone": "notice.boat_gone",
}


def note_read(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> bool:
    """Prepare one course's fetched results to be saved, and return whether the last fetch agreed.

    Its races are dated, and those that must wait are marked as incomplete. What was seen is noted
    in `progress` and `follow`, for the next check. Nothing is written to the database.
    """
    reached = courses.courses_reached(context.results, read.feeds, progress)
    sailed = Counter(race.date for course in reached[:1] for race in course.all_races if race.date)
    dating.settle_reading(context, follow, read, progress)
    dating.note_calendar(context, follow, read, progress)
    dating.note_sightings(context, read, progress, sailed)
    dating.date_by_sightings(read, progress)
    days = dating.days_written(context, follow, [race.date for race in read.races])
    is_new_series = bool(read.races) and read.titles != progress.titles
    if len(read.races) > progress.race_count or is_new_series:
        latest = max(days, default=read.source.published) or dt.date.min
        follow.quiet_days = 0
        # Races that are there at the first read may be last year's, and then racing has not begun.
        follow.raced |= bool(progress.read_at) or abs(context.today - latest) <= JUST_SAILED
    content = digest(read.source.series, _faults(read))
    problems = waiting.hold_half_entered(context, read)
    problems += waiting.hold_for_late_classes(context, read, progress)
    waiting.hold_thin_races(context, follow, read, reached)
    # An undated race's problem keeps the day on which it was first seen, or it would never be due.
    since = {(old.message, *old.items): old.day for old in progress.waiting}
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
    """Save those of one course's fetched races that need no admin, and note the others' problems.

    The problems go in `progress`. Results that have been handled before are skipped, unless an
    admin has since changed something, such as by an undo.
    """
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
    """Return the plan for saving the draft, helped by an admin's earlier answers about boats.

    An old answer is used only if the same question comes up again. Otherwise "Zed is Bo" would join
    two boats that an admin has since split.
    """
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
    """Return a problem that stops the whole read from being saved, such as an unknown course.

    It names the link and no race, so it is not told again as more races arrive.
    """
    items = [follow.title]
    return Problem(
        message=message, scope=read.scope, items=items, cause=wording_of(cause), marks=[]
    )


def _held(read: Read, plan: Plan) -> Iterator[Problem]:
    """Yield a problem for each reason why the plan holds races back, naming those races."""
    titles = defaultdict(list)
    causes: dict[HoldReason, Text | None] = {}
    for race, reason, cause in plan.held:
        titles[reason].append(race.title)
        causes.setdefault(reason, cause)
    for reason in titles:
        if reason not in _NOTICES:
            continue
        cause = causes[reason]
        yield Problem(
            message=_NOTICES[reason],
            scope=read.scope,
            items=list(dict.fromkeys(titles[reason])),
            cause=wording_of(cause) if cause else None,
            # An admin settles the other reasons by loading the season, but not these two.
            marks=None if reason in ("future", "error") else [],
        )


def _edits_kept(read: Read, progress: CheckProgress, plan: Plan) -> Iterator[Problem]:
    """Yield a problem if the site has changed an edited race and still differs from the edit.

    An admin who disqualifies a boat knows that the site has her finishing, so that alone is not
    told. `progress` remembers the races that the site has changed since.
    """
    progress.against_edits.update(sheet.id for sheet in plan.republished)
    sheets = [sheet for sheet in plan.edits_kept if sheet.id in progress.against_edits]
    progress.against_edits = {sheet.id for sheet in sheets}
    if items := [f"{sheet.label} {sheet.date or ''}".strip() for sheet in sheets]:
        yield Problem(message="notice.edit_kept", scope=read.scope, items=items, marks=[])


def _faults(read: Read) -> list[tuple[str, str]]:
    """Return the reason and the name for each part of the page that could not be read."""
    skipped = read.source.skipped
    return [(part.reason, part.what) for part in skipped if part.reason in get_args(FaultReason)]


def _unreadable(read: Read, progress: CheckProgress) -> Iterator[Problem]:
    """Yield a problem for each race that could not be read, unless an admin has accepted that."""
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
    """Yield a problem that names the newly appeared races for which no race day was found.

    They are saved and count, but get no post until an admin dates them.
    """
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
    """Yield a problem that names the stored races that this link brought and no longer lists.

    A scorer may have deleted an abandoned race. Nothing has vanished if the next series or season
    has taken over the page, or if an admin has voided the race or said that it stands.
    """
    listed = {(listing.publication_id, listing.race_id) for listing in plan.listings}
    if listed and len(read.feeds) == 1:  # the series that had this page before is forgotten
        progress.publication_ids.clear()
    progress.publication_ids.update(publication_id for publication_id, _ in listed)
    if _faults(read) or len(plan.listings) < len(read.races):
        return  # a race that seems gone may only be unreadable or held back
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
    """Tell an admin of new boats that look like known ones, such as `Dunlinn ≈ Dunlin`.

    A boat is new only once, so each pair is told only once.
    """
    pairs = [f"{q.subject} ≈ {q.choices[0].value}" for q in plan.answerable_at_once("duplicates")]
    if pairs and plan.records:
        particulars = Particulars(scope=read.scope, items=pairs, cause=None)
        await notices.report(context, f"news/{digest(pairs)}", "notice.duplicates", particulars)
