"""Each post exactly once, and corrected when its results are.

A post is recorded before it is sent and completed after. A record without a message id means
that the process stopped in between, so the channel is searched before anything is sent again.
"""

import datetime as dt
import secrets
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple, Protocol

from bot.service.context import Context
from bot.service.forecasts.fleet import Lineups
from bot.service.forecasts.when import courses_of, latest_season
from bot.service.members import intentions
from bot.service.picks import scores
from bot.service.posting import digests, schedule
from bot.service.posting.channels import channel_of, own_channels
from bot.service.posting.headlines import headlines_of
from bot.service.posting.report import Period, Report, report_on
from bot.service.programme.race_days import races_between
from bot.service.results.club import CourseResults
from bot.text import UserError
from storage import posts
from storage.posts import Post


class Found(NamedTuple):
    """A post that is already in the channel."""

    message_id: int
    history_digest: str | None  # None if the message does not tell


class Board(Protocol):
    """Where a club's posts go."""

    async def newest_message(self, channel_id: int) -> int:
        """Return the id of the channel's newest message."""

    async def find(self, post: Post, others: Collection[int]) -> Found | None:
        """Return the post's message, if it is in the channel and is none of `others`."""

    async def send(self, post: Post, report: Report) -> int:
        """Send the post, and return its message's id."""

    async def correct(self, post: Post, report: Report) -> None:
        """Edit the post's message to say what `report` does, and mark it as corrected."""

    async def exists(self, post: Post) -> bool:
        """Return whether the post's message is still in its channel."""


class Poster:
    """One round of posting for one club. The caller lets only one run at a time."""

    def __init__(self, context: Context, board: Board, channel_id: int | None = None) -> None:
        """Prepare a round for one channel or, with no `channel_id`, for all of the club's."""
        self._context = context
        self._board = board
        self._posts: dict[str, Post] = {}
        in_use = {context.settings.channel_id, *own_channels(context)}
        self._other_channels = in_use - {channel_id} if channel_id else set()

    async def deliver(self) -> list[dt.datetime]:
        """Finish, send and correct the posts that are outstanding. Return when more will be due."""
        context = self._context
        await self._recover()
        unposted = await context.compute(schedule.unposted, context, list(self._posts.values()))
        # The earliest day first, as a sibling's post may cover a part of the week.
        for due, course, day in sorted(unposted, key=lambda item: item[2]):
            if due <= context.now and self._posts_here(course) and not self._post_for(course, day):
                await self._start(course, day)
        for outdated in await context.compute(self._outdated):
            await self._correct(outdated)
        return [due for due, _, _ in unposted if due > context.now]

    async def post_now(self, course: str | None) -> list[tuple[Post, bool]]:
        """Post the latest race day of one course or all, without waiting for the posting time.

        Return each post with whether it is new. One that is already in its channel is not sent
        again.
        """
        context = self._context
        courses = list(filter(self._posts_here, courses_of(context, course)))
        days = {results: schedule.latest_day(results) for results in courses}
        current = {
            results: day
            for results, day in days.items()
            if day and latest_season(courses) in (day.year, results.course.season_of(day))
        }
        if not current:
            raise UserError("post.undated")
        await self._recover()
        made: dict[str, tuple[Post, bool]] = {}
        for results, day in current.items():
            post = self._post_for(results, day)
            if post and await self._is_in_place(post, results):
                made.setdefault(post.id, (post, False))
                continue
            if post:
                await self._forget(post)
            post = await self._start(results, day)
            made.setdefault(post.id, (post, True))
        return list(made.values())

    def _posts_here(self, course: CourseResults) -> bool:
        """Return whether the course's posts go to a channel that this round looks after."""
        channel_id = channel_of(self._context, course)
        return bool(channel_id) and channel_id not in self._other_channels

    def _post_for(self, course: CourseResults, day: dt.date) -> Post | None:
        """Return the recorded post for this course's race day, or None."""
        return schedule.post_for(self._context, list(self._posts.values()), course, day)

    async def _is_in_place(self, post: Post, course: CourseResults) -> bool:
        """Return whether the post's message still exists, in its course's present channel."""
        moved = post.channel_id != channel_of(self._context, course)
        return not moved and await self._board.exists(post)

    async def _recover(self) -> None:
        """Load the club's posts, and finish any that were left half sent or without digests."""
        context = self._context
        async with context.database.read() as sql:
            self._posts = {post.id: post for post in await posts.of_club(sql, context.club.id)}
        for post in list(self._posts.values()):
            if post.day_digest is None:
                await self._record(await context.compute(self._as_it_stands, post))
        for post in list(self._posts.values()):
            if post.message_id is None and post.channel_id not in self._other_channels:
                await self._finish(post)

    def _as_it_stands(self, post: Post) -> Post:
        """Return the post with its day and its digests taken from the results as they are now."""
        redated = _on_its_current_day(self._context, post)
        return digests.with_digests(
            self._context, schedule.courses_of_post(self._context, redated), redated
        )

    async def _finish(self, post: Post) -> None:
        """Settle a post that a stop interrupted: find it in its channel, send it, or drop it.

        It is sent only if it is still its course's latest, is recent, and has the same channel.
        """
        context = self._context
        if await self._adopt(post):
            return
        course = schedule.course_of(context, post)
        if (
            course
            and post.day == schedule.latest_day(course)
            and post.channel_id == channel_of(context, course)
            and schedule.is_recent(context, post.day)
        ):
            await self._send(post)
        else:
            await self._forget(post)

    async def _start(self, course: CourseResults, day: dt.date) -> Post:
        """Send one post for the course and its siblings, or add it to one that they have."""
        context = self._context
        raced = [
            sibling
            for sibling in context.results.siblings_of(course)
            if races_between(sibling, day, day)
        ]
        if shared := next(filter(None, (self._post_for(sibling, day) for sibling in raced)), None):
            joined = {"sibling_ids": [*shared.sibling_ids, course.id]}
            return await self._correct(shared.model_copy(update=joined))
        main, *siblings = raced
        last_day = max(self._earlier_posts(main, day), default=None)
        post = Post(
            id=secrets.token_hex(10),
            course_id=main.id,
            course_name=main.name,
            sibling_ids=[sibling.id for sibling in siblings],
            day=day,
            first_day=schedule.first_day_covered(context.settings, main, day, last_day),
            channel_id=channel_of(context, main) or 0,
        )
        # A restored backup may have forgotten a post that was made.
        if not await self._adopt(await context.compute(self._with_digests, post)):
            post.after_message_id = await self._board.newest_message(post.channel_id)
            await self._send(post)
        return self._posts[post.id]

    async def _adopt(self, post: Post) -> bool:
        """Return whether the post is already in its channel and, if it is, record its message."""
        others = {other.message_id for other in self._posts.values() if other.message_id}
        found = await self._board.find(post, others)
        if found:
            adopted = post.model_copy(update={"message_id": found.message_id})
            if found.history_digest not in (None, post.history_digest):
                adopted.day_digest = ""  # it shows other results, so it is to be corrected
            await self._record(adopted)
        return bool(found)

    async def _send(self, unwritten: Post) -> None:
        """Write and send a post, recording it first so that a stop in between cannot double it."""
        post, report = await self._compose(unwritten)
        await self._record(post)
        message_id = await self._board.send(post, report)
        await self._record(post.model_copy(update={"message_id": message_id}))

    async def _correct(self, outdated: Post) -> Post:
        """Rewrite a post's message from the present results, and record and return the post."""
        post, report = await self._compose(outdated)
        # An admin's "Yes, it was the last" makes the table final, but corrects nothing.
        post.is_corrected |= (
            post.day_digest != outdated.day_digest or post.scoring_digest != outdated.scoring_digest
        )
        await self._board.correct(post, report)
        await self._record(post)
        return post

    def _earlier_posts(self, course: CourseResults, day: dt.date) -> dict[dt.date, Post]:
        """Return, by day, the earlier posts that readers can see and that are not withdrawn."""
        context = self._context
        seen = (post for post in self._posts.values() if post.message_id and post.race_ids)
        own = (_on_its_current_day(context, p) for p in seen if schedule.covers(context, p, course))
        return {post.day: post for post in own if post.day < day}

    def _outdated(self) -> list[Post]:
        """Return the posts that need correcting.

        Those are the posts whose own races have changed, and each course's latest if an earlier
        race or a rule has. The oldest comes first, since a post's arrows rest on the one before it.
        """
        context = self._context
        redated = [_on_its_current_day(context, post) for post in self._posts.values()]
        outdated = []
        seen: set[str] = set()
        for post in sorted(redated, key=lambda post: post.day, reverse=True):
            courses = schedule.courses_of_post(self._context, post)
            course = courses[0]
            changed = digests.day_digest(courses, post) != post.day_digest
            if course.id not in seen and races_between(course, post.day, post.day):
                seen.update(sibling.id for sibling in courses)
                changed |= digests.history_digest(courses, post) != post.history_digest
            if changed and post.channel_id not in self._other_channels:
                outdated.append(post)
        return outdated[::-1]

    async def _compose(self, unwritten: Post) -> tuple[Post, Report]:
        """Return the post's updated record, and all that it should say now, with the pickers."""
        context = self._context
        lineups = await intentions.lineups(context)
        post, report = await context.compute(self._report_for, unwritten, lineups)
        season = await scores.of_season_until(
            context, schedule.courses_of_post(self._context, post), post.day
        )
        return post, replace(report, pickers=season.pickers)

    def _report_for(self, unwritten: Post, lineups: Lineups) -> tuple[Post, Report]:
        """Return the post's updated record, and what it should say now, without the pickers."""
        courses = schedule.courses_of_post(self._context, unwritten)
        period = self._period_of(unwritten, courses)
        report = report_on(self._context, courses, period, lineups)
        post = unwritten.model_copy(update={"first_day": period.first_day, "shown": report.shown})
        if not post.message_id:
            post.told = headlines_of(self._context, courses, post)
        return self._with_digests(post), report

    def _period_of(self, post: Post, courses: list[CourseResults]) -> Period:
        """Return the days since the last post of any of its courses: a sibling may race alone."""
        course = courses[0]
        earlier = [self._earlier_posts(sibling, post.day) for sibling in courses]
        days_after = [day + dt.timedelta(days=1) for by_day in earlier for day in by_day]
        shown_before = {
            day: other.shown
            for day, other in earlier[0].items()
            if schedule.course_of(self._context, other) is course
        }
        return Period(max([post.first_day, *days_after]), post.day, shown_before)

    def _with_digests(self, original: Post) -> Post:
        """Return a copy of the post with its present course, races and hashes of the results."""
        courses = schedule.courses_of_post(self._context, original)
        main = courses[0]
        post = original.model_copy(update={"course_id": main.id, "course_name": main.name})
        post.race_ids = [race.id for race in races_between(main, post.day, post.day)]
        return digests.with_digests(self._context, courses, post)

    async def _record(self, post: Post) -> None:
        """Save the post's record."""
        async with self._context.database.write() as sql:
            await posts.put(sql, self._context.club.id, post)
        self._posts[post.id] = post

    async def _forget(self, post: Post) -> None:
        """Delete the post's record. Any message stays in its channel."""
        async with self._context.database.write() as sql:
            await posts.delete(sql, self._context.club.id, post.id)
        del self._posts[post.id]


def _on_its_current_day(context: Context, post: Post) -> Post:
    """Return a copy of the post, moved to its races' new day if they have been re-dated."""
    days = schedule.days_of(context, post)
    day = post.day if post.day in days else max(days)
    return post.model_copy(update={"day": day, "first_day": min(post.first_day, day)})
