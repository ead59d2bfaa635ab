"""Dates that lie outside their file's season, and so have probably got the wrong year."""

import datetime as dt
from collections import Counter
from collections.abc import Container, Sequence
from itertools import pairwise

from bot.names import name_key
from bot.readers.source import Source, SourceRace
from bot.service.importing.days.dating import on_day, where
from bot.service.importing.days.seasons import Dated
from bot.service.importing.questions import Answers, Choice, OpenQuestionError, Question
from bot.service.results.club import CourseResults
from bot.service.results.seasons import LONGEST_BREAK
from bot.text import Text, UserError


class StrayDates:
    """Checks one course's dates against the season that their file is about.

    Scorers often begin from a copy of last year's file, and leave its year in a date or two.
    """

    def __init__(
        self,
        stored: CourseResults,
        dated: Sequence[Dated],
        source: Source,
        answers: Answers,
        far_years: Container[int],
    ) -> None:
        """Prepare to catch dates with a mistyped year, such as one 2015 among races of 2025.

        Dates are checked against the season that the admin gave or, on a results page, the one with
        most of its races. A date in one of the `far_years` is suspect in any kind of file.
        """
        self._course = course = stored.course
        self._answers = answers
        self._stored_days = {race.as_published.date for race in stored.sources.values()}
        seasons = Counter(course.season_of(day) for _, day in dated if day.year not in far_years)
        heading = source.heading_season and source.heading_season.year
        usual = max(seasons, key=lambda season: (seasons[season], season == heading), default=None)
        self._season = answers.season.year if answers.season else usual if source.is_page else None
        self._usual = usual
        self._far_years = far_years
        # For each day, the seasons that its unbroken run of racing touches. A race in January is no
        # stray if the racing has gone on since November.
        self._seasons_of_run: dict[dt.date, set[int]] = {}
        run: set[int] = set()
        for earlier, day in pairwise([dt.date.min, *sorted({day for _, day in dated})]):
            run = run if day - earlier <= LONGEST_BREAK else set()
            run.update((day.year, course.season_of(day)))
            self._seasons_of_run[day] = run

    def checked(self, race: SourceRace, day: dt.date) -> dt.date:
        """Return the race's day, after checking that its year fits the rest of the file.

        A year that does not fit is corrected, kept or asked about. A future day is refused.
        """
        season = race.season.year if race.season else self._season
        if race.date and not race.season and day.year in self._far_years:
            day = self._settled(race, day, self._usual or self._latest_season_with(day))
        elif race.date and season and season not in self._seasons_of_run[day]:
            day = self._settled(race, day, season)
        if day > self._answers.today:
            raise UserError("import.future", where=where(race), value=race.date)
        return day

    def _latest_season_with(self, day: dt.date) -> int:
        """Return the season in which this day and month last came round."""
        today = self._answers.today
        year = today.year - ((day.month, day.day) > (today.month, today.day))
        return self._course.season_of(dt.date(year, day.month, 1))

    def _settled(self, race: SourceRace, day: dt.date, season: int) -> dt.date:
        """Return a day whose year looks mistyped, either moved into `season` or kept as written.

        The admin's answer decides, or else how the same date was stored before. With neither, the
        question is raised.
        """
        year = day.year + season - self._course.season_of(day)
        stored_in = {
            d.year for d in self._stored_days if d and (d.month, d.day) == (day.month, day.day)
        }
        answer = self._answers.stray_dates
        was_fixed_before = year in stored_in and (day.year == year or day.year not in stored_in)
        # If all of a file's dates are far off, it may truly be an old one that shares a date.
        if answer == "fix" or (not answer and was_fixed_before and self._usual):
            return on_day(race, year, day)
        was_typed_by_admin = name_key(race.date) in self._answers.dates
        if answer == "keep" or day in self._stored_days or was_typed_by_admin:
            return day
        choices = [
            Choice("fix", Text("choice.fix_year", season=year)),
            Choice("keep", Text("choice.keep_year", season=day.year)),
        ]
        name = self._course.season_name(season)
        text = Text("ask.stray_date", where=where(race), date=day, season=name)
        raise OpenQuestionError(Question("stray-dates", text, choices))
