"""Moving a series' published points when a race's result changes after they were published."""

from collections.abc import Mapping
from statistics import fmean

from bot.service.results.combining import Lines
from model.finishing import finishing_order
from model.records import Result


def moved_points(
    points: Mapping[str, float | None], was: Lines, now: Lines, high_points: bool
) -> dict[str, float | None]:
    """What each boat's result is worth `now`, given the `points` for how it `was`."""
    table = _PointsTable(was, points, high_points)
    positions = _positions(now)
    return {boat: table.worth(boat, line, positions.get(boat)) for boat, line in now.items()}


def _positions(lines: Mapping[str, Result]) -> dict[str, range]:
    """The places that each finisher takes up: several, for tied boats."""
    positions: dict[str, range] = {}
    for tie in finishing_order(lines):
        first = len(positions) + 1
        positions.update(dict.fromkeys(tie, range(first, first + len(tie))))
    return positions


class _PointsTable:
    """What each place and code was worth in this race, whatever the club's system."""

    def __init__(
        self, lines: Mapping[str, Result], points: Mapping[str, float | None], high: bool
    ) -> None:
        self._lines = lines
        self._points = points
        self._positions = _positions(lines)
        self._step = -1 if high else 1
        self._for_place = {
            places[0]: worth
            for boat, places in self._positions.items()
            if len(places) == 1 and not lines[boat].code and (worth := points[boat]) is not None
        }

    def worth(self, boat: str, line: Result, places: range | None) -> float | None:
        """None leaves it to Appendix A."""
        published = self._points.get(boat)
        if boat in self._lines and self._lines[boat].code == line.code:
            had = self._positions.get(boat)
            if published is None or not places or not had:
                return published
            return round(published + self._of(places) - self._of(had), 2)  # a penalty stays on
        if places:
            return self._of(places) if self._for_place and not line.code else None
        alike = (b for b, other in self._lines.items() if _scored_alike(other.code, line.code))
        return next((self._points[other] for other in alike), None)

    def _of(self, places: range) -> float:
        return fmean(map(self._of_place, places))

    def _of_place(self, place: int) -> float:
        nearest = min(self._for_place, key=lambda known: abs(known - place), default=None)
        if nearest is None:
            return place
        return self._for_place[nearest] + (place - nearest) * self._step


_CAME_TO_THE_START = {"DNS", "DNF", "RET", "RAF", "RTD", "NSC", "OCS", "UFD", "BFD", "DSQ", "DNE"}


def _scored_alike(code: str, other: str) -> bool:
    return code == other == "DNC" or {code, other} <= _CAME_TO_THE_START
