"""The edits of format 3 that give a race what format 2 held, and the check that they do.

Format 2 stored a race as edited, with one summed-up correction for each boat. Format 3 stores it
as published, and replays the edits one by one. The sums cannot be replayed as they stand: a boat
that was given third place is stored as second once a boat ahead of her has been disqualified.
So each edit is recovered from the change that made it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from model.correcting import corrected_lines
from model.records import Correction, Result
from model.rescoring import moved_points
from storage.migrations.format_2_records import Json

RaceEdit = tuple[Correction, ...]  # corrections that were made together
BoatOf = Mapping[str, str]  # each entry's boat


class HeldRace(NamedTuple):
    """A race as format 2 held it at one moment."""

    race: Json
    members: Mapping[str, Json]  # its label and scores in each series, by series


def edits_between(old: Json, new: Json, boat_of: BoatOf) -> list[RaceEdit] | None:
    """Return the edits that turn one state of a race into the next, or None if none do."""
    boat_of = _twins_apart(boat_of, old, new)
    wanted = _lines(new, boat_of)
    for edit in _likely_edits(_corrections(old), _corrections(new)):
        edits = [edit] if edit else []
        if _replayed(_lines(old, boat_of), edits, boat_of) == wanted:
            return edits
    return None


def summed_up_edits(race: Json) -> list[RaceEdit]:
    """Return all of a race's corrections, made together, as format 2 applied them to an upload."""
    corrections = tuple(_corrections(race).values())
    return [corrections] if corrections else []


def replay_gives(
    held: HeldRace,
    listed: HeldRace,
    edits: Sequence[RaceEdit],
    boat_of: BoatOf,
    series: Mapping[str, Json],
) -> bool:
    """Return whether these edits to the `listed` race give the `held` order, codes and points."""
    apart = _twins_apart(boat_of, listed.race, held.race)
    edited = (correction.entry_id for edit in edits for correction in edit)
    if any(apart[entry] != boat_of[entry] for entry in edited):
        return False  # the two formats differ in which of the boat's lines they correct
    boat_of = apart
    before = _lines(listed.race, boat_of)
    after = _replayed(before, edits, boat_of)
    if after != _lines(held.race, boat_of) or held.members.keys() != listed.members.keys():
        return False
    latest = {boat_of[c.entry_id]: c.points for edit in edits for c in edit}
    given = {boat: points for boat, points in latest.items() if points is not None}
    for series_id, member in listed.members.items():
        points = _points(member, boat_of)
        boat_class = series[series_id]["boat_class"]
        was = {boat: before[boat] for boat in points if boat in before}
        now = {
            boat: line
            for boat, line in after.items()
            if boat in was or (boat not in before and boat_class in ("", line.boat_class))
        }
        moved = moved_points(points, was, now, series[series_id]["high_points"])
        moved |= {boat: given[boat] for boat in given.keys() & now.keys()}
        if moved != _points(held.members[series_id], boat_of):
            return False
    return True


def _twins_apart(boat_of: BoatOf, *races: Json) -> BoatOf:
    """Return each entry's boat, with a key of its own for each line of a boat that has several.

    A merge leaves such twins, as when `Frda` finished a race in which `Frida` has DNC.
    """
    entries = {line[0] for race in races for line in race["results"]}
    entries.update(each["entry_id"] for race in races for each in race["corrections"]["boats"])
    lines = Counter(boat_of[entry] for entry in entries)
    twins = {entry: f"{entry}+" for entry in entries if lines[boat_of[entry]] > 1}
    return {**boat_of, **twins} if twins else boat_of


def _likely_edits(
    old: Mapping[str, Correction], new: Mapping[str, Correction]
) -> Iterator[RaceEdit]:
    """Yield what an admin may have entered to take a race's corrections from `old` to `new`.

    An edit is of one boat, though it can move the stored places of others. A paste is of several.
    """
    if old.keys() - new.keys():  # an upload has replaced them
        return
    changed = [correction for entry, correction in new.items() if correction != old.get(entry)]
    # A sum keeps the earlier DSQ of a boat that has since been given a place, and so reinstated.
    without_old_codes = [
        replace(each, code=None)
        if each.entry_id in old and each.code == old[each.entry_id].code
        else each
        for each in changed
    ]
    for corrections in (without_old_codes, changed):
        yield from ((correction,) for correction in corrections)
        yield tuple(corrections)


def _replayed(
    lines: dict[str, Result], edits: Sequence[RaceEdit], boat_of: BoatOf
) -> dict[str, Result]:
    """Return a race's lines, by boat, after each of these edits in turn."""
    for edit in edits:
        lines = corrected_lines(lines, {boat_of[each.entry_id]: each for each in edit})
    return lines


def _corrections(race: Json) -> dict[str, Correction]:
    """Return a stored race's corrections, by entry."""
    classes = {line[0]: line[4] for line in race["results"]}
    return {
        each["entry_id"]: Correction(
            **each,
            boat_class=classes.get(each["entry_id"], ""),
            gives_up_place=each["code"] == "RDG",
        )
        for each in race["corrections"]["boats"]
    }


def _lines(race: Json, boat_of: BoatOf) -> dict[str, Result]:
    """Return a stored race's lines, by boat."""
    return {boat_of[line[0]]: Result(*line) for line in race["results"]}


def _points(member: Json, boat_of: BoatOf) -> dict[str, float | None]:
    """Return the points that a series stored for a race, by boat, in its listing's order."""
    return {boat_of[entry]: points for entry, (points, _) in sorted(member["scores"].items())}
