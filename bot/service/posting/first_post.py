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
    undated: list[RaceSheet]  # one for each start, however many ways it is scored
    due: dt.datetime | None  # when a post goes out by itself; None if all the days are too old


async def has_posted(context: Context) -> bool:
    """Return whether the club has had a post sent."""
    return any(post.message_id for post in await _posts(context))


async def unposted(context: Context) -> Unposted:
    """Return the courses' latest races that have no post yet, and when one will go out."""
    return await context.compute(_unposted, context, await _posts(context))


def undated_scorings(context: Context, race_id: str) -> list[RaceSheet]:
    """Return a course's latest race, and the same start under other handicaps, if still undated."""
    race = context.results.races.get(race_id)
    course = context.results.course_by_id(race.course_id) if race else None
    if not course:
        return []
    siblings = context.results.siblings_of(course)
    latest = [next((r for r in reversed(sibling.races) if r.order), None) for sibling in siblings]
    undated = [sheet for sheet in latest if sheet and not sheet.date]
    starts = {(sheet.season, sheet.label) for sheet in undated if sheet.id == race_id}
    return [sheet for sheet in undated if (sheet.season, sheet.label) in starts]


async def _posts(context: Context) -> list[Post]:
    """Return the records of all the club's posts."""
    async with context.database.read() as sql:
        return await posts.of_club(sql, context.club.id)


def _unposted(context: Context, made: list[Post]) -> Unposted:
    """Return the courses' latest races that none of the posts `made` covers, dated or not."""
    dated = []
    undated: list[RaceSheet] = []
    for course, season, _ in moments(context, When()) if context.results.courses else []:
        finished = [race for race in course.races if race.season == season and race.order]
        if not finished:
            continue
        last = finished[-1]
        if not last.date:
            if not any(race in undated for race in undated_scorings(context, last.id)):
                undated.append(last)
        elif not schedule.post_for(context, made, course, last.date):
            dated.append(last.date)
    due = min((due for due, _, _ in schedule.unposted(context, made)), default=None)
    return Unposted(dated, undated, due)
