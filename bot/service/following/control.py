"""What an admin does: start following an event, load it, and stop."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from bot.names import MAX_NAME_LENGTH, name_key, tidy
from bot.service import notices
from bot.service.admin import settings
from bot.service.context import Context
from bot.service.following.reading import draft_of, read_event
from bot.service.following.web import Web, event_alias
from bot.service.importing import draft
from bot.service.importing.draft import Draft
from bot.text import UserError
from storage import clubs, follows
from storage.follows import Follow, FollowedClass


class Event(BaseModel):
    id: str
    classes: list[FollowedClass]
    lines: list[str]  # the suggested grouping
    reference: str


async def current(context: Context) -> Follow | None:
    async with context.database.read() as sql:
        return await follows.get(sql, context.club.id)


def _suggested_grouping(context: Context, classes: Sequence[FollowedClass]) -> list[str]:
    """`class = course` lines to edit: as the club had it, else with numbered classes together."""
    known = {key: each.name for each in context.records.courses.values() for key in each.classes}
    courses = {name_key(name): name for name in context.results.stored}
    stems = {each.name: re.sub(r"\s+\d$", "", each.name) for each in classes}
    sharing = Counter(stems.values())
    guesses = {name: stem if sharing[stem] > 1 else name for name, stem in stems.items()}
    return [
        f"{name} = {known.get(name_key(name)) or courses.get(name_key(guess), guess)}"
        for name, guess in guesses.items()
    ]


def _grouped(
    context: Context, classes: Sequence[FollowedClass], lines: Sequence[str]
) -> list[FollowedClass]:
    courses = {name_key(name): name for name in context.results.stored}
    chosen: dict[str, str] = {}
    for line in filter(None, map(tidy, lines)):
        name, equals, course = (part.strip() for part in line.rpartition("="))
        if (
            not equals
            or len(course) > MAX_NAME_LENGTH
            or all(name_key(each.name) != name_key(name) for each in classes)
        ):
            raise UserError(
                "follow.bad_line", value=line[:100], classes=[each.name for each in classes]
            )
        chosen[name_key(name)] = course and courses.setdefault(name_key(course), course)
    if not any(chosen.values()):
        raise UserError("follow.nothing_chosen")
    return [
        each.model_copy(update={"course": chosen.get(name_key(each.name), "")}) for each in classes
    ]


async def look_up(context: Context, site: Web, link: str) -> Event:
    """Read an event's classes, and keep them while the admin decides."""
    event_id, classes = await site.event(event_alias(link))
    event = Event(
        id=event_id,
        classes=classes,
        lines=_suggested_grouping(context, classes),
        reference=secrets.token_hex(8),
    )
    await draft.store_text(context, event.reference, event.model_dump_json())
    return event


async def looked_up(context: Context, reference: str) -> Event:
    return Event.model_validate_json(await draft.load_text(context, reference))


async def start(
    context: Context, event: Event, lines: Sequence[str], admin_id: int | None = None
) -> None:
    """Follow the classes that the `class = course` lines name."""
    classes = _grouped(context, event.classes, lines)
    follow = Follow(
        event_id=event.id,
        classes=classes,
        started_at=context.now,
        last_news_at=context.now,
        last_check_at=context.now,
    )
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        await follows.put(sql, club.id, follow)
    await notices.clear(context, "follow")
    if admin_id:
        await settings.change(context, {"contact_id": admin_id})


async def stop(context: Context) -> None:
    async with context.database.write() as sql:
        if follow := await follows.get(sql, context.club.id):
            await follows.put(sql, context.club.id, follow.model_copy(update={"state": "off"}))
    await notices.clear(context, "follow")


async def season_so_far(context: Context, site: Web) -> Draft:
    """Every fully scored race, for an admin to preview. Looking counts as having been asked."""
    follow = await current(context)
    if not follow:
        raise UserError("follow.not_following")
    read = await read_event(site, follow, context.records)
    days = [day for day in read if day.complete and (day.date or context.today) <= context.today]
    if not days:
        raise UserError("follow.no_races")
    async with context.database.write() as sql:
        if stored := await follows.get(sql, context.club.id):
            present = {source_id for day in read for source_id in day.source_ids}
            stored.source_ids = sorted(present.intersection(stored.source_ids))
            await follows.put(sql, context.club.id, stored)
    for topic in ("follow/asked", "follow/now/vanished"):
        await notices.clear(context, topic)
    return draft_of(days, context.today)
