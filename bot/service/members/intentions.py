"""A member's "Sailing" or "Not this week", which holds for one of the course's next races."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence

from bot.service.context import Context
from bot.service.forecasts.fleet import Lineup, Lineups
from bot.service.programme.catalogue import catalogue_of
from bot.service.programme.course import races_ahead_now
from bot.service.programme.next_race import NextRace
from bot.service.programme.race_days import came_to_the_start, race_day
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.text import UserError
from storage import members
from storage.members import Intention


def _last_day(course: CourseResults) -> dt.date:
    """Return the last day on which a boat came to the start, even if none finished."""
    sailed = (race for race in reversed(course.races) if came_to_the_start(race))
    return next((race_day(course, race) for race in sailed), dt.date.min)


def _races_ahead(context: Context, course: CourseResults) -> list[NextRace]:
    """Return the races that the course has coming as of today, the soonest first."""
    return races_ahead_now(catalogue_of(context.results, course), context.today)


async def declare(
    context: Context, user_id: int, course_id: str, sailing: bool, weekday: int | None = None
) -> Boat:
    """Store a member's word, and return the boat that it is about.

    It holds for the course's next race on `weekday`, or else for its soonest.
    """
    course = context.results.course_of_button(course_id)
    async with context.database.read() as sql:
        entry_ids = await members.entries_of(sql, context.club.id, user_id)
    own = {
        course.boat_of[entry_id]: entry_id for entry_id in entry_ids if entry_id in course.boat_of
    }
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
    for race in await context.compute(_races_ahead, context, course):
        if race.earliest_day and race.weekday == weekday:
            from_day = race.earliest_day
            break
    async with context.database.write() as sql:
        intention = Intention(entry_id, sailing, from_day)
        await members.put_intention(sql, context.club.id, user_id, intention)
    return boat


async def lineups(context: Context) -> Lineups:
    """Return who has said that they will sail or stay ashore, for each course's coming races.

    Of a boat's crew, the last to speak counts.
    """
    async with context.database.read() as sql:
        intentions = await members.intentions(sql, context.club.id)
    return await context.compute(_by_race, context, intentions) if intentions else {}


def _by_race(context: Context, intentions: Sequence[Intention]) -> Lineups:
    """Return members' "Sailing" and "Not this week" as a lineup for each course and weekday.

    Each goes to the course's first race from the day that it is about. One whose day has been
    sailed is dropped.
    """
    said: dict[tuple[str, int | None], dict[str, bool]] = defaultdict(dict)
    for entry_id, sailing, from_day in intentions:
        for boat in context.results.boats_of(entry_id):
            course = context.results.courses.get(boat.course.name)
            if not course or from_day <= _last_day(course):
                continue
            ahead = _races_ahead(context, course)
            race = next((r for r in ahead if from_day <= (r.earliest_day or from_day)), None)
            if race:
                said[course.name, race.weekday][boat.name] = sailing
    return {
        race: Lineup(
            sailing=frozenset(boat for boat, sailing in boats.items() if sailing),
            ashore=frozenset(boat for boat, sailing in boats.items() if not sailing),
        )
        for race, boats in said.items()
    }
