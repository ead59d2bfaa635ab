"""The day of each race in a file, with a year for the dates that have none."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

from bot.languages import DateOrder
from bot.names import name_key
from bot.readers import dates
from bot.readers.dates import Day
from bot.readers.source import Season, Source, SourceRace, SourceSeries
from bot.service.importing.questions import (
    MID_YEAR,
    NO_DATE,
    Answers,
    Choice,
    OpenQuestionError,
    Question,
    plain_choices,
)
from bot.text import Text, UserError
from model.records import Course
from storage.decisions import FileHabits

MONTHS_BACK_AT_NEW_YEAR = 8  # a longer step back from one race to the next is a new year

# Gives the season of the stored series that a file's series repeats, if any. It is seldom needed.
StoredSeason = Callable[[], Season | None]


def where(race: SourceRace) -> Text:
    """Return the words that point an admin to this race in its file: its row, label or date."""
    if race.row:
        return Text("where.row", row=race.row)
    return Text("plain", value=race.label or race.date)


def corrected_dates(habits: FileHabits, answers: Answers) -> dict[str, dt.date | None]:
    """Return what admins have said that unreadable dates mean, by the `name_key` of the text."""
    return {**habits.dates, **answers.dates}


def which_season(today: dt.date, far_year: int | None = None) -> OpenQuestionError:
    """Return the question which season a file is from. It names either no year or a `far_year`."""
    years = list(range(today.year, today.year - 5, -1))
    text = Text("ask.season")
    if far_year:
        years.append(far_year)
        text = Text("ask.far_season", season=str(far_year))
    choices = plain_choices([str(year) for year in years])
    return OpenQuestionError(Question("season", text, choices, free_text=True))


class FileDates:
    """Reads one file's dates, which share an order of day and month, and often a year."""

    def __init__(
        self, source: Source, answers: Answers, habits: FileHabits, order: DateOrder
    ) -> None:
        """Prepare to read one file's dates, with day and month in this `order`.

        `answers` and `habits` hold what admins have said, now and before, that unreadable dates
        mean.
        """
        self.source = source
        self._answers = answers
        self._corrected = corrected_dates(habits, answers)
        races = [race for series in source.series for race in series.races]
        self._order = order
        days = (self._day(race) for race in races if race.date)
        self._years = Counter(day.year for day in days if day and day.year)

    def season_of_undated(self, race: SourceRace, course: Course, stored: StoredSeason) -> int:
        """Return the season of a race that has no day, or ask for it."""
        season, is_calendar_year = self._season(race, stored)
        day = self._answers.date or self.source.published
        if is_calendar_year and day and day.year == season.year:
            return course.season_of(day)
        if season.year > self._answers.today.year:
            raise UserError("import.future", where=where(race), value=str(season.year))
        return season.year

    def require_readable(self, race: SourceRace) -> None:
        """Ask what the race's date means, if it has one that cannot be read, such as 22/0/24."""
        if race.date and name_key(race.date) not in self._corrected and not self._day(race):
            text = Text("ask.date", where=where(race), value=race.date[:60])
            choices = [Choice(NO_DATE, Text("choice.no_date"))]
            raise OpenQuestionError(Question("date-is", text, choices, race.date, free_text=True))

    def of(
        self, races: Sequence[SourceRace], course: Course, stored: StoredSeason
    ) -> list[tuple[SourceRace, dt.date | None]]:
        """Return each of one series' races with its day, or with None.

        The day is as written, or else as the admin answered, or else the day on which the race
        appeared on a followed page.
        """
        found = self._with_years(races, course, stored, 0)
        latest = max(filter(None, found), default=dt.date.min)
        # "Frostbite 2026" began in November 2025 if it would otherwise end in the future.
        crosses_new_year = len({day.year for day in found if day}) > 1
        if crosses_new_year and latest > (self.source.published or self._answers.today):
            found = self._with_years(races, course, stored, 0 if self._answers.season else -1)
        if found == [None]:  # a single race, for which the admin may have given a date
            found = [self._answers.date]
        if found and not found[-1] and not races[-1].date:
            found[-1] = self._answers.dates.get(name_key(races[-1].label or "?"))
        return [(race, day or race.appeared) for race, day in zip(races, found, strict=True)]

    def still_to_come(self, series: SourceSeries, last: dt.date | None) -> tuple[dt.date, ...]:
        """Return the days of the races that the series lists but has not sailed.

        `last` is the day of its last race. It gives the year to dates that have none.
        """
        found = set()
        for day in filter(None, (dates.readings(t).get(self._order) for t in series.race_days)):
            is_next_year = last is not None and last.month - day.month > MONTHS_BACK_AT_NEW_YEAR
            with suppress(ValueError):  # no year to go by, or no 29 February in it
                year = day.year or (last.year + is_next_year if last else 0)
                found.add(dt.date(year, day.month, day.day))
        return tuple(sorted(day for day in found if not last or day >= last))

    def _with_years(
        self, races: Sequence[SourceRace], course: Course, stored: StoredSeason, shift: int
    ) -> list[dt.date | None]:
        """Return each race's day or None, adding a year to dates such as `13/5` that have none.

        That is the season's year, or the next for races after New Year. `shift` is added to it, to
        try a series as starting a year earlier, unless its season is known to run through New Year.
        """
        found: list[dt.date | None] = []
        days = filter(None, map(self._day, races))
        first_month = _first_month([day.month for day in days if not day.year])
        for race in races:
            day = self._day(race)
            if not day or day.year:
                found.append(day and on_day(race, day.year or 0, day))
                continue
            season, is_calendar_year = self._season(race, stored)
            if season.through_new_year or (course.through_new_year and not is_calendar_year):
                start = course.start_month if course.through_new_year else None
                found.append(on_day(race, season.year + (day.month < (start or MID_YEAR)), day))
                continue
            is_next_year = day.month < first_month and (self.source.is_page or is_calendar_year)
            found.append(on_day(race, season.year + shift + is_next_year, day))
        return found

    def _season(self, race: SourceRace, stored: StoredSeason) -> tuple[Season, bool]:
        """Return the season of a race whose date has no year, or ask for it.

        The second value is true if that is only a calendar year that the file mentions, which for
        a winter series could be either of its two.
        """
        if given := race.season or self._answers.season:
            return given, False
        heading = self.source.heading_season
        if heading and heading.through_new_year:
            return heading, False
        years = self._years
        if years and (self.source.is_page or len(years) == 1):
            return Season(max(years, key=lambda y: (years[y], Season(y) == heading))), True
        if self._answers.date:
            return Season(self._answers.date.year), True
        if heading and not years:
            return heading, True
        if season := stored():
            return season, False
        raise which_season(self._answers.today)

    def _day(self, race: SourceRace) -> Day | None:
        """Return the race's date as written or as an admin has corrected it, if it is readable."""
        if not race.date:
            return None
        if name_key(race.date) in self._corrected:
            date = self._corrected[name_key(race.date)]
            return Day(date.year, date.month, date.day) if date else None
        return dates.readings(race.date).get(self._order)


def _first_month(months: list[int]) -> int:
    """Return the month in which a series begins, given its races' months in the file's order.

    For 11, 12, 1, 2 that is 11. For months in rising order it is 1, as none is in the next year.
    Otherwise it is the month from which the series is shortest and steps back least.
    """
    if months == sorted(months):
        return 1

    def length_and_steps_back(first: int) -> int:
        """Return the months that the series would span from `first`, plus those it steps back."""
        since = [(month - first) % 12 for month in months]
        return max(since) + sum(max(before - after, 0) for before, after in pairwise(since))

    return min(sorted(set(months)), key=length_and_steps_back)


def on_day(race: SourceRace, year: int, day: Day | dt.date) -> dt.date:
    """Return that day and month in the given year. Refuse a 29 February that the year lacks."""
    try:
        return dt.date(year, day.month, day.day)
    except ValueError:
        problem = UserError("import.no_such_day", where=where(race), value=race.date, year=year)
        raise problem from None
