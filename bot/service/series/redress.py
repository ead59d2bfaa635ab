"""Rule A6.2: redress for one boat changes no other boat's score."""

from collections.abc import Mapping

from model.finishing import FinishingOrder, all_timed, finishing_order
from model.records import Result


def order_for_points(lines: Mapping[str, Result]) -> FinishingOrder:
    """Return the finishing order to give points by, in which redress moves no other boat up.

    If the second boat gets RDG, the third still scores 3. A boat with redress is put back by her
    corrected time, or else in the place that the others leave vacant.
    """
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
    """Return the results of boats with redress as plain finishes, in the places left vacant.

    Finishers placed 1, 3 and 4 leave second place vacant. A boat that shares her place with a
    finisher was awarded it and did not sail to it, so she is left out. All are left out if some
    finisher has no place, or the places are those of several classes.
    """
    finishers = [line for line in lines.values() if line.finished]
    places = sorted(line.place for line in finishers if line.place)
    if len(places) < len(finishers) or len({line.boat_class for line in finishers}) > 1:
        return {}
    occupied = {place + tied for place in places for tied in range(places.count(place))}
    occupied.update(line.place for line in lines.values() if line.place and line.code != "RDG")
    vacant = [place for place in range(1, len(lines) + 1) if place not in occupied]
    found = {}
    for boat in sorted(redressed, key=lambda boat: redressed[boat].place is None):
        place = redressed[boat].place or min(vacant, default=0)
        if place in vacant and place < places[-1]:
            vacant.remove(place)
            found[boat] = redressed[boat]._replace(code="", place=place, seconds=None)
    return found
