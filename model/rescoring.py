"""Moving a series' published points when a race's result changes after they were published."""

from collections.abc import Mapping
from statistics import fmean

from model.finishing import finishing_order
from model.records import Result

# Rule A5 gives all of these one score, which at some clubs is better than DNC's.
_CAME_TO_THE_START = {"DNS", "DNF", "RET", "RAF", "RTD", "NSC", "OCS", "UFD", "BFD", "DSQ", "DNE"}


def moved_points(
    points: Mapping[str, float | None],
    was: Mapping[str, Result],
    now: Mapping[str, Result],
    high_points: bool,
) -> dict[str, float | None]:
    """Return each boat's points for the race as it is `now`, given those for how it `was`.

    All are by boat. The club's own scale is kept: if the winner had 0.75 points and is
    disqualified, the new winner gets 0.75. None leaves a boat's points to Appendix A.
    """
    scale = _PointsScale(was, points, high_points)
    places = _places_taken_up(now)
    return {boat: scale.points_for(boat, line, places.get(boat)) for boat, line in now.items()}


def _places_taken_up(lines: Mapping[str, Result]) -> dict[str, range]:
    """Return the places that each finisher takes up. Two tied for second both take 2 and 3."""
    places: dict[str, range] = {}
    for tie in finishing_order(lines):
        first = len(places) + 1
        places.update(dict.fromkeys(tie, range(first, first + len(tie))))
    return places


class _PointsScale:
    """What each place and code was worth in one published race, whatever the club's system."""

    def __init__(
        self, lines: Mapping[str, Result], points: Mapping[str, float | None], high_points: bool
    ) -> None:
        """Learn the scale from the race's published lines and points, which are both by boat."""
        self._lines = lines
        self._points = points
        self._places = _places_taken_up(lines)
        self._step = -1 if high_points else 1
        # The points of a tied or a penalised boat do not show what its place alone is worth.
        self._for_place = {
            places[0]: worth
            for boat, places in self._places.items()
            if len(places) == 1 and not lines[boat].code and (worth := points[boat]) is not None
        }

    def points_for(self, boat: str, line: Result, places: range | None) -> float | None:
        """Return the points for a boat's new line, or None to leave them to Appendix A.

        `places` are those that it now takes up, if it finished.
        """
        published = self._points.get(boat)
        if boat in self._lines and self._lines[boat].code == line.code:
            old_places = self._places.get(boat)
            if published is None or not places or not old_places:
                return published
            # Only the difference is added, so a boat with a penalty keeps it as she moves up.
            return round(published + self._mean_points(places) - self._mean_points(old_places), 2)
        if places:
            return self._mean_points(places) if self._for_place and not line.code else None
        alike = (b for b, other in self._lines.items() if _scored_alike(other.code, line.code))
        return next((self._points[other] for other in alike), None)

    def _mean_points(self, places: range) -> float:
        """Return the mean of these places' points, which is what tied boats get."""
        return fmean(map(self._points_of_place, places))

    def _points_of_place(self, place: int) -> float:
        """Return a place's points. One that nobody had is a point a place from the nearest."""
        nearest = min(self._for_place, key=lambda known: abs(known - place), default=None)
        if nearest is None:
            return place
        return self._for_place[nearest] + (place - nearest) * self._step


def _scored_alike(code: str, other: str) -> bool:
    """Return whether two boats with these codes get the same points, as DSQ and DNF do."""
    return code == other == "DNC" or {code, other} <= _CAME_TO_THE_START
