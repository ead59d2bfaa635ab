"""The unattended check. It saves what is beyond doubt, and leaves the rest to an admin."""

import logging

from bot.service import notices
from bot.service.context import Context, OutOfDateError, Service
from bot.service.following import courses, reading, taking, timing, watching
from bot.service.following.reading import Read
from bot.service.following.web import Web
from bot.service.notices import wording_of
from bot.text import Text
from storage import changes, follows
from storage.follows import Follow, Problem

log = logging.getLogger(__name__)


async def check(service: Service, web: Web, server_id: int | None) -> None:
    """Fetch those of one club's links that are due, save their new races, and update the notices.

    When every link has ended and the next season is near, an admin is asked for the new link.
    """
    context = await service.context(server_id)
    async with context.database.read() as sql:
        followed = await follows.of_club(sql, context.club.id)
    if not followed:
        return
    active = [follow for follow in followed if follow.state == "on"]
    undos = await _undone_imports(context) if active else ""
    for follow in active:
        follow.look_again |= follow.undos != undos  # an undo or redo changes what may be saved
        if timing.check_is_due(context, follow):
            follow.undos = undos
            await _check_link(service, web, server_id, follow)
    context = await service.context(server_id)
    for follow in active:
        await _review(context, follow)
    await notices.report_follows(context)
    for notice in await notices.current(context):
        is_only_news = notice.topic.startswith(("stopped", "news/"))  # and no lasting problem
        if is_only_news and notice.told:
            await notices.clear(context, notice.topic)
    states = {follow.state for follow in followed}
    if "ended" in states and "on" not in states and watching.new_season_is_near(context):
        await notices.report(context, "season", "notice.new_season")
    else:
        await notices.clear(context, "season")


async def _undone_imports(context: Context) -> str:
    """Return a hash of which uploads and fetches are undone, to notice a later undo or redo."""
    async with context.database.read() as sql:
        history = await changes.of_club(sql, context.club.id)
    return reading.digest(
        [change.id for change in history if change.undone and change.kind == "import"]
    )


async def _check_link(service: Service, web: Web, server_id: int | None, follow: Follow) -> None:
    """Fetch one link, take in each course's results, and store how far the check came.

    A bug of ours is logged and counted as a failed fetch, so that an admin hears of it.
    """
    context = await service.context(server_id)
    new_day = not follow.last_check_at or timing.is_new_day(context, follow.last_check_at)
    follow.last_check_at = context.now  # first, so that restarts cannot crowd the requests
    if not await _store(context, follow):
        return
    failures = [feed.failures for feed in follow.feeds]
    try:
        reads = await reading.read_link(context, web, follow)
        follow.look_again = False
        follow.quiet_days += bool(reads and new_day)
        _keep_to_present_courses(context, follow)
        for read in reads:
            await _take_in(await service.context(server_id), follow, read)
    except Exception:  # a fault of our own is no reason to be silent, or to hold up other links
        log.exception("Checking %s failed for club %s", follow.site, context.club.id)
        for feed, before in zip(follow.feeds, failures, strict=True):
            feed.failures = before
            reading.note_failure(feed, Text("follow.own_fault"))
    await _store(context, follow)


def _keep_to_present_courses(context: Context, follow: Follow) -> None:
    """Update the link to the club's courses as they are now.

    Each feed gets its course's id, so that it survives a rename. The progress of a course that was
    merged into another is dropped.
    """
    for feed in follow.feeds:
        course = courses.course_of(context.results, feed)
        feed.course_id = feed.course_id or (course.id if course else "")
    first_addresses = {
        feeds[0].address for feeds in courses.feeds_by_course(context.results, follow).values()
    }
    follow.progress = {
        key: progress for key, progress in follow.progress.items() if key in first_addresses
    }


async def _take_in(context: Context, follow: Follow, read: Read) -> None:
    """Save the results just fetched for one course, if the previous fetch gave the same.

    Otherwise the link is marked to be fetched again soon, since the scorer may still be typing.
    """
    progress = courses.progress_of(follow, read.feeds)
    confirmed = await context.compute(taking.note_read, context, follow, read, progress)
    if not confirmed:
        follow.look_again = True
    elif await _is_untouched(context, follow):
        try:
            await taking.take_in(context, follow, read, progress)
        except OutOfDateError:  # an admin saved something just now
            follow.look_again = True


async def _review(context: Context, follow: Follow) -> None:
    """Update the link's stored list of problems, and end the link if it has gone quiet."""
    problems = watching.problems_of(context, follow)
    if timing.has_gone_quiet(context, follow):
        follow.state = "ended"
        cause = wording_of(Text("follow.quiet", days=follow.quiet_days))
        ended = Problem(message="notice.follow_ended", scope=follow.site, items=[follow.title])
        problems = [ended.model_copy(update={"cause": cause})]
    if problems != follow.problems:
        follow.problems = problems
        await _store(context, follow)


async def _is_untouched(context: Context, follow: Follow) -> bool:
    """Return whether no admin has stopped, changed or loaded the link since this check began."""
    async with context.database.read() as sql:
        return await follows.has_token(sql, context.club.id, follow)


async def _store(context: Context, follow: Follow) -> bool:
    """Save the link's state and return True, unless an admin has acted on it during this check."""
    async with context.database.write() as sql:
        untouched = await follows.has_token(sql, context.club.id, follow)
        if untouched:
            await follows.put(sql, context.club.id, follow)
    return untouched
