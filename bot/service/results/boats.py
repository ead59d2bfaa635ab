"""Boats, each with every name that it has been listed under, and the one that it is shown by."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from bot.name_index import NameIndex, Names
from bot.names import MAX_NAME_LENGTH, is_placeholder, name_key
from bot.service.results.grouping import Grouping
from model.records import Course, Entrant, Entry
from storage.decisions import BoatName, BoatSplit, Nickname

DESCRIBED = " · "


@dataclass
class Given:
    """What admins have said about one boat."""

    name: str = ""
    names: list[str] = field(default_factory=list)  # all that it has been given
    nicknames: list[str] = field(default_factory=list)
    splits: set[int] = field(default_factory=set)  # the numbers of those that made it


@dataclass(frozen=True, eq=False)
class Boat:
    """A competitor on one course. On a sibling course it has the same name and entries."""

    course: Course
    name: str  # no other boat on its course has it
    entries: tuple[Entry, ...]  # the first gives it its name
    racing: bool  # it is in a race that counts
    plain_name: str  # without what was added to tell it from a namesake
    given: Given = field(default_factory=Given)

    @property
    def lead(self) -> Entry:
        return self.entries[0]

    @property
    def entry_ids(self) -> tuple[str, ...]:
        return tuple(entry.id for entry in self.entries)

    @property
    def with_course(self) -> str:
        """Tells it from a namesake on another course, and can be typed back."""
        return f"{self.name} ({self.course.name})"

    @property
    def boat_names(self) -> list[str]:
        listed = (name for e in self.entries for name in (e.entrant.team, e.entrant.name))
        return _distinct([*listed, *self.given.names])

    @property
    def helms(self) -> list[str]:
        return _distinct(entry.entrant.helm for entry in self.entries)

    @property
    def sails(self) -> list[str]:
        return _distinct(entry.entrant.sail for entry in self.entries)

    @property
    def nicknames(self) -> list[str]:
        return _distinct(self.given.nicknames)

    @property
    def names(self) -> Names:
        return Names([self.name, *self.nicknames], [*self.boat_names, *self.helms], self.sails)

    def entries_named(self, typed: str) -> list[Entry]:
        """Those that were listed under this name, helm or sail number."""
        singly = BoatIndex(
            Boat(self.course, entry.entrant.shown, (entry,), True, "") for entry in self.entries
        )
        return [each.lead for each in singly.known_as(typed) or singly.match(typed)]


def _distinct(names: Iterable[str]) -> list[str]:
    spelled: dict[str, str] = {}
    for name in filter(None, names):
        spelled.setdefault(name_key(name), name)
    return list(spelled.values())


class BoatIndex(NameIndex[Boat]):
    """Boats by any of their names, from one course or several."""

    def __init__(self, boats: Iterable[Boat]) -> None:
        super().__init__((boat, boat.names) for boat in boats)
        self._with_course = {name_key(boat.with_course): boat for boat in self.items}
        self._sharing = Counter(name_key(boat.name) for boat in self.items)

    def called(self, typed: str) -> list[Boat]:
        qualified = self._with_course.get(name_key(typed))
        found = super().called(typed) or ([qualified] if qualified else [])
        label, described, _ = typed.rpartition(DESCRIBED)  # Discord may submit what it showed
        return found or (self.called(label) if described else [])

    def one(self, typed: str) -> Boat:
        """A boat on sibling courses is one boat."""
        found = self.match(typed)
        return found[0] if len({boat.entries for boat in found}) == 1 else super().one(typed)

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


def name_boats(course: Course, grouping: Grouping, racing: Container[str]) -> list[Boat]:
    """The grouping's boats with their names. `racing` are the entries in a race that counts."""
    groups = grouping.boats()
    given = _given(grouping, groups)
    ranked = [
        sorted(group, key=lambda e: (e.id in grouping.absorbed, *_claim_to_name(course, e, racing)))
        for group in groups
    ]
    names = [given[at].name or _name(course, ranked[at][0], each) for at, each in enumerate(groups)]
    # A boat that is only in void races gives way to its namesakes.
    is_racing = [any(entry.id in racing for entry in group) for group in groups]
    sharing = Counter(name_key(name) for name, r in zip(names, is_racing, strict=True) if r)
    taken: set[str] = set()
    boats = []
    for at in sorted(range(len(groups)), key=lambda at: not is_racing[at]):
        shared = sharing[name_key(names[at])] > is_racing[at] and not given[at].name
        name = _free_name(names[at], ranked[at][0], shared, taken)
        taken.add(name_key(name))
        boats.append(Boat(course, name, tuple(ranked[at]), is_racing[at], names[at], given[at]))
    return boats


def _given(grouping: Grouping, groups: Sequence[Sequence[Entry]]) -> dict[int, Given]:
    """By each boat's index."""
    index = {entry.id: at for at, group in enumerate(groups) for entry in group}
    given: dict[int, Given] = defaultdict(Given)
    for statement in grouping.decisions:
        decision = statement.record
        anchor = grouping.anchor(decision.entry_ids)
        if not anchor:
            continue
        boat = given[index[anchor]]
        if isinstance(decision, BoatName):
            boat.names.append(decision.name)
            if anchor not in grouping.absorbed:
                boat.name = decision.name
        elif isinstance(decision, Nickname):
            boat.nicknames = [n for n in boat.nicknames if name_key(n) != name_key(decision.name)]
            if not decision.removed:
                boat.nicknames.append(decision.name)
        elif isinstance(decision, BoatSplit) and (other := grouping.anchor(decision.other_ids)):
            boat.splits.add(statement.number)
            given[index[other]].splits.add(statement.number)
    return given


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
        entry.id not in racing and not plain,
        is_placeholder(entrant.shown.partition(" (")[0]),
        not (rated or entrant.team or entrant.is_bare),
        not (entrant.name or entrant.helm),
    )


def _name(course: Course, lead: Entry, first_seen: Sequence[Entry]) -> str:
    """The lead's name, as it was first spelt."""
    key = name_key(_shown(course, lead.entrant))
    spellings = (_shown(course, entry.entrant) for entry in first_seen)
    return next(each for each in spellings if name_key(each) == key)


def _free_name(name: str, lead: Entry, shared: bool, taken: Container[str]) -> str:
    """Namesakes get their sail number, their helm or a number added."""
    details = [each for each in (lead.entrant.sail, lead.entrant.helm) if each and each != name]
    if not (shared and details) and name_key(name) not in taken:
        return name
    suffixes = (f" ({detail})"[-40:] for each in (details, count(2)) for detail in each)
    longer = (name[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(each for each in longer if name_key(each) not in taken)
