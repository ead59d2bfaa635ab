"""This week's duels, and a member's picks in them."""

import datetime as dt
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.service.context import Context
from bot.service.forecasts.fleet import NOTHING_SAID, Lineup
from bot.service.forecasts.forecast import forecast_after
from bot.service.forecasts.when import Moment
from bot.service.members import intentions
from bot.service.members.calendar import calendar_at
from bot.service.picks.duels import DuelView, as_they_stand, race_days
from bot.service.picks.pairing import DUELS, pairings
from bot.service.results.club import CourseResults
from bot.text import UserError
from storage import picks
from storage.database import Connection
from storage.picks import Duel, Pick

A_SEASON = dt.timedelta(days=366)


@dataclass(frozen=True)
class Slate:
    """A course's duels for its next race day."""

    course: CourseResults
    duels: Sequence[DuelView]
    sides: Mapping[str, int]  # the member's own picks, by duel


def main_course(context: Context, course: CourseResults) -> CourseResults:
    """Siblings share one set of duels, on the first of their scorings."""
    return context.results.siblings_of(course)[0]


async def open_slate(context: Context, course: CourseResults, user_id: int) -> Slate:
    """The first member to look sets the duels, and they then stay as they are."""
    course = main_course(context, course)
    duels, is_new = await _this_week(context, course)
    if is_new and duels:
        async with context.database.write() as sql:
            # Another member may have got there first.
            already_set = _still_open(await _of_the_season(sql, context, course))
            if not already_set:
                await picks.add_duels(sql, context.club.id, [view.duel for view in duels])
        duels = already_set or duels
    async with context.database.read() as sql:
        sides = await picks.sides_of(sql, context.club.id, user_id, [view.duel for view in duels])
    return Slate(course, duels, sides)


async def view_slate(context: Context, course: CourseResults) -> Slate:
    """For the terminal, where nobody picks and so nothing is set."""
    course = main_course(context, course)
    duels, _ = await _this_week(context, course)
    return Slate(course, duels, {})


async def pick(context: Context, user_id: int, name: str, duel_id: str, side: int) -> Slate:
    club_id = context.club.id
    async with context.database.read() as sql:
        stored = await picks.duels_set_with(sql, club_id, duel_id)
    duels = as_they_stand(context, stored)
    picked = next((view for view in duels if view.duel.id == duel_id), None)
    if not picked or picked.is_off:
        raise UserError("button.gone")
    if picked.race:
        raise UserError("picks.too_late")
    async with context.database.write() as sql:
        sides = await picks.sides_of(sql, club_id, user_id, stored)
        if sides.get(duel_id) != side:
            await picks.add_pick(sql, club_id, Pick(duel_id, user_id, side, context.now), name)
    return Slate(picked.course, duels[:DUELS], sides | {duel_id: side})


async def erase_picks(context: Context, user_id: int) -> bool:
    """Returns whether there were any."""
    async with context.database.write() as sql:
        had_picks = user_id in await picks.names(sql, context.club.id)
        await picks.erase_picker(sql, context.club.id, user_id)
    await context.database.empty_log()
    return had_picks


async def _this_week(context: Context, course: CourseResults) -> tuple[list[DuelView], bool]:
    """The duels, and whether they are yet to be stored."""
    if not await context.compute(_has_a_next_race, context, course):
        return [], False
    async with context.database.read() as sql:
        earlier = await _of_the_season(sql, context, course)
    if duels := _still_open(earlier):
        return duels, False
    lineup = (await intentions.lineups(context)).get(course.name, NOTHING_SAID)
    new = await context.compute(_new_duels, context, course, earlier, lineup)
    return as_they_stand(context, new), True


def _has_a_next_race(context: Context, course: CourseResults) -> bool:
    """One that can be told by its day."""
    if not course.worked_out(race_days, context.today) or not course.races[-1].date:
        return False
    return not calendar_at(context, Moment(course, course.races[-1].season, None)).season_is_over


async def _of_the_season(
    sql: Connection, context: Context, course: CourseResults
) -> list[DuelView]:
    """The course's duels so far, in the season of its latest race day."""
    last_day = max(course.worked_out(race_days, context.today))
    stored = await picks.duels_since(sql, context.club.id, last_day - A_SEASON)
    own = as_they_stand(context, (duel for duel in stored if duel.course_id == course.id))
    return [view for view in own if view.season == course.course.season_of(last_day)]


def _still_open(duels: Sequence[DuelView]) -> list[DuelView]:
    """Of one race day. An undo can reopen an earlier day's too, and those then come first."""
    waiting = [view for view in duels if not view.race]
    return [view for view in waiting if view.duel.after_day == waiting[0].duel.after_day][:DUELS]


def _new_duels(
    context: Context, course: CourseResults, earlier: Sequence[DuelView], lineup: Lineup
) -> list[Duel]:
    days = course.worked_out(race_days, context.today)
    last_day = max(days)
    season = course.course.season_of(last_day)
    forecast = forecast_after(course, len(course.races), season, context.settings.forecaster)
    if forecast.too_early:
        return []
    turns = Counter(boat for view in earlier for boat in view.boats)
    duels = []
    for (first, second), chance in pairings(forecast, turns, lineup.ashore):
        percent = min(max(round(100 * chance), 1), 99)
        duels.append(
            Duel(
                id=secrets.token_hex(6),
                course_id=course.id,
                after_day=last_day,
                after_race_id=days[last_day].id,
                entry_ids=(course.boats[first].lead.id, course.boats[second].lead.id),
                percents=(percent, 100 - percent),
            )
        )
    return duels
