"""Races that are not all there yet: half entered, or lacking a class that shares their start."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from bot.race_labels import label_key, race_number
from bot.readers.dates import full_date, split_time
from bot.readers.source import SourceRace, SourceSeries
from bot.service.context import Context
from bot.service.following import dating
from bot.service.following.reading import Read
from bot.service.programme.late_classes import MISSED_DAYS
from bot.service.results.club import CourseResults
from storage.follows import CheckProgress, Follow, Problem

MORNING = dt.time(9)  # by when a scorer who stopped halfway last night is taken to have finished
USUAL_RACES = 6  # so many of a course's latest races show its usual number of finishers


class _ClassRace(NamedTuple):
    """One class's race in a start that several classes share, with that class's series."""

    series: SourceSeries
    race: SourceRace


def hold_half_entered(context: Context, read: Read) -> list[Problem]:
    """Hold back every class's race in a start that the site says any class is still entering.

    The races in `read` are marked as incomplete. Return a problem, to tell admins if it lasts, for
    each race that is itself half entered.
    """
    problems = []
    for start in _starts(read).values():
        if all(race.complete for _, race in start):
            continue
        problems += [
            _problem(context, read, race, "notice.half_entered", [series.fleet])
            for series, race in start
            if not race.complete and not _is_given_by_an_admin(context, read, race)
        ]
        for _, race in start:
            race.complete = False
    return problems


def hold_for_late_classes(context: Context, read: Read, progress: CheckProgress) -> list[Problem]:
    """Hold back every class's race in a start for which another class has no results yet.

    The races in `read` are marked as incomplete. Return a problem for each such start. One is let
    through if it is saved already, or if an admin has said not to wait for it.
    """
    problems = []
    saved = {
        publisher_id
        for race_id in progress.race_ids & context.results.races.keys()
        for listing in context.results.sources_of(race_id).listings
        for publisher_id in listing.publisher_ids
    }
    for name, start in _starts(read).items():
        first = start[0].race
        is_settled = name in progress.excused or any(r.publisher_id in saved for _, r in start)
        if first.complete and not is_settled and (awaited := _awaited_classes(read, start)):
            for _, race in start:
                race.complete = False
            if not _is_given_by_an_admin(context, read, first):
                problem = _problem(context, read, first, "notice.class_missing", awaited)
                problems.append(problem.model_copy(update={"marks": [name]}))
    return problems


def hold_thin_races(
    context: Context, follow: Follow, read: Read, courses: Sequence[CourseResults]
) -> None:
    """Hold back, until the next morning, a race on a page with few finishers and some DNC.

    Sailwave gives DNC to every boat whose result the scorer has not yet typed in, so such a race
    may be half entered. It is marked as incomplete in `read`. `courses` show how many usually
    finish.
    """
    for series in read.source.series:
        for race in series.races:
            if race.publisher_id:  # such a site says itself whether a race is complete
                continue
            day = race.appeared or max(
                dating.days_written(context, follow, [race.date]), default=None
            )
            if not day or day > context.today:
                continue
            morning = dt.datetime.combine(day + dating.ONE_DAY, MORNING, context.settings.zone)
            if context.now < morning and _is_thin(race, series, courses):
                race.complete = False


def _is_thin(race: SourceRace, series: SourceSeries, courses: Sequence[CourseResults]) -> bool:
    """Return whether a race looks half entered: it has a DNC, and few boats have finished.

    Few is at most half of its boats, and at most half as many as usual. Other codes say nothing
    either way, as a scorer may enter a duty (OOD) or a retirement first.
    """
    if not any(row.code == "DNC" for row in race.results):
        return False
    listed = len(race.results)
    usual = [_finishers(other) for other in series.races if other is not race]
    if not usual:  # it is the first race of a series
        usual = [len(sheet.places) for course in courses for sheet in course.races[-USUAL_RACES:]]
    return _finishers(race) * 2 <= min(median(usual or [listed]), listed)


def _finishers(race: SourceRace) -> int:
    """Return how many boats finished the race."""
    return sum(row.finished for row in race.results)


def _starts(read: Read) -> dict[str, list[_ClassRace]]:
    """Return the classes' races grouped by the start that they share, by a key for that start.

    Classes may number their races apart, so a start is the day's first, second and so on. But if
    one class has R7 and R8 that day and another only R8, the second has missed the first start.
    """
    numbers = [_numbers_by_day(series) for series in read.source.series]
    starts = defaultdict(list)
    for series, own_numbers in zip(read.source.series, numbers, strict=True):
        if not series.boat_class:
            continue
        for race in series.races:
            day, _ = split_time(race.date)
            alike = (
                other[day] for other in numbers if set(own_numbers[day]) <= set(other.get(day, ()))
            )
            name = f"{day}|{max(alike, key=len).index(_number(race))}" if day else race.label
            starts[name].append(_ClassRace(series, race))
    return starts


def _numbers_by_day(series: SourceSeries) -> dict[str, list[object]]:
    """Return the numbers of a class's races on each day, in order, by the date as written."""
    numbers: dict[str, dict[object, None]] = defaultdict(dict)
    for race in series.races:
        numbers[split_time(race.date)[0]][_number(race)] = None
    return {day: list(own) for day, own in numbers.items()}


def _number(race: SourceRace) -> object:
    """Return the number in a label such as `R3 Gold`, or else the whole label.

    So the races of a class's gold and silver fleets count as one.
    """
    return race_number(race.label.rpartition(" ")[0]) or race.label


def _awaited_classes(read: Read, start: Sequence[_ClassRace]) -> list[str]:
    """Return the names of the classes whose results for this start are probably still to come.

    They have raced lately, but have neither this start nor a race on a later day.
    """
    day = full_date(start[0].race.date)
    present = {series.boat_class for series, _ in start}
    days = {
        series.boat_class: {full_date(race.date) or dt.date.min for race in series.races}
        for series in read.source.series
        if series.races
    }
    race_days = set().union(*days.values())
    return [
        name
        for name, class_days in days.items()
        if day and name not in present and max(class_days) <= day
        if sum(other > max(class_days) for other in race_days) < MISSED_DAYS
    ]


def _is_given_by_an_admin(context: Context, read: Read, race: SourceRace) -> bool:
    """Return whether an admin has pasted, uploaded or edited this race while the site lags.

    Nobody is then waiting for it, so there is nothing to tell.
    """
    course = context.results.course_titled(read.course)
    if not course:
        return False
    return any(
        stored.race.date == full_date(race.date) and not stored.race.is_fetched
        for stored in context.results.by_id[course.id].sources.values()
        if stored.is_typed or label_key(stored.race.label) == label_key(race.label)
    )


def _problem(
    context: Context, read: Read, race: SourceRace, message: str, classes: Sequence[str]
) -> Problem:
    """Return a problem to tell admins: this message, naming the race in each of these classes."""
    items = [f"{name} {race.title}".strip() for name in classes]
    day = full_date(race.date) or context.today
    return Problem(message=message, scope=read.scope, items=items, day=day)
