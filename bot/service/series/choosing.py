"""Finding the series that someone means by the options `series`, `course`, `season` and `date`."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.name_index import NameIndex, Names
from bot.names import name_key
from bot.service.context import Context
from bot.service.forecasts.fleet import Lineups
from bot.service.forecasts.when import (
    Moment,
    When,
    between_seasons,
    class_meant,
    courses_of,
    moments,
)
from bot.service.programme.catalogue import CourseSeries
from bot.service.results.boats import Boat
from bot.service.results.club import seasons_raced
from bot.service.series.standings import Standings, every_series
from bot.text import UserError


class Asked(NamedTuple):
    """A series that someone asked for: its standings, and the moment that they are for."""

    standings: Standings
    moment: Moment
    others: tuple[Standings, ...]  # of the same course and season, the latest first

    @property
    def series(self) -> CourseSeries:
        """Return the series that the standings are of."""
        return self.standings.series


def fitting(
    context: Context, when: When, typed: str | None = None, lineups: Lineups | None = None
) -> list[Asked]:
    """Return every series that fits `when` and the `typed` name. Refuse if there is none.

    Each course's latest comes first. Part of a name will do, and a name that the latest season
    lacks is looked for in the seasons before. `lineups` say who will sail the next races, and never
    move an earlier day's chances.
    """
    lineups = lineups if lineups and not when.date else {}
    found = _in_season(context, when, lineups)
    courses = courses_of(context, when.course)
    seasons = seasons_raced(courses)
    if not found:
        _, season, day = moments(context, when)[0]
        key = "results.none_by" if day else "results.none_in"
        raise UserError(key, date=day, season=season, seasons=seasons)
    if not typed:
        return found
    if named := _named(found, typed):
        return named
    if not when.season and not when.date:
        for season in reversed(seasons):
            if named := _named(_in_season(context, when._replace(season=season), lineups), typed):
                return named
    raise UserError("series.unknown", value=typed[:100], series=names_of(found))


def _in_season(context: Context, when: When, lineups: Lineups) -> list[Asked]:
    """Return the series of the course, season and date that `when` names.

    If the name given as the course is a class's, return only that class's tables.
    """
    asked = moments(context, when)
    found = _at(context, asked, lineups) or _at(context, between_seasons(asked, when), lineups)
    key = name_key(class_meant(context, when.course))
    if not key:
        return found
    return [asked for asked in found if name_key(asked.series.record.boat_class) == key]


def _at(context: Context, asked_moments: Sequence[Moment], lineups: Lineups) -> list[Asked]:
    """Return every series that had begun by each of these moments, in its course and season."""
    found = []
    for moment in asked_moments:
        every = every_series(context, moment, lineups)
        for standings in every:
            found.append(
                Asked(standings, moment, tuple(other for other in every if other is not standings))
            )
    return found


def index_of(found: Sequence[Asked]) -> NameIndex[Asked]:
    """Return an index in which to look these series up by name.

    A series that has been renamed still answers to its published title.
    """
    return NameIndex(
        (asked, Names([asked.series.name], list(filter(None, asked.series.record.titles))))
        for asked in found
    )


def _named(found: Sequence[Asked], typed: str) -> list[Asked]:
    """Return the series that the typed name matches or, failing that, is a part of."""
    index = index_of(found)
    inside = [asked for asked in found if name_key(typed) in name_key(asked.series.name)]
    named = index.match(typed) or inside
    return [asked for asked in found if asked in named]


def names_of(found: Sequence[Asked]) -> list[str]:
    """Return the names of these series, in order and each only once."""
    return list(dict.fromkeys(asked.series.name for asked in found))


def to_show(
    context: Context,
    when: When,
    typed: str | None,
    own_boats: Sequence[Boat] = (),
    lineups: Lineups | None = None,
) -> list[Asked]:
    """Return the series to show a member: those that `typed` names, or else one per course.

    That one is the latest in which one of `own_boats` is entered, or else the latest. Courses on
    which the member has no boat are left out, unless that leaves nothing.
    """
    found = fitting(context, when, typed, lineups)
    own_courses = {boat.course.id for boat in own_boats}
    found = [asked for asked in found if asked.series.course.id in own_courses] or found
    if typed:
        return found
    return [_own_or_running(of_course, own_boats) for of_course in _by_course(found)]


def _own_or_running(of_course: Sequence[Asked], own_boats: Sequence[Boat]) -> Asked:
    """Return the course's latest series that has one of the member's boats, or else its latest.

    A race that was pasted beside a titled series does not push that series aside.
    """
    of_course = sorted(of_course, key=lambda asked: asked.series.is_stray_races)
    names = [boat.name for boat in own_boats if boat.course.id == of_course[0].series.course.id]
    entered = (asked for asked in of_course for name in names if asked.standings.line_of(name))
    return next(entered, of_course[0])


def _by_course(found: Sequence[Asked]) -> list[list[Asked]]:
    """Return these series in one list for each course, keeping their order."""
    by_course = defaultdict(list)
    for asked in found:
        by_course[asked.series.course.id].append(asked)
    return list(by_course.values())


def few(found: list[Asked], limit: int) -> list[Asked]:
    """Return these series if there are at most `limit`. Else refuse, asking which is meant."""
    if len(found) <= limit:
        return found
    courses = list(dict.fromkeys(asked.series.course.name for asked in found))
    if len(courses) > 1:
        raise UserError("course.which", courses=courses)
    raise UserError("series.which", series=names_of(found))


def one(context: Context, when: When, typed: str | None) -> CourseSeries:
    """Return the one series that an admin means. If several fit, refuse and ask which."""
    return few(_for_admins(context, when, typed), 1)[0].series


def on_every_course(context: Context, when: When, typed: str | None) -> list[CourseSeries]:
    """Return the series that an admin means, on each course that has one of that name.

    So one command sets the length of "May Series" for all fleets. If series with different names
    fit, refuse and ask which.
    """
    found = _for_admins(context, when, typed)
    is_one_series = len({name_key(asked.series.name) for asked in found}) == 1
    if is_one_series and len(_by_course(found)) == len(found):
        return [asked.series for asked in found]
    if typed and not is_one_series:
        raise UserError("series.which", series=names_of(found))
    return [asked.series for asked in few(found, 1)]


def _for_admins(context: Context, when: When, typed: str | None) -> list[Asked]:
    """Return the series that an admin's command may mean.

    With no name typed, the classes of a combined course are left out, as they take its rules.
    """
    found = fitting(context, when, typed)
    if typed:
        return found
    return [asked for asked in found if not asked.series.whole] or found


def reference(asked: Asked) -> str:
    """Return `course id:series id:season:day`, by which a button finds these standings again.

    The day is blank if none was asked for.
    """
    _, season, day = asked.moment
    return f"{asked.series.course.id}:{asked.series.id}:{season}:{day or ''}"


def referred_to(context: Context, text: str, lineups: Lineups) -> Asked:
    """Return the series that a button's `reference` names, with the results as they are now.

    Refuse if it no longer exists.
    """
    course_id, series_id, season, day = text.split(":")
    course = context.results.course_of_button(course_id)
    moment = Moment(course, int(season), dt.date.fromisoformat(day) if day else None)
    for asked in _at(context, [moment], {} if day else lineups):
        if asked.series.id == series_id:
            return asked
    raise UserError("button.gone")
