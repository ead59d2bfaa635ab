"""Tables with a row per boat and race."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.names import name_key
from bot.race_labels import race_number
from bot.readers import cells
from bot.readers.dates import heads_a_day, readings, split_time, time_of_day
from bot.readers.entrants import number_twins, read_entrants, repeats, tell_twins_apart
from bot.readers.headings import RESULT_ROLES, Header
from bot.readers.labels import date_and_number
from bot.readers.rows import Row, column, columns, filled_down, with_column
from bot.readers.source import Fault, Skipped, SourceRace, SourceSeries, note
from bot.readers.tables.contents import find_codes, judge_columns, season_in
from bot.readers.tables.export import is_old_export
from bot.readers.tables.race_table import RaceReader
from bot.readers.tables.sampling import with_this_table
from bot.readers.titles import Titled
from model.records import Entrant

RACE_ROLES = ("season", "course", "date", "race", "series", "flight")


@dataclass
class _Start:
    """One race of the table, with its fleet, its series and the indexes of its rows."""

    race: SourceRace
    fleet: str
    series: str
    key: tuple[object, ...]  # one part for each of RACE_ROLES
    indexes: list[int] = field(default_factory=list)


def read_long_table(
    header: Header, rows: Sequence[Row], titled: Titled, skipped: list[Skipped]
) -> list[SourceSeries]:
    """Return the series in a table with a row per boat and race, or in a table of a single race.

    The fleet, series, race and date in `titled` are used for rows that do not give their own.
    """
    rows = _in_one_spelling(header, filled_down(header, rows, *RACE_ROLES, "class"))
    judge_columns(header, rows)
    find_codes(header, rows, ask=True)
    entrants = read_entrants(header, rows, verbatim=is_old_export(header.cells))
    starts = _starts(header, rows, titled)
    starts = [part for start in starts for part in _by_start_time(header, rows, entrants, start)]
    tell_twins_apart(header, rows, entrants, (start.indexes for start in starts))
    reader = RaceReader(header, rows, skipped)
    for start in starts:
        own_rows = [rows[at] for at in start.indexes]
        start.race.start = _start_time(header, own_rows) or start.race.start
        if not start.race.fault:
            reader.fill(start.race, own_rows, [entrants[at] for at in start.indexes])
    _check_blanks(header, starts, entrants)
    series: dict[tuple[object, ...], SourceSeries] = {}
    for start in _by_class_where_needed(header, starts):
        if not start.race.fault and (
            not start.race.results or (header.is_one_race and is_unsailed(start.race))
        ):
            skipped.append(note("empty_races", start.race.title))
            continue
        key = name_key(start.fleet), start.race.season, name_key(start.series)
        series.setdefault(key, SourceSeries([], start.fleet, start.series)).races.append(start.race)
    return list(series.values())


def read_race_table(
    header: Header, rows: Sequence[Row], race: SourceRace, skipped: list[Skipped]
) -> None:
    """Fill `race` with the results in a scoring program's table for that one race.

    The program has ranked the rows together, so no column of fleets or dates splits them.
    """
    if not header.has_names or not any(role in header.columns for role in RESULT_ROLES):
        raise with_this_table(header.not_understood(), header, rows)
    header = header.as_one_scoring().without(*RACE_ROLES)
    judge_columns(header, rows)
    find_codes(header, rows, ask=False)
    entrants = read_entrants(header, rows)
    tell_twins_apart(header, rows, entrants, [range(len(rows))])
    skipped += [note("twins", race.title, twin.shown) for twin in number_twins(entrants)]
    RaceReader(header, rows, skipped).fill(race, rows, entrants)


def is_unsailed(race: SourceRace) -> bool:
    """Return whether a race has only DNCs with no points, as one that is set up in advance has."""
    return all(result.code == "DNC" and result.points is None for result in race.results)


def _starts(header: Header, rows: Sequence[Row], titled: Titled) -> list[_Start]:
    """Group the rows into races, by their season, course, date, race, series and flight."""
    by_key: dict[tuple[object, ...], _Start] = {}
    by_text: dict[tuple[str, ...], _Start] = {}
    for at, texts in enumerate(columns(header, rows, *RACE_ROLES)):
        if texts not in by_text:
            start = _start(header, rows[at], titled)
            by_text[texts] = by_key.setdefault(start.key, start)
        by_text[texts].indexes.append(at)
    return list(by_key.values())


def _start(header: Header, row: Row, titled: Titled) -> _Start:
    """Return the race that a row is in, with no rows yet. `titled` gives what the row lacks."""
    year, fleet, date, label, series, flight = (str(header.cell(row.cells, r)) for r in RACE_ROLES)
    label = cells.without_number_format(label)
    if cells.is_empty(date):
        date = ""
    if "date" not in header.columns and heads_a_day(date_and_number(label)[0]):
        date = label
        label = ""
    date, number = date_and_number(date)
    label = label or number
    season = season_in(year)
    key = (
        season,
        name_key(fleet),
        tuple(readings(date).items()) or date,
        race_number(label) or name_key(label),
        name_key(series),
        name_key(flight),
    )
    label = f"{label or titled.label} {flight}".strip()
    race = SourceRace(label, date or titled.date, titled.start, season, row=row.number)
    if not season and not cells.is_empty(year):
        heading = header.cells[header.columns["season"]]
        race.fault = Fault("unreadable", row.number, value=year[:60], heading=heading)
    return _Start(race, fleet or titled.fleet, series or titled.series, key)


def _time_in(header: Header, row: Row) -> dt.time | None:
    """Return a row's start time, from its `Start` cell or else from its date, or None."""
    in_the_date = split_time(header.cell(row.cells, "date"))[1]
    return time_of_day(header.cell(row.cells, "start")) or in_the_date


def _start_time(header: Header, rows: Sequence[Row]) -> dt.time | None:
    """Return the start time that a race's rows agree on, or None if they give none or several."""
    written = columns(header, rows, "start", "date")
    distinct = dict(zip(written, rows, strict=True))
    times = {_time_in(header, row) for row in distinct.values()} - {None}
    return times.pop() if len(times) == 1 else None


def _by_start_time(
    header: Header, rows: Sequence[Row], entrants: Sequence[Entrant], start: _Start
) -> list[_Start]:
    """Split one day's rows into a race for each start time, if boats are listed more than once.

    This is for a file that has two races on a day and no race numbers. In any other case `start` is
    returned alone.
    """
    if start.race.label or not repeats(entrants, start.indexes):
        return [start]
    by_time = defaultdict(list)
    for at in start.indexes:
        by_time[_time_in(header, rows[at])].append(at)
    if None in by_time or any(len(indexes) < 2 for indexes in by_time.values()):
        return [start]
    return [
        replace(
            start,
            race=replace(start.race, label=f"{time:%H:%M}", row=rows[indexes[0]].number),
            indexes=indexes,
        )
        for time, indexes in by_time.items()
    ]


def _in_one_spelling(header: Header, rows: Sequence[Row]) -> Sequence[Row]:
    """Return the rows with each course, class, series and flight in its most common spelling.

    So `CRUISERS` and `Cruisers` are one fleet.
    """
    for role in ("course", "class", "series", "flight"):
        texts = column(header, rows, role)
        usual: dict[str, str] = {}
        for text, _ in Counter(texts).most_common():
            usual.setdefault(name_key(text), text)
        if len(usual) < len(set(texts)):
            rows = with_column(rows, header.columns[role], [usual[name_key(t)] for t in texts])
    return rows


def _check_blanks(header: Header, starts: Sequence[_Start], entrants: Sequence[Entrant]) -> None:
    """Set a fault on races where a row lacks the date, course or the like that the other rows have.

    The forgotten cell would otherwise put that boat in a race of her own, and leave the real race
    without her.
    """
    for at, role in enumerate(RACE_ROLES):
        with_the_cell = defaultdict(list)
        for start in starts:
            if start.key[at]:
                with_the_cell[start.key[:at] + start.key[at + 1 :]].append(start)
        for start in starts:
            rest = with_the_cell.get(start.key[:at] + start.key[at + 1 :])
            # A race with no label or series may share its day with one that has.
            own_race = role in ("race", "series") and len(start.indexes) > 1
            if start.key[at] or own_race or not rest:
                continue
            boat = entrants[start.indexes[0]].shown
            # Without a date column, the dates stand under the race's heading.
            heading = header.cells[header.columns.get(role, header.columns.get("race", 0))]
            start.race.fault = Fault("blank", start.race.row or 0, boat, heading=heading)
            if len(rest) == 1:  # the race that lacks this boat
                rest[0].race.fault = start.race.fault


def _by_class_where_needed(header: Header, starts: list[_Start]) -> list[_Start]:
    """Return the races, split into a fleet for each class if the classes have separate winners.

    With a column of courses they are not split, since a course's classes are combined on corrected
    time. A race that lacks the times for that gets a fault.
    """
    if "class" not in header.columns:
        return starts
    if "course" not in header.columns and any(_classes_with_a_winner(s.race) > 1 for s in starts):
        return [part for start in starts for part in _by_class(start)]
    for race in (start.race for start in starts):
        finishers = [result for result in race.results if result.finished]
        if _classes_with_a_winner(race) > 1:
            if not all(result.seconds for result in finishers):
                race.fault = Fault("classes_need_times", race.row or 0)
        elif len({r.boat_class for r in finishers}) > 1 and not all(r.seconds for r in finishers):
            # The places run across the classes, so the race is ordered as if it had none.
            race.results = [
                result._replace(boat_class="", listed_class=result.boat_class)
                for result in race.results
            ]
    return starts


def _classes_with_a_winner(race: SourceRace) -> int:
    """Return how many of the race's classes have a boat in first place."""
    return len(
        {
            result.boat_class
            for result in race.results
            if (result.finished and result.place == 1) or (race.on_points and result.points == 1)
        }
    )


def _by_class(start: _Start) -> list[_Start]:
    """Split one race into a race for each class, with the class as its fleet."""
    by_class = defaultdict(list)
    for result in start.race.results:
        by_class[result.boat_class].append(result)
    return [
        replace(start, race=replace(start.race, results=results), fleet=name)
        for name, results in by_class.items()
    ] or [start]
