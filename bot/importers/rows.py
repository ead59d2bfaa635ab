"""One boat's row in a race table, whatever the file."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from bot.importers import cells
from bot.importers.entrants import Entrant, Entry, Heat
from bot.importers.headings import NAME_ROLES, Header
from bot.importers.source import Skipped
from bot.text import UserError
from model.results import PENALTY_CODES, Result, all_timed, allows_finish

T = TypeVar("T")
IMPLAUSIBLE_RATIO = 10  # between the slowest and the fastest time of one race


class Row(NamedTuple):
    number: int
    cells: Sequence[str]


def read_cell(reader: Callable[[str], T], header: Header, row: Row, column: int | None) -> T:
    text = row.cells[column] if column is not None and column < len(row.cells) else ""
    try:
        return reader(text)
    except ValueError:
        heading = header.cells[column or 0]
        raise UserError(
            "row.unreadable", row=row.number, value=text[:60], heading=heading
        ) from None


def read_entrant(header: Header, row: Row) -> Entrant:
    boat, helm, sail = (
        cells.without_number_format(header.cell(row.cells, role)) for role in NAME_ROLES
    )
    names = [name for name in (boat, helm, sail) if name]
    if not names:
        raise UserError("row.no_boat", row=row.number)
    name = next((name for name in names if name.strip("-–?.")), names[0])
    kind = header.cell(row.cells, "type") or header.cell(row.cells, "class")
    return Entrant(name, sail, helm, kind, header.cell(row.cells, "rating"))


def read_entry(header: Header, row: Row, in_seconds: bool) -> Entry:
    def read(reader: Callable[[str], T], role: str) -> T:
        return read_cell(reader, header, row, header.columns.get(role))

    seconds, time_code = read(lambda text: cells.read_time(text, in_seconds), "time")
    place, place_code = read(cells.read_mark, "place")
    rank, rank_code = read(cells.read_mark, "rank")
    points, points_code = read(cells.read_mark, "points")
    asides = (_code_in(header.cell(row.cells, role)) for role in ("elapsed", "finish", "start"))
    code = cells.strongest(
        read(cells.read_code, "status"), place_code, time_code, *asides, points_code, rank_code
    )
    if allows_finish(code) and read(cells.read_flag, "observed") is False:
        code = cells.NOT_COUNTED
    if "place" not in header.columns and not code:  # ranks and points include penalties
        place = rank if "rank" in header.columns else points and points * 2
    boat_class = header.cell(row.cells, "class")
    result = Result("", code, None, seconds, "" if cells.is_empty(boat_class) else boat_class)
    # A tie may be written as an average, such as 2.5.
    return Entry(
        read_entrant(header, row), result._replace(place=int(place) if place else None), row.number
    )


@lru_cache(maxsize=256)
def _code_in(text: str) -> str:
    """These columns are read for their codes alone, so a time in any spelling may stand there."""
    try:
        code = cells.read_time(text)[1]
    except ValueError:
        return ""
    return code if code in cells.KNOWN_CODES or text.isalpha() else ""


def finish_heat(heat: Heat, header: Header, skipped: list[Skipped], clock_times: bool) -> None:
    """Check that the finishers can be ordered, and note those that cannot."""
    entries = heat.entries
    if not {"place", "rank"} & header.columns.keys():
        scores = sorted(entry.result.place for entry in entries if entry.result.place)
        entries[:] = [
            e._replace(result=e.result._replace(place=1 + bisect_left(scores, e.result.place)))
            if e.result.place
            else e
            for e in entries
        ]
    timed = all_timed(entry.result for entry in entries)
    placed = {entry.result.boat_class for entry in entries if entry.result.place}
    for entrant, result, row in entries:
        # A time without a place, where the others have both, may be a disqualification.
        unplaced = not result.code and result.boat_class in placed
        if result.place is None and (unplaced or not (timed and result.seconds)):
            if not result.code:
                raise UserError("row.no_result", row=row, boat=entrant.name)
            if result.code in PENALTY_CODES:
                skipped.append(Skipped("points_only", f"{entrant.name} {heat.race.label}".strip()))
    times = sorted(
        (e.result.seconds, e.row) for e in entries if e.result.finished and e.result.seconds
    )
    if clock_times and timed and times and times[-1][0] > IMPLAUSIBLE_RATIO * times[0][0]:
        raise UserError("row.mixed_times", row=times[0][1], other=times[-1][1])
