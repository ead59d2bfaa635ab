"""A paste about a stored race corrects the boats that it names, and no others."""

from collections.abc import Mapping

from bot.service.results.combining import by_boat, same_racing
from bot.service.results.corrections import corrected
from bot.service.results.races import RaceSources
from model.finishing import all_timed, finishing_order, places_in
from model.records import Correction
from storage.decisions import RaceEdit
from storage.records import Listing


def replaces_a_paste(paste: Listing, stored: RaceSources, boat_of: Mapping[str, str]) -> bool:
    """Return whether the paste is a pasted race typed again in full, and so replaces it."""
    finishers = {boat_of[line.entry_id] for line in stored.race.results if line.finished}
    named = {boat_of[line.entry_id] for line in paste.results}
    return stored.is_typed and not stored.edits and finishers <= named


def as_edits(
    paste: Listing, stored: RaceSources, boat_of: Mapping[str, str], numbered: bool
) -> list[RaceEdit]:
    """Return the paste as one edit of the stored race, or as none if it says nothing new.

    `numbered` says that its lines give places, as in "3. Viggo", and not just an order.
    """
    race = stored.race
    typed = by_boat(paste.results, boat_of)
    old = by_boat(race.results, boat_of)
    old_places = places_in(finishing_order(old))
    order = [boat for tie in finishing_order(typed) for boat in tie]
    if numbered or old_places.keys() <= typed.keys():
        places = {boat: typed[boat].place for boat in order}
    else:  # the boats named share out their old places, and a new finisher comes last
        slots = sorted(old[boat].place or old_places[boat] for boat in order if boat in old_places)
        slots += range(len(old_places) + 1, len(old_places) + len(order) + 1)
        places = dict(zip(order, slots, strict=False))
    on_time = all_timed(old.values())
    corrections = tuple(
        Correction(
            old.get(boat, line).entry_id,
            None if boat in old and old[boat].code == line.code else line.code,
            None if line.seconds and on_time else places.get(boat),
            line.seconds,
        )
        for boat, line in typed.items()
    )
    if same_racing(corrected(race.results, corrections, boat_of), race.results, boat_of):
        corrections = ()
    date = None if race.date else paste.day
    edit = RaceEdit(race.id, corrections, date, for_every_scoring=True)
    return [edit] if corrections or date else []
