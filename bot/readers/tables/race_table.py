"""One race's rows, each with a boat's place, time, points or code."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from bot.readers import cells
from bot.readers.entrants import repeats, unusable
from bot.readers.headings import Header
from bot.readers.places import (
    absurd_times,
    as_sailed,
    has_several_winners,
    with_forgotten_places,
    with_places_from_points,
    without_nines,
)
from bot.readers.rows import Row, column
from bot.readers.source import Fault, Skipped, SourceRace, SourceResult, note
from model.finishing import allows_finish
from model.records import Entrant

T = TypeVar("T")
_RESULT_COLUMNS = ("time", "place", "rank", "points", "status", "observed", "class")
_MINUTES = re.compile(r"\d\d?\.[0-5]\d")
_CLOCK_COLUMNS = ("elapsed", "finish", "start")


class _Outcome(NamedTuple):
    """The result that one row's cells give, before it is compared with the race's other rows."""

    code: str
    place: int | None
    rank: int | None
    seconds: float | None
    boat_class: str
    points: float | None
    discarded: bool
    unreadable: tuple[str, ...]  # roles


class _Line(NamedTuple):
    """A row of the race, with who it is and what it says."""

    row: Row
    entrant: Entrant
    outcome: _Outcome


class RaceReader:
    """Turns the rows of a table into races' results, one race at a time.

    It is made from the whole table, so that a time such as `44.55` is read alike in every race.
    """

    def __init__(self, header: Header, rows: Sequence[Row], skipped: list[Skipped]) -> None:
        """Work out from all the rows how the table writes times. Notes will go to `skipped`."""
        self._header = header
        self._skipped = skipped
        times = set(column(header, rows, "time"))
        self._in_seconds = _holds_seconds(header, times)
        self._in_minutes = not self._in_seconds and any(map(_MINUTES.fullmatch, times))
        self._clock_times = any(re.search(r":|\..*\.", time) for time in times)
        columns = header.columns
        by_role = (columns[role] for role in (*_CLOCK_COLUMNS, *_RESULT_COLUMNS) if role in columns)
        self._read = [*header.asides, *header.ticks, *by_role]
        self._outcomes: dict[tuple[str, ...], _Outcome] = {}

    def fill(self, race: SourceRace, rows: Sequence[Row], entrants: Sequence[Entrant]) -> None:
        """Set the race's results from its rows, or set its fault if they give no safe order.

        `entrants` has one entrant for each row.
        """
        lines = []
        title = race.title
        for row, entrant in zip(rows, entrants, strict=True):
            if len(row.cells) > len(self._header.cells):
                race.fault = Fault("too_wide", row.number, entrant.shown)
                return
            if skip := unusable(entrant, title, row):
                self._skipped.append(skip)
            else:
                lines.append(_Line(row, entrant, self._outcome(row)))
        for first, second, *_ in repeats(entrants, range(len(entrants))):
            boat = entrants[first].shown
            race.fault = Fault("boat_twice", rows[second].number, boat, other=rows[first].number)
            return
        results = without_nines(self._results(lines))
        race.on_points = not any(r.finished for r in results) and any(
            r.points is not None and not r.code for r in results
        )
        race.fault = self._unreadable(race, lines, results) or self._absurd(race, lines, results)
        if race.fault:
            return
        results = with_places_from_points(with_forgotten_places(results))
        race.results = as_sailed(self._with_a_result(race, results))
        if has_several_winners(race.results):
            race.fault = Fault("several_winners", rows[0].number)

    def _outcome(self, row: Row) -> _Outcome:
        """Return the result in a row, reusing the answer for an earlier row with the same cells."""
        texts = tuple([row.cells[at] for at in self._read])
        if texts not in self._outcomes:
            self._outcomes[texts] = self._read_outcome(row)
        return self._outcomes[texts]

    def _read_outcome(self, row: Row) -> _Outcome:
        """Return a row's code, place, time and points, and the roles of any unreadable cells."""
        unreadable = []

        def read(reader: Callable[[str], T], role: str) -> T:
            """Return the parsed cell for `role`. An unreadable one is noted and read as blank."""
            try:
                return reader(self._header.cell(row.cells, role))
            except ValueError:
                unreadable.append(role)
                return reader("")

        seconds, time_code = read(self._time, "time")
        place, place_code = read(cells.read_mark, "place")
        rank, rank_code = read(cells.read_mark, "rank")
        score = read(cells.read_score, "points")
        status = read(cells.read_code, "status")
        if status in self._header.categories:
            status = ""
        remarks = [_code_in_remark(row.cells[at]) for at in self._header.asides]
        ticked = [code for at, code in self._header.ticks.items() if cells.read_flag(row.cells[at])]
        clocks = [_code_for_a_time(self._header.cell(row.cells, role)) for role in _CLOCK_COLUMNS]
        code = cells.strongest(
            status, place_code, time_code, *clocks, *remarks, *ticked, score.code, rank_code
        )
        if allows_finish(code) and read(cells.read_flag, "observed") is False:
            code = cells.NOT_COUNTED
        boat_class = self._header.cell(row.cells, "class")
        return _Outcome(
            code,
            int(place or 0) or score.place,  # a tie may be written as an average, such as 2.5
            int(rank or 0) or None,
            seconds,
            "" if cells.is_empty(boat_class) else str(boat_class),
            score.points,
            score.discarded,
            tuple(unreadable),
        )

    def _time(self, text: str) -> tuple[float | None, str]:
        """Return the seconds and the code in a cell of this table's corrected times."""
        if self._in_minutes and re.fullmatch(r"[1-9]\d?(?:\.[0-5])?", text):
            text = f"{float(text):.2f}"  # a spreadsheet has dropped the zeros of 44.50
        return cells.read_time(text, self._in_seconds)

    def _results(self, lines: Sequence[_Line]) -> list[SourceResult]:
        """Return a result for each of one race's rows, with its place from the `Place` column.

        If a boat with no code has a `Rank` and no `Place`, the whole race goes by `Rank` instead.
        """
        on_rank = any(o.rank and not o.place and not o.code for _, _, o in lines)
        results = []
        for _, entrant, (code, place, rank, seconds, boat_class, points, discarded, _) in lines:
            if on_rank:
                place = None if code else rank  # a rank includes any penalty
            results.append(
                SourceResult(entrant, code, place, seconds, boat_class, points, discarded)
            )
        return results

    def _unreadable(
        self, race: SourceRace, lines: Sequence[_Line], results: Sequence[SourceResult]
    ) -> Fault | None:
        """Return a fault if the finishing order depends on an unreadable cell, and otherwise None.

        Unreadable cells that do not affect the order are only noted for the preview.
        """
        for (row, entrant, outcome), result in zip(lines, results, strict=True):
            for role in outcome.unreadable:
                value = self._header.cell(row.cells, role)[:60]
                ordered = result.place or (result.seconds and role == "points")
                if role == "observed" or (allows_finish(result.code) and not ordered):
                    heading = self._header.cells[self._header.columns[role]]
                    return Fault("unreadable", row.number, entrant.shown, value, heading)
                self._skipped.append(note("odd_cell", race.title, entrant.shown, value))
        return None

    def _absurd(
        self, race: SourceRace, lines: Sequence[_Line], results: list[SourceResult]
    ) -> Fault | None:
        """Return a fault if the order depends on a time that is wildly unlike the others, or None.

        If the boats have places to go by, such a time is removed from `results` and noted instead.
        """
        absurd = absurd_times(results) if self._clock_times else []
        if absurd and not all(r.place or r.code for r in results if r.finished):
            timed = sorted(
                (r.seconds, at) for at, r in enumerate(results) if r.finished and r.seconds
            )
            fastest = lines[timed[0][1]]
            slowest = lines[timed[-1][1]]
            odd = lines[absurd[0]]
            value = self._header.cell(odd.row.cells, "time")
            return Fault(
                "mixed_times",
                fastest.row.number,
                odd.entrant.shown,
                value,
                other=slowest.row.number,
            )
        for at in absurd:
            value = self._header.cell(lines[at].row.cells, "time")
            self._skipped.append(note("odd_cell", race.title, lines[at].entrant.shown, value))
            results[at] = results[at]._replace(seconds=None)
        return None

    def _with_a_result(
        self, race: SourceRace, results: Sequence[SourceResult]
    ) -> list[SourceResult]:
        """Return the results that have a code or can be put in order, and note the rest as skipped.

        If no boat has any result, the race was not sailed, and the list is empty.
        """
        if not any(r.code or r.finished or r.points is not None for r in results):
            return []
        timed = all(r.seconds for r in results if r.finished)
        placed = {r.boat_class for r in results if r.place}
        kept = []
        for result in results:
            # A time without a place, where the others have both, may be a disqualification.
            on_time = timed and result.seconds and result.boat_class not in placed
            on_points = race.on_points and result.points is not None
            if result.code and not result.place and not timed:
                kept.append(result._replace(seconds=None) if result.finished else result)
            elif result.code or result.place or on_time or on_points:
                kept.append(result)
            else:
                self._skipped.append(note("no_result", race.title, result.entrant.shown))
        return kept


def _holds_seconds(header: Header, times: set[str]) -> bool:
    """Return whether a column of times is in seconds, so that `59.50` is not minutes and seconds.

    It is if its heading says so, or if it has a time such as `3725.4` that cannot be minutes.
    """
    decimals = re.compile(r"(?!\d\d?\.[0-5]\d?$)[1-9]\d*\.\d\d?")
    return bool(re.search(r"se[ck]|s$", header.key("time"))) or any(map(decimals.fullmatch, times))


def _code_in_remark(text: str) -> str:
    """Return the scoring code in a cell of remarks, or "". Any three capitals count as one."""
    code = cells.read_code(text)
    looks_like_one = len(text) == 3 and text.isalpha() and text.isupper()
    return code if code in cells.KNOWN_CODES or looks_like_one else ""


@lru_cache(maxsize=256)
def _code_for_a_time(text: str) -> str:
    """Return the code, such as DNF, written in place of a start, finish or elapsed time, or ""."""
    try:
        code = cells.read_time(text)[1]
    except ValueError:
        return ""
    return code if code in cells.KNOWN_CODES or text.isalpha() else ""
