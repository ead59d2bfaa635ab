"""Checking one race's places and times against each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from bot.readers.cells import NOT_COUNTED
from bot.readers.source import SourceResult

IMPLAUSIBLE_RATIO = 10  # between the slowest and the fastest time of one race
NINES = (99, 999, 9999)  # typed as a place, to sort a boat that did not finish last


def absurd_times(results: Sequence[SourceResult]) -> list[int]:
    """Return the indexes of the finishers whose times are too far from the others' to be right.

    This happens when `1:02` is typed for an hour and two minutes, among times such as `1:03:45`.
    """
    times = {at: r.seconds for at, r in enumerate(results) if r.finished and r.seconds}
    if not times or max(times.values()) <= IMPLAUSIBLE_RATIO * min(times.values()):
        return []
    if len(times) == 2:
        return list(times)  # nothing says which of them is right
    usual = median_low(times.values())
    return [
        at for at, time in times.items() if max(time / usual, usual / time) ** 2 > IMPLAUSIBLE_RATIO
    ]


def without_nines(results: Sequence[SourceResult]) -> list[SourceResult]:
    """Return the results with a place of 99, 999 or 9999 turned into no finish.

    Home-made sheets use those to sort a boat last. In a fleet so large that 99 could be a real
    place, it is kept.
    """
    last = max((r.place for r in results if r.place and r.place not in NINES), default=0)
    nines = {place for place in NINES if place > 2 * max(last, len(results))}
    return [
        r._replace(place=None, code=r.code or NOT_COUNTED) if r.place in nines else r
        for r in results
    ]


def with_forgotten_places(results: Sequence[SourceResult]) -> list[SourceResult]:
    """Return the results with a place for each timed boat whose place was left blank.

    A boat gets one only if the others' places leave room for her just where her time puts her, as
    when the fastest has none and the rest are 2, 3 and 4. If they close up without her, she may
    have been disqualified, and is left as she is.
    """
    timed = [result for result in results if result.seconds and result.finished]
    if all(result.place for result in timed) or not any(result.place for result in timed):
        return list(results)

    def free_place(boat: SourceResult, rivals: Sequence[SourceResult]) -> int | None:
        """Return the place that her time gives the boat among the rivals, if it is free."""
        time = boat.seconds or 0
        place = 1 + sum((rival.seconds or 0) < time for rival in rivals)
        fits = [
            rival.place != place and (rival.place < place) == ((rival.seconds or 0) < time)
            for rival in rivals
            if rival.place
        ]
        return place if fits and all(fits) else None

    filled = []
    for result in results:
        if result.seconds and not result.place and not result.code:
            own_class = [rival for rival in timed if rival.boat_class == result.boat_class]
            place = free_place(result, timed) or free_place(result, own_class)
            result = result._replace(place=place)
        filled.append(result)
    return filled


def with_places_from_points(results: Sequence[SourceResult]) -> list[SourceResult]:
    """Return the results with a place for each boat whose points fill a gap in the others' places.

    Points beyond the last place fill no gap: they may be for not finishing.
    """
    placed = [result for result in results if result.place and not result.code]
    if not placed or any(result.points != result.place for result in placed):
        return list(results)
    taken = {result.place or 0 for result in results}
    gaps = set(range(1, min(max(taken), len(results)))) - taken
    return [
        r._replace(place=int(r.points or 0)) if r.points in gaps and not (r.place or r.code) else r
        for r in results
    ]


def as_sailed(results: Sequence[SourceResult]) -> list[SourceResult]:
    """Return the results with each penalised finisher given the place in which her time puts her.

    A published rank includes the penalty, so such boats come here with a time and no place. The
    boats behind them move down. Nothing changes unless all are timed and in one class.
    """
    penalised = [r for r in results if not r.place and r.finished]
    if not penalised:
        return list(results)
    placed = [r for r in results if r.place and r.finished]
    if not placed or not all(r.seconds for r in placed):
        return list(results)
    if len({r.boat_class for r in placed + penalised}) > 1:
        return list(results)

    def position(result: SourceResult) -> tuple[int, float]:
        """Return a sort key that puts a boat with no place behind the boats that were faster."""
        if result.place:
            return result.place, 0
        time = result.seconds or 0
        ahead = [(r.place or 0, r.seconds) for r in placed if (r.seconds or 0) <= time]
        place, their_time = max(ahead, default=(0, None))
        return place, 0 if their_time == time else time

    positions = {r.entrant: position(r) for r in placed + penalised}
    in_order = sorted(positions.values())
    return [
        r._replace(place=in_order.index(positions[r.entrant]) + 1) if r.finished else r
        for r in results
    ]


def placed_behind_slower_boats(results: Sequence[SourceResult]) -> list[SourceResult]:
    """Return the finishers that have a better time than the boat placed just ahead in their class.

    That happens when a boat sailed fewer laps, or when a time is mistyped.
    """
    by_class = defaultdict(list)
    for result in results:
        if result.seconds and result.place and result.finished:
            by_class[result.boat_class].append(result)
    return [
        behind
        for finishers in by_class.values()
        for ahead, behind in pairwise(sorted(finishers, key=lambda r: (r.place, r.seconds)))
        if (behind.seconds or 0) < (ahead.seconds or 0)
    ]


def has_several_winners(results: Sequence[SourceResult]) -> bool:
    """Return whether a class has two firsts and two seconds, and so must hold two separate starts.

    Two firsts alone may be a tie.
    """
    podium = Counter((r.boat_class, r.place) for r in results if r.place in (1, 2) and r.finished)
    return any(podium[name, 1] > 1 and podium[name, 2] > 1 for name, _ in podium)
