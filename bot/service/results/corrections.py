"""Applying an admin's corrections, which name entries, to the boats of a race."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.service.results.combining import by_boat
from model.correcting import REDRESS_TO_A_FINISHER, corrected_lines
from model.finishing import allows_finish
from model.records import Correction, Result
from storage.decisions import RaceEdit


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


def with_edit_of_sibling(
    edits: Sequence[RaceEdit],
    sibling_edit: RaceEdit,
    published: Sequence[Result],
    boat_of: Mapping[str, str],
) -> list[RaceEdit]:
    """Return a race's edits, plus what carries over from an edit to it under another handicap.

    A DSQ or a new date in the IRC results also holds for ECHO's, since it is about what happened on
    the water. Places, times and points do not carry over, and no boat is added to this race.
    `published` are this race's results before any edit.
    """
    edits = list(edits)
    for correction in sibling_edit.corrections:
        code = correction.code
        boat = boat_of.get(correction.entry_id, "")
        line = _lines_after(edits, published, boat_of).get(boat)
        if code is None or not line or _has_code(line, code):
            continue
        if allows_finish(code) and not line.finished:
            # She is reinstated, so she gets back the place that this scoring had given her.
            reinstated = [_without_lost_finish(edit, boat, boat_of) for edit in edits]
            line = _lines_after(reinstated, published, boat_of).get(boat)
            if not line or not (line.finished or line.seconds):
                continue  # it never had a place or a time for her, and an admin must give one
            edits = reinstated
        edits.append(RaceEdit(sibling_edit.race_id, (Correction(line.entry_id, code),)))
    if sibling_edit.date:
        edits.append(RaceEdit(sibling_edit.race_id, date=sibling_edit.date))
    return edits


def _lines_after(
    edits: Iterable[RaceEdit], results: Sequence[Result], boat_of: Mapping[str, str]
) -> dict[str, Result]:
    """Return a race's lines, by boat, after each of these edits in turn."""
    for edit in edits:
        results = corrected(results, edit.corrections, boat_of)
    return by_boat(results, boat_of)


def _has_code(line: Result, code: str) -> bool:
    """Return whether a line already has this code. A finisher's RDG is written as RDF."""
    return line.code == code or (line.code, code) == (REDRESS_TO_A_FINISHER, "RDG")


def _without_lost_finish(edit: RaceEdit, boat: str, boat_of: Mapping[str, str]) -> RaceEdit:
    """Return the edit less any code, such as DSQ, with which it took this boat's finish away."""
    kept = (
        correction
        for correction in edit.corrections
        if boat_of.get(correction.entry_id) != boat or allows_finish(correction.code or "")
    )
    return replace(edit, corrections=tuple(kept))
