"""Stage 2: on which day, and in which season, each race was sailed.

`date_order` settles whether 6/5 is in May or June. `dating` then reads the dates, and gives a year
to those that have none. `seasons` finds out whether a course's season runs through New Year.
`stray_dates` and `far_years` catch a wrong year.
"""

import datetime as dt
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from bot.readers.source import Source, SourceRace, SourceSeries
from bot.service.importing.courses import SeriesOnCourse
from bot.service.importing.days.date_order import settle_date_order
from bot.service.importing.days.dating import FileDates, which_season
from bot.service.importing.days.far_years import far_years
from bot.service.importing.days.seasons import Dated, settle_season_start
from bot.service.importing.days.stored_season import stored_season
from bot.service.importing.days.stray_dates import StrayDates
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.holding import hold_or_raise
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import OpenQuestionError
from bot.text import UserError
from model.records import Course
from storage.decisions import CourseSetting

__all__ = ["DatedRace", "DatedSeries", "date_races", "read_dates"]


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


def read_dates(proposal: Proposal, source: Source, draft: Draft) -> FileDates:
    """Return the reader of one file's dates, once their order of day and month is settled."""
    habits = proposal.results().habits
    return FileDates(source, draft.answers, habits, settle_date_order(proposal, source, draft))


def date_races(
    proposal: Proposal,
    course_id: str,
    all_series: Sequence[SeriesOnCourse],
    dates: FileDates,
    draft: Draft,
) -> DatedCourse:
    """Return one course's series with a season and, where it is known, a day for each race.

    A faulty date raises a question or an error. When the bot fetched the results by itself, that
    race is only left unsaved. If the file shows that the course's seasons run through New Year,
    that setting is added to `proposal`.
    """
    source = dates.source
    course = proposal.results().by_id[course_id]
    held = []

    stored_seasons = [cache(partial(stored_season, s.as_read, course)) for s in all_series]
    days_by_series = []
    for series, stored in zip(all_series, stored_seasons, strict=True):
        readable = []
        for race in series.as_read.races:
            try:
                dates.require_readable(race)
                readable.append(race)
            except OpenQuestionError as problem:
                held.append(hold_or_raise(problem, race, draft))
        days_by_series.append(dates.of(readable, course.course, stored))

    dated = [Dated(race, day) for days in days_by_series for race, day in days if day]
    if month := settle_season_start(course, dated, source, draft.answers):
        proposal.state(CourseSetting(course_id, start_month=month))
        course = proposal.results().by_id[course_id]

    years = {day.year for _, day in dated}
    if source.heading_season:
        years.add(source.heading_season.year)
    far = set() if draft.answers.season else _far_for_the_club(years, proposal, draft)
    strays = StrayDates(course, dated, source, draft.answers, far)
    dated_series = []
    for series, days, stored in zip(all_series, days_by_series, stored_seasons, strict=True):
        published = None if any(race.date for race, _ in days) else source.published
        races = []
        for race, day in days:
            try:
                if day:
                    day = strays.checked(race, day)
                    season = course.course.season_of(day)
                else:
                    season = dates.season_of_undated(race, course.course, stored)
                    if season in far and not race.season and draft.answers.stray_dates != "keep":
                        raise which_season(draft.answers.today, far_year=season)
                races.append(
                    DatedRace(race, season, day, _within(season, published, course.course))
                )
            except (OpenQuestionError, UserError) as problem:
                held.append(hold_or_raise(problem, race, draft))
        if races:
            to_come = dates.still_to_come(series.as_read, races[-1].day)
            dated_series.append(DatedSeries(series.as_read, series.is_division, races, to_come))
    return DatedCourse(dated_series, Findings(held=tuple(held)))


def _far_for_the_club(years: set[int], proposal: Proposal, draft: Draft) -> set[int]:
    """Return those of a file's years that are far from the club's own."""
    # A club's first upload counts as one, so its second file is not measured against its first.
    seasons = proposal.results().seasons if proposal.before.seasons else []
    return far_years(years, seasons, draft.answers.today.year)


def _within(season: int, published: dt.date | None, course: Course) -> dt.date | None:
    """Return a page's date if it is in the season. An old page may have been published again."""
    return published if published and course.season_of(published) == season else None
