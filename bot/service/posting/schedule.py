"""When a race day's post is due."""

import datetime as dt
from collections.abc import Sequence

from bot.names import name_key
from bot.service.context import Context
from bot.service.results.club import CourseResults
from model.records import Course
from storage.clubs import Settings
from storage.posts import Post

POSTABLE_DAYS = 14
RECENT_RACES = 3  # a class that has missed this many is no longer waited for


def slot_day(settings: Settings, day: dt.date) -> dt.date:
    """Return the day on which a race day's post goes out: that day, or the next weekly post's."""
    if not settings.posts_weekly:
        return day
    return day + dt.timedelta(days=(settings.weekday - day.weekday()) % 7)


def first_slot(settings: Settings, day: dt.date) -> dt.datetime:
    """Return the first regular posting time on or after a day.

    It is in UTC, so that an hour that is repeated when the clocks go back is one moment.
    """
    slot = dt.datetime.combine(slot_day(settings, day), settings.time, settings.zone)
    return slot.astimezone(dt.UTC)


def start_of_week(settings: Settings, day: dt.date) -> dt.date:
    """Return the first of the seven days that end on the day when this day's post goes out."""
    return slot_day(settings, day) - dt.timedelta(days=6)


def first_day_covered(
    settings: Settings, course: CourseResults, day: dt.date, last_posted: dt.date | None
) -> dt.date:
    """Return the first day whose races go in the post for `day`: the one after the last post.

    A course's first post covers a week, and a new season's first at most two.
    """
    if not last_posted:
        return start_of_week(settings, day)
    since = last_posted + dt.timedelta(days=1)
    if course.course.season_of(last_posted) == course.course.season_of(day):
        return since
    return max(since, day - dt.timedelta(days=POSTABLE_DAYS))


def latest_day(course: CourseResults) -> dt.date | None:
    """Return the course's last race day on which a boat finished. A day with none is no news."""
    return max((race.date for race in course.races if race.date and race.order), default=None)


def course_of(context: Context, post: Post) -> CourseResults | None:
    """Return the course that a post's races are on now, as after a merge, or None if it is gone."""
    races = filter(None, map(context.results.races.get, post.race_ids))
    return context.results.course_by_id(next((race.course_id for race in races), post.course_id))


def courses_of_post(context: Context, post: Post) -> list[CourseResults]:
    """Return a post's own course, and then the siblings that share it.

    Its own is one without races if they have all been taken back.
    """
    own = course_of(context, post) or context.results.by_id.get(post.course_id)
    own = own or CourseResults.without_races(Course(post.course_id, post.course_name))
    siblings = map(context.results.course_by_id, post.sibling_ids)
    return [own, *(sibling for sibling in siblings if sibling and sibling is not own)]


def days_of(context: Context, post: Post) -> set[dt.date]:
    """Return the race days that a post now stands for, since its races may have been re-dated.

    If they are all void or undone, it is the last day that it covers that still has a race.
    """
    races = [*filter(None, map(context.results.races.get, post.race_ids))]
    if all(race.void for race in races) and (day := _last_day_standing(context, post)):
        return {day}
    return {race.date for race in races if race.date} or {post.day}


def _last_day_standing(context: Context, post: Post) -> dt.date | None:
    """Return the last day that the post covers that still has a race with a finisher, or None."""
    course = course_of(context, post)
    days = (race.date for race in course.races if race.date and race.order) if course else ()
    return max((day for day in days if post.first_day <= day <= post.day), default=None)


def post_for(
    context: Context, made: Sequence[Post], course: CourseResults, day: dt.date
) -> Post | None:
    """Return the post, among those `made`, for this course's race day, or None."""
    of_the_day = (post for post in made if day in days_of(context, post))
    return next((post for post in of_the_day if covers(context, post, course)), None)


def covers(context: Context, post: Post, course: CourseResults) -> bool:
    """Return whether a post reports on this course, as its own or as a sibling."""
    return course.id in post.sibling_ids or course_of(context, post) is course


def is_recent(context: Context, day: dt.date) -> bool:
    """Return whether a race day is recent enough, within two weeks, to get its post by itself."""
    return (context.today - day).days <= POSTABLE_DAYS


def due_from(context: Context, course: CourseResults, day: dt.date) -> dt.datetime:
    """Return when a race day's post may go out.

    That is its regular time, but not before noon the next day while one of the course's classes is
    missing.
    """
    slot = first_slot(context.settings, day)
    races = [race for race in course.races if race.date and race.date <= day]
    today = [race for race in races if race.date == day]
    lately = {
        name_key(row.boat_class)
        for race in races[-len(today) - RECENT_RACES :]
        for row in race.results.values()
    }
    expected = lately.intersection(course.course.classes)
    for race in today:
        present = {name_key(result.boat_class) for result in race.results.values()}
        # A followed race is only ever saved whole.
        if "" not in present and expected - present and not race.race.is_fetched:
            return max(slot, context.noon_after(day).astimezone(dt.UTC))
    return slot


def unposted(
    context: Context, made: Sequence[Post]
) -> list[tuple[dt.datetime, CourseResults, dt.date]]:
    """Return (when due, course, day) for each course whose latest race day still needs its post."""
    latest = ((course, latest_day(course)) for course in context.results.courses.values())
    return [
        (due_from(context, course, day), course, day)
        for course, day in latest
        if day and is_recent(context, day) and not post_for(context, made, course, day)
    ]


def awaits_its_post(
    context: Context, made: Sequence[Post], course: CourseResults, day: dt.date | None
) -> bool:
    """Return whether a race day's results will be in a post that has not gone out yet."""
    latest = latest_day(course)
    if not day or not latest or latest < day or not is_recent(context, latest):
        return False
    return not any(post.day >= day and covers(context, post, course) for post in made)
