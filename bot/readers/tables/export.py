"""fleetodds' own export. It was checked when it was saved, so nothing in it is reinterpreted."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, repeat
from math import inf, isclose
from typing import NamedTuple

from bot.names import name_key
from bot.readers import cells
from bot.readers.dates import time_of_day
from bot.readers.headings import Header, heading_key
from bot.readers.rows import Row, read_cell
from bot.readers.source import Source, SourceRace, SourceResult, SourceSeries
from bot.text import UserError
from model.records import Entrant, Placing, SeriesRules

RESULT_COLUMNS = (
    "season", "course", "date", "race", "boat", "status", "place", "corrected_seconds", "class",
)  # fmt: skip
EXPORT_COLUMNS = (
    *RESULT_COLUMNS, "series", "points", "helm", "sail", "boat_name", "start", "discards",
    "standing",
)  # fmt: skip
WORKED_OUT = "auto"  # in place of points, for a boat that its series scores under Appendix A
NOT_SCORED = "none"  # likewise, for a result that its series leaves out and may seem to have
_ROLES = {heading_key(name): name for name in EXPORT_COLUMNS}
_TELLTALE_KEYS = frozenset(map(heading_key, (*RESULT_COLUMNS, "boat_name")))
_RACE = ("course", "date", "race", "start", "series")
_BAR = re.compile(r"(?:^| )\|(?= |$)")
_DISCARDS = re.compile(
    r"(?:(\d{1,4})(?:[.,]0+)?)? ?(none|from(?: \d{1,4})*)? ?(high)? ?(starters)?"
)


def is_export(headings: Sequence[str]) -> bool:
    """Return whether these are the headings of fleetodds' own export.

    An admin may have deleted some columns, or kept them all and tidied `boat_name` to `Boat Name`.
    """
    if {"boat", "boat_name", "corrected_seconds"} <= {cell.casefold() for cell in headings}:
        return True
    return _TELLTALE_KEYS.issubset(map(heading_key, headings))


def is_old_export(headings: Sequence[str]) -> bool:
    """Return whether these are exactly the nine headings of an export that has no series."""
    return tuple(headings) == RESULT_COLUMNS


def goes_without_saying(code: str, has_other_points: bool) -> bool:
    """Return whether an exported result counts in a series although its points cell is blank.

    It does if it has a code other than DNC, such as an admin's DSQ, and `has_other_points` says
    that the boat has points in that series' other races.
    """
    return has_other_points and code not in ("", "DNC")


class _Scored(NamedTuple):
    """One exported race, with the series that it is in and each boat's points in them.

    `points` has a dict for each of the race's results, whose keys are indexes into `series`.
    """

    race: SourceRace
    points: list[dict[int, float | str]]
    series: list[SourceSeries]


class _Standing(NamedTuple):
    """A boat's line in a table that the club ranks in its own way."""

    placing: Placing
    points_sum: float  # of her races, when they were exported
    ranked_on: str


def read_export(top: Row, rows: Sequence[Row]) -> Source:
    """Return the series in fleetodds' own export, from its headings and the rows under them."""
    keys = enumerate(map(heading_key, top.cells))
    header = Header(top.cells, {_ROLES[key]: at for at, key in keys if key in _ROLES}, {})
    races: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        if len(row.cells) > top.width:
            raise UserError("row.too_wide", row=row.number)
        if row.cells != top.cells:
            races.setdefault(_race_key(header, row), []).append(row)
    all_series: dict[tuple[object, ...], SourceSeries] = {}
    entrant = cache(Entrant)
    scored = []
    standings: dict[int, dict[Entrant, _Standing]] = defaultdict(dict)  # by the series' `id`
    for own_rows in races.values():
        first = next((row for row in own_rows if header.cell(row.cells, "season")), own_rows[0])
        course, date, label, start, titles = (header.cell(first.cells, role) for role in _RACE)
        season = read_cell(cells.read_season, header, first, header.columns.get("season"))
        race = SourceRace(str(label), str(date), time_of_day(start), season, row=first.number)
        for row in own_rows:
            names = (str(header.cell(row.cells, r)) for r in ("boat_name", "helm", "sail", "boat"))
            race.results.append(_result(header, row, entrant(*names)))
        _check_boats(race.results, own_rows)
        points = [read_cell(_points, header, r, header.columns.get("points")) for r in own_rows]
        scorings = read_cell(_scorings, header, first, header.columns.get("discards"))
        series = []
        for title, scoring in zip(_parts(titles), chain(scorings, repeat(None)), strict=False):
            fresh = replace(scoring or SourceSeries([]), races=[], fleet=str(course), title=title)
            series.append(all_series.setdefault((name_key(course), season, name_key(title)), fresh))
        scored.append(_Scored(race, points, series))
        for row, result in zip(own_rows, race.results, strict=True):
            in_tables = read_cell(_standings, header, row, header.columns.get("standing"))
            for ranked, standing in zip(series, in_tables, strict=False):
                if standing:
                    standings[id(ranked)][result.entrant] = standing
    unnamed = _share_out(scored)
    for ranked in all_series.values():
        _give_table(ranked, standings[id(ranked)])
    return Source([*all_series.values(), *unnamed], exported=True)


def _give_table(series: SourceSeries, standings: Mapping[Entrant, _Standing]) -> None:
    """Give a series the club's own ranks, if every boat still has the points that they rest on.

    An admin may have mended a result in the file, and the table must then be worked out afresh.
    """
    if not standings:
        return
    sums: dict[str, float] = defaultdict(float)
    for race in series.races:
        for result in race.results:
            sums[result.entrant.team] += result.points or 0
    # A boat has one line, although her races may list her with several helms or spellings.
    listed_as = {entrant.team: entrant for entrant in standings}
    exported = {boat: standings[entrant].points_sum for boat, entrant in listed_as.items()}
    if all(isclose(sums[boat], exported.get(boat, inf), abs_tol=0.01) for boat in sums):
        series.table = {entrant: standings[entrant].placing for entrant in listed_as.values()}
        series.ranked_on = next(iter(standings.values())).ranked_on


def _race_key(header: Header, row: Row) -> tuple[str, ...]:
    """Return a key that all rows of one race share.

    A row that an admin has added by hand may have `BAY` for `Bay`, or a date and no season.
    """
    season = "" if header.cell(row.cells, "date") else header.cell(row.cells, "season")
    return season, *(name_key(header.cell(row.cells, role)) for role in _RACE)


def _share_out(scored: Sequence[_Scored]) -> list[SourceSeries]:
    """Add each of an export's races to every series that it counts in, with that series' points.

    A series gets only the boats that it scores. If no series has all of a race's boats, the whole
    race also goes into an unnamed series for its course, so that no result is lost. Those extra
    series are returned.
    """
    with_points = {
        (id(series[at]), result.entrant.team)
        for race, points, series in scored
        for result, own in zip(race.results, points, strict=True)
        for at in own
        if at < len(series) and isinstance(own[at], float)
    }
    bare: dict[str, SourceSeries] = {}
    for race, points, in_series in scored:
        for at, series in enumerate(in_series):
            results = []
            for result, own in zip(race.results, points, strict=True):
                has_other_points = (id(series), result.entrant.team) in with_points
                unsaid = WORKED_OUT if goes_without_saying(result.code, has_other_points) else None
                worth = own.get(at, unsaid)
                if isinstance(worth, float):
                    results.append(result._replace(points=worth))
                elif worth == WORKED_OUT:
                    results.append(result)
            has_cells = any(at in own for own in points)
            series.races.append(replace(race, results=results if has_cells else race.results))
        if all(len(series.races[-1].results) < len(race.results) for series in in_series):
            course = in_series[0].fleet
            bare.setdefault(course, SourceSeries([], fleet=course)).races.append(race)
    return list(bare.values())


def _result(header: Header, row: Row, entrant: Entrant) -> SourceResult:
    """Return the entrant's code, place, corrected time and class from one row of an export."""
    place = read_cell(_number, header, row, header.columns.get("place"))
    seconds = read_cell(_seconds, header, row, header.columns["corrected_seconds"])
    code = header.cell(row.cells, "status").upper()
    boat_class = str(header.cell(row.cells, "class"))
    return SourceResult(entrant, code, int(place) if place else None, seconds, boat_class)


def _check_boats(results: Sequence[SourceResult], rows: Sequence[Row]) -> None:
    """Raise `UserError` if one of a race's rows names no boat, or repeats a boat."""
    seen: dict[Entrant, int] = {}
    for result, row in zip(results, rows, strict=True):
        boat = result.entrant.shown
        if not boat:
            raise UserError("row.no_boat", row=row.number)
        if seen.setdefault(result.entrant, row.number) != row.number:
            raise UserError("row.boat_twice", row=row.number, other=seen[result.entrant], boat=boat)


def _parts(text: str) -> list[str]:
    """Split a cell that has one value for each series, such as `Spring | Overall`, at its bars."""
    return [part.strip() for part in _BAR.split(text)]


def _number(text: str) -> float | None:
    """Return the number in a cell, or None if it is blank, or else raise `ValueError`."""
    if not text:
        return None
    number = float(text.replace(",", "."))
    if not abs(number) < 1e9:
        raise ValueError(text)
    return number


def _points(text: str) -> dict[int, float | str]:
    """Return a boat's points by the index of each series, from a cell such as `3 | auto`.

    The words `auto` and `none` stay as they are. A series whose part is blank is left out.
    """
    return {
        at: part if part in (WORKED_OUT, NOT_SCORED) else _number(part) or 0.0
        for at, part in enumerate(_parts(text))
        if part
    }


def _standings(text: str) -> list[_Standing | None]:
    """Return a boat's standing in each series, from a cell such as `3 12 17 | 1 2.5 5 Average`."""
    return [_standing(part) if part else None for part in _parts(text)] if text else []


def _standing(text: str) -> _Standing:
    """Read a rank, net points, the sum of the points, and any heading that the net points have."""
    rank, net, points_sum, *heading = text.split()
    return _Standing(Placing(int(rank), _number(net)), _number(points_sum) or 0, " ".join(heading))


def _seconds(text: str) -> float | None:
    """Return the seconds in a cell of corrected times, even if a spreadsheet has reformatted it."""
    is_reformatted = ":" in text or cells.THOUSANDS.fullmatch(text)  # by a spreadsheet
    return cells.read_time(text)[0] if is_reformatted else _number(text)


def _scorings(text: str) -> list[SourceSeries]:
    """Read an export's `discards` cell, and return a series with those rules for each part of it.

    The series have no races yet. A part reads `2` (two discards), `from 6 9 12` (one more at each
    of those races) or `none`. Then may come `high` (high points win) and `starters` (rule A5.3).
    """
    scorings = []
    for part in _parts(text):
        found = _DISCARDS.fullmatch(part)
        if not found:
            raise ValueError(text)
        series = SourceSeries([], high_points=bool(found[3]))
        if found[1]:
            series.discards = int(found[1])
        steps = tuple(map(int, found[2].split()[1:])) if found[2] else None
        series.rules = SeriesRules(None, steps, "starters" if found[4] else None)
        scorings.append(series)
    return scorings
