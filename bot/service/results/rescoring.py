"""Moving a series' published points when a race's result changes after they were published."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from bot.service.results.sheet import by_boat
from model.finishing import finishing_order
from model.records import Correction, Race, Result, Score, Series, SeriesRace
from storage.records import Records


def rescore(
    records: Records,
    before: Race,
    after: Race,
    corrections: Sequence[Correction] = (),
    only: str | None = None,
) -> None:
    """Bring every series that the race is in, or `only` that one, in line with its new result."""
    boat_of = records.boats_by_entry(after.course_id)
    old = by_boat(before.results, boat_of)
    new = by_boat(after.results, boat_of)
    stated = {boat_of[c.entry_id]: c.points for c in corrections if c.points is not None}
    for member in records.memberships_of(after.id):
        if only in (None, member.series_id):
            series = records.series[member.series_id]
            scores = _moved(series, member, boat_of, old, new, stated)
            if scores != member.scores:
                records.put(replace(member, scores=scores), replace(series, table={}))


def _moved(
    series: Series,
    member: SeriesRace,
    boat_of: Mapping[str, str],
    old: Mapping[str, Result],
    new: Mapping[str, Result],
    stated: Mapping[str, float],
) -> dict[str, Score]:
    scores = {entry: s for entry, s in member.scores.items() if boat_of[entry] in new}
    # Of a boat's two entries in one series, the better score is the one that was sailed for.
    by_points = sorted(member.scores, key=lambda entry: -(member.scores[entry].points or 0))
    entry_of = {boat_of[entry]: entry for entry in by_points}
    for boat in new.keys() - old.keys():
        if series.boat_class in ("", new[boat].boat_class):
            entry_of[boat] = new[boat].entry_id
    was = {boat: old[boat] for boat in entry_of if boat in old}
    now = {boat: new[boat] for boat in entry_of if boat in new}
    points = {boat: member.scores.get(entry_of[boat], Score()).points for boat in was}
    table = _PointsTable(was, points, series.high_points)
    positions = _positions(now)
    for boat, line in now.items():
        worth = stated.get(boat, table.worth(boat, line, positions.get(boat)))
        if boat not in points or worth != points[boat]:
            scores[entry_of[boat]] = Score(worth)
    return scores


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
