"""The merges and splits that make a file's entries the boats that an admin or an export says."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.names import name_key
from bot.service.importing.boats.which_boat import EntryList, merge_of
from bot.service.importing.questions import Answers
from bot.service.results.boats import Boat, BoatIndex
from bot.service.results.club import CourseResults
from bot.text import UserError
from storage.decisions import BoatMerge, BoatSplit


class Answered(NamedTuple):
    """What follows from the admin's answers about boats."""

    decisions: list[BoatMerge | BoatSplit]
    read_as: dict[str, str]  # the id of the entry that each merged name is said to be


def as_answered(
    trial: CourseResults, entries: EntryList, answers: Answers, read_as: Mapping[str, str]
) -> Answered:
    """Turn the admin's answers about boats into merges and splits, and return those.

    "Fridda is Frida" gives a merge, and "Frida is a new boat" a split, unless that is so already.
    `trial` is the course with the file's races added. `read_as` has, for each name that is already
    taken to mean another boat, the id of that boat's entry.
    """
    answered = Answered([], {})
    if not answers.boats:
        return answered
    index = BoatIndex(set(trial.boat_of.values()))
    for boat, name in _boats_answered(trial, entries, answers, read_as).items():
        answer = answers.boats[name_key(name)]
        if answer is None:
            new = tuple(filter(entries.is_new, boat.entry_ids))
            old = tuple(entry_id for entry_id in boat.entry_ids if entry_id not in new)
            if new and old:
                answered.decisions.append(BoatSplit(new, old, boat.course.rates))
            continue
        fitting = index.known_as(answer)
        if len(fitting) != 1:
            raise index.unknown(answer)
        if fitting[0] is not boat:
            answered.read_as[name] = fitting[0].lead.id
            answered.decisions.append(merge_of(boat, fitting[0]))
    return answered


def _boats_answered(
    trial: CourseResults, entries: EntryList, answers: Answers, read_as: Mapping[str, str]
) -> dict[Boat, str]:
    """Return the file's boats that the admin has answered about, each with the name that was asked.

    A name is left out if `read_as` shows that it is already taken to mean that boat.
    """
    found = {}
    for entrant, entry in entries.entry_of.items():
        boat = trial.boat_of[entry.id]
        for name in (entrant.shown, boat.name):
            if name_key(name) in answers.boats and read_as.get(name) != entry.id:
                found[boat] = name
    return found


def check_merged(decisions: Sequence[BoatMerge | BoatSplit], trial: CourseResults) -> None:
    """Refuse a merge that had no effect, because the two boats have raced against each other."""
    for merge in decisions:
        if isinstance(merge, BoatMerge):
            boat = trial.boat_of[merge.entry_ids[0]]
            into = trial.boat_of[merge.other_ids[0]]
            if boat is not into:
                raise UserError("boat.met", boat=boat.lead.entrant.shown, other=into.name)


def as_exported(trial: CourseResults, entries: EntryList) -> Iterator[BoatMerge | BoatSplit]:
    """Yield the merges and splits that group an export's rows into the boats that it names.

    If the export says that `Frda` and `Frida` are both the boat Frida, they are merged. So a club
    that moves to another bot keeps its admins' merges and splits. `trial` is the course with the
    export's races added.
    """
    by_name: dict[str, dict[str, None]] = defaultdict(dict)
    for entrant, entry in entries.entry_of.items():
        stored = entries.course.boat_now_called(entrant.team)
        name = stored.name if stored else entrant.team
        by_name[name_key(name)] |= dict.fromkeys([*(stored.entry_ids if stored else ()), entry.id])
    wanted_boats = [tuple(entry_ids) for entry_ids in by_name.values()]
    wanted_boat_of = {entry_id: wanted for wanted in wanted_boats for entry_id in wanted}
    rated = trial.course.rates
    for wanted in wanted_boats:
        if not any(map(entries.is_new, wanted)):
            continue
        boats = dict.fromkeys(trial.boat_of[entry_id] for entry_id in wanted)
        fused = dict.fromkeys(wanted_boat_of.get(e, wanted) for b in boats for e in b.entry_ids)
        yield from (BoatSplit(wanted, other, rated) for other in fused if other != wanted)
        parted = (e for e in wanted if trial.boat_of[e] is not trial.boat_of[wanted[0]])
        yield from (BoatMerge((entry_id,), wanted[:1], rated) for entry_id in parted)
