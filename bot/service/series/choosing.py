"""The `series` option, with `course`, `season` and `date`: which series a question is about."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bot.name_index import NameIndex, Names
from bot.names import name_key
from bot.service.context import Context
from bot.service.forecasts.when import Moment, When, courses_of, moments
from bot.service.results.boats import Boat
from bot.service.series.catalogue import CourseSeries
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


def fitting(context: Context, when: When, typed: str | None = None) -> list[Asked]:
    """Every series that fits, each course's running one first. Part of a name will do.

    A name that the latest season lacks is looked for in the seasons before.
    """
    asked = moments(context, when)
    found = _at(context, asked)
    seasons = sorted({r.season for each in courses_of(context, when.course) for r in each.races})
    if not found:
        _, season, day = asked[0]
        key = "results.none_by" if day else "results.none_in"
        raise UserError(key, date=day, season=season, seasons=seasons)
    if not typed:
        return found
    if named := _named(found, typed):
        return named
    for season in reversed(seasons) if not when.season and not when.date else ():
        if named := _named(_at(context, moments(context, when._replace(season=season))), typed):
            return named
    raise UserError("series.unknown", value=typed[:100], series=names_of(found))


def _at(context: Context, asked: Sequence[Moment]) -> list[Asked]:
    found = []
    for moment in asked:
        every = every_series(context, moment)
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
    context: Context, when: When, typed: str | None, own_boats: Sequence[Boat] = ()
) -> list[Asked]:
    """Those that are named, or else each course's running series. A member's own course first."""
    found = fitting(context, when, typed)
    own_courses = {boat.course.id for boat in own_boats}
    found = [each for each in found if each.series.course.id in own_courses] or found
    if typed:
        return found
    return list({each.series.course.id: each for each in reversed(found)}.values())[::-1]


def few(found: list[Asked], limit: int) -> list[Asked]:
    """Never a guess: those that fit if they are few enough, or else a question."""
    if len(found) <= limit:
        return found
    courses = list(dict.fromkeys(each.series.course.name for each in found))
    if len(courses) > 1:
        raise UserError("course.which", courses=courses)
    raise UserError("series.which", series=names_of(found))


def one(context: Context, when: When, typed: str | None) -> CourseSeries:
    """For admins. With no name, classes go with their course."""
    found = fitting(context, when, typed)
    if not typed:
        found = [each for each in found if not each.series.whole]
    return few(found, 1)[0].series


def reference(asked: Asked) -> str:
    """Fits in a button's id."""
    _, season, day = asked.moment
    return f"{asked.series.course.id}:{asked.series.id}:{season}:{day or ''}"


def referred_to(context: Context, text: str) -> Asked:
    course_id, series_id, season, day = text.split(":")
    course = context.results.course_of_button(course_id)
    moment = Moment(course, int(season), dt.date.fromisoformat(day) if day else None)
    for each in _at(context, [moment]):
        if each.series.id == series_id:
            return each
    raise UserError("button.gone")
