"""Results as CSV."""

import csv
import gzip
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from bot.readers.cells import THOUSANDS, as_spreadsheet_text
from bot.readers.source import MAX_EXPORT_ROWS, MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from bot.readers.tables.export import EXPORT_COLUMNS, NOT_SCORED, WORKED_OUT, goes_without_saying
from bot.service.admin.exported_rules import rules_cell
from bot.service.admin.results import stored_races
from bot.service.context import Context
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.combining import by_boat
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from bot.workers.progress import step
from model.records import Result, Score, Series, SeriesRace

AWARDED = "AP"  # the code for points with no finish
BETWEEN_SERIES = " | "


def as_csv(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> str:
    """Return the rows as CSV under these headings, with no cell that a spreadsheet would run."""
    text = io.StringIO()
    safe = ([as_spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([columns, *safe])
    return text.getvalue()


def export_csv(context: Context, course: str | None = None, season: int | None = None) -> str:
    """Return the results as CSV, with a row for each boat in each race.

    Void races are left out, or importing the file would revive them.
    """
    return _csv_of(context.results, _counting(context, course, season))


def export_files(context: Context, course: str | None, season: int | None) -> dict[str, bytes]:
    """Return the export's files by name, in as few parts as can each be uploaded again."""
    parts = list(_parts(context.results, _counting(context, course, season)))
    return {
        f"results{f'-{number}' if len(parts) > 1 else ''}.{ending}": data
        for number, (ending, data) in enumerate(parts, start=1)
    }


def _counting(context: Context, course: str | None, season: int | None) -> list[RaceSheet]:
    """Return the races to export, which are those that are not void, earliest season first."""
    races = stored_races(context, course, season) if context.results.all_courses else []
    return sorted((sheet for sheet in races if not sheet.race.void), key=lambda race: race.season)


def _parts(results: ClubResults, races: Sequence[RaceSheet]) -> Iterator[tuple[str, bytes]]:
    """Yield a file ending and the bytes for each part, halving the races until a part is small.

    A part that is too large to upload as it is, but small enough once packed, is packed.
    """
    series = (_series_of(results, race) for race in races)
    rows = sum(
        len(race.results) * (len(each) or 1) for race, each in zip(races, series, strict=True)
    )
    if rows <= MAX_EXPORT_ROWS:
        data = _csv_of(results, races).encode("utf-8-sig")  # Excel needs the byte order mark
        packed = gzip.compress(data, 6) if len(data) > MAX_FILE_BYTES else data
        if len(packed) <= MAX_FILE_BYTES and len(data) <= MAX_UNPACKED_BYTES:
            yield "csv" if packed is data else "csv.gz", packed
            return
    for half in _halves(races):
        yield from _parts(results, half)


def _halves(races: Sequence[RaceSheet]) -> list[list[RaceSheet]]:
    """Return the races in two parts: by course if there are several, else by season or race."""
    for group_of in map(attrgetter, ("course", "season", "id")):
        groups = list(dict.fromkeys(map(group_of, races)))
        if earlier := set(groups[: len(groups) // 2]):
            first = [race for race in races if group_of(race) in earlier]
            return [first, [race for race in races if group_of(race) not in earlier]]
    raise UserError("file.too_many_rows", limit=MAX_EXPORT_ROWS)


def _csv_of(results: ClubResults, races: Sequence[RaceSheet]) -> str:
    """Return the export's CSV for these races."""
    rows = (row for sheet in races for row in _rows(results, sheet))
    with step("progress.exporting"):
        return as_csv(rows, EXPORT_COLUMNS)


def _series_of(results: ClubResults, sheet: RaceSheet) -> list[Series]:
    """Return the series that a race counts in, by name.

    The course's own series is left out unless it has a name, rules or an admin's points to state.
    """
    course = results.by_id[sheet.course.id]
    found = [course.series[member.series_id] for member in course.memberships[sheet.id]]
    own = course.own_series(sheet.season)
    is_in_own = all(series.boat_class for series in found)
    has_points = any(each.points is not None for each in sheet.race.corrections)
    if is_in_own and own not in found and (own.name or rules_cell(results, own) or has_points):
        found.append(own)
    return sorted(found, key=lambda series: series.name)


def _member(course: CourseResults, series: Series, sheet: RaceSheet) -> SeriesRace:
    """Return a race as one series scores it. In no publication, it has only an admin's points."""
    if member := course.members.get(series.id, {}).get(sheet.id):
        return member
    given = {course.boat_names[each.entry_id]: each.points for each in sheet.race.corrections}
    scores = {line.entry_id: Score(given.get(boat)) for boat, line in sheet.results.items()}
    return SeriesRace(series.id, sheet.id, sheet.label, scores, tuple(sheet.results.values()))


def _rows(results: ClubResults, sheet: RaceSheet) -> Iterator[Sequence[object]]:
    """Yield the export's row for each boat in a race."""
    course = results.by_id[sheet.course.id]
    series = _series_of(results, sheet)
    names = _joined(each.name for each in series)
    scorings = _joined(rules_cell(results, each) for each in series)
    members = [_member(course, each, sheet) for each in series]
    scored = [by_boat(each.results, course.boat_names) for each in members]
    # A series may go on listing a boat that another source has replaced in the race.
    lines = dict(sheet.lines)
    for boat, line in (each for own in scored for each in own.items()):
        lines.setdefault(boat, Result(line.entry_id, AWARDED if line.finished else line.code))
    points = [_points(course, *each, lines) for each in zip(members, scored, strict=True)]
    race = sheet.course.season_name(sheet.season), sheet.course.name, sheet.date, sheet.label
    for boat, line in lines.items():
        entrant = course.roster.entrants[line.entry_id]
        result = boat, line.code, line.place, _seconds(line), line.boat_class
        worth = _joined(each.get(boat, "") for each in points)
        listed_as = entrant.helm, entrant.sail, entrant.name
        yield *race, *result, names, worth, *listed_as, sheet.race.start, scorings


def _joined(parts: Iterable[str]) -> str:
    """Return one cell with a part for each of a race's series, or an empty one if all are empty."""
    listed = list(parts)
    return BETWEEN_SERIES.join(listed) if any(listed) else ""


def _points(
    course: CourseResults,
    member: SeriesRace,
    scored: Mapping[str, Result],
    every_line: Mapping[str, Result],
) -> dict[str, str]:
    """Return one series' `points` cells for a race, by boat. A boat that is left out has none.

    `scored` are the series' lines in the race, and `every_line` those of all the race's rows.
    """
    points = {boat: member.scores[line.entry_id].points for boat, line in scored.items()}
    if len(points) == len(every_line) and all(each is None for each in points.values()):
        return {}
    cells = {boat: f"{each:g}" for boat, each in points.items() if each is not None}
    has_points = bool(cells)
    with_points = course.worked_out(_boats_with_points, member.series_id)
    for boat in every_line.keys() - cells.keys():
        is_taken_as_scored = goes_without_saying(every_line[boat].code, boat in with_points)
        if boat in scored and not (has_points and is_taken_as_scored):
            cells[boat] = WORKED_OUT
        elif boat not in scored and is_taken_as_scored:
            cells[boat] = NOT_SCORED
    return cells


def _boats_with_points(course: CourseResults, series_id: str) -> set[str]:
    """Return the boats that a series gives points in any race that is not void."""
    return {
        course.boat_names[entry_id]
        for race_id, member in course.members.get(series_id, {}).items()
        if not course.sources[race_id].race.void
        for entry_id, score in member.scores.items()
        if score.points is not None
    }


def _seconds(line: Result) -> str:
    """Return a corrected time in seconds, written so that `1.234` is not read as a thousand."""
    text = "" if line.seconds is None else f"{line.seconds:.6f}".rstrip("0").rstrip(".")
    return f"{text}0" if THOUSANDS.fullmatch(text) else text
