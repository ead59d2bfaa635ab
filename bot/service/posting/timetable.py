"""Where and when a club's next posts go, as `/setup` shows it."""

import datetime as dt
from typing import NamedTuple

from bot.service.context import Context
from bot.service.posting.channels import own_channels
from bot.service.posting.schedule import first_slot, unposted
from storage import posts


class Timetable(NamedTuple):
    """When the next post is due, and the courses that have their own channels."""

    next_post: dt.datetime  # the earliest that one can go out
    own_channels: dict[int, list[str]]


async def timetable(context: Context) -> Timetable:
    """Return when the club's next post can go out, and which courses have their own channels."""
    async with context.database.read() as sql:
        made = await posts.of_club(sql, context.club.id)
    slot = first_slot(context.settings, context.today)
    if slot <= context.now:
        slot = first_slot(context.settings, context.today + dt.timedelta(days=1))
    waiting = await context.compute(unposted, context, made)
    next_post = max(context.now, min([slot, *(due for due, _, _ in waiting)]))
    return Timetable(next_post, own_channels(context))
