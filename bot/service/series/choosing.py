"""The `series` option, with `course`, `season` and `date`: which series a question is about."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.name_index import NameIndex, Names
from bot.names import name_key
from bot.service.context import Context
from bot.service.forecasts.fleet import Lineups
from bot.service.forecasts.when import Moment, When, class_meant, courses_of, moments
from bot.service.programme.catalogue import CourseSeries
from bot.service.results.boats import Boat
from bot.service.results.club import seasons_raced
from bot.service.series.standings import Standings, every_series
from bot.text import UserError


class Asked(NamedTuple):
    """A series, with the moment at which it was asked for."""

    standings: Standings
    moment: Moment
    others: tuple[Standings, ...]  # of the same course and season, the latest first

    @property
    def series(self) -> CourseSeries:
        return self.standings.series


def fitting(
    context: Context, when: When, typed: str | None = None, lineups: Lineups | None = None
) -> list[Asked]:
    """Every series that fits, each course's running one first. Part of a name will do.

    A name that the latest season lacks is looked for in the seasons before. Where the course's
    name is a class's, the class's own tables fit. `lineups` never move an earlier day's chances.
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
    found = _at(context, moments(context, when), lineups)
    key = name_key(class_meant(context, when.course))
    if not key:
        return found
    return [each for each in found if name_key(each.series.record.boat_class) == key]


def _at(context: Context, asked: Sequence[Moment], lineups: Lineups) -> list[Asked]:
    found = []
    for moment in asked:
        every = every_series(context, moment, lineups)
        for each in every:
            found.append(Asked(each, moment, tuple(other for other in every if other is not each)))
    return found


def index_of(found: Sequence[Asked]) -> NameIndex[Asked]:
    """A series that has been renamed still answers to its published title."""
    return NameIndex(
        (each, Names([each.series.name], list(filter(None, each.series.record.titles))))
        for each in found
    )


def _named(found: Sequence[Asked], typed: str) -> list[Asked]:
    index = index_of(found)
    inside = [each for each in found if name_key(typed) in name_key(each.series.name)]
    named = index.match(typed) or inside
    return [each for each in found if each in named]


def names_of(found: Sequence[Asked]) -> list[str]:
    return list(dict.fromkeys(each.series.name for each in found))


def to_show(
    context: Context,
    when: When,
    typed: str | None,
    own_boats: Sequence[Boat] = (),
    lineups: Lineups | None = None,
) -> list[Asked]:
    """Those that are named, or else each course's running series. A member gets their boat's."""
    found = fitting(context, when, typed, lineups)
    own_courses = {boat.course.id for boat in own_boats}
    found = [each for each in found if each.series.course.id in own_courses] or found
    if typed:
        return found
    return [_own_or_running(of_course, own_boats) for of_course in _by_course(found)]


def _own_or_running(of_course: Sequence[Asked], own_boats: Sequence[Boat]) -> Asked:
    """The latest series that one of the member's boats is in, or else the latest."""
    names = [boat.name for boat in own_boats if boat.course.id == of_course[0].series.course.id]
    entered = (each for each in of_course for name in names if each.standings.line_of(name))
    return next(entered, of_course[0])


def _by_course(found: Sequence[Asked]) -> list[list[Asked]]:
    by_course = defaultdict(list)
    for each in found:
        by_course[each.series.course.id].append(each)
    return list(by_course.values())


def few(found: list[Asked], limit: int) -> list[Asked]:
    """Never a guess: those that fit if they are few enough, or else a question."""
    if len(found) <= limit:
        return found
    courses = list(dict.fromkeys(each.series.course.name for each in found))
    if len(courses) > 1:
        raise UserError("course.which", courses=courses)
    raise UserError("series.which", series=names_of(found))


def one(context: Context, when: When, typed: str | None) -> CourseSeries:
    """The series that an admin means."""
    return few(_for_admins(context, when, typed), 1)[0].series


def on_every_course(context: Context, when: When, typed: str | None) -> list[CourseSeries]:
    """The series that an admin means, on each course that has one of that name."""
    found = _for_admins(context, when, typed)
    is_one_series = len({name_key(each.series.name) for each in found}) == 1
    if is_one_series and len(_by_course(found)) == len(found):
        return [each.series for each in found]
    if typed and not is_one_series:
        raise UserError("series.which", series=names_of(found))
    return [each.series for each in few(found, 1)]


def _for_admins(context: Context, when: When, typed: str | None) -> list[Asked]:
    """With no name, classes go with their course."""
    found = fitting(context, when, typed)
    if typed:
        return found
    return [each for each in found if not each.series.whole] or found


def reference(asked: Asked) -> str:
    """Text that names the series and the moment, and fits in a button's id."""
    _, season, day = asked.moment
    return f"{asked.series.course.id}:{asked.series.id}:{season}:{day or ''}"


def referred_to(context: Context, text: str, lineups: Lineups) -> Asked:
    """The series of a `reference`, as it stands now."""
    course_id, series_id, season, day = text.split(":")
    course = context.results.course_of_button(course_id)
    moment = Moment(course, int(season), dt.date.fromisoformat(day) if day else None)
    for each in _at(context, [moment], {} if day else lineups):
        if each.series.id == series_id:
            return each
    raise UserError("button.gone")
