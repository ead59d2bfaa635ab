"""Boats that are probably one, though too little agrees to say so."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.names import likely_misspelling, name_key, numbers_in, sail_key, words
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults


class Duplicate(NamedTuple):
    """A boat that is probably a second spelling of another, with that other boat."""

    boat: Boat
    of: Boat  # whose name would be kept


def likely_duplicates(
    course: CourseResults, new: Collection[Boat] | None = None
) -> list[Duplicate]:
    """Return the pairs of a course's boats that are probably one boat, to offer for merging.

    The two have like names or details, have never sailed the same race, and were not split by an
    admin. All the pairs can be merged at once. With `new`, only those boats are taken for
    duplicates.
    """
    boats = [boat for boat in course.boats.values() if boat.racing]
    raced: dict[Boat, set[str]] = defaultdict(set)
    for sheet in (race for sibling in course.siblings for race in sibling.races):
        for result in sheet.race.results:
            if result.code != "DNC":
                raced[course.boat_of[result.entry_id]].add(sheet.id)

    def seniority(boat: Boat) -> tuple[bool, int, str]:
        """Return a sort key that is lower for the likelier slip: a new boat, or a rarer one."""
        return boat not in (new or ()), len(raced[boat]), boat.name

    ranks = {boat: seniority(boat) for boat in boats}
    lookalikes = _Lookalikes(course, boats)
    found = []
    kept_as: dict[Boat, Boat] = {}  # so that three spellings are all merged into the same one
    for boat in sorted(boats if new is None else new, key=ranks.__getitem__, reverse=True):
        for alike in lookalikes.of(boat):
            other = kept_as.get(alike, alike)
            kept_apart = boat.given.splits & other.given.splits
            if ranks[other] > ranks[boat] and not kept_apart and not raced[boat] & raced[other]:
                found.append(Duplicate(boat, other))
                kept_as[boat] = other
                raced[other] |= raced[boat]
                break
    return found


class _Lookalikes:
    """Finds the boats on a course whose names or details are close to those of a given boat."""

    def __init__(self, course: CourseResults, boats: Collection[Boat]) -> None:
        """Index these boats by name, by sail number, and by the numbers in their names."""
        self._course = course
        self._rates_helms = course.course.rates == "helms"
        self._by_name = {boat.name: boat for boat in boats}
        self._by_sail: dict[str, list[Boat]] = defaultdict(list)
        self._by_numbers: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for boat in boats:
            self._by_numbers[numbers_in(boat.name)].append(boat.name)
            for sail in boat.sails:
                self._by_sail[sail_key(sail)].append(boat)

    def of(self, boat: Boat) -> Iterator[Boat]:
        """Yield the boats that this one may be a duplicate of, likeliest first.

        They are those with a near spelling, the only one whose name has all this one's words, and
        those that have its sail number under another name.
        """
        same_numbers = self._by_numbers[numbers_in(boat.name)]
        yield from map(self._by_name.__getitem__, likely_misspelling(boat.name, same_numbers))
        longer = [
            other
            for other in self._course.index.containing(boat.name)
            if other is not boat and set(words(boat.name)) <= set(words(other.name))
        ]
        if len(longer) == 1:
            yield longer[0]
        for other in (b for sail in boat.sails for b in self._by_sail[sail_key(sail)]):
            if self._rates_helms:
                # A family shares a hull and a surname. `Ann Oar` is likely `Ann Marie Oar`, but
                # `Oar` alone could be any of them.
                if set(words(other.name)) < set(words(boat.name)) and len(words(other.name)) > 1:
                    yield other
            elif not _other_helms(boat, other):
                yield other


def _other_helms(boat: Boat, other: Boat) -> bool:
    """Return whether both boats have known helms, and no helm in common."""
    ours = set(map(name_key, boat.helms))
    theirs = set(map(name_key, other.helms))
    return bool(ours and theirs and not ours & theirs)
