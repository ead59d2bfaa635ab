"""Each weekly post exactly once, and corrected when its results are.

A post is recorded before it is sent and completed after. A record without a message id means
that the process stopped in between, so the channel is searched before anything is sent again.
"""

import asyncio
import datetime as dt
import hashlib
import json
import secrets
from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from bot.service.context import Context
from bot.service.forecasts.when import courses_of, latest_season, races_up_to
from bot.service.posting import schedule
from bot.service.posting.report import Report, race_day_report
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from model.records import Course
from storage import posts
from storage.posts import Post


class Board(Protocol):
    """Where a club's posts go."""

    async def newest_message(self, channel_id: int) -> int: ...

    async def find(self, post: Post, others: Collection[int]) -> int | None:
        """The post's message, if it is in the channel and none of `others`."""

    async def send(self, post: Post, report: Report) -> int: ...

    async def correct(self, post: Post, report: Report) -> None:
        """Edit the message and mark it. One of unknown content is left alone if it is right."""

    async def exists(self, post: Post) -> bool: ...


class Poster:
    """One round of posting for one club. The caller lets only one run at a time."""

    def __init__(self, context: Context, board: Board) -> None:
        self._context, self._board = context, board
        self._posts: dict[str, Post] = {}

    async def deliver(self) -> None:
        """Finish, send and correct whatever is outstanding."""
        context = self._context
        await self._recover()
        for due, course, day in schedule.unposted(context, list(self._posts.values())):
            if due <= context.now:
                await self._start(course, day)
        for post, day in await asyncio.to_thread(self._outdated):
            course = self._course_of(post)
            await self._board.correct(post, await self._report(course, day))
            await self._record(post.model_copy(update=self._contents(course, day)))

    async def post_now(self, course: str | None) -> list[tuple[Post, bool]]:
        """Post the latest race days. With each post: whether it is new."""
        context = self._context
        courses = courses_of(context, course)
        days = {each: schedule.latest_day(each) for each in courses}
        current = {
            each: day
            for each, day in days.items()
            if day and latest_season(courses) in (day.year, each.course.season_of(day))
        }
        if not current:
            raise UserError("post.undated")
        await self._recover()
        made = []
        for each, day in current.items():
            post = schedule.post_for(context, list(self._posts.values()), each, day)
            if (
                post
                and post.channel_id == context.settings.channel_id
                and await self._board.exists(post)
            ):
                made.append((post, False))
                continue
            if post:
                await self._forget(post)
            made.append((await self._start(each, day), True))
        return made

    async def _recover(self) -> None:
        context = self._context
        async with context.database.read() as sql:
            self._posts = {post.id: post for post in await posts.of_club(sql, context.club.id)}
        for post in [post for post in self._posts.values() if post.message_id is None]:
            wanted = (
                post.day == schedule.latest_day(self._course_of(post))
                and post.channel_id == context.settings.channel_id
            )
            if await self._adopt(post):
                continue
            if wanted and schedule.is_recent(context, post.day):
                await self._send(post)
            else:
                await self._forget(post)

    async def _start(self, course: CourseResults, day: dt.date) -> Post:
        channel_id = self._context.settings.channel_id or 0
        post = Post.model_validate(
            {"id": secrets.token_hex(10), "course_id": course.id, "channel_id": channel_id}
            | self._contents(course, day)
        )
        # A restored backup may have forgotten a post that was made.
        if not await self._adopt(post.model_copy(update={"day_digest": ""})):
            post.after_message_id = await self._board.newest_message(channel_id)
            await self._record(post)
            await self._send(post)
        return self._posts[post.id]

    async def _adopt(self, post: Post) -> bool:
        others = {each.message_id for each in self._posts.values() if each.message_id}
        if message_id := await self._board.find(post, others):
            await self._record(post.model_copy(update={"message_id": message_id}))
        return bool(message_id)

    async def _send(self, post: Post) -> None:
        message_id = await self._board.send(
            post, await self._report(self._course_of(post), post.day)
        )
        await self._record(post.model_copy(update={"message_id": message_id}))

    def _course_of(self, post: Post) -> CourseResults:
        """One without races, if they have all been taken back."""
        records = self._context.records
        gone = records.courses.get(post.course_id) or Course(post.course_id, post.course_name)
        return schedule.course_of(self._context, post) or CourseResults(records, gone)

    def _outdated(self) -> list[tuple[Post, dt.date]]:
        """Posts whose own day has changed, and each course's latest if its season has."""
        dated = [(post, _current_day(self._context, post)) for post in self._posts.values()]
        outdated = []
        seen = set()
        for post, day in sorted(dated, key=lambda each: each[1], reverse=True):
            course = self._course_of(post)
            races = _races_on(course, day)
            changed = _digest(course, races, post.boats) != post.day_digest
            if races and course.id not in seen:
                seen.add(course.id)
                history = _history(course, post.first_season, day)
                changed |= _digest(course, history, post.boats) != post.history_digest
            if changed:
                outdated.append((post, day))
        return outdated

    def _contents(self, course: CourseResults, day: dt.date) -> dict[str, object]:
        first_season = self._context.settings.forecaster.learns_from(course.course.season_of(day))
        races = _races_on(course, day)
        history = _history(course, first_season, day)
        boats = sorted({boat for race in history for boat in race.places})
        return {
            "course_name": course.name,
            "day": day,
            "race_ids": [race.id for race in races],
            "first_season": first_season,
            "boats": boats,
            "day_digest": _digest(course, races, boats),
            "history_digest": _digest(course, history, boats),
        }

    async def _report(self, course: CourseResults, day: dt.date) -> Report:
        return await asyncio.to_thread(race_day_report, self._context, course, day)

    async def _record(self, post: Post) -> None:
        async with self._context.database.write() as sql:
            await posts.put(sql, self._context.club.id, post)
        self._posts[post.id] = post

    async def _forget(self, post: Post) -> None:
        async with self._context.database.write() as sql:
            await posts.delete(sql, self._context.club.id, post.id)
        del self._posts[post.id]


def _current_day(context: Context, post: Post) -> dt.date:
    days = schedule.days_of(context, post)
    return post.day if post.day in days else max(days)


def _races_on(course: CourseResults, day: dt.date) -> list[RaceSheet]:
    return [race for race in course.races if race.date == day]


def _history(course: CourseResults, first_season: int, day: dt.date) -> list[RaceSheet]:
    """The races behind a day's odds."""
    sailed = races_up_to(course.races, course.course.season_of(day), day)
    return [race for race in course.races[:sailed] if race.season >= first_season]


def _digest(course: CourseResults, races: Iterable[RaceSheet], boats: Sequence[str]) -> str:
    """Of dates and finishing orders. Renaming a boat leaves it as it was."""
    now_called = (course.boat_now_called(name) for name in boats)
    number = {boat.name: index for index, boat in enumerate(now_called) if boat}
    orders = [
        (str(race.date), [sorted(number.get(boat, -1) for boat in tie) for tie in race.order])
        for race in races
    ]
    return hashlib.sha256(json.dumps(orders).encode()).hexdigest()[:16]
