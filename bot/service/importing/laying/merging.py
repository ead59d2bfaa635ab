"""Two accounts of one race, made one. An upload speaks only for what it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.names import is_placeholder, name_key
from bot.service.results.grouping import stands_for
from bot.service.results.sheet import how_telling
from model.finishing import (
    PENALTY_CODES,
    FinishingOrder,
    all_timed,
    finishing_order,
    in_order_of,
    places_in,
)
from model.records import Entry, Result


def paired(
    ours: Sequence[Result], stored: Sequence[Result], entries: Mapping[str, Entry]
) -> dict[str, Result]:
    """For each of our entries, the stored line of the same boat, if there is one."""

    def same_boat(line: Result, other: Result) -> bool:
        # A boat that changed class is entered in both, as DNC where it did not sail.
        classes = {name_key(line.boat_class), name_key(other.boat_class)} - {""}
        moved = line.finished and line.seconds == other.seconds
        in_one_class = len(classes) < 2 or moved
        return in_one_class and entries[line.entry_id].boat == entries[other.entry_id].boat

    def by_name_alone(line: Result, other: Result) -> bool:
        entry = entries[other.entry_id]
        nameless = entry.entrant.is_bare and is_placeholder(entry.entrant.name)
        same_result = line._replace(entry_id=other.entry_id) == other
        return stands_for(entry, entries[line.entry_id]) or (nameless and same_result)

    free = {line.entry_id: line for line in sorted(stored, key=how_telling, reverse=True)}
    pairs = {line.entry_id: free.pop(line.entry_id) for line in ours if line.entry_id in free}
    for fits in (same_boat, by_name_alone):
        for line in sorted(ours, key=how_telling, reverse=True) if free else ():
            if line.entry_id not in pairs:
                other = next((other for other in free.values() if fits(line, other)), None)
                if other:
                    pairs[line.entry_id] = free.pop(other.entry_id)
    return pairs


@dataclass(frozen=True)
class Overlay:
    """One account of a race, which has the last word on the boats that it lists."""

    lines: Sequence[Result]
    boat_class: str = ""  # set if it holds one class of a shared start
    own_series: bool = False  # then a DNC takes a result away; elsewhere it only says "not entered"
    new_edition: bool = False  # then a boat that is no longer a finisher loses its time

    def over(self, earlier: Sequence[Result]) -> list[Result]:
        """A boat has the same entry in both accounts."""
        old = {line.entry_id: line for line in earlier}
        stated = {}
        rest = dict(old)
        for line in self.lines:
            was = old.get(line.entry_id)
            if was and self._is_silent(line, was):
                rest[line.entry_id] = was._replace(code=line.code) if line.code != "DNC" else was
            else:
                stated[line.entry_id] = self._filled_in(line, rest.pop(line.entry_id, None))
        unlisted = {key: line for key, line in rest.items() if self._is_placed_among_ours(line)}
        lines = rest | self._placed(stated, unlisted, old)
        if not self.boat_class and not all_timed(self.lines) and _times_overrule_places(lines):
            return [line._replace(boat_class="") for line in lines.values()]
        return list(lines.values())

    def _is_silent(self, line: Result, was: Result) -> bool:
        """Whether the line says nothing on where the boat finished."""
        if line.code == "DNC":
            other_class = bool(self.boat_class) and was.boat_class not in ("", line.boat_class)
            return other_class or (was.code != "DNC" and not self.own_series)
        return line.code in PENALTY_CODES and was.finished and not line.finished

    def _filled_in(self, line: Result, was: Result | None) -> Result:
        if not was:
            return line
        keeps_time = line.finished or not self.new_edition
        return line._replace(
            seconds=line.seconds or (was.seconds if keeps_time else None),
            boat_class=line.boat_class or was.boat_class,
        )

    def _is_placed_among_ours(self, line: Result) -> bool:
        if not self.boat_class:
            return line.finished
        if not line.boat_class:
            return line.finished and not all_timed([line, *self.lines])
        return line.finished and name_key(line.boat_class) == name_key(self.boat_class)

    def _placed(
        self, stated: dict[str, Result], unlisted: dict[str, Result], old: Mapping[str, Result]
    ) -> dict[str, Result]:
        if not unlisted and any(line.place for line in self.lines):
            return stated
        lines = stated | unlisted
        was = finishing_order({key: old[key] for key in lines if key in old})
        ours = finishing_order(
            {line.entry_id: line for line in self.lines if line.entry_id in stated}
        )
        if all_timed(self.lines) and all_timed(lines.values()) and _retimed(stated, old):
            order = in_order_of(
                {k: line.seconds or 0 for k, line in lines.items() if line.finished}
            )
        else:
            order = _interleaved(ours, was, unlisted)
        if order == was:
            places = {key: old[key].place for key in places_in(order)}
        elif all_timed(lines.values()) and not any(line.place for line in lines.values()):
            return lines
        else:
            places = dict(places_in(order))
        return {key: line._replace(place=places.get(key)) for key, line in lines.items()}


def _times_overrule_places(lines: Mapping[str, Result]) -> bool:
    """Places stand only within a class, so an order across classes needs them taken as one."""
    places = [lines[key].place or 0 for tie in finishing_order(lines) for key in tie]
    return len(set(places)) == len(places) and places != sorted(places)


def _retimed(stated: Mapping[str, Result], old: Mapping[str, Result]) -> bool:
    return any(
        key not in old or not old[key].finished or line.seconds != old[key].seconds
        for key, line in stated.items()
        if line.finished
    )


def _interleaved(
    ours: FinishingOrder, was: FinishingOrder, unlisted: Mapping[str, Result]
) -> FinishingOrder:
    """Our boats share out the places that they had, and the unlisted keep theirs."""
    had = places_in(was)
    known = [[key for key in tie if key in had] for tie in ours]
    if all(had[a[-1]] <= had[b[0]] for a, b in pairwise(filter(None, known))):
        slots = {key: float(had[key]) for tie in known for key in tie}
    else:
        shared_out = iter(sorted(had[key] for tie in known for key in tie))
        slots = {key: next(shared_out) + at / 10**4 for at, tie in enumerate(known) for key in tie}
    marks = {key: float(had[key]) for key in unlisted}
    previous = 0.0
    for ahead, (tie, old_ones) in enumerate(zip(ours, known, strict=True)):
        if old_ones:
            previous = slots[old_ones[0]]
        else:  # a new finisher follows the boat ahead of it in our account
            previous = previous + 10**-7 if slots else ahead + 0.5
        marks.update({key: slots.get(key, previous) for key in tie})
    return in_order_of(marks)
