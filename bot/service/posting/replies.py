"""One reply to a post when corrections change its top three or a series' leader.

The post itself is edited at once, but nobody sees an edit. Like a post, the reply is recorded
before it is sent, and looked for in the channel if the process stopped in between.
"""

import datetime as dt
import secrets
from collections import defaultdict
from typing import NamedTuple, Protocol

from bot.service.context import Context
from bot.service.posting import schedule
from bot.service.posting.headlines import Changes, changes_since, headlines_of
from storage import changes, posts
from storage.posts import Post, ReplyBegun

QUIET = dt.timedelta(minutes=5)  # a protest may take several edits, and they make one reply


class ReplyBoard(Protocol):
    """Where the replies to a club's posts go."""

    async def newest_message(self, channel_id: int) -> int:
        """Return the id of the channel's newest message."""

    async def exists(self, post: Post) -> bool:
        """Return whether the post's message is still in its channel."""

    async def find_reply(self, post: Post, begun: ReplyBegun) -> int | None:
        """Return the message of a reply that was begun, if it reached the channel."""

    async def send_reply(self, post: Post, begun: ReplyBegun, news: Changes) -> int:
        """Send a reply under the post, and return its message's id."""


class _Checked(NamedTuple):
    """A post as it is stored, the same with today's headlines, and what lies between the two."""

    stored: Post
    updated: Post
    news: Changes


async def reply_to_corrections(
    context: Context, board: ReplyBoard, channel_id: int
) -> list[dt.datetime]:
    """Send the replies that are due in one channel. Return when more will be due."""
    async with context.database.read() as sql:
        made = await posts.of_club(sql, context.club.id)
    sent_here = [post for post in made if post.message_id and post.channel_id == channel_id]
    by_course: dict[str, list[_Checked]] = defaultdict(list)
    unremarkable = []
    for checked in await context.compute(_check, context, sent_here):
        if checked.news.are_news or checked.stored.reply_begun:
            by_course[checked.stored.course_id].append(checked)
        elif checked.updated != checked.stored:
            unremarkable.append(checked.updated)
    await _record(context, unremarkable)
    if not by_course:
        return []
    quiet_from = await _last_change(context) + QUIET
    if context.now < quiet_from:
        return [quiet_from]
    for of_course in by_course.values():
        await _reply(context, board, of_course)
    return []


def _check(context: Context, made: list[Post]) -> list[_Checked]:
    """Compare each post's headlines with the results, the oldest post first."""
    checked = []
    for post in sorted(made, key=lambda post: post.day):
        courses = schedule.courses_of_post(context, post)
        news = changes_since(context, courses, post) if post.told else Changes([], [])
        told = headlines_of(context, courses, post)
        updated = post.model_copy(update={"told": told, "reply_begun": None})
        checked.append(_Checked(post, updated, news))
    return checked


async def _reply(context: Context, board: ReplyBoard, of_course: list[_Checked]) -> None:
    """Send one reply for all of a course's posts, under the oldest that has changed."""
    post, updated, _ = next((each for each in of_course if each.stored.reply_begun), of_course[0])
    news = Changes(
        [change for checked in of_course for change in checked.news.podiums],
        [table for checked in of_course for table in checked.news.new_leaders],
    )
    reply_id = await board.find_reply(post, post.reply_begun) if post.reply_begun else None
    if not reply_id and news.are_news and await board.exists(post):
        newest = await board.newest_message(post.channel_id)
        begun = post.reply_begun or ReplyBegun(id=secrets.token_hex(10), after_message_id=newest)
        await _record(context, [post.model_copy(update={"reply_begun": begun})])
        reply_id = await board.send_reply(post, begun, news)
    if reply_id:
        updated.reply_ids = [*post.reply_ids, reply_id]
    await _record(context, [checked.updated for checked in of_course])


async def _last_change(context: Context) -> dt.datetime:
    """Return when the club's results were last changed, by an undo too."""
    async with context.database.read() as sql:
        latest, *_ = await changes.of_club(sql, context.club.id)
    return (latest.undone or latest.made).at


async def _record(context: Context, changed: list[Post]) -> None:
    """Save these posts' records."""
    if changed:
        async with context.database.write() as sql:
            for post in changed:
                await posts.put(sql, context.club.id, post)
