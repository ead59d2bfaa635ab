"""The unattended check. It saves what is beyond doubt, and leaves the rest to an admin."""

import logging
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.service import notices
from bot.service.context import Context, OutOfDateError, Service
from bot.service.following import control, timing
from bot.service.following.reading import RaceDay, draft_of, oddly_dated, read_event
from bot.service.following.web import Web
from bot.service.importing import uploads
from bot.service.importing.draft import Draft
from bot.service.results.changes import RaceChange
from bot.text import UserError
from storage import changes, follows
from storage.follows import Follow

FAILURES_BEFORE_TELLING = 5
PATIENCE_DAYS = 2  # with a class that is not scored
log = logging.getLogger(__name__)


async def check(service: Service, site: Web, server_id: int | None) -> None:
    """Do whatever is due for one club."""
    context = await service.context(server_id)
    follow = await control.current(context)
    if not follow or follow.state == "off":
        return
    if timing.reminder_is_due(context, follow):
        await notices.report(context, "follow/season", "notice.new_season")
        follow.reminded = True
        await _store(context, follow)
    if follow.state == "on" and timing.has_gone_quiet(context, follow):
        follow.state = "ended"
        await _store(context, follow)
        await notices.clear(context, "follow/now")
    if follow.state != "on" or not timing.check_is_due(context, follow):
        return
    follow.last_check_at = context.now  # first, so that restarts cannot crowd the requests
    if not await _store(context, follow):
        return
    try:
        days = await read_event(site, follow, context.records)
    except UserError as error:
        log.warning("Manage2Sail check failed for club %s: %s", context.club.id, error)
        follow.failures += 1
        if await _store(context, follow) and follow.failures >= FAILURES_BEFORE_TELLING:
            await notices.report(context, "follow/now/failing", "notice.follow_failing")
        return
    follow.failures = 0
    if await _store(context, follow):  # an admin may have stopped following in the meantime
        await notices.clear(context, "follow/now/failing")
        await _take_in(service, context, follow, days)
        await _store(context, follow)


async def _store(context: Context, follow: Follow) -> bool:
    async with context.database.write() as sql:
        stored = await follows.get(sql, context.club.id)
        same = (
            stored
            and (stored.started_at, stored.classes) == (follow.started_at, follow.classes)
            and stored.state != "off"
        )
        if same:
            await follows.put(sql, context.club.id, follow)
    return bool(same)


async def _flag(context: Context, topic: str, message: str, detail: str) -> None:
    """Report a problem while it has a detail, and clear it once it has none."""
    topic = f"follow/now/{topic}"
    await (
        notices.report(context, topic, message, detail[:300])
        if detail
        else notices.clear(context, topic)
    )


def _listed(days: Iterable[RaceDay]) -> str:
    return ", ".join(f"{day.course} {day.date}" for day in days)


async def _trustworthy(context: Context, follow: Follow, days: Sequence[RaceDay]) -> list[RaceDay]:
    """Note what is new or amiss in a read, and return the days whose dates can be trusted."""
    seen = {source_id for day in days for source_id in day.source_ids}
    if seen - set(follow.source_ids):
        follow.last_news_at = context.now
    vanished = set(follow.source_ids) - seen
    follow.source_ids = sorted(seen.union(follow.source_ids))
    odd = oddly_dated(days, context.records, context.today)
    days = [day for day in days if day not in odd]
    follow.race_days = sorted({day.date for day in days if day.date}) or follow.race_days
    stored = {
        (race.course.name, race.date)
        for each in context.results.stored.values()
        for race in each.stored
    }
    late = (
        day
        for day in days
        if not day.complete
        and day.date
        and (context.today - day.date).days > PATIENCE_DAYS
        and (day.course, day.date) not in stored
    )
    await _flag(context, "vanished", "notice.races_vanished", str(len(vanished) or ""))
    await _flag(context, "dates", "notice.odd_date", _listed(odd))
    await _flag(context, "late", "notice.class_missing", _listed(late))
    return days


async def _take_in(
    service: Service, context: Context, follow: Follow, read: Sequence[RaceDay]
) -> None:
    days = await _trustworthy(context, follow, read)
    # A day that has gone is forgotten, so that a race which returns to it is seen again.
    follow.handled = {day.key: follow.handled[day.key] for day in days if day.key in follow.handled}
    news = [day for day in days if day.complete and follow.handled.get(day.key) != day.digest]
    confirmed = [day for day in news if follow.read.get(day.key) == day.digest]
    follow.unconfirmed = len(confirmed) < len(news)
    follow.read = {day.key: day.digest for day in days}
    for course, of_course in groupby(confirmed, lambda day: day.course):
        fresh = await service.context(context.club.server_id)
        try:
            await _save_course(fresh, follow, course, list(of_course))
        except OutOfDateError:
            follow.unconfirmed = True  # an admin saved something just now; look again soon
        except UserError as error:
            log.warning("Manage2Sail results held for club %s: %s", context.club.id, error)
            await notices.report(
                context, f"follow/doubt/{course}", "notice.results_in_doubt", course
            )


def _vetted_draft(context: Context, days: Sequence[RaceDay]) -> Draft:
    draft = draft_of(days, context.today)
    draft.answers.keep_edits = False  # an edited race is left out before it gets this far
    draft.answers.stray_dates = "keep"  # odd dates never get this far
    return draft


async def _save_course(
    context: Context, follow: Follow, course: str, days: Sequence[RaceDay]
) -> None:
    draft = _vetted_draft(context, days)
    plan = await uploads.preview(context, draft)
    if plan.questions:
        raise UserError("import.open_questions")
    undone = {*follow.undone, *await _undone_ids(context)}
    disputed = {
        source_id
        for change in plan.races
        if _needs_an_admin(change, undone)
        for source_id in change.after.race.publisher_ids
    }
    if safe := [day for day in days if not day.source_ids & disputed]:
        if len(safe) < len(days):
            draft = _vetted_draft(context, safe)
            plan = await uploads.preview(context, draft)
        await uploads.save(context, draft, plan)
    if asked := [str(day.date or "") for day in days if day not in safe]:
        await notices.report(
            context,
            f"follow/asked/{course}",
            "notice.results_differ",
            f"{course} {', '.join(asked)}"[:300],
        )
    await notices.clear(context, f"follow/doubt/{course}")
    follow.handled.update((day.key, day.digest) for day in days)


async def _undone_ids(context: Context) -> set[str]:
    async with context.database.read() as sql:
        undone = [change for change in await changes.of_club(sql, context.club.id) if change.undone]
        effects = [await changes.effect_of(sql, change) for change in undone]
    races = (race for effect in effects if effect for race in effect.after.races.values() if race)
    return {source_id for race in races for source_id in race.publisher_ids}


def _needs_an_admin(change: RaceChange, undone: set[str]) -> bool:
    before, after = change
    if change.is_same:
        return False
    if not before:
        return not undone.isdisjoint(after.race.publisher_ids)
    boats_vanished = not before.places.keys() <= after.results.keys()
    only_added = (
        set(before.race.results) <= set(after.race.results)
        and before.date == after.date
        and set(before.race.publisher_ids) < set(after.race.publisher_ids)
    )
    by_an_admin = before.race.saved is not None and before.race.saved.by.via != "site"
    return boats_vanished or (by_an_admin and not only_added)
