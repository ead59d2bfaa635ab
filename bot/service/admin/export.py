"""Results as CSV."""

import csv
import gzip
import io
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from bot.readers.cells import THOUSANDS, as_spreadsheet_text
from bot.readers.source import MAX_EXPORT_ROWS, MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from bot.readers.tables.export import EXPORT_COLUMNS
from bot.service.admin.exported_points import SeriesPoints
from bot.service.admin.exported_rules import rules_cell
from bot.service.admin.results import stored_races
from bot.service.context import Context
from bot.service.results.club import ClubResults
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from bot.workers.progress import step
from model.records import Result, Series

BETWEEN_SERIES = " | "


def as_csv(rows: Iterable[Iterable[object]], columns: Iterable[str], separator: str = ",") -> str:
    """Return the rows as CSV under these headings, with no cell that a spreadsheet would run."""
    text = io.StringIO()
    lines = [columns, *rows]
    safe = ([as_spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in lines)
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(safe)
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
    points_of: dict[str, SeriesPoints] = {}
    rows = (row for sheet in races for row in _rows(results, sheet, points_of))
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


def _rows(
    results: ClubResults, sheet: RaceSheet, points_of: dict[str, SeriesPoints]
) -> Iterator[Sequence[object]]:
    """Yield the export's row for each boat in a race. `points_of` keeps each series' points."""
    course = results.by_id[sheet.course.id]
    series = _series_of(results, sheet)
    names = _joined(each.name for each in series)
    scorings = _joined(rules_cell(results, each) for each in series)
    points_of |= {s.id: SeriesPoints(results, s) for s in series if s.id not in points_of}
    scored = {points_of[each.id]: points_of[each.id].in_race(sheet) for each in series}
    lines = dict(sheet.lines)
    for points, competitors in scored.items():
        for name, competitor in competitors.items():
            # A series may score a boat that the race lacks, or a second line for one that it has.
            line = lines.setdefault(name, competitor.row)
            if line.entry_id in points.second_lines:  # two rows must not be the same entry
                lines[name] = line._replace(entry_id=competitor.row.entry_id)
    cells = [points.cells(competitors, lines) for points, competitors in scored.items()]
    race = sheet.course.season_name(sheet.season), sheet.course.name, sheet.date, sheet.label
    for boat, line in lines.items():
        entrant = course.roster.entrants[line.entry_id]
        result = boat, line.code, line.place, _seconds(line), line.boat_class
        worth = _joined(each.get(boat, "") for each in cells)
        listed_as = entrant.helm, entrant.sail, entrant.name
        standing = _joined(points.standings.get(boat, "") for points in scored)
        yield *race, *result, names, worth, *listed_as, sheet.race.start, scorings, standing


def _joined(parts: Iterable[str]) -> str:
    """Return one cell with a part for each of a race's series, or an empty one if all are empty."""
    listed = list(parts)
    return BETWEEN_SERIES.join(listed) if any(listed) else ""


def _seconds(line: Result) -> str:
    """Return a corrected time in seconds, written so that `1.234` is not read as a thousand."""
    text = "" if line.seconds is None else f"{line.seconds:.6f}".rstrip("0").rstrip(".")
    return f"{text}0" if THOUSANDS.fullmatch(text) else text
