"""Series grids: a row per boat and a column of points per race."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.names import name_key
from bot.readers import cells
from bot.readers.cells import score_in
from bot.readers.dates import heads_a_day, split_time
from bot.readers.entrants import number_twins, read_entrants, tell_twins_apart, unusable
from bot.readers.headings import NAME_ROLES, Header
from bot.readers.race_order import sailing_order
from bot.readers.rows import Row, column, filled_down
from bot.readers.source import Fault, Skipped, SourceRace, SourceResult, SourceSeries, note
from bot.readers.tables.contents import season_in
from bot.readers.tables.ranking import placing_in, read_ranking
from bot.readers.titles import Titled
from model.records import Entrant, SeriesRules

Fleets = list[tuple[str, list[Row]]]  # each fleet's name, and the rows of its boats

# The average number of boats on one place above which a grid must hold several starts. A tie now
# and then stays below it.
_SEVERAL_STARTS = 1.5

# Home-made grids have rows such as `Starters` and `Wind` above or below the boats.
_COUNT_OF_BOATS = re.compile(
    r"(?:(?:no\.?|number) of |antal ?)?"
    r"(?:starters|entries|finishers|boats|både|startende|startede|deltagere|tilmeldte|fuldførte):?",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d?)[ .,](\d{3})(?!\d)")
_ABOUT_THE_RACE = re.compile(r"(?:date|dato|wind|vind|total|sum|i alt|start)?:?", re.IGNORECASE)


def read_grid(
    header: Header, rows: Sequence[Row], titled: Titled, skipped: list[Skipped]
) -> list[SourceSeries]:
    """Return a series for each fleet in a table that has a row per boat and a column per race.

    The fleet and series in `titled` are used where no column names them.
    """
    header, boats = _dates_and_boats(header, rows, skipped)
    boats = list(filled_down(header, boats, "series", "course", "division", "class", "flight"))
    boats = _without_thousands_signs(header, boats)
    found = []
    for title, in_series in _grouped(header, boats, "series"):
        for fleet, members in _fleets(header, in_series):
            series = SourceSeries([], fleet or titled.fleet, title or titled.series)
            series.discards = titled.discards
            _fill(series, header, members, skipped)
            found.append(series)
    return found


def _without_thousands_signs(header: Header, rows: list[Row]) -> list[Row]:
    """Return the rows with a score of `1,000` rewritten as 1000, if scores run into the hundreds.

    Some high-point systems give the winner 1,000. Among small scores, `1,000` is one point with a
    decimal comma, and is left alone.
    """
    if not any(_THOUSANDS.search(row.cells[at]) for row in rows for at in header.races):
        return rows
    scores = [points for _, _, points in _finishes(header, [("", rows)])]
    if sum(points >= 100 for points in scores) * 4 < len(scores):
        return rows
    totals = [header.columns.get(role) for role in ("total", "gross", "points")]
    scored = {*header.races, *totals}

    def plain(row: Row) -> list[str]:
        """Return the row's cells, without thousands separators in its scores and totals."""
        return [_THOUSANDS.sub(r"\1\2", c) if at in scored else c for at, c in enumerate(row.cells)]

    return [row._replace(cells=plain(row)) for row in rows]


def _fill(
    series: SourceSeries, header: Header, rows: Sequence[Row], skipped: list[Skipped]
) -> None:
    """Add to `series` its table, sailed races and race days to come, from one fleet's rows."""
    boats = _boats(header, rows, series.fleet, skipped)
    series.table, series.ranked_on = read_ranking(header, boats)
    years = set(column(header, rows, "season"))
    season = season_in(years.pop()) if len(years) == 1 else None  # else ages, or years of birth
    several_starts = (
        min(_boats_on_place(header, [("", list(rows))], place) for place in (1, 2))
        >= _SEVERAL_STARTS
    )
    scheduled = 0
    columns = list(header.races)
    for index in sailing_order(list(header.races.values())):
        at = columns[index]
        label, date = header.races[at]
        race = SourceRace(label, date, split_time(date)[1], season)
        texts = [row.cells[at] for row in boats.values() if not cells.is_empty(row.cells[at])]
        if texts and all(map(cells.is_called_off, texts)):
            skipped.append(note("abandoned", race.title))
            continue
        if not all(map(cells.is_to_come, texts)):
            _read_column(race, header, at, boats)
        if race.fault or any(
            r.points or r.place or r.code not in ("", "DNC") for r in race.results
        ):
            if several_starts:
                race.fault = Fault("several_winners", rows[0].number)
            series.races.append(race)
            series.race_days.clear()  # an empty column before a sailed one was never sailed
            scheduled = 0
        else:
            skipped.append(note("empty_races", race.title))
            if date:
                series.race_days.append(date)
            if any(map(cells.is_to_come, texts)):
                scheduled += 1
    if scheduled:
        series.rules = SeriesRules(races=len(series.races) + scheduled)


def _boats(
    header: Header, rows: Sequence[Row], fleet: str, skipped: list[Skipped]
) -> dict[Entrant, Row]:
    """Return each entrant's row in a grid. Unusable rows are noted in `skipped` instead."""
    entrants = read_entrants(header, rows)
    tell_twins_apart(header, rows, entrants, [range(len(rows))])
    skipped += [note("twins", fleet, twin.shown) for twin in number_twins(entrants)]
    boats = {}
    for entrant, row in zip(entrants, rows, strict=True):
        if len(row.cells) > len(header.cells):
            skipped.append(note("shifted_row", fleet, entrant.shown))
        elif skip := unusable(entrant, fleet, row):
            skipped.append(skip)
        else:
            boats[entrant] = row
    return boats


def _read_column(race: SourceRace, header: Header, at: int, boats: dict[Entrant, Row]) -> None:
    """Add each boat's result in column `at` to `race`. An unreadable cell sets its fault."""
    for entrant, row in boats.items():
        try:
            points, code, discarded, place = cells.read_score(row.cells[at])
        except ValueError:
            value = row.cells[at][:60]
            race.fault = Fault("unreadable", row.number, entrant.shown, value, header.cells[at])
            continue
        if at in header.places_beside:
            beside = score_in(row.cells[header.places_beside[at]])
            code = cells.strongest(code, beside.code)
            place = int(beside.points) if beside.points and not code else None
            discarded = discarded or beside.discarded
        if code or points is not None:
            race.results.append(SourceResult(entrant, code, place, None, "", points, discarded))
    race.on_points = any(not result.place and not result.code for result in race.results)


def _dates_and_boats(
    header: Header, rows: Sequence[Row], skipped: list[Skipped]
) -> tuple[Header, list[Row]]:
    """Return the header, with race dates from any row of dates under it, and the boats' rows."""
    races = dict(header.races)
    boats = []
    for row in rows:
        if _is_a_boat(header, row, rows):
            boats.append(row)
        elif boats:
            skipped.append(Skipped("rows", str(row.number)))
        else:
            for at, (label, date) in races.items():
                if not date and heads_a_day(row.cells[at]):
                    races[at] = label, str(row.cells[at])
    return replace(header, races=races), boats


def _is_a_boat(header: Header, row: Row, rows: Sequence[Row]) -> bool:
    """Return whether a grid's row is a boat, and not a row such as `Date`, `Starters` or `Total`.

    A boat may be called Wind or Total, so such a row counts as a boat if it has a rank, or if its
    numbers fit in among the places in the other `rows`.
    """
    name = _names(header, row)
    if name and all(map(cells.is_empty, name.split())):
        return any(score_in(row.cells[at]).points for at in header.races)
    label = name or next(filter(None, row.cells[: min(header.races, default=0)]), "")
    if not (_COUNT_OF_BOATS.fullmatch(label) or _ABOUT_THE_RACE.fullmatch(label)):
        return True
    if placing_in(header, row).rank:
        return True
    filled = [at for at in header.races if row.cells[at]]
    if not label:
        return bool(filled) and all(re.fullmatch(r"\d+(?:[.,]\d)?", row.cells[at]) for at in filled)
    if not name or name.endswith(":") or _COUNT_OF_BOATS.fullmatch(label):
        return False
    if any(placing_in(header, other).rank for other in rows[:5]):
        return False
    others = [other for other in rows[:500] if not _ABOUT_THE_RACE.fullmatch(_names(header, other))]
    columns = {at: [score_in(other.cells[at]).points or 0 for other in others] for at in filled}
    if all(score_in(row.cells[at]).points == sum(columns[at]) for at in filled):
        return False
    return sum(_takes_a_place(row.cells[at], columns[at]) for at in filled) * 2 > len(filled)


def _names(header: Header, row: Row) -> str:
    """Return the row's boat name, helm and sail number, joined by spaces."""
    return " ".join(filter(None, (header.cell(row.cells, role) for role in NAME_ROLES)))


def _takes_a_place(text: str, others: Sequence[float]) -> bool:
    """Return whether a cell could be a boat's result in a race where the other boats have `others`.

    It could if it is a known code, or a place that fits the fleet's size and that no other has.
    """
    points, code, *_ = score_in(text)
    if code or points is None:
        return code in cells.KNOWN_CODES
    return points <= len(others) + 2 and points not in others


def _fleets(header: Header, rows: list[Row]) -> Fleets:
    """Split a grid's rows into fleets, in the first way that leaves each fleet one winner per race.

    If no way does, the likeliest is used.
    """
    splits = list(_splits(header, rows))
    return next(
        (split for split in splits if _boats_on_place(header, split, 1) < _SEVERAL_STARTS),
        splits[0],
    )


def _finishes(header: Header, fleets: Fleets) -> Iterator[tuple[str, int, float]]:
    """Yield the fleet, the race's column and the place or points, for each cell with no code."""
    for name, rows in fleets:
        for row in rows:
            for at in header.races:
                score = score_in(row.cells[at])
                if score.points and not score.code:
                    yield name, at, score.place or score.points


def _boats_on_place(header: Header, fleets: Fleets, place: int) -> float:
    """Return how many boats of a fleet share `place` in a race, on average: 1 with no ties."""
    found = Counter((name, at) for name, at, got in _finishes(header, fleets) if got == place)
    return found.total() / max(len(found), 1)


def _splits(header: Header, rows: list[Row]) -> Iterator[Fleets]:
    """Yield each way to split a grid's rows into fleets, the likeliest first.

    They are split by the column of fleets, of divisions, of classes or of flights, and last by
    titles that stand between the rows.
    """
    by_fleet = _grouped(header, rows, "course")
    are_courses = "course" in header.named or header.key("course") in ("course", "bane")
    yield by_fleet if are_courses or not _share_a_start(header, by_fleet) else [("", rows)]
    for role in ("division", "class", "flight"):
        if role in header.columns:
            yield _grouped(header, rows, role)
    under_titles: Fleets = [("", [])]
    for row in rows:
        title, *more = filter(None, row.cells)
        if more:
            under_titles[-1][1].append(row)
        else:
            under_titles.append((title, []))
    yield [(title, boats) for title, boats in under_titles if boats]


def _share_a_start(header: Header, fleets: Fleets) -> bool:
    """Return whether the fleets race as one, with a single winner between them in most races."""
    sailing = defaultdict(set)
    winning = defaultdict(set)
    for name, at, points in _finishes(header, fleets):
        sailing[at].add(name)
        if points <= 1:
            winning[at].add(name)
    together = [at for at, names in sailing.items() if len(names) > 1]
    return sum(len(winning[at]) == 1 for at in together) * 2 > len(together)


def _grouped(header: Header, rows: Sequence[Row], role: str) -> Fleets:
    """Return the rows grouped by their cell for `role`, each group with that cell's text."""
    groups = defaultdict(list)
    for row in rows:
        groups[name_key(header.cell(row.cells, role))].append(row)
    return [(str(header.cell(group[0].cells, role)), group) for group in groups.values()]
