"""Each weekly post exactly once, and corrected when its results are.

A post is recorded before it is sent and completed after. A record without a message id means
that the process stopped in between, so the channel is searched before anything is sent again.
"""

import datetime as dt
import secrets
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple, Protocol

from bot.service.context import Context
from bot.service.forecasts.when import courses_of, latest_season
from bot.service.picks import scores
from bot.service.posting import digests, schedule
from bot.service.posting.report import LastPost, Report, races_between, report_on
from bot.service.results.club import CourseResults
from bot.text import UserError
from model.records import Course
from storage import posts
from storage.posts import Figures, Post


class Found(NamedTuple):
    message_id: int
    history_digest: str | None  # None if the message does not tell


class Board(Protocol):
    """Where a club's posts go."""

    async def newest_message(self, channel_id: int) -> int: ...

    async def find(self, post: Post, others: Collection[int]) -> Found | None:
        """The post's message, if it is in the channel and none of `others`."""

    async def send(self, post: Post, report: Report) -> int: ...

    async def correct(self, post: Post, report: Report) -> None:
        """Edit the message and mark it."""

    async def exists(self, post: Post) -> bool: ...


class Poster:
    """One round of posting for one club. The caller lets only one run at a time."""

    def __init__(self, context: Context, board: Board) -> None:
        self._context = context
        self._board = board
        self._posts: dict[str, Post] = {}

    async def deliver(self) -> list[dt.datetime]:
        """Finish, send and correct whatever is outstanding. Returns when more will be due."""
        context = self._context
        await self._recover()
        unposted = await context.compute(schedule.unposted, context, list(self._posts.values()))
        for due, course, day in unposted:
            if due <= context.now:
                await self._start(course, day)
        for outdated in await context.compute(self._outdated):
            post, report = await self._write(outdated)
            await self._board.correct(post, report)
            await self._record(post)
        return [due for due, _, _ in unposted if due > context.now]

    async def post_now(self, course: str | None) -> list[tuple[Post, bool]]:
        """Post the latest race days. With each post: whether it is new."""
        context = self._context
        courses = courses_of(context, course)
        days = {each: schedule.latest_day(context, each) for each in courses}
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
                post.day == schedule.latest_day(context, self._course_of(post))
                and post.channel_id == context.settings.channel_id
            )
            if await self._adopt(post):
                continue
            if wanted and schedule.is_recent(context, post.day):
                await self._send(post)
            else:
                await self._forget(post)

    async def _start(self, course: CourseResults, day: dt.date) -> Post:
        settings = self._context.settings
        last = self._last_post(course, day)
        post = Post(
            id=secrets.token_hex(10),
            course_id=course.id,
            course_name=course.name,
            day=day,
            first_day=schedule.first_day_covered(settings, course, day, last.day if last else None),
            channel_id=settings.channel_id or 0,
        )
        # A restored backup may have forgotten a post that was made.
        if not await self._adopt(await self._context.compute(self._with_digests, post)):
            post.after_message_id = await self._board.newest_message(post.channel_id)
            await self._send(post)
        return self._posts[post.id]

    async def _adopt(self, post: Post) -> bool:
        others = {each.message_id for each in self._posts.values() if each.message_id}
        found = await self._board.find(post, others)
        if found:
            adopted = post.model_copy(update={"message_id": found.message_id})
            if found.history_digest not in (None, post.history_digest):
                adopted.day_digest = ""
            await self._record(adopted)
        return bool(found)

    async def _send(self, unwritten: Post) -> None:
        post, report = await self._write(unwritten)
        await self._record(post)
        message_id = await self._board.send(post, report)
        await self._record(post.model_copy(update={"message_id": message_id}))

    def _course_of(self, post: Post) -> CourseResults:
        """One without races, if they have all been taken back."""
        records = self._context.records
        gone = records.courses.get(post.course_id) or Course(post.course_id, post.course_name)
        return schedule.course_of(self._context, post) or CourseResults(records, gone)

    def _last_post(self, course: CourseResults, day: dt.date) -> LastPost | None:
        """The latest before this day that readers can see, and that has not been withdrawn."""
        seen = (post for post in self._posts.values() if post.message_id and post.race_ids)
        earlier = [
            LastPost(posted_day, post.shown)
            for post in seen
            if (posted_day := _current_day(self._context, post)) < day
            and self._course_of(post) is course
        ]
        return max(earlier, key=lambda last: last.day, default=None)

    def _outdated(self) -> list[Post]:
        """Posts whose own races have changed, and each course's latest if its season has.

        The oldest comes first, since a post's arrows rest on the one before it.
        """
        context = self._context
        redated = [_on_its_current_day(context, post) for post in self._posts.values()]
        outdated = []
        seen = set()
        for post in sorted(redated, key=lambda post: post.day, reverse=True):
            course = self._course_of(post)
            changed = digests.day_digest(course, post) != post.day_digest
            if course.id not in seen and races_between(course, post.day, post.day):
                seen.add(course.id)
                changed |= digests.history_digest(context, course, post) != post.history_digest
            if changed:
                outdated.append(post)
        return outdated[::-1]

    async def _write(self, unwritten: Post) -> tuple[Post, Report]:
        """What the post should say now, and the record of its saying so."""
        post, report = await self._context.compute(self._report_for, unwritten)
        week = await scores.of_days(self._context, report.course, report.first_day, report.day)
        return post, replace(report, pickers=week.pickers)

    def _report_for(self, unwritten: Post) -> tuple[Post, Report]:
        course = self._course_of(unwritten)
        day = unwritten.day
        last = self._last_post(course, day)
        first_day = unwritten.first_day or day
        if last:  # which may be a post that was withdrawn when this one was first written
            first_day = max(first_day, last.day + dt.timedelta(days=1))
        if last and course.course.season_of(last.day) != course.course.season_of(day):
            last = LastPost(last.day, Figures())
        report = report_on(self._context, course, first_day, day, last)
        post = unwritten.model_copy(update={"first_day": first_day, "shown": report.shown})
        return self._with_digests(post), report

    def _with_digests(self, original: Post) -> Post:
        context = self._context
        course = self._course_of(original)
        post = original.model_copy(update={"course_id": course.id, "course_name": course.name})
        post.race_ids = [race.id for race in races_between(course, post.day, post.day)]
        season = course.course.season_of(post.day)
        post.first_season = context.settings.forecaster.learns_from(season)
        races = [*digests.history(course, post), *digests.reported(course, post)]
        post.boats = sorted({boat for race in races for boat in race.places})
        post.day_digest = digests.day_digest(course, post)
        post.history_digest = digests.history_digest(context, course, post)
        return post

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


def _on_its_current_day(context: Context, post: Post) -> Post:
    day = _current_day(context, post)
    return post.model_copy(
        update={"day": day, "first_day": post.first_day and min(post.first_day, day)}
    )
