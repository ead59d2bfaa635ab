"""Correcting one boat's result, or a race's date or label."""

from dataclasses import dataclass, replace

from bot.importers import cells
from bot.names import MAX_NAME_LENGTH, tidy
from bot.service.admin.results import one_race
from bot.service.context import Context
from bot.service.forecasts.when import When, day_in_season
from bot.service.importing.laying.labelling import Labels
from bot.service.importing.which_boat import add_entry
from bot.service.results.boats import BoatIndex
from bot.service.results.changes import RaceChange
from bot.service.results.club import CourseResults
from bot.service.results.corrections import as_they_stand, corrected, with_more
from bot.service.results.rescoring import rescore
from bot.service.results.rulings import keep_boats
from bot.service.results.sheet import RaceSheet, check_comparable
from bot.text import UserError
from model.finishing import all_timed, allows_finish
from model.records import Correction, Entrant, Heading, Race, Result
from storage.records import Records

MAX_POINTS = 100_000


@dataclass(frozen=True)
class Wanted:
    """As typed. None leaves that part alone."""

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
        return sum(part is not None for part in (self.code, self.place, self.time, self.points))


async def edit_race(context: Context, typed: str, when: When, wanted: Wanted) -> RaceChange:
    _check(wanted)
    sheet = one_race(context, typed, when)
    course = context.results.stored[sheet.course.name]
    records = context.records.copy()
    race = sheet.race
    if wanted.boat:
        race = _with_result(records, course, sheet, wanted)
    if wanted.date or wanted.label:
        race = _with_heading(context, race, when, wanted)
    if race != sheet.race:
        records.put(replace(race, saved=context.stamp))
        keep_boats(records, course.id)
    after = CourseResults(records, course.course)
    check_comparable(after.sheet(race))
    change = RaceChange(after.sheet(sheet.race), after.sheet(race))
    if change.is_same and wanted.points is None:
        raise UserError("edit.same")
    await context.change_to(records, "edit", f"{sheet.title} {tidy(wanted.boat or '')}".strip())
    return change


def _check(wanted: Wanted) -> None:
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


def _with_result(records: Records, course: CourseResults, sheet: RaceSheet, wanted: Wanted) -> Race:
    line = _line_of(records, course, sheet, wanted)
    listed = line in sheet.race.results
    if wanted.remove and not listed:
        raise UserError("edit.not_in_race", boat=wanted.boat, race=sheet)
    correction = Correction(
        line.entry_id,
        _code(wanted.code),
        wanted.place,
        _seconds(wanted.time),
        wanted.points,
        wanted.remove,
    )
    _check_it_can_be_placed(correction, line, sheet, listed)
    boat_of = records.boats_by_entry(course.id)
    entered = sheet.race if listed else replace(sheet.race, results=(*sheet.race.results, line))
    race = corrected(entered, [correction], boat_of)
    corrections = as_they_stand(with_more(race.corrections, [correction]), race)
    rescore(records, sheet.race, race, [correction])
    return replace(race, corrections=corrections)


def _line_of(records: Records, course: CourseResults, sheet: RaceSheet, wanted: Wanted) -> Result:
    """The boat's line in the race, or an empty one in the class that it last sailed in."""
    typed = tidy(wanted.boat or "")
    in_race = BoatIndex(course.boats[name] for name in sheet.results)
    index = in_race if in_race.match(typed) and not course.index.called(typed) else course.index
    if not course.index.called(typed) and (wanted.new or not index.complete(typed)):
        if len(typed) > MAX_NAME_LENGTH:
            raise UserError("boat.bad_name", limit=MAX_NAME_LENGTH)
        number = records.entries_of(course.id)[-1].number + 1
        return Result(add_entry(records, course.id, Entrant(typed), number).id)
    if not index.match(typed):
        close = [boat.name for boat in index.complete(typed)[:5]]
        raise UserError("edit.near_miss", value=typed[:100], boats=close)
    boat = index.one(typed)
    if boat.name in sheet.results:
        return sheet.results[boat.name]
    classes = {line.boat_class for line in sheet.results.values()}
    sailed = [
        race.results[boat.name].boat_class for race in course.races if boat.name in race.results
    ]
    return Result(boat.lead.id, boat_class=sailed[-1] if sailed[-1] in classes else "")


def _code(typed: str | None) -> str | None:
    """FIN takes a code away."""
    if typed is None:
        return None
    code = cells.read_code(tidy(typed))
    if code and code not in cells.KNOWN_CODES:
        raise UserError("edit.bad_code", value=typed[:40], codes=sorted(cells.KNOWN_CODES))
    return code


def _seconds(typed: str | None) -> float | None:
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
    if correction.code and not allows_finish(correction.code):
        if correction.place:
            raise UserError("edit.code_and_place", code=correction.code)
        return
    stays_as_it_is = listed and correction.code is None and correction.seconds is None
    on_time = (correction.seconds or line.seconds) and all_timed(sheet.results.values())
    if not (correction.place or line.finished or on_time or stays_as_it_is):
        raise UserError("edit.needs_place")


def _with_heading(context: Context, race: Race, when: When, wanted: Wanted) -> Race:
    course = context.records.courses[race.course_id]
    published_as = race.corrections.published_as or Heading(race.date, race.label)
    race = replace(race, corrections=replace(race.corrections, published_as=published_as))
    if wanted.label:
        race = replace(race, label=tidy(wanted.label)[:MAX_NAME_LENGTH].strip())
    if wanted.date:
        day = day_in_season(wanted.date, course, race.season, when.date_order)
        if day > context.today:
            raise UserError("date.future", date=day)
        race = replace(race, date=day, season=course.season_of(day), published=None)
    return Labels(context.records.races_of(course.id)).told_apart(race)
