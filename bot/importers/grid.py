"""Series grids: a row per boat and a column of points per race."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from bot.importers import cells
from bot.importers.dates import looks_like_date
from bot.importers.entrants import Entry, Heat
from bot.importers.headings import NAME_ROLES, Header
from bot.importers.rows import Row, read_cell, read_entrant
from bot.importers.source import Skipped, SourceRace
from bot.names import name_key
from bot.text import UserError
from model.results import PENALTY_CODES, Result

Mark = tuple[float | None, str]
Marks = dict[int, dict[int, Mark]]  # by row number and column
Fleets = list[tuple[str, list[Row]]]

_NO_BOAT = re.compile(
    r"(?:(?:no\.?|number) of |antal ?)?(?:starters|entries|finishers|boats|både|startende|"
    r"startede|deltagere|tilmeldte|fuldførte|date|dato|wind|vind|total|i alt)?:?",
    re.IGNORECASE,
)


def read_grid(
    header: Header, rows: Sequence[Row], fleet: str, skipped: list[Skipped]
) -> list[Heat]:
    races, boats = _dates_and_boats(header, rows, skipped)
    marks = {
        row.number: {at: read_cell(cells.read_mark, header, row, at) for at in races}
        for row in boats
    }
    season = (
        read_cell(cells.read_year, header, boats[0], header.columns.get("season"))
        if boats
        else None
    )
    heats = []
    for name, members in _fleets(header, boats, marks):
        high_wins = _high_points_win(header, members, marks)
        for at, (label, date) in races.items():
            heat = Heat(SourceRace(name or fleet, label, date, season))
            places = _places([marks[row.number][at] for row in members], high_wins)
            for row in members:
                score, code = marks[row.number][at]
                place = None if code or score is None else places.get(score)
                if code in PENALTY_CODES or (score is not None and not code and not place):
                    skipped.append(
                        Skipped("points_only", f"{read_entrant(header, row).name} {label or date}")
                    )
                if code or place:
                    heat.entries.append(
                        Entry(read_entrant(header, row), Result("", code, place), row.number)
                    )
            if heat.entries:
                heats.append(heat)
            else:
                skipped.append(Skipped("empty_races", label or date))
    return heats


def _dates_and_boats(
    header: Header, rows: Sequence[Row], skipped: list[Skipped]
) -> tuple[dict[int, tuple[str, str]], list[Row]]:
    """Rows that are no boat carry the races' dates, start times or numbers of starters."""
    races, boats = dict(header.races), []
    for row in rows:
        name = " ".join(filter(None, (header.cell(row.cells, role) for role in NAME_ROLES)))
        label = name or next(filter(None, row.cells[: min(races, default=0)]), "")
        scores = [row.cells[at] for at in races if row.cells[at]]
        nameless_points = (
            not label and scores and all(re.fullmatch(r"\d+(?:[.,]\d)?", s) for s in scores)
        )
        if nameless_points or not _NO_BOAT.fullmatch(label):
            boats.append(row)
            continue
        dates = {at: row.cells[at] for at in races if looks_like_date(row.cells[at]) and not boats}
        races |= {at: (races[at][0], date) for at, date in dates.items() if not races[at][1]}
        if boats:
            skipped.append(Skipped("rows", str(row.number)))
    return races, boats


def _places(column: Sequence[Mark], high_wins: bool) -> dict[float, int]:
    """The place for each number of points. Some scorers mark absence with a bare number."""
    points = Counter(score for score, code in column if score is not None and not code)
    if points[0] > 1 or 1 in points or high_wins:  # else 0 is the bonus-point system's first place
        del points[0]
    worst, *better = sorted(points, reverse=True) or [0]
    if not high_wins and worst > len(column):
        finishers = points.total() - points[worst]
        if points[worst] > 1 or (worst == len(column) + 1 and max(better, default=0) <= finishers):
            del points[worst]
    places, ahead = {}, 0
    for score in sorted(points, reverse=high_wins):
        places[score] = ahead + 1
        ahead += points[score]
    return places


def _fleets(header: Header, rows: Sequence[Row], marks: Marks) -> Fleets:
    """The first way to split the boats that leaves one winner per race."""

    def sharing(place: int, fleets: Fleets) -> float:
        found = Counter(
            (name, at)
            for name, boats in fleets
            for row in boats
            for at, mark in marks[row.number].items()
            if mark == (place, "")
        )
        return found.total() / max(len(found), 1)

    splits = list(_splits(header, rows))
    best = next((split for split in splits if sharing(1, split) < 1.5), splits[0])
    if min(sharing(1, best), sharing(2, best)) >= 1.5:
        raise UserError("row.several_winners", row=rows[0].number)
    return best


def _splits(header: Header, rows: Sequence[Row]) -> Iterator[Fleets]:
    for role in ("course", "division", "class"):
        if role == "course" or role in header.columns:
            groups = defaultdict(list)
            for row in rows:
                groups[name_key(header.cell(row.cells, role))].append(row)
            yield [(header.cell(group[0].cells, role), group) for group in groups.values()]
    under_titles: Fleets = [("", [])]
    for row in rows:
        title, *more = filter(None, row.cells)
        if more:
            under_titles[-1][1].append(row)
        else:
            under_titles.append((title, []))
    yield [(title, boats) for title, boats in under_titles if boats]


def _high_points_win(header: Header, rows: Sequence[Row], marks: Marks) -> bool:
    """Whether the series is scored upward: the better the standing, the higher the total."""

    def number(row: Row, *roles: str) -> float | None:
        try:
            return cells.read_mark(
                next(filter(None, (header.cell(row.cells, role) for role in roles)), "")
            )[0]
        except ValueError:
            return None

    scores = {
        row.number: [score for score, _ in marks[row.number].values() if score] for row in rows
    }
    ranks = {row.number: number(row, "rank", "place") for row in rows}
    if not any(ranks.values()):  # the rows' order is weak evidence, so it counts only without a 1
        if any(min(found, default=2) <= 1 for found in scores.values()):
            return False
        ranks = {row.number: row.number for row in rows}
    complete = {row.number for row in rows if len(scores[row.number]) == len(marks[row.number])}
    standings = sorted(
        (rank, total)
        for row in rows
        if (rank := ranks[row.number])
        and (
            total := number(row, "total", "points")
            or (row.number in complete and sum(scores[row.number]))
        )
    )
    totals = [total for _, total in standings]
    return len(set(totals)) > 2 - (len(rows) == 2) and totals == sorted(totals, reverse=True)
