"""One file into the records: its scorings, courses, days, boats, and then each of its series."""

import datetime as dt
import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from bot.importers import points
from bot.importers.source import Skipped, Source, SourceRace, SourceSeries
from bot.names import MAX_NAME_LENGTH, name_key
from bot.service.importing.dating import FileDates
from bot.service.importing.findings import Findings
from bot.service.importing.incoming import Incoming, Scores
from bot.service.importing.laying.series import SeriesImport
from bot.service.importing.questions import Answers, Choice, OpenQuestionError, Question
from bot.service.importing.scorings import choose_scorings
from bot.service.importing.seasons import Dated, StrayDates, settle_season_start
from bot.service.importing.which_boat import EntryList
from bot.service.importing.which_course import CourseFinder
from bot.service.results.grouping import regroup
from bot.text import Text, UserError
from model.records import Entrant, Race, Score
from storage.records import Records

MAX_BOATS = 500  # in a course's season
MAX_ENTRIES = 4 * MAX_BOATS  # ways to list them


class FileImport:
    def __init__(
        self, records: Records, source: Source, answers: Answers, findings: Findings
    ) -> None:
        self._records = records
        self._source = _with_points_settled(source, answers)
        self._answers = answers
        self._findings = findings
        self._first_position = max((race.position for race in records.races.values()), default=0)
        self._positions = count(self._first_position + 1)
        self._laid: dict[str, str] = {}  # each race's fleet

    def run(self) -> None:
        self._findings.skipped += self._source.skipped
        scorings = choose_scorings(self._records, self._source, self._answers)
        self._findings.skipped += [Skipped("scorings", fleet) for fleet in scorings.left_out]
        by_course = self._by_course(scorings.counted, scorings.divisions)
        corrected = {**self._records.habits.dates, **self._answers.dates}
        dates = FileDates(self._source, self._answers, corrected)
        for course_id, series in by_course.items():
            self._import_course(course_id, series, dates, scorings.divisions.keys())

    def _by_course(
        self, counted: Sequence[SourceSeries], divisions: dict[str, str]
    ) -> dict[str, list[SourceSeries]]:
        fleets = defaultdict(list)
        for series in counted:
            fleets[name_key(series.fleet)].append(series)
        given = self._answers.course
        if given and len(fleets) > 1 and all(s.fleet and not s.boat_class for s in counted):
            self._findings.skipped.append(Skipped("course", given))
        finder = CourseFinder(self._records, self._source, self._answers)
        by_course: dict[str, list[SourceSeries]] = defaultdict(list)
        for key, fleet in fleets.items():
            parts = [s for s in self._source.series if divisions.get(name_key(s.fleet)) == key]
            by_course[finder.course_id(fleet, only_fleet=len(fleets) == 1)] += fleet + parts
        return by_course

    def _import_course(
        self,
        course_id: str,
        all_series: Sequence[SourceSeries],
        dates: FileDates,
        divisions: Collection[str],
    ) -> None:
        records = self._records
        headed = self._headed(course_id, all_series, dates)
        races = [race for series in all_series for race in series.races]
        _check_entries(records.courses[course_id].name, races, [r for each in headed for r in each])
        entries = EntryList(records, course_id, self._source, self._answers, self._findings)
        entries.enter(races, headed[0][0].season)
        for series, bare in zip(all_series, headed, strict=True):
            incoming = Incoming(
                self._source,
                series,
                course_id,
                [
                    replace(r, results=entries.results_of(s))
                    for r, s in zip(bare, series.races, strict=True)
                ],
                [self._scores(race, entries) for race in series.races],
                {
                    entries.entry_of[e]: line
                    for e, line in series.table.items()
                    if e in entries.entry_of
                },
                dates.still_to_come(series, bare[-1]),
                division=name_key(series.fleet) in divisions,
            )
            self._lay(incoming)
        regroup(records, course_id)

    def _headed(
        self, course_id: str, all_series: Sequence[SourceSeries], dates: FileDates
    ) -> list[list[Race]]:
        """Each series' races with their season, day and label, and no results yet."""
        records = self._records
        days = [self._days(series, dates, course_id) for series in all_series]
        dated = [
            Dated(race, day)
            for series, found in zip(all_series, days, strict=True)
            for race, day in zip(series.races, found, strict=True)
            if day
        ]
        settle_season_start(records, records.courses[course_id], dated, self._source, self._answers)
        course = records.courses[course_id]
        strays = StrayDates(records, course, dated, self._source, self._answers)
        headed = []
        for series, found in zip(all_series, days, strict=True):
            published = None if any(found) else self._source.published
            races = []
            for race, written in zip(series.races, found, strict=True):
                day = written and strays.checked(race, written)
                season = course.season_of(day) if day else dates.season_of_undated(race, course)
                in_season = published and course.season_of(published) == season
                races.append(
                    self._race(course_id, race, season, day, published if in_season else None)
                )
            headed.append(races)
        return headed

    def _days(self, series: SourceSeries, dates: FileDates, course_id: str) -> list[dt.date | None]:
        days = dates.of(series, self._records.courses[course_id])
        return [self._answers.date] if days == [None] else days

    def _race(
        self,
        course_id: str,
        race: SourceRace,
        season: int,
        day: dt.date | None,
        published: dt.date | None,
    ) -> Race:
        in_file = race.row if self._source.exported else None  # where series are interleaved
        return Race(
            secrets.token_hex(6),
            course_id,
            season,
            day,
            race.label[:MAX_NAME_LENGTH].strip(),
            results=(),
            position=self._first_position + in_file if in_file else next(self._positions),
            start=race.start,
            published=published,
            publisher_ids=(race.publisher_id,) if race.publisher_id else (),
            typed=self._source.typed,
        )

    def _scores(self, race: SourceRace, entries: EntryList) -> Scores:
        """An export lists all of a race's boats under each series, with points for its own."""
        only_scored = self._source.exported and any(r.points is not None for r in race.results)
        return {
            entries.entry_of[row.entrant]: Score(row.points, row.discarded)
            for row in race.results
            if row.points is not None or not only_scored
        }

    def _lay(self, incoming: Incoming) -> None:
        if incoming.boat_class:
            _leave_other_courses(self._records, incoming, self._findings)
        shares_starts = incoming.boat_class or incoming.division
        other_fleets = {
            race_id
            for race_id, fleet in self._laid.items()
            if self._source.exported or (fleet != incoming.fleet and not shares_starts)
        }
        laying = SeriesImport(self._records, incoming, self._answers, self._findings)
        self._laid |= dict.fromkeys(laying.run(other_fleets, self._laid), incoming.fleet)


def _with_points_settled(source: Source, answers: Answers) -> Source:
    if not source.points_unsettled:
        return source
    if answers.high_points is None:
        choices = [Choice("low", Text("choice.low")), Choice("high", Text("choice.high"))]
        raise OpenQuestionError(Question("points", Text("ask.points"), choices))
    return points.settled(source, answers.high_points)


def _check_entries(course: str, written: Sequence[SourceRace], races: Sequence[Race]) -> None:
    """A quick refusal, before any boats are compared."""
    entrants: dict[int, set[Entrant]] = defaultdict(set)
    for source, race in zip(written, races, strict=True):
        entrants[race.season].update(row.entrant for row in source.results)
        if len(entrants[race.season]) > MAX_ENTRIES:
            raise too_many_boats(course, race.season)


def too_many_boats(course: str, season: int) -> UserError:
    return UserError("import.too_many_boats", course=course, season=season, limit=MAX_BOATS)


def _leave_other_courses(records: Records, incoming: Incoming, findings: Findings) -> None:
    """A class that is given another course takes its results and its series along."""
    ids = {each for race in incoming.races for each in race.publisher_ids}
    key = name_key(incoming.boat_class)
    for race in list(records.races.values()):
        if race.course_id == incoming.course_id or ids.isdisjoint(race.publisher_ids):
            continue
        staying = tuple(row for row in race.results if name_key(row.boat_class) != key)
        other_ids = tuple(each for each in race.publisher_ids if each not in ids)
        records.put(replace(race, results=staying, publisher_ids=other_ids))
        findings.races[race.id] = None
        for member in records.memberships_of(race.id):
            if not staying or name_key(records.series[member.series_id].boat_class) == key:
                del records.series_races[member.id]
                if not records.races_in(member.series_id):
                    del records.series[member.series_id]
        if not staying:
            del records.races[race.id]
