"""Results as CSV."""

import csv
import gzip
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from bot.importers.cells import THOUSANDS, as_spreadsheet_text
from bot.importers.source import MAX_EXPORT_ROWS, MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from bot.importers.tables.export import EXPORT_COLUMNS
from bot.service.admin.results import stored_races
from bot.service.context import Context
from bot.service.results.sheet import RaceSheet
from bot.text import UserError
from bot.workers.progress import step
from model.records import Result, Series, SeriesRace
from storage.records import Records

BETWEEN_SERIES = " | "


def as_csv(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> str:
    """CSV in which no cell is a formula."""
    text = io.StringIO()
    safe = ([as_spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([columns, *safe])
    return text.getvalue()


def export_csv(context: Context, course: str | None = None, season: int | None = None) -> str:
    """Every race that counts. Void races are left out, or importing the file would revive them."""
    return _csv_of(context.records, _counting(context, course, season))


def export_files(context: Context, course: str | None, season: int | None) -> dict[str, bytes]:
    """The same by file name, in as few parts as can each be uploaded again."""
    parts = list(_parts(context.records, _counting(context, course, season)))
    return {
        f"results{f'-{number}' if len(parts) > 1 else ''}.{ending}": data
        for number, (ending, data) in enumerate(parts, start=1)
    }


def _counting(context: Context, course: str | None, season: int | None) -> list[RaceSheet]:
    races = stored_races(context, course, season) if context.results.stored else []
    return sorted((sheet for sheet in races if not sheet.race.void), key=lambda race: race.season)


def _parts(records: Records, races: Sequence[RaceSheet]) -> Iterator[tuple[str, bytes]]:
    listings = Counter(member.race_id for member in records.series_races.values())
    if sum(len(race.results) * (listings[race.id] or 1) for race in races) <= MAX_EXPORT_ROWS:
        data = _csv_of(records, races).encode("utf-8-sig")  # Excel needs the byte order mark
        packed = gzip.compress(data, 6) if len(data) > MAX_FILE_BYTES else data
        if len(packed) <= MAX_FILE_BYTES and len(data) <= MAX_UNPACKED_BYTES:
            yield "csv" if packed is data else "csv.gz", packed
            return
    for half in _halves(races):
        yield from _parts(records, half)


def _halves(races: Sequence[RaceSheet]) -> list[list[RaceSheet]]:
    """Parted between courses if there are several, else between seasons, else between races."""
    for group_of in map(attrgetter, ("course", "season", "id")):
        groups = list(dict.fromkeys(map(group_of, races)))
        if earlier := set(groups[: len(groups) // 2]):
            first = [race for race in races if group_of(race) in earlier]
            return [first, [race for race in races if group_of(race) not in earlier]]
    raise UserError("file.too_many_rows", limit=MAX_EXPORT_ROWS)


def _csv_of(records: Records, races: Sequence[RaceSheet]) -> str:
    members = defaultdict(list)
    for member in sorted(
        records.series_races.values(), key=lambda m: records.series[m.series_id].name
    ):
        members[member.race_id].append(member)
    rows = (row for sheet in races for row in _rows(records, sheet, members[sheet.id]))
    with step("progress.exporting"):
        return as_csv(rows, EXPORT_COLUMNS)


def _rows(
    records: Records, sheet: RaceSheet, members: Sequence[SeriesRace]
) -> Iterator[Sequence[object]]:
    series = [records.series[member.series_id] for member in members]
    names = _joined(each.name for each in series)
    discards = _joined(map(_discards, series))
    points = [_points_by_boat(records, member) for member in members]
    race = sheet.course.season_name(sheet.season), sheet.course.name, sheet.date, sheet.label
    for boat, line in sheet.lines:
        entry = records.entries[line.entry_id]
        result = boat, line.code, line.place, _seconds(line), line.boat_class
        scored = _joined(each.get(line.entry_id, each.get(entry.boat, "")) for each in points)
        listed_as = entry.entrant.helm, entry.entrant.sail, entry.entrant.name
        yield *race, *result, names, scored, *listed_as, sheet.race.start, discards


def _joined(parts: Iterable[str]) -> str:
    listed = list(parts)
    return BETWEEN_SERIES.join(listed) if any(listed) else ""


def _points_by_boat(records: Records, member: SeriesRace) -> dict[str, str]:
    """By entry too, since a series may list a boat twice."""
    points = {e: f"{s.points:g}" for e, s in member.scores.items() if s.points is not None}
    return {records.entries[entry].boat: text for entry, text in points.items()} | points


def _discards(series: Series) -> str:
    steps = series.chosen.discards_from or series.listed.discards_from
    text = str(series.discards[max(series.discards)]) if series.discards else ""
    if steps:
        text = f"from {' '.join(map(str, steps))}"
    return f"{text} high".strip() if series.high_points else text


def _seconds(line: Result) -> str:
    text = "" if line.seconds is None else f"{line.seconds:.6f}".rstrip("0").rstrip(".")
    return f"{text}0" if THOUSANDS.fullmatch(text) else text
