"""The finishing order that follows from a race's codes, places and corrected times."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby, pairwise
from typing import Protocol

PENALTY_CODES = frozenset({"SCP", "ZFP", "DPI", "STP", "PTP", "PRP", "RDF", "XPA", "ARB", "MAN"})

FinishingOrder = tuple[tuple[str, ...], ...]  # first home first, grouped by tie


class ResultLine(Protocol):
    """One boat's line on a results sheet."""

    @property
    def code(self) -> str: ...
    @property
    def place(self) -> int | None: ...
    @property
    def seconds(self) -> float | None: ...
    @property
    def boat_class(self) -> str: ...


def allows_finish(code: str) -> bool:
    """Whether a code leaves the boat where it sailed: none, a penalty, or redress to a finisher."""
    return not code or code in PENALTY_CODES


def is_finish(line: ResultLine) -> bool:
    """Whether a line has a place in the order. A code such as DNC beats a time."""
    return allows_finish(line.code) and (line.place is not None or line.seconds is not None)


def all_timed(lines: Iterable[ResultLine]) -> bool:
    return all(line.seconds is not None for line in lines if is_finish(line))


def finishing_order(lines: Mapping[str, ResultLine]) -> FinishingOrder:
    """On corrected time if every finisher has one, otherwise on place."""
    finishers = {boat: line for boat, line in lines.items() if is_finish(line)}
    if all_timed(finishers.values()):
        return in_order_of(_times_as_placed(finishers))
    return in_order_of({boat: line.place for boat, line in finishers.items() if line.place})


def in_order_of(marks: Mapping[str, float]) -> FinishingOrder:
    """Lowest mark first. Equal marks are a tie."""
    ranked = sorted(marks, key=lambda boat: (marks[boat], boat))
    return tuple(tuple(tie) for _, tie in groupby(ranked, marks.__getitem__))


def places_in(order: FinishingOrder) -> dict[str, int]:
    """Tied boats share the better place."""
    places: dict[str, int] = {}
    for tie in order:
        places.update(dict.fromkeys(tie, len(places) + 1))
    return places


def _times_as_placed(finishers: Mapping[str, ResultLine]) -> dict[str, float]:
    """Where a class's places and times disagree, as for a lapped boat, the places stand.

    The class's times are then dealt out in order of place, which keeps it among other classes.
    """
    times = {boat: line.seconds or 0.0 for boat, line in finishers.items()}
    classes = defaultdict(list)
    for boat, line in finishers.items():
        if line.place and not line.code:
            classes[line.boat_class].append((line.place, times[boat], boat))
    for placed in classes.values():
        placed.sort()
        if any(ahead[1] > behind[1] for ahead, behind in pairwise(placed)):
            dealt: dict[int, float] = {}
            fastest_first = sorted(seconds for _, seconds, _ in placed)
            for (place, _, boat), seconds in zip(placed, fastest_first, strict=True):
                times[boat] = dealt.setdefault(place, seconds + place * 1e-7)  # no new ties
    return times
