"""Applying corrections to a race's lines, and moving the other boats as a scorer would."""

from collections.abc import Mapping

from model.finishing import FinishingOrder, allows_finish, finishing_order, places_in
from model.records import Correction, Result

REDRESS_TO_A_FINISHER = "RDF"


def corrected_lines(
    before: Mapping[str, Result], corrections: Mapping[str, Correction]
) -> dict[str, Result]:
    """Return a race's lines after corrections that were made together. All are by boat.

    The other boats of a corrected boat's class move up or down to make room.
    """
    lines = dict(before)
    for boat, correction in corrections.items():
        if correction.removed:
            lines.pop(boat, None)
        else:
            entered = Result(correction.entry_id, boat_class=correction.boat_class)
            lines[boat] = _corrected_line(lines.get(boat, entered), correction)
    for boat_class in {line.boat_class for line in (*before.values(), *lines.values())}:
        old = {boat: line for boat, line in before.items() if line.boat_class == boat_class}
        new = {boat: line for boat, line in lines.items() if line.boat_class == boat_class}
        lines.update(_placed_again(old, new, corrections))
    return lines


def _corrected_line(line: Result, correction: Correction) -> Result:
    """Return one boat's line with the code, place and time that the correction gives it."""
    code = correction.code
    if code is None:
        # To give a place or a time to a boat that had DNF says that she finished after all.
        reinstated = (correction.place or correction.seconds) and not allows_finish(line.code)
        code = "" if reinstated else line.code
    elif code == "RDG" and line.finished and not correction.gives_up_place:
        code = REDRESS_TO_A_FINISHER  # rule A6.2: redress moves no other boat
    return line._replace(
        code=code,
        place=(correction.place or line.place) if allows_finish(code) else None,
        seconds=correction.seconds or line.seconds,
    )


def _placed_again(
    old: Mapping[str, Result], new: Mapping[str, Result], corrections: Mapping[str, Correction]
) -> dict[str, Result]:
    """Return one class's finishers with new places, or nothing if their order is as it was.

    `old` and `new` are the class's lines before and after the corrected boats' own were changed.
    """
    old_order = finishing_order(old)
    given_places = {
        boat: correction.place
        for boat, correction in corrections.items()
        if correction.place and boat in new and new[boat].finished
    }
    with_new_time = [
        boat
        for boat, line in new.items()
        if line.finished and line.seconds and boat not in given_places
        if boat not in old or not old[boat].finished or line.seconds != old[boat].seconds
    ]
    finishers = {boat for boat, line in new.items() if line.finished}
    staying = finishers.difference(given_places, with_new_time)
    order = [kept for tie in old_order if (kept := [boat for boat in tie if boat in staying])]
    for boat in with_new_time:
        _insert_by_time(order, boat, new, places_in(old_order))
    for boat in sorted(given_places, key=given_places.__getitem__):
        _insert_at(order, boat, given_places[boat], given_places)
    new_order: FinishingOrder = tuple(tuple(sorted(tie)) for tie in order)
    if new_order == old_order and new_order == finishing_order(new) and not given_places:
        return {}
    placed = {boat: new[boat]._replace(place=place) for boat, place in places_in(new_order).items()}
    if finishing_order(placed) != new_order:  # a time that would overrule the given place must go
        placed.update({boat: placed[boat]._replace(seconds=None) for boat in given_places})
    return placed


def _insert_by_time(
    order: list[list[str]], boat: str, lines: Mapping[str, Result], old_places: Mapping[str, int]
) -> None:
    """Put a boat into `order`, which is a list of ties, where her corrected time belongs."""
    seconds = lines[boat].seconds or 0
    times = [lines[tie[0]].seconds or 0 for tie in order]
    # An admin may be adding times, one by one, to a race that was saved with places alone.
    # Until most boats have one, a time says too little to move her.
    if boat in old_places and times.count(0) * 2 > len(times):
        _insert_at(order, boat, old_places[boat], {})
        return

    def out_of_order(at: int) -> int:
        """Return how many boats would be on the wrong side of her, by time, if she came here.

        It need not be 0 anywhere: a boat that was given her place may be far from her time's.
        """
        slower_ahead = sum(time >= seconds for time in times[:at])
        return slower_ahead + sum(0 < time < seconds for time in times[at:])

    at = min(reversed(range(len(order) + 1)), key=out_of_order)
    if at < len(order) and times[at] == seconds:
        order[at].append(boat)
    else:
        order.insert(at, [boat])


def _insert_at(
    order: list[list[str]], boat: str, place: int, given_places: Mapping[str, int]
) -> None:
    """Put a boat into `order` at this place, so that the boats from there on move down.

    She ties with a boat that has the same place in `given_places`.
    """
    ahead = 0
    for at, tie in enumerate(order):
        if given_places.get(tie[0]) == place:
            tie.append(boat)
            return
        if ahead + 1 >= place:
            order.insert(at, [boat])
            return
        ahead += len(tie)
    order.append([boat])
