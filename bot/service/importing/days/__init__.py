"""Stage 2: on which day, and in which season, each race was sailed.

`dating` reads the dates as written, and gives a year to those that have none. `seasons` finds out
whether a course's season runs through New Year. `stray_dates` catches a mistyped year.
"""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from bot.readers.source import SourceRace, SourceSeries
from bot.service.importing.courses import CourseSeries
from bot.service.importing.days.dating import FileDates
from bot.service.importing.days.seasons import Dated, settle_season_start
from bot.service.importing.days.stray_dates import StrayDates
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.holding import hold_or_raise
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import OpenQuestionError
from bot.text import UserError
from model.records import Course
from storage.decisions import CourseSetting

__all__ = ["DatedRace", "DatedSeries", "FileDates", "date_races"]


class DatedRace(NamedTuple):
    """A race as it was read, with when it was sailed."""

    as_read: SourceRace
    season: int
    day: dt.date | None
    published: dt.date | None  # its page's own date, which orders a series that has no dates


class DatedSeries(NamedTuple):
    """A series as it was read, with those of its races that are not held."""

    as_read: SourceSeries
    is_division: bool
    races: list[DatedRace]
    days_to_come: tuple[dt.date, ...]


class DatedCourse(NamedTuple):
    """The series of one course that have a race left, and the races that are held."""

    series: list[DatedSeries]
    findings: Findings


def date_races(
    proposal: Proposal,
    course_id: str,
    all_series: Sequence[CourseSeries],
    dates: FileDates,
    draft: Draft,
) -> DatedCourse:
    """Return one course's series with a season and, where it is known, a day for each race.

    A faulty date is a question or an error, except in a fetch, which holds that race back. If the
    file shows that the course's seasons run through New Year, that joins the proposal.
    """
    source = dates.source
    course = proposal.results().by_id[course_id]
    held = []

    days_by_series = []
    for series in all_series:
        readable = []
        for race in series.as_read.races:
            try:
                dates.require_readable(race)
                readable.append(race)
            except OpenQuestionError as problem:
                held.append(hold_or_raise(problem, race, draft))
        days_by_series.append(dates.of(readable, course.course))

    dated = [Dated(race, day) for days in days_by_series for race, day in days if day]
    if month := settle_season_start(course, dated, source, draft.answers):
        proposal.state(CourseSetting(course_id, start_month=month))
        course = proposal.results().by_id[course_id]

    strays = StrayDates(course, dated, source, draft.answers)
    dated_series = []
    for series, days in zip(all_series, days_by_series, strict=True):
        published = None if any(race.date for race, _ in days) else source.published
        races = []
        for race, day in days:
            try:
                day = day and strays.checked(race, day)
                races.append(_in_season(race, day, published, course.course, dates))
            except (OpenQuestionError, UserError) as problem:
                held.append(hold_or_raise(problem, race, draft))
        if races:
            to_come = dates.still_to_come(series.as_read, races[-1].day)
            dated_series.append(DatedSeries(series.as_read, series.is_division, races, to_come))
    return DatedCourse(dated_series, Findings(held=tuple(held)))


def _in_season(
    race: SourceRace,
    day: dt.date | None,
    published: dt.date | None,
    course: Course,
    dates: FileDates,
) -> DatedRace:
    """Return the race with its season."""
    season = course.season_of(day) if day else dates.season_of_undated(race, course)
    if published and course.season_of(published) != season:
        published = None  # an old page that was published again says nothing of when it was sailed
    return DatedRace(race, season, day, published)
