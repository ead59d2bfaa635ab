"""Series grids: a row per boat and a column of points per race."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.importers import cells
from bot.importers.dates import looks_like_date
from bot.importers.entrants import Entry, Heat
from bot.importers.headings import NAME_ROLES, Header
from bot.importers.rows import Row, read_cell, read_entrant
from bot.importers.source import Skipped, SourceRace
from bot.names import name_key
from model.results import PENALTY_CODES, Result

Mark = tuple[float | None, str]


def read_grid(
    header: Header, rows: Sequence[Row], fleet: str, skipped: list[Skipped]
) -> list[Heat]:
    races, rows = _under_the_headings(header, rows)
    marks = {
        row.number: {at: read_cell(cells.read_mark, header, row, at) for at in races}
        for row in rows
    }
    season = (
        read_cell(cells.read_year, header, rows[0], header.columns.get("season")) if rows else None
    )
    heats = []
    for name, boats in _fleets(header, rows, marks):
        sign = -1 if _high_points_win(header, boats) else 1
        for at, (label, date) in races.items():
            column = [(row, marks[row.number][at]) for row in boats]
            points = Counter(score for _, (score, code) in column if score is not None and not code)
            # Zeros, or more points than there are boats, shared by several: absent, not tied.
            absent = {
                s
                for s, count in points.items()
                if count > 1 and (s == 0 or (sign > 0 and s > len(boats) and s == max(points)))
            }
            heat = Heat(SourceRace(name or fleet, label, date, season))
            for row, (score, code) in column:
                if score is None and not code:
                    continue
                entrant, place = read_entrant(header, row), None
                if code in PENALTY_CODES or (not code and score in absent):
                    skipped.append(Skipped("points_only", f"{entrant.name} {label or date}"))
                elif not code and score is not None:
                    place = 1 + sum(
                        n for s, n in points.items() if s not in absent and sign * s < sign * score
                    )
                if code or place:
                    heat.entries.append(Entry(entrant, Result("", code, place), row.number))
            if heat.entries:
                heats.append(heat)
            else:
                skipped.append(Skipped("empty_races", label or date))
    return heats


def _under_the_headings(
    header: Header, rows: Sequence[Row]
) -> tuple[dict[int, tuple[str, str]], Sequence[Row]]:
    """Nameless rows at the top carry the races' dates and start times."""
    races = dict(header.races)
    while rows and not any(header.cell(rows[0].cells, role) for role in NAME_ROLES):
        below = {at: rows[0].cells[at] for at in races if rows[0].cells[at]}
        if below and all(
            text.replace(".", "", 1).isdigit() and not looks_like_date(text)
            for text in below.values()
        ):
            break  # points without a boat, which is an error further on
        for at, text in below.items():
            if looks_like_date(text) and not races[at][1]:
                races[at] = races[at][0], text
        rows = rows[1:]
    return races, rows


def _fleets(
    header: Header, rows: Sequence[Row], marks: dict[int, dict[int, Mark]]
) -> list[tuple[str, list[Row]]]:
    """Split by the first of fleet, division and class that leaves one winner per race."""
    splits = []
    for role in ("course", "division", "class"):
        if role == "course" or role in header.columns:
            groups = defaultdict(list)
            for row in rows:
                groups[name_key(header.cell(row.cells, role))].append(row)
            split = [(header.cell(group[0].cells, role), group) for group in groups.values()]
            winners = Counter(
                (name, at)
                for name, group in split
                for row in group
                for at, mark in marks[row.number].items()
                if mark == (1, "")
            )
            if len(winners) * 1.5 > winners.total():
                return split
            splits.append(split)
    return splits[0]


def _high_points_win(header: Header, rows: Sequence[Row]) -> bool:
    """Whether the series is scored upward: the better the rank, the higher the total."""
    try:
        standings = sorted(
            (rank, total)
            for row in rows
            if (
                rank := cells.read_mark(
                    header.cell(row.cells, "rank") or header.cell(row.cells, "place")
                )[0]
            )
            and (
                total := cells.read_mark(
                    header.cell(row.cells, "total") or header.cell(row.cells, "points")
                )[0]
            )
        )
    except ValueError:
        return False
    totals = [total for _, total in standings]
    return len(set(totals)) > 1 and totals == sorted(totals, reverse=True)
