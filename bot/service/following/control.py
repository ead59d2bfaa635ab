"""What an admin does: start following a link, load it, and stop."""

from collections.abc import Sequence

from bot.names import MAX_NAME_LENGTH, name_key, short_id
from bot.service import notices
from bot.service.context import Context
from bot.service.following import dating, offers, reading, waiting, watching
from bot.service.following.courses import FollowedLink, course_name, course_of, links, progress_of
from bot.service.following.offers import Offer
from bot.service.following.sites import site_of
from bot.service.following.sites.site import Option
from bot.service.following.web import Web, as_url
from bot.service.importing import followed
from bot.service.importing.draft import Draft
from bot.text import Text, UserError
from storage import clubs, follows
from storage.follows import Feed, Follow
from storage.notices import Particulars

MAX_LINKS = 25


async def start(
    context: Context, offer: Offer, lines: Sequence[str], admin_id: int | None = None
) -> list[Follow]:
    """Start following the classes or series that an admin chose from `offer`, and return the links.

    Each of `lines` names one and its course, as in `Stor bane 1 = Stor bane`. Links that were
    stopped or have ended are deleted. `admin_id` becomes the admin who is told of problems. It is
    refused if the club would follow too many links.
    """
    by_link: dict[str, list[Option]] = {}
    for option in offers.chosen(context, offer, lines):
        by_link.setdefault(option.link, []).append(option)
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        known = {follow.link: follow for follow in await follows.of_club(sql, club.id)}
        staying = {link for link, follow in known.items() if follow.state == "on"} | by_link.keys()
        # A club with a page for each fleet and series passes 25 in a season, but not at once.
        over = {link for link, follow in known.items() if watching.is_over(context, follow)}
        if len(staying - over) > MAX_LINKS:
            raise UserError("follow.too_many_links", limit=MAX_LINKS)
        for link in known.keys() - staying:
            await follows.delete(sql, club.id, known[link].id)
        started = [
            _started(context, offer, options, known.get(link)) for link, options in by_link.items()
        ]
        for follow in started:
            await follows.put(sql, club.id, follow)
        if admin_id:
            settings = club.settings.model_copy(update={"contact_id": admin_id})
            await clubs.save_settings(sql, club.id, settings)
    await notices.report_follows(context)
    await notices.clear(context, "season")
    await notices.clear(context, "stopped")
    return started


def _started(context: Context, offer: Offer, options: list[Option], old: Follow | None) -> Follow:
    """Return the record for following a link's chosen classes or series, `options`, without saving.

    If the link was followed before, as `old`, the answers settled for it are kept. So is the
    progress of its checks, if the choices and their courses are the same.
    """
    link = options[0].link
    feeds = [option.feed for option in options]
    for feed in feeds:
        course = course_of(context.results, feed)
        feed.course_id = course.id if course else ""
    courses = ", ".join(dict.fromkeys(feed.course for feed in feeds))
    follow = Follow(
        id=old.id if old else short_id(link.encode().hex()),
        link=link,
        pasted=offer.pasted if link == offer.options[0].link else "",
        site=offer.site,
        title=options[0].title or courses[:MAX_NAME_LENGTH],
        feeds=feeds,
        started_at=context.now,
        last_check_at=context.now,
        look_again=True,
    )
    if old:
        follow.settled = old.settled
    if old and [(f.address, f.course) for f in old.feeds] == [(f.address, f.course) for f in feeds]:
        follow.progress = old.progress
        follow.problems = old.problems if old.state == "on" else []
    return follow


async def matching(
    context: Context, web: Web, link: str | None = None, course: str | None = None
) -> list[Follow]:
    """Return the followed links that have this address or title, and feed this course.

    With neither given, return them all. If one is given and no link fits, refuse.
    """
    found = await links(context)
    if link:
        found = [known for known in found if _is_link(context, web, known.follow, link)]
    if course:
        found = [known for known in found if _has_course(context, known, course)]
    if not found and (link or course):
        raise UserError("follow.not_that", value=(link or course or "")[:100])
    return [known.follow for known in found]


async def to_load(context: Context, web: Web, course: str | None) -> list[Follow]:
    """Return the links to fetch when an admin loads the season so far, for one course or for all.

    If no link feeds `course` and just one link has no course yet, that link is returned: its page
    names no course, and the admin is giving it one.
    """
    every = await links(context)
    if not every:
        raise UserError("follow.not_following")
    unplaced = [link.follow for link in every if not any(link.courses)]
    if course and len(unplaced) == 1 and not any(_has_course(context, e, course) for e in every):
        return unplaced
    return await matching(context, web, course=course)


def _is_link(context: Context, web: Web, follow: Follow, given: str) -> bool:
    """Return whether what an admin typed means this link: its title, or any form of its address."""
    if given == follow.link or name_key(given) == name_key(follow.title):
        return True
    try:
        url = as_url(given)
        return site_of(context, web, url).link(url) in (follow.link, follow.pasted)
    except UserError:
        return False


def _has_course(context: Context, link: FollowedLink, typed: str) -> bool:
    """Return whether the link feeds the course that an admin typed."""
    return any(_is_course(context, name, typed) for name in link.courses)


def _is_course(context: Context, name: str, typed: str) -> bool:
    """Return whether `typed` means the course now called `name`, by any of that course's titles."""
    stored = context.results.course_titled(typed)
    return name_key(name) == name_key(stored.name if stored else typed)


def _feeds_elsewhere(context: Context, follow: Follow, typed: str) -> list[Feed]:
    """Return the link's feeds that go to other courses than the one typed."""
    placed = (feed for feed in follow.feeds if feed.course)
    return [f for f in placed if not _is_course(context, course_name(context.results, f), typed)]


async def by_id(context: Context, follow_id: str) -> Follow:
    """Return the link with this id. Refuse if it is unknown, or an admin has stopped it."""
    for link in await links(context):
        if link.follow.id == follow_id:
            return link.follow
    raise UserError("follow.not_following")


async def stop(context: Context, stopping: Sequence[Follow], course: str | None = None) -> None:
    """Stop following these links, and tell the club's contact if it was another admin who did it.

    With `course`, only that course's feeds stop: an event's classes on other courses go on.
    """
    titles = []
    async with context.database.write() as sql:
        for follow in stopping:
            updated = follow.model_copy(update={"problems": [], "token": follows.new_token()})
            if course and (others := _feeds_elsewhere(context, follow, course)):
                updated.feeds = others
                updated.problems = [
                    p for p in follow.problems if not _is_course(context, p.scope, course)
                ]
                stopped = [feed.name for feed in follow.feeds if feed not in others]
            else:
                updated.state = "off"
                stopped = [follow.title]
            titles += stopped if follow.state == "on" else []
            await follows.put(sql, context.club.id, updated)
    contact_id = context.settings.contact_id
    if titles and contact_id and contact_id != context.actor.user_id:
        particulars = Particulars(scope=stopping[0].site, items=titles, cause=None)
        await notices.report(context, "stopped", "notice.follow_stopped", particulars)
    await notices.report_follows(context)
    await notices.clear(context, "season")


async def season_so_far(context: Context, web: Web, follow: Follow) -> tuple[Draft, list[Text]]:
    """Fetch the link, and return a draft for an admin to preview, with notes on what is left out.

    Unlike an unattended check it needs no second read, and does not wait for a late class. Only
    failed feeds and half-entered races are left out. If no race remains, it is refused.
    """
    reads = await reading.read_link(context, web, follow)
    failed = [feed for feed in follow.feeds if feed.failure]
    left_out = [
        Text("follow.left_out", items=[feed.name], cause=notices.text_of(feed.failure))
        for feed in failed
        if feed.failure
    ]
    drafts = []
    marks: list[str] = []
    for read in reads:
        progress = progress_of(follow, read.feeds)
        dating.settle_reading(context, follow, read, progress)
        dating.date_by_sightings(read, progress)
        waiting.hold_half_entered(context, read)
        if half_entered := [race.title for race in read.races if not race.complete]:
            left_out.append(
                Text("follow.left_out", items=half_entered, cause=Text("follow.half_entered"))
            )
        if any(race.complete for race in read.races):
            drafts.append(reading.draft_of(context, follow, read))
        for problem in progress.waiting + progress.held:
            marks += problem.marks or []
    whole = _joined(drafts) if drafts else reading.empty_draft(context, follow)
    whole.follow_id = follow.id
    whole.follow_marks = marks
    if not drafts:
        if not failed:
            # The site is empty and the admin has now seen that, so stop telling of vanished races.
            await followed.remember(context, whole)
        raise UserError("follow.no_races", reasons=left_out)
    return whole, left_out


def _joined(drafts: Sequence[Draft]) -> Draft:
    """Merge the drafts of a link's courses into the first, and return that.

    Only an event with classes gives several drafts. They differ in their results, and in the
    answers that put each class on its course.
    """
    whole = drafts[0]
    for draft in drafts[1:]:
        whole.sources += draft.sources
        whole.answers.classes |= draft.answers.classes
    return whole
