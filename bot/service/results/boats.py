"""Boats, each with every name that it has been listed under, and the one that it is shown by."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from bot.name_index import NameIndex, Names
from bot.names import MAX_NAME_LENGTH, is_placeholder, name_key
from model.records import Course, Entrant, Entry

DESCRIBED = " · "


@dataclass(frozen=True, eq=False)
class Boat:
    course: Course
    name: str  # no other boat on its course has it
    entries: tuple[Entry, ...]  # the first gives it its name
    racing: bool  # it is in a race that counts

    @property
    def lead(self) -> Entry:
        return self.entries[0]

    @property
    def plain_name(self) -> str:
        """Without what was added to tell it from a namesake."""
        return _name(self.course, self.entries)

    @property
    def with_course(self) -> str:
        """Tells it from a namesake on another course, and can be typed back."""
        return f"{self.name} ({self.course.name})"

    @property
    def boat_names(self) -> list[str]:
        listed = (name for e in self.entries for name in (e.entrant.team, e.entrant.name))
        chosen = (name for e in self.entries for name in (e.shown_as, *e.earlier_names))
        return _distinct([*listed, *chosen])

    @property
    def helms(self) -> list[str]:
        return _distinct(entry.entrant.helm for entry in self.entries)

    @property
    def sails(self) -> list[str]:
        return _distinct(entry.entrant.sail for entry in self.entries)

    @property
    def nicknames(self) -> list[str]:
        return _distinct(name for entry in self.entries for name in entry.nicknames)

    @property
    def names(self) -> Names:
        return Names([self.name, *self.nicknames], [*self.boat_names, *self.helms], self.sails)

    def entries_named(self, typed: str) -> list[Entry]:
        singly = BoatIndex(Boat(self.course, e.entrant.shown, (e,), True) for e in self.entries)
        return [each.lead for each in singly.known_as(typed) or singly.match(typed)]


def _distinct(names: Iterable[str]) -> list[str]:
    spelled: dict[str, str] = {}
    for name in filter(None, names):
        spelled.setdefault(name_key(name), name)
    return list(spelled.values())


class BoatIndex(NameIndex[Boat]):
    def __init__(self, boats: Iterable[Boat]) -> None:
        super().__init__((boat, boat.names) for boat in boats)
        self._with_course = {name_key(boat.with_course): boat for boat in self.items}
        self._sharing = Counter(name_key(boat.name) for boat in self.items)

    def called(self, typed: str) -> list[Boat]:
        qualified = self._with_course.get(name_key(typed))
        found = super().called(typed) or ([qualified] if qualified else [])
        label, described, _ = typed.rpartition(DESCRIBED)  # Discord may submit what it showed
        return found or (self.called(label) if described else [])

    def described(self, boat: Boat, typed: str) -> str:
        """Its label, with the name that the text fits if that is another."""
        names = [boat.name, *boat.nicknames, *boat.boat_names, *boat.helms, *boat.sails]
        fitting = NameIndex.of(names).beginning_with(typed)
        if not fitting or boat.name in fitting:
            return self.label(boat)
        return f"{self.label(boat)}{DESCRIBED}{fitting[0]}"

    def label(self, boat: Boat) -> str:
        """The shortest text that means this boat alone."""
        return boat.with_course if self._sharing[name_key(boat.name)] > 1 else boat.name


def name_boats(course: Course, entries: Sequence[Entry], racing: Container[str]) -> list[Boat]:
    """`entries` are in the order first seen. `racing` are those in a race that counts."""
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.boat].append(entry)
    groups = [
        sorted(group, key=lambda entry: _claim_to_name(course, entry, racing))
        for group in grouped.values()
    ]
    # A boat that is only in void races gives way to its namesakes.
    is_racing = [any(entry.id in racing for entry in group) for group in groups]
    names = [_name(course, group) for group in groups]
    sharing = Counter(name_key(name) for name, r in zip(names, is_racing, strict=True) if r)
    taken: set[str] = set()
    boats = []
    for at in sorted(range(len(groups)), key=lambda at: not is_racing[at]):
        shared = sharing[name_key(names[at])] > is_racing[at]
        name = _free_name(names[at], groups[at][0], shared, taken)
        taken.add(name_key(name))
        boats.append(Boat(course, name, tuple(groups[at]), is_racing[at]))
    return boats


def _shown(course: Course, entrant: Entrant) -> str:
    if course.rates == "helms":
        return entrant.team or entrant.helm or entrant.shown
    return entrant.shown


def _claim_to_name(course: Course, entry: Entry, racing: Container[str]) -> tuple[bool, ...]:
    """Lowest is best. Of equal claims, the first seen keeps the name."""
    entrant = entry.entrant
    rated = entrant.helm if course.rates == "helms" else entrant.name
    # A plain name stays when files with more detail take over its results.
    plain = entrant.is_bare and course.rates != "helms" and not re.search(r"\)$|^\d+$", rated)
    return (
        not entry.shown_as,
        entry.id not in racing and not plain,
        is_placeholder(entrant.shown.partition(" (")[0]),
        not (rated or entrant.team or entrant.is_bare),
        not (entrant.name or entrant.helm),
    )


def _name(course: Course, entries: Sequence[Entry]) -> str:
    lead = entries[0]
    name = _shown(course, lead.entrant)
    first_seen = sorted(entries, key=lambda entry: entry.number)
    spellings = (_shown(course, entry.entrant) for entry in first_seen)
    return lead.shown_as or next(each for each in spellings if name_key(each) == name_key(name))


def _free_name(name: str, lead: Entry, shared: bool, taken: Container[str]) -> str:
    """Namesakes get their sail number, their helm or a number added."""
    details = [each for each in (lead.entrant.sail, lead.entrant.helm) if each and each != name]
    keeps_name = not shared or lead.shown_as or not details
    if keeps_name and name_key(name) not in taken:
        return name
    suffixes = (f" ({detail})"[-40:] for each in (details, count(2)) for detail in each)
    longer = (name[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(each for each in longer if name_key(each) not in taken)
