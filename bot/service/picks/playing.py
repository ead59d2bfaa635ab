"""This week's duels, and a member's picks in them."""

import datetime as dt
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.service.context import Context
from bot.service.forecasts.fleet import NOTHING_SAID, Lineup
from bot.service.forecasts.forecast import forecast_after
from bot.service.members import intentions
from bot.service.picks.duels import NOON, DuelView, as_they_stand, settling_races
from bot.service.picks.pairing import DUELS, pairings
from bot.service.programme.catalogue import catalogue_of
from bot.service.programme.course import races_ahead_now
from bot.service.programme.next_race import NextRace
from bot.service.results.club import CourseResults
from bot.text import UserError
from storage import picks
from storage.database import Connection
from storage.picks import Duel, Pick

A_SEASON = dt.timedelta(days=366)
WEEK = dt.timedelta(weeks=1)


@dataclass(frozen=True)
class Slate:
    """The duels for a series' next race day."""

    course: CourseResults
    race: NextRace | None = None  # None if the course has no race to come on a known day
    duels: Sequence[DuelView] = ()
    sides: Mapping[str, int] = field(default_factory=dict)  # the member's own picks, by duel

    @property
    def closes(self) -> dt.time:
        """Return the time on the race day until which members can pick."""
        return self.duels[0].duel.closes or (self.race and self.race.start) or NOON

    def is_closed(self, local_now: dt.datetime) -> bool:
        """Return whether it is the race day, and too late to pick."""
        is_race_day = self.race is not None and self.race.earliest_day == local_now.date()
        return is_race_day and local_now.time() >= self.closes


def main_course(context: Context, course: CourseResults) -> CourseResults:
    """Return the course that has the duels. Siblings share one set, on their first scoring."""
    return context.results.siblings_of(course)[0]


async def open_slate(
    context: Context, course: CourseResults, user_id: int, series_id: str | None = None
) -> Slate:
    """Return the duels of that series or, unless it is running, of the course's soonest race.

    The first member to look sets the duels, and they then stay as they are.
    """
    slate, is_new = await _this_week(context, main_course(context, course), series_id)
    if is_new and slate.duels:
        async with context.database.write() as sql:
            # Another member may have got there first.
            earlier = await _of_the_season(sql, context, slate.course)
            if already_set := _still_open(earlier, slate):
                slate = replace(slate, duels=already_set)
            else:
                await picks.add_duels(sql, context.club.id, [view.duel for view in slate.duels])
    async with context.database.read() as sql:
        duels = [view.duel for view in slate.duels]
        return replace(slate, sides=await picks.sides_of(sql, context.club.id, user_id, duels))


async def view_slate(context: Context, course: CourseResults) -> Slate:
    """Return the duels of the course's soonest race without storing them, for the terminal."""
    slate, _ = await _this_week(context, main_course(context, course), None)
    return slate


async def pick(context: Context, user_id: int, name: str, duel_id: str, side: int) -> Slate:
    """Store a member's pick, unless it is too late, and return the duels with their picks."""
    club_id = context.club.id
    async with context.database.read() as sql:
        stored = await picks.duels_set_with(sql, club_id, duel_id)
    duels = as_they_stand(context, stored)
    picked = next((view for view in duels if view.duel.id == duel_id), None)
    if not picked or picked.is_off:
        raise UserError("button.gone")
    if picked.race:
        raise UserError("picks.too_late")
    race = _next_race(context, picked.course, picked.series.id if picked.series else None)
    if not race or picked.series not in (None, race.series):
        raise UserError("picks.no_duels")
    slate = Slate(picked.course, race, duels[:DUELS])
    if slate.is_closed(context.local_now):
        raise UserError("picks.closed", time=slate.closes)
    async with context.database.write() as sql:
        sides = await picks.sides_of(sql, club_id, user_id, stored)
        if sides.get(duel_id) != side:
            await picks.add_pick(sql, club_id, Pick(duel_id, user_id, side, context.now), name)
    return replace(slate, sides=sides | {duel_id: side})


async def erase_picks(context: Context, user_id: int) -> bool:
    """Erase a member's picks and name, and return whether there were any."""
    async with context.database.write() as sql:
        had_picks = user_id in await picks.names(sql, context.club.id)
        await picks.erase_picker(sql, context.club.id, user_id)
    await context.database.empty_log()
    return had_picks


def _next_race(context: Context, course: CourseResults, series_id: str | None) -> NextRace | None:
    """Return that series' next race, or else the course's soonest. It needs a known weekday."""
    ahead = races_ahead_now(catalogue_of(context.results, course), context.today)
    dated = [race for race in ahead if race.earliest_day]
    own = [race for race in dated if race.series and race.series.id == series_id]
    return next(iter(own or dated), None)


async def _this_week(
    context: Context, course: CourseResults, series_id: str | None
) -> tuple[Slate, bool]:
    """Return the duels, and whether they are yet to be stored."""
    race = await context.compute(_next_race, context, course, series_id)
    slate = Slate(course, race)
    if not race:
        return slate, False
    async with context.database.read() as sql:
        earlier = await _of_the_season(sql, context, course)
    if duels := _still_open(earlier, slate):
        return replace(slate, duels=duels), False
    lineup = (await intentions.lineups(context)).get((course.name, race.weekday), NOTHING_SAID)
    new = await context.compute(_new_duels, context, race, earlier, lineup)
    return replace(slate, duels=as_they_stand(context, new)), True


async def _of_the_season(
    sql: Connection, context: Context, course: CourseResults
) -> list[DuelView]:
    """Return the course's duels so far, in the season of its latest race."""
    stored = await picks.duels_since(sql, context.club.id, context.today - A_SEASON)
    own = as_they_stand(context, (duel for duel in stored if duel.course_id == course.id))
    return [view for view in own if view.season == course.races[-1].season]


def _still_open(duels: Sequence[DuelView], slate: Slate) -> list[DuelView]:
    """Return the stored duels that wait for the slate's race.

    An undo can reopen an earlier day's duels too, and those then come first.
    """
    assert slate.race
    waiting = [v for v in duels if not v.race and v.series in (None, slate.race.series)]
    return [view for view in waiting if view.duel.after_day == waiting[0].duel.after_day][:DUELS]


def _new_duels(
    context: Context, race: NextRace, earlier: Sequence[DuelView], lineup: Lineup
) -> list[Duel]:
    """Return new duels for a race to come, or none while it is too early for odds."""
    series = race.series
    assert series  # only a series gives a race its weekday
    course = series.course
    days = course.worked_out(settling_races, series, context.today)
    season = course.races[-1].season
    forecast = forecast_after(course, len(course.races), season, context.settings.forecaster)
    if forecast.too_early or not days:
        return []
    last_day = max(days)
    turnout = forecast.turnout(race.weekday)
    turnout |= dict.fromkeys(lineup.sailing, 1.0) | dict.fromkeys(lineup.ashore, 0.0)
    turns = Counter(boat for view in earlier for boat in view.boats)
    duels = []
    for (first, second), chance in pairings(forecast, turnout, turns, _just_met(earlier, last_day)):
        percent = min(max(round(100 * chance), 1), 99)
        duels.append(
            Duel(
                id=secrets.token_hex(6),
                course_id=course.id,
                after_day=last_day,
                after_race_id=days[last_day].id,
                entry_ids=(course.boats[first].lead.id, course.boats[second].lead.id),
                percents=(percent, 100 - percent),
                series_id=series.id,
                closes=race.start or NOON,
            )
        )
    return duels


def _just_met(earlier: Sequence[DuelView], last_day: dt.date) -> set[frozenset[str]]:
    """Return the pairs of the duels that were sailed, or set, in the week up to `last_day`."""
    return {
        frozenset(view.boats)
        for view in earlier
        if ((view.race and view.race.date) or view.after_day) > last_day - WEEK
    }
