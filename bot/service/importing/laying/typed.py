"""A paste that names only some of a race's finishers corrects those, and no others."""

from collections.abc import Mapping

from bot.service.importing.incoming import Incoming
from bot.service.results.sheet import by_boat
from model.finishing import all_timed, finishing_order, places_in
from model.records import Correction, Race


def as_corrections(
    incoming: Incoming, ours: Race, stored: Race, boat_of: Mapping[str, str]
) -> list[Correction]:
    """Empty for anything else, which is an account of the whole race."""
    if not incoming.source.typed:
        return []
    typed = by_boat(ours.results, boat_of)
    old = by_boat(stored.results, boat_of)
    had = places_in(finishing_order(old))
    if had.keys() <= typed.keys():
        return []
    order = [boat for tie in finishing_order(typed) for boat in tie]
    if incoming.series.races[0].numbered:
        places = {boat: typed[boat].place for boat in order}
    else:  # they share out the places that they had, and a new finisher comes last
        slots = sorted(old[boat].place or had[boat] for boat in order if boat in had)
        slots += range(len(had) + 1, len(had) + len(order) + 1)
        places = dict(zip(order, slots, strict=False))
    on_time = all_timed(old.values())
    return [
        Correction(
            old.get(boat, line).entry_id,
            line.code,
            None if line.seconds and on_time else places.get(boat),
            line.seconds,
        )
        for boat, line in typed.items()
    ]
