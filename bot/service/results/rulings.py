"""What an admin decides about a course or its boats, by a command or in answer to a question."""

from collections.abc import Iterable
from dataclasses import replace

from bot.names import short_id
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.service.results.grouping import regroup
from bot.text import UserError
from model.records import Entry, Rated, Series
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


def own_series_id(course_id: str, season: int) -> str:
    """The same before and after it is stored or named, so that buttons keep working."""
    return short_id(f"{course_id} {season}")


def is_own_series(series: Series) -> bool:
    return not series.name or series.id == own_series_id(series.course_id, series.season)


def start_seasons_in(records: Records, course_id: str, month: int) -> None:
    """Undated races stay in the season that they were given."""
    course = replace(records.courses[course_id], start_month=month)
    records.put(course)
    now_in: dict[int, int] = {}  # by season as it was: where its last race has gone
    for race in records.races_of(course_id):
        season = course.season_of(race.date) if race.date else race.season
        now_in[race.season] = max(season, now_in.get(race.season, season))
        if season != race.season:
            records.put(replace(race, season=season))
    own = {}
    for series in sorted(records.series_of(course_id), key=lambda each: each.season):
        seasons = [records.races[each.race_id].season for each in records.races_in(series.id)]
        season = min(seasons, default=now_in.get(series.season, series.season))
        records.put(replace(series, season=season))
        if series.id == own_series_id(course_id, series.season):
            own[series.id] = season
    _renumber_own_series(records, course_id, own)


def _renumber_own_series(records: Records, course_id: str, seasons: dict[str, int]) -> None:
    """Their ids follow their seasons. Of two that come to share one, the later's settings stand."""
    members = [member for series_id in seasons for member in records.races_in(series_id)]
    new_ids = {old: own_series_id(course_id, season) for old, season in seasons.items()}
    renumbered: dict[str, Series] = {}
    for old_id, new_id in new_ids.items():
        series = replace(records.series.pop(old_id), id=new_id)
        renumbered[new_id] = replace(series, table={}) if new_id in renumbered else series
    for member in members:
        del records.series_races[member.id]
    records.put(*renumbered.values())
    records.put(*(replace(member, series_id=new_ids[member.series_id]) for member in members))
