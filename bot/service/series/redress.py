"""Rule A6.2: redress for one boat changes no other boat's score."""

from collections.abc import Mapping

from model.finishing import FinishingOrder, all_timed, finishing_order
from model.records import Result


def order_for_points(lines: Mapping[str, Result]) -> FinishingOrder:
    """The finishing order, in which a boat that finished and got redress still takes up a place."""
    redressed = {boat: line for boat, line in lines.items() if line.code == "RDG"}
    if not redressed or not any(line.finished for line in lines.values()):
        return finishing_order(lines)
    if all_timed(lines.values()) and all(line.seconds for line in redressed.values()):
        as_sailed = {boat: line._replace(code="", place=None) for boat, line in redressed.items()}
    else:
        as_sailed = _in_vacant_places(redressed, lines)
    return finishing_order({**lines, **as_sailed})


def _in_vacant_places(
    redressed: Mapping[str, Result], lines: Mapping[str, Result]
) -> dict[str, Result]:
    """The boats with redress, in the places that the finishers' own places skip.

    A boat that shares its place with a finisher was awarded that place, and did not sail to it.
    """
    finishers = [line for line in lines.values() if line.finished]
    places = sorted(line.place for line in finishers if line.place)
    if len(places) < len(finishers) or len({line.boat_class for line in finishers}) > 1:
        return {}
    taken = {place + tied for place in places for tied in range(places.count(place))}
    taken.update(line.place for line in lines.values() if line.place and line.code != "RDG")
    vacant = [place for place in range(1, len(lines) + 1) if place not in taken]
    found = {}
    for boat in sorted(redressed, key=lambda boat: redressed[boat].place is None):
        place = redressed[boat].place or min(vacant, default=0)
        if place in vacant and place < places[-1]:
            vacant.remove(place)
            found[boat] = redressed[boat]._replace(code="", place=place, seconds=None)
    return found
