"""What still stands between a new club and its first post."""

import datetime as dt
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.when import When, moments
from bot.service.posting import schedule
from bot.service.results.sheet import RaceSheet
from storage import posts
from storage.posts import Post


class Unposted(NamedTuple):
    """The latest race of each course in the club's latest season, where it has no post."""

    dated: list[dt.date]
    undated: list[RaceSheet]
    due: dt.datetime | None  # when a post goes out by itself; None if all the days are too old


async def has_posted(context: Context) -> bool:
    return any(post.message_id for post in await _posts(context))


async def unposted(context: Context) -> Unposted:
    return await context.compute(_unposted, context, await _posts(context))


async def _posts(context: Context) -> list[Post]:
    async with context.database.read() as sql:
        return await posts.of_club(sql, context.club.id)


def _unposted(context: Context, made: list[Post]) -> Unposted:
    dated = []
    undated = []
    for course, season, _ in moments(context, When()) if context.results.courses else []:
        finished = [race for race in course.races if race.season == season and race.order]
        if not finished:
            continue
        last = finished[-1]
        if not last.date:
            undated.append(last)
        elif not schedule.post_for(context, made, course, last.date):
            dated.append(last.date)
    due = min((due for due, _, _ in schedule.unposted(context, made)), default=None)
    return Unposted(dated, undated, due)
