"""Which channel a course's posts go to: its own, or else the club's."""

from bot.service.context import Context
from bot.service.results.club import CourseResults
from storage import clubs


def channel_of(context: Context, course: CourseResults) -> int | None:
    """Return the id of the channel for a course's posts: its own, a sibling's or the club's.

    Siblings share a post, and so a channel. Return None if no channel is set.
    """
    settings = context.settings
    own = (
        settings.course_channels.get(sibling.id) for sibling in context.results.siblings_of(course)
    )
    return next(filter(None, own), settings.channel_id)


def own_channels(context: Context) -> dict[int, list[str]]:
    """Return each channel other than the club's, with the names of the courses that post there."""
    found: dict[int, list[str]] = {}
    for course in context.results.all_courses.values():
        channel_id = channel_of(context, course)
        if channel_id and channel_id != context.settings.channel_id:
            found.setdefault(channel_id, []).append(course.name)
    return found


async def change(context: Context, course_id: str, channel_id: int | None) -> int | None:
    """Set a course's channel, if one is given, and return the one that its posts go to.

    The club's own channel, or 0, makes the course follow the club again.
    """
    course = context.results.course_by_id(course_id)
    assert course  # the caller has just found it
    if channel_id is None:
        return channel_of(context, course)
    course_ids = [sibling.id for sibling in context.results.siblings_of(course)]
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        chosen = club.settings.course_channels
        channels = {key: chosen[key] for key in chosen if key not in course_ids}
        if channel_id and channel_id != club.settings.channel_id:
            channels |= dict.fromkeys(course_ids, channel_id)
        settings = club.settings.with_values({"course_channels": channels})
        await clubs.save_settings(sql, club.id, settings)
    return channel_id or settings.channel_id
