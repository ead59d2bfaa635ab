"""A member's "Sailing" or "Not this week", which holds for the course's next race day."""

import datetime as dt
from collections import defaultdict

from bot.service.context import Context
from bot.service.forecasts.fleet import Lineup, Lineups
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.text import UserError
from storage import members
from storage.members import Intention


def _last_day(course: CourseResults) -> dt.date:
    """The last day on which a boat came to the start, even if none finished.

    An undated race was sailed by the time it was published or, failing that, saved.
    """
    days = (
        sheet.sailed_by or (sheet.race.saved.at.date() if sheet.race.saved else None)
        for sheet in reversed(course.races)
        if sheet.order or any(result.code != "DNC" for result in sheet.results.values())
    )
    return next(days, None) or dt.date.min


async def declare(context: Context, user_id: int, course_id: str, sailing: bool) -> Boat:
    """Store a member's word, and return the boat that it is about."""
    course = context.results.course_of_button(course_id)
    async with context.database.read() as sql:
        entry_ids = await members.entries_of(sql, context.club.id, user_id)
    own = {course.boat_of[each]: each for each in entry_ids if each in course.boat_of}
    if len(own) > 1:
        raise UserError("sailing.which_boat", boats=sorted(boat.name for boat in own))
    if not own:
        elsewhere = next(filter(None, map(context.results.boat_of, entry_ids)), None)
        if elsewhere:
            raise UserError("sailing.other_course", boat=elsewhere.with_course, course=course.name)
        raise UserError("sailing.no_boat")
    boat, entry_id = own.popitem()
    # Counting from today keeps last night's results, if they come late, from using it up.
    from_day = max(context.today, _last_day(course) + dt.timedelta(days=1))
    async with context.database.write() as sql:
        intention = Intention(entry_id, sailing, from_day)
        await members.put_intention(sql, context.club.id, user_id, intention)
    return boat


async def lineups(context: Context) -> Lineups:
    """What members have said, if it still holds. Of a boat's crew, the last to speak counts."""
    async with context.database.read() as sql:
        intentions = await members.intentions(sql, context.club.id)
    said: dict[str, dict[str, bool]] = defaultdict(dict)
    for entry_id, sailing, from_day in intentions:
        for boat in context.results.boats_of(entry_id):
            course = context.results.courses.get(boat.course.name)
            if course and _last_day(course) < from_day:
                said[course.name][boat.name] = sailing
    return {
        course: Lineup(
            sailing=frozenset(boat for boat, sailing in boats.items() if sailing),
            ashore=frozenset(boat for boat, sailing in boats.items() if not sailing),
        )
        for course, boats in said.items()
    }
