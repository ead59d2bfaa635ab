"""One file through the stages: its courses, their days and boats, and then each of its series."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.names import MAX_NAME_LENGTH, free_id, name_key
from bot.readers.source import Skipped, Source, SourceRace, SourceSeries
from bot.service.importing.boats.which_boat import EntryList
from bot.service.importing.courses.scorings import sort_scorings
from bot.service.importing.courses.which_course import CourseFinder
from bot.service.importing.days.dating import FileDates
from bot.service.importing.days.seasons import Dated, StrayDates, settle_season_start
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.pending import Pending
from bot.service.importing.review import boat_questions
from bot.service.importing.stating.listings import CourseIntake
from bot.service.results.combining import is_timed
from bot.text import UserError
from model.records import Entrant, Score
from storage.decisions import CourseSetting, FileHabits
from storage.records import Author, Edition, Listing

MAX_BOATS = 500  # in a course's season
MAX_ENTRIES = 4 * MAX_BOATS  # ways to list them


class DatedRace(NamedTuple):
    """A race as it was read, and its listing with a season and a day but no results yet."""

    race: SourceRace
    listing: Listing


class FileIntake:
    """Adds a record to the pending change for everything that one file holds."""

    def __init__(self, pending: Pending, source: Source) -> None:
        self._pending = pending
        self._source = source
        self._answers = pending.answers
        self._scorings = sort_scorings(pending.results, source, pending.answers)
        families = pending.results.families
        self._race_ids = set(families.race_ids_ever)

    def run(self) -> None:
        pending = self._pending
        pending.findings.skipped += self._source.skipped
        pending.findings.skipped += [
            Skipped("scorings", f) for f in sorted(self._scorings.left_out)
        ]
        if picked := set(map(name_key, self._scorings.picked)).difference(
            pending.results.habits.scorings
        ):
            pending.state(FileHabits(scorings=tuple(sorted(picked))))
        by_course = CourseFinder(pending, self._source, self._scorings).series_by_course()
        dates = FileDates(self._source, self._answers, pending.results.habits.dates)
        for course_id, all_series in by_course.items():
            self._take_course(course_id, all_series, dates)

    def _take_course(
        self, course_id: str, all_series: Sequence[SourceSeries], dates: FileDates
    ) -> None:
        pending = self._pending
        dated_series = self._date_races(course_id, all_series, dates)
        dated_races = [each for _, own in dated_series for each in own]
        if not dated_races:
            return
        course = pending.results.by_id[course_id]
        if self._answers.rate and (course.course.rates, course.course.rates_chosen) != (
            self._answers.rate,
            True,
        ):
            pending.state(CourseSetting(course_id, rates=self._answers.rate))
            course = pending.results.by_id[course_id]
        _check_entries(course.name, dated_races)
        entries = EntryList(pending, course, self._source)
        entries.enter([race for race, _ in dated_races], dated_races[0].listing.season)
        incoming = [self._incoming(series, own, entries, dates) for series, own in dated_series]
        trial = entries.settle([listing for each in incoming for listing in each.listings])
        intake = CourseIntake(pending, course, trial.roster.boat_of)
        begun = len(pending.records)
        for (series, own), each in zip(dated_series, incoming, strict=True):
            shares_starts = bool(series.boat_class) or series.fleet in self._scorings.divisions
            intake.take(each, [race for race, _ in own], shares_starts)
        if self._source.exported:  # whose series are interleaved
            rows = {id(race): race.row or 0 for race, _ in dated_races}
            first_row = {key: rows.get(id(w[0]), 0) for key, w in pending.findings.written.items()}
            race_ids = pending.before.families.race_ids
            pending.sort_since(begun, lambda each: first_row[race_ids.now(each.race_id)])
        pending.state_entries_since(begun, entries.entry_of.values())
        pending.state(*boat_questions.named_placeholders(trial, pending.findings))

    def _date_races(
        self, course_id: str, all_series: Sequence[SourceSeries], dates: FileDates
    ) -> list[tuple[SourceSeries, list[DatedRace]]]:
        """Each series' races with their season, day and label, but for any that are held."""
        pending = self._pending
        course = pending.results.by_id[course_id]
        days = [dates.of(self._readable(series, dates), course.course) for series in all_series]
        dated = [Dated(race, day) for own in days for race, day in own if day]
        if month := settle_season_start(course, dated, self._source, self._answers):
            pending.state(CourseSetting(course_id, start_month=month))
            course = pending.results.by_id[course_id]
        strays = StrayDates(course, dated, self._source, self._answers)
        dated_series = []
        for series, own in zip(all_series, days, strict=True):
            published = None if any(race.date for race, _ in own) else self._source.published
            dated_races = []
            for race, stated_day in own:
                with pending.holding(race):
                    day = stated_day and strays.checked(race, stated_day)
                    season = (
                        course.course.season_of(day)
                        if day
                        else dates.season_of_undated(race, course.course)
                    )
                    in_season = published and course.course.season_of(published) == season
                    listing = self._listing(
                        course_id, race, season, day, published if in_season else None
                    )
                    dated_races.append(DatedRace(race, listing))
            if dated_races:
                dated_series.append((series, dated_races))
        return dated_series

    def _readable(self, series: SourceSeries, dates: FileDates) -> list[SourceRace]:
        readable = []
        for race in series.races:
            with self._pending.holding(race):
                dates.require_readable(race)
                readable.append(race)
        return readable

    def _listing(
        self,
        course_id: str,
        race: SourceRace,
        season: int,
        day: dt.date | None,
        published: dt.date | None,
    ) -> Listing:
        label = race.label[:MAX_NAME_LENGTH].strip()
        race_id = free_id(f"{course_id} {season} {day} {label} {race.row}", self._race_ids)
        self._race_ids.add(race_id)
        author: Author = "site" if self._pending.draft.site else "file"
        is_written = bool(race.date) or self._source.typed
        return Listing(
            race_id,
            course_id,
            race_id,
            season,
            label,
            results=(),
            date=day if is_written else None,
            assumed_date=None if is_written else day,
            start=race.start,
            published=published,
            publisher_ids=(race.publisher_id,) if race.publisher_id else (),
            author="paste" if self._source.typed else author,
        )

    def _incoming(
        self,
        series: SourceSeries,
        dated_races: Sequence[DatedRace],
        entries: EntryList,
        dates: FileDates,
    ) -> Incoming:
        listings = [_filled(listing, race, entries) for race, listing in dated_races]
        title = series.title.replace("|", "/")[: MAX_NAME_LENGTH - 20].strip()
        if series.fleet in self._scorings.divisions:
            title = f"{title}, {series.fleet.replace('|', '/')}".strip(", ")[:MAX_NAME_LENGTH]
        classes = {line.boat_class for listing in listings for line in listing.results}
        is_exported_class = self._source.exported and series.title in classes
        entry_of = entries.entry_of
        is_whole = len(dated_races) == len(series.races)
        table = series.table.items() if is_whole else ()
        edition = Edition(
            publication_id="",
            sailed=0,
            course_id=listings[0].course_id,
            title=name_key(series.title),
            name=title,
            fleet=series.fleet,
            boat_class=series.title if is_exported_class else series.boat_class,
            timed=any(is_timed(listing.results) for listing in listings),
            high_points=series.high_points,
            table={entry_of[entrant].id: line for entrant, line in table if entrant in entry_of},
            ranked_on=series.ranked_on,
            discards=series.discards if is_whole else None,
            rules=series.rules,
            race_days=dates.still_to_come(series, listings[-1].day),
        )
        return Incoming(edition, listings, self._source.is_page, self._source.exported)


def _filled(listing: Listing, race: SourceRace, entries: EntryList) -> Listing:
    results = entries.results_of(race)
    scores = {
        entries.entry_of[row.entrant].id: Score(row.points, row.discarded) for row in race.results
    }
    if all(score.points is None for score in scores.values()):
        return replace(listing, results=results)
    return replace(
        listing, results=results, scores=tuple(scores[line.entry_id] for line in results)
    )


def _check_entries(course: str, dated_races: Sequence[DatedRace]) -> None:
    """A quick refusal, before any boats are compared."""
    entrants: dict[int, set[Entrant]] = defaultdict(set)
    for race, listing in dated_races:
        entrants[listing.season].update(row.entrant for row in race.results)
        if len(entrants[listing.season]) > MAX_ENTRIES:
            raise too_many_boats(course, listing.season)


def too_many_boats(course: str, season: int) -> UserError:
    return UserError("import.too_many_boats", course=course, season=season, limit=MAX_BOATS)
