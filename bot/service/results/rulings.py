"""What an admin decides about a course or its boats, by a command or in answer to a question."""

from collections.abc import Iterable
from dataclasses import replace

from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.service.results.grouping import regroup
from bot.text import UserError
from model.records import Entry, Rated
from storage.records import Records


def settle(records: Records, entry_ids: Iterable[str], boat: str) -> None:
    """These entries are one boat, and not any other that an admin has settled."""
    for entry_id in entry_ids:
        records.put(replace(records.entries[entry_id], boat=boat, settled=True))


def keep_boats(records: Records, course_id: str) -> None:
    """After a change that is not about who is who: settle the boats that it would regroup."""
    regrouped = records.copy()
    regroup(regrouped, course_id)
    entries = records.entries_of(course_id)
    moves = [(entry.boat, regrouped.entries[entry.id].boat) for entry in entries]
    unsteady = {boat for old, new in moves if old != new for boat in (old, new)}
    records.put(*(replace(entry, settled=True) for entry in entries if entry.boat in unsteady))
    regroup(records, course_id)


def entry_ids(records: Records, entry_id: str) -> list[str]:
    """All the entries of the boat that this one belongs to."""
    entry = records.entries[entry_id]
    return [each.id for each in records.entries_of(entry.course_id) if each.boat == entry.boat]


def show_as(records: Records, lead_id: str, name: str) -> None:
    """Names that were chosen earlier still mean the boat."""
    for entry_id in entry_ids(records, lead_id):
        entry = records.entries[entry_id]
        records.put(_shown_as(entry, name if entry_id == lead_id else ""))


def _shown_as(entry: Entry, name: str) -> Entry:
    earlier = {*entry.earlier_names, entry.shown_as} - {"", name}
    return replace(entry, shown_as=name, earlier_names=tuple(sorted(earlier)))


def merge(records: Records, boat: Boat, into: Boat) -> None:
    """The caller regroups afterwards."""
    both = [*entry_ids(records, boat.lead.id), *entry_ids(records, into.lead.id)]
    settle(records, both, records.entries[into.lead.id].boat)
    show_as(records, into.lead.id, into.plain_name)


def check_never_met(course: CourseResults, boat: Boat, other: Boat) -> None:
    for sheet in course.stored:
        if boat.name in sheet.places and other.name in sheet.places:
            raise UserError("boat.finished_twice", boat=other.name, race=sheet)


def rate(records: Records, course_id: str, rated: Rated) -> None:
    """Merges, splits and renames were about the other kind of competitor, so they lapse."""
    course = records.courses[course_id]
    records.put(replace(course, rates=rated, rates_chosen=True))
    if course.rates not in (None, rated):
        for entry in records.entries_of(course_id):
            records.put(replace(_shown_as(entry, ""), boat=entry.id, settled=False))
    regroup(records, course_id)


def start_seasons_in(records: Records, course_id: str, month: int) -> None:
    """Undated races stay in the season that they were given."""
    course = replace(records.courses[course_id], start_month=month)
    records.put(course)
    for race in records.races_of(course_id):
        if race.date and race.season != course.season_of(race.date):
            records.put(replace(race, season=course.season_of(race.date)))
    for series in records.series_of(course_id):
        seasons = [records.races[each.race_id].season for each in records.races_in(series.id)]
        records.put(replace(series, season=min(seasons, default=series.season)))
