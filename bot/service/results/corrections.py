"""Applying an admin's corrections, which name entries, to the boats of a race."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.service.results.combining import by_boat
from model.correcting import corrected_lines
from model.records import Correction, Result


def summed_up(corrections: Iterable[Correction], boat_of: Mapping[str, str]) -> list[Correction]:
    """Return one correction for each boat, which says all that its successive ones do.

    A later one adds to the earlier, or replaces it where they conflict.
    """
    summed: dict[str, Correction] = {}
    for new in corrections:
        if new.entry_id not in boat_of:
            continue
        old = summed.get(boat_of[new.entry_id])
        if old and not old.removed and not new.removed:
            # Points that were given for one result do not hold for another.
            moved = new.code is not None or new.place is not None or new.seconds is not None
            new = replace(
                new,
                code=old.code if new.code is None else new.code,
                place=new.place if moved else old.place,
                seconds=new.seconds or old.seconds,
                points=new.points if moved or new.points is not None else old.points,
                gives_up_place=(old if new.code is None else new).gives_up_place,
            )
        summed[boat_of[new.entry_id]] = new
    return list(summed.values())


def corrected(
    results: Sequence[Result], corrections: Sequence[Correction], boat_of: Mapping[str, str]
) -> tuple[Result, ...]:
    """Return a race's results after corrections that were made together.

    `boat_of` gives each entry's boat. A corrected boat that the race lists twice keeps one line.
    """
    corrections = [correction for correction in corrections if correction.entry_id in boat_of]
    if second := _second_entries_corrected(results, corrections, boat_of):
        apart = {**boat_of, **{entry_id: entry_id + "+" for entry_id in second}}
        return corrected(results, corrections, apart)
    before = by_boat(results, boat_of)
    of_boat = {boat_of[correction.entry_id]: correction for correction in corrections}
    second_entries = [line for line in results if before[boat_of[line.entry_id]] is not line]
    untouched = [line for line in second_entries if boat_of[line.entry_id] not in of_boat]
    return (*corrected_lines(before, of_boat).values(), *untouched)


def _second_entries_corrected(
    results: Sequence[Result], corrections: Sequence[Correction], boat_of: Mapping[str, str]
) -> set[str]:
    """Return the corrected entries whose boat also finished this race under another entry.

    An admin may disqualify `Frda`, and later merge her with `Frida`, who finished the same race.
    The correction then holds for the one entry alone, and Frida keeps her finish.
    """
    finishers = {line.entry_id for line in results if line.finished}
    listed = {line.entry_id for line in results}
    return {
        entry_id
        for entry_id in listed & {correction.entry_id for correction in corrections}
        if any(boat_of[other] == boat_of[entry_id] for other in finishers - {entry_id})
    }
