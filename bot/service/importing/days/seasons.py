"""Whether a course's seasons are calendar years, or run through New Year."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from bot.readers.source import Season, Source, SourceRace
from bot.service.importing.questions import MID_YEAR, Answers, Choice, OpenQuestionError, Question
from bot.service.results.club import CourseResults
from bot.text import Text
from model.records import Course

CHRISTMAS_BREAK = dt.timedelta(days=45)  # the longest that a winter series rests over New Year


class Dated(NamedTuple):
    """A race as it was read, with its day."""

    race: SourceRace
    day: dt.date


def settle_season_start(
    stored_course: CourseResults, dated: Sequence[Dated], source: Source, answers: Answers
) -> int | None:
    """Return the month in which the course's seasons are to start, or None to leave it as it is.

    It is taken from a season written as 2025/26, or asked once when the races straddle New Year.
    """
    course = stored_course.course
    if answers.season_start or course.start_month:
        return answers.season_start if answers.season_start != course.start_month else None
    stored = {sheet.date for sheet in stored_course.all_races if sheet.date}
    written = [(race.season or answers.season or source.heading_season, day) for race, day in dated]
    winters = [(season, day) for season, day in written if season and season.through_new_year]
    month = _start_month(course, winters)
    is_titled_a_winter = any(
        season and season.through_new_year for season in (answers.season, source.heading_season)
    )
    # If stored races would move to another season by it, that is for the admin to decide.
    if (winters or is_titled_a_winter) and all(day.month >= month for day in stored):
        return month
    # A race whose own row gives its calendar year as its season leaves nothing to ask.
    new_days = {day for race, day in dated if race.season != Season(day.year)} - stored
    if not winters and not _straddles(stored | {day for _, day in dated}, new_days):
        return None
    if answers.stray_dates == "keep":  # each date counts in its own year
        return 1
    choices = [
        Choice(str(month), Text("choice.through_new_year")),
        Choice("1", Text("choice.calendar_year")),
    ]
    text = Text("ask.new_year", course=course.name)
    raise OpenQuestionError(Question("season-start", text, choices))


def _start_month(course: Course, written: Sequence[tuple[Season, dt.date]]) -> int:
    """Return the month nearest to July that puts most races in the season written for them."""

    def misplaced(month: int) -> tuple[int, int]:
        """Return how many races this start would misplace, and how far it is from July."""
        trial = replace(course, start_month=month)
        wrong = sum(trial.season_by_month(day) != season.year for season, day in written)
        return wrong, abs(month - MID_YEAR)

    return min(range(2, 13), key=misplaced)


def _straddles(days: Collection[dt.date], new: Collection[dt.date]) -> bool:
    """Return whether two race days lie close on either side of New Year, and one is `new`."""
    return any(
        earlier.year < later.year and later - earlier <= CHRISTMAS_BREAK
        for earlier, later in pairwise(sorted(days))
        if earlier in new or later in new
    )
