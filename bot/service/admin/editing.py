"""Correcting one boat's result, or a race's date or label."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.names import MAX_NAME_LENGTH, tidy
from bot.readers import cells
from bot.service.admin.proposals import Proposal, carried_out
from bot.service.admin.results import find_races, one_race, one_start
from bot.service.context import Context
from bot.service.forecasts.when import When, day_in_season
from bot.service.importing.boats.which_boat import new_entry
from bot.service.results.boats import BoatIndex
from bot.service.results.changes import RaceChange, race_change
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.erased import erased_entry
from bot.service.results.sheet import RaceSheet, check_comparable
from bot.text import UserError
from model.finishing import all_timed, allows_finish
from model.records import Correction, Entrant, Entry, Result
from storage.decisions import RaceEdit
from storage.ledger import Record

MAX_POINTS = 100_000


@dataclass(frozen=True)
class Wanted:
    """An edit as it was typed. None leaves that part alone."""

    boat: str | None = None
    code: str | None = None
    place: int | None = None
    time: str | None = None
    points: float | None = None
    remove: bool = False
    new: bool = False  # the boat is not one that the course has
    date: str | None = None
    label: str | None = None

    @property
    def result_parts(self) -> int:
        """Return how many of code, place, time and points are given."""
        return sum(part is not None for part in (self.code, self.place, self.time, self.points))

    @property
    def holds_for_every_scoring(self) -> bool:
        """Return whether it is only a code or a date, which all scorings of a start share."""
        own_parts = self.place, self.time, self.points, self.label
        return not self.remove and all(part is None for part in own_parts)


class Edited(NamedTuple):
    """What an edit has changed."""

    before: RaceSheet | None
    after: RaceSheet
    other_scorings: list[RaceChange]  # of the same start, where they changed too
    still_unplaced: list[RaceSheet]  # those that have no place or time for a reinstated boat


@carried_out
def edit_race(context: Context, typed: str, when: When, wanted: Wanted) -> Proposal[Edited]:
    """Correct a race. A code or a date also holds for the same start on sibling courses."""
    _check(wanted)
    results = context.results
    sheet = _race_meant(results, find_races(context, typed, when), wanted)
    course = results.by_id[sheet.course.id]
    entries = [_entry_meant(results, course, sheet, wanted)] if wanted.boat else []
    edit = RaceEdit(
        sheet.id,
        tuple(_correction(course, sheet, entry, wanted) for entry in entries),
        _new_day(context, sheet, wanted.date, when) if wanted.date else None,
        tidy(wanted.label or "")[:MAX_NAME_LENGTH].strip() or None,
        for_every_scoring=True,
    )
    records: list[Record] = [*entries, edit]
    after = context.after(records)
    change = race_change(results, after, sheet.id)
    check_comparable(change.after)
    others = [race_change(results, after, other.id) for other in results.other_scorings(sheet.id)]
    changed = [other for other in others if not other.is_same]
    if change.is_same and not changed and wanted.points is None:
        # An admin may be repeating on this course what they have just entered on its sibling.
        if all(earlier.race_id == sheet.id for earlier in course.sources[sheet.id].edits):
            raise UserError("edit.same")
        records = []
    names = [course.boat_names.get(entry.id, entry.entrant.shown) for entry in entries]
    unplaced = [other.after for other in others if _lacks_finish(other.after, change, names)]
    edited = Edited(change.before, change.after, changed, unplaced)
    return Proposal("edit", " ".join([sheet.title, *names]), records, edited)


def _race_meant(results: ClubResults, found: Sequence[RaceSheet], wanted: Wanted) -> RaceSheet:
    """Return which of the races that fit is to be edited. If it could be several, raise that."""
    if wanted.boat and not wanted.new:
        found = _on_courses_with_boat(results, found, tidy(wanted.boat)) or found
    return one_start(results, found) if wanted.holds_for_every_scoring else one_race(found)


def _on_courses_with_boat(
    results: ClubResults, races: Sequence[RaceSheet], typed: str
) -> list[RaceSheet]:
    """Return those of the races whose course has, in that season, a boat that the text names.

    The races that list her come first.
    """
    seasons = {(race.course.id, race.season) for race in races}
    boats = frozenset(
        results.by_id[course_id].boats[name]
        for course_id, season in seasons
        for race in results.by_id[course_id].all_races
        if race.season == season
        for name in race.results
    )
    names = {boat.course.id: boat.name for boat in BoatIndex(boats).match(typed)}
    fitting = [race for race in races if race.course.id in names]
    return sorted(fitting, key=lambda race: names[race.course.id] not in race.results)


def _lacks_finish(other: RaceSheet, change: RaceChange, boats: Sequence[str]) -> bool:
    """Return whether an edit gave a boat her finish back, while the `other` scoring has none."""
    finished_before = change.before.places if change.before else {}
    reinstated = set(boats) & change.after.places.keys() - finished_before.keys()
    return any(boat in other.results and boat not in other.places for boat in reinstated)


def _check(wanted: Wanted) -> None:
    """Raise an error if the edit's parts do not go together, or a number is impossible."""
    about_a_boat = wanted.result_parts or wanted.remove
    if not about_a_boat and (wanted.boat or not (wanted.date or wanted.label)):
        raise UserError("edit.nothing")
    if about_a_boat and not wanted.boat:
        raise UserError("edit.no_boat")
    if wanted.remove and wanted.result_parts:
        raise UserError("edit.remove_alone")
    if wanted.place is not None and wanted.place < 1:
        raise UserError("edit.bad_number", value=str(wanted.place))
    if wanted.points is not None and not 0 <= wanted.points <= MAX_POINTS:
        raise UserError("edit.bad_number", value=str(wanted.points))


def _entry_meant(
    results: ClubResults, course: CourseResults, sheet: RaceSheet, wanted: Wanted
) -> Entry:
    """Return the typed boat's entry in the race, or else on the course, or else a new one."""
    typed = tidy(wanted.boat or "")
    in_race = BoatIndex(course.boats[name] for name in sheet.results)
    index = in_race if in_race.match(typed) and not course.index.called(typed) else course.index
    if not index.called(typed) and (wanted.new or not index.complete(typed)):
        if len(typed) > MAX_NAME_LENGTH:
            raise UserError("boat.bad_name", limit=MAX_NAME_LENGTH)
        return erased_entry(results, course, new_entry(course, Entrant(typed)))
    if not index.match(typed):
        close = [boat.name for boat in index.complete(typed)[:5]]
        raise UserError("edit.near_miss", value=typed[:100], boats=close)
    boat = index.one(typed)
    line = sheet.results.get(boat.name)
    return next(entry for entry in boat.entries if not line or entry.id == line.entry_id)


def _correction(
    course: CourseResults, sheet: RaceSheet, entry: Entry, wanted: Wanted
) -> Correction:
    """Return the correction that the edit makes to this entry, or raise why it cannot."""
    boat = course.boat_names.get(entry.id, "")
    line = sheet.results.get(boat)
    if wanted.remove and not line:
        raise UserError("edit.not_in_race", boat=wanted.boat, race=sheet)
    correction = Correction(
        entry.id,
        _code(wanted.code),
        wanted.place,
        _seconds(wanted.time),
        wanted.points,
        wanted.remove,
        _last_class(course, sheet, boat),
    )
    _check_it_can_be_placed(correction, line or Result(entry.id), sheet, listed=bool(line))
    gets_a_finish = correction.place or correction.seconds
    if line and correction.code is None and gets_a_finish and not allows_finish(line.code):
        return replace(correction, code="")  # so that she is reinstated in every scoring
    return correction


def _last_class(course: CourseResults, sheet: RaceSheet, boat: str) -> str:
    """Return the class that the boat last sailed in, if this race has it, or else no class."""
    classes = {line.boat_class for line in sheet.results.values()}
    sailed = (
        race.results[boat].boat_class for race in reversed(course.races) if boat in race.results
    )
    last = next(sailed, "")
    return last if last in classes else ""


def _code(typed: str | None) -> str | None:
    """Return the code that was typed, or None if none was. FIN gives an empty code, a finish."""
    if typed is None:
        return None
    code = cells.read_code(tidy(typed))
    if code and code not in cells.KNOWN_CODES:
        raise UserError("edit.bad_code", value=typed[:40], codes=sorted(cells.KNOWN_CODES))
    return code


def _seconds(typed: str | None) -> float | None:
    """Return the corrected time that was typed, in seconds, or None if none was."""
    if typed is None:
        return None
    try:
        seconds, _ = cells.read_time(tidy(typed))
    except ValueError:
        seconds = None
    if not seconds:
        raise UserError("edit.bad_time", value=typed[:40])
    return seconds


def _check_it_can_be_placed(
    correction: Correction, line: Result, sheet: RaceSheet, listed: bool
) -> None:
    """Raise an error if the correction leaves a finisher with no place, or places a DSQ."""
    if correction.code and not allows_finish(correction.code):
        if correction.place:
            raise UserError("edit.code_and_place", code=correction.code)
        return
    stays_as_it_is = listed and correction.code is None and correction.seconds is None
    on_time = (correction.seconds or line.seconds) and all_timed(sheet.results.values())
    if not (correction.place or line.finished or on_time or stays_as_it_is):
        raise UserError("edit.needs_place")


def _new_day(context: Context, sheet: RaceSheet, typed: str, when: When) -> dt.date:
    """Return the date that was typed for the race, which must not be in the future."""
    day = day_in_season(typed, sheet.course, sheet.season, when.date_order)
    if day > context.today:
        raise UserError("date.future", date=day)
    return day
