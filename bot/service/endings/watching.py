"""Which series the club is living through, as opposed to history that was loaded afterwards."""

import datetime as dt
from collections.abc import Iterable, Mapping

from bot.service.context import Context
from bot.service.forecasts.when import Moment
from bot.service.programme.catalogue import CourseSeries, catalogue_of
from bot.service.programme.race_days import race_day, saved_on
from bot.service.programme.state import SHORT_BREAK
from bot.service.programme.stated import stated_length
from bot.service.series.rules import length_after
from bot.service.series.standings import Standings, standings_at
from storage import endings
from storage.endings import Watch

MORNING = dt.time(9)  # a break runs out at midnight, which is no time for a message


def recent_series(context: Context) -> list[Standings]:
    """Return the series of each course's last two seasons, without their classes, as of today."""
    found = []
    for course in context.results.courses.values():
        catalogue = catalogue_of(context.results, course)
        for season in course.seasons[-2:]:
            wholes = (series for series in catalogue.starting_in(season) if not series.whole)
            found += [standings_now(context, series) for series in wholes]
    return found


def standings_now(context: Context, series: CourseSeries) -> Standings:
    """Return a series' standings today, with all of its races."""
    return standings_at(context, series, Moment(series.course, series.season, None))


def may_be_back(context: Context, standings: Standings) -> bool:
    """Return whether it is too soon to announce the end of a series that another has replaced.

    If it is short of its expected length, the newcomer may prove to be a cup for one night. If its
    last race also counts in another series, it may be the "Overall" one, whose page comes later
    than that of "Series 2". In either case the end is announced once it has missed a second week.
    """
    series = standings.series
    sailed = len(series.races)
    expected, _ = length_after(series, sailed)
    others = (other for other in series.catalogue.sailed_in(series.season) if not other.whole)
    has_twin = any(other is not series and other.holds(standings.last_race) for other in others)
    if sailed == stated_length(series) or not (has_twin or sailed < (expected or 0)):
        return False
    rests_from = race_day(series.course, standings.last_race) + SHORT_BREAK + dt.timedelta(days=1)
    return context.now < dt.datetime.combine(rests_from, MORNING, context.settings.zone)


async def watched(context: Context) -> dict[str, Watch]:
    """Return the watched series by id, with any that are under way and not yet stored."""
    async with context.database.read() as sql:
        stored = await endings.watches(sql, context.club.id)
    return await context.compute(_with_new, context, stored)


async def save(context: Context, watches: Iterable[Watch]) -> None:
    """Store those of the watches that are new or have changed."""
    async with context.database.read() as sql:
        stored = await endings.watches(sql, context.club.id)
    if changed := [watch for watch in watches if watch != stored.get(watch.series_id)]:
        async with context.database.write() as sql:
            for watch in changed:
                await endings.put_watch(sql, context.club.id, watch)


def _with_new(context: Context, stored: Mapping[str, Watch]) -> dict[str, Watch]:
    live = (each.series.id for each in recent_series(context) if _is_live(context, each))
    return {series_id: Watch(series_id=series_id) for series_id in live} | dict(stored)


def _is_live(context: Context, standings: Standings) -> bool:
    """Return whether the end of a series is, or will be, news to the club."""
    last = standings.last_race
    course = standings.series.course
    if standings.series.is_stray_races:
        return False
    if standings.state == "resting":  # as when the bot was off, or older, while the series ran
        return saved_on(course, last) - race_day(course, last) <= SHORT_BREAK
    if standings.state == "over":  # as a regatta is, whose results all come at once
        return last.date is not None and context.today - last.date <= SHORT_BREAK
    return True
