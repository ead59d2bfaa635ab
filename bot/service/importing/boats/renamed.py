"""Boats that the scorer has renamed: a new name turns up with a stored boat's old results."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.names import is_placeholder
from bot.service.importing.boats.which_boat import merge_of
from bot.service.importing.findings import Findings
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.service.results.grouping import stands_for
from model.records import Entrant
from storage.decisions import BoatMerge


class Listed(NamedTuple):
    """A boat, and the id of the entry under which it had the results in question."""

    boat: Boat
    entry_id: str


def with_same_results(course: CourseResults, findings: Findings) -> dict[Listed, list[Listed]]:
    """Return the boats that the scorer seems to have renamed, as {new boat: [old boats]}.

    A file may repeat stored races with Freja where they had Frida. If Freja has Frida's very result
    in most of the races that she is new to, the answer has {Freja: [Frida]}.
    """
    boat_of = course.boat_of
    races_joined = Counter(boat_of[e] for e in findings.newcomers if e in boat_of)
    races_alike: Counter[tuple[Boat, Boat]] = Counter()
    entry_ids: dict[Boat, str] = {}
    for (ours, theirs), count in Counter(findings.same_results).items():
        if ours in boat_of and theirs in boat_of:
            races_alike[boat_of[ours], boat_of[theirs]] += count
            entry_ids |= {boat_of[ours]: ours, boat_of[theirs]: theirs}
    found = defaultdict(list)
    for (boat, other), count in races_alike.most_common():
        if count * 2 > races_joined[boat] and other is not boat:
            found[Listed(boat, entry_ids[boat])].append(Listed(other, entry_ids[other]))
    return found


def is_now_named_in_full(course: CourseResults, entry_id: str, others: Iterable[str]) -> bool:
    """Return whether the entry is a placeholder like `No Name`, or short for one of the `others`.

    When such an entry leaves a race, no boat has been lost: the scorer has filled in its name.
    """
    entrants = course.roster.entrants
    entrant = entrants.get(entry_id)
    if not entrant or any(_is_nameless(e.entrant) for e in course.boat_of[entry_id].entries):
        return True
    return any(stands_for(entrant, entrants[other]) for other in others)


def named_placeholders(course: CourseResults, findings: Findings) -> Iterator[BoatMerge]:
    """Yield a merge for each `No Name` boat that an admin has named, and the scorer now names too.

    An admin renames `No Name` to Frida, and the next file has `Frida II` with the same results. The
    two are merged, and the boat keeps the admin's name.
    """
    heirs = defaultdict(list)
    for (boat, _), others in with_same_results(course, findings).items():
        for other, _ in others:
            entrants = [entry.entrant for entry in other.entries]
            is_nameless = all(e.is_bare for e in entrants) and any(map(_is_nameless, entrants))
            if other.given.name and is_nameless:
                heirs[other].append(boat)
    yield from (merge_of(boats[0], other) for other, boats in heirs.items() if len(boats) == 1)


def _is_nameless(entrant: Entrant) -> bool:
    """Return whether the entrant is only a placeholder, such as `No Name`."""
    return entrant.is_bare and is_placeholder(entrant.name)
