"""Boats, each with every name that it has been listed under, and the one that it is shown by."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from bot.name_index import NameIndex, Names
from bot.names import MAX_NAME_LENGTH, is_placeholder, name_key
from bot.service.results.grouping import Grouping
from model.records import Course, Entrant, Entry
from storage.decisions import BoatName, BoatSplit, Nickname

DESCRIBED = " · "  # in autocomplete, between a boat's name and the other name that was typed
LONGEST_SUFFIX = 40  # so that a long helm's name in brackets leaves room for the boat's own


@dataclass
class Given:
    """The names, nicknames and splits that admins have given one boat."""

    name: str = ""  # the latest that it has been renamed to
    names: list[str] = field(default_factory=list)  # all that it has been renamed to
    nicknames: list[str] = field(default_factory=list)
    splits: set[int] = field(
        default_factory=set
    )  # the statement numbers of the splits that made it


@dataclass(frozen=True, eq=False)
class Boat:
    """A competitor on one course. On a sibling course it has the same name and entries."""

    course: Course
    name: str  # no other boat on its course has it
    entries: tuple[Entry, ...]  # each way in which it has been listed. The first gives it its name
    racing: bool  # it is in a race that is not void
    plain_name: str  # `Frida`, where `name` is `Frida (101)` to tell her from a namesake
    given: Given = field(default_factory=Given)

    @property
    def lead(self) -> Entry:
        """Return the entry that the boat takes its name from."""
        return self.entries[0]

    @property
    def entry_ids(self) -> tuple[str, ...]:
        """Return the ids of all the boat's entries, the lead's first."""
        return tuple(entry.id for entry in self.entries)

    @property
    def with_course(self) -> str:
        """Return its name with its course's, as in `Frida (Bay)`. That can be typed to find it."""
        return f"{self.name} ({self.course.name})"

    @property
    def boat_names(self) -> list[str]:
        """Return every boat name and team name that files or admins have given it, once each."""
        listed = (name for e in self.entries for name in (e.entrant.team, e.entrant.name))
        return _distinct([*listed, *self.given.names])

    @property
    def helms(self) -> list[str]:
        """Return every helm that it has been listed with, once each."""
        return _distinct(entry.entrant.helm for entry in self.entries)

    @property
    def sails(self) -> list[str]:
        """Return every sail number that it has been listed with, once each."""
        return _distinct(entry.entrant.sail for entry in self.entries)

    @property
    def nicknames(self) -> list[str]:
        """Return the nicknames that admins have given it, once each."""
        return _distinct(self.given.nicknames)

    @property
    def names(self) -> Names:
        """Return all that it can be looked up by: names, nicknames, helms and sail numbers."""
        return Names([self.name, *self.nicknames], [*self.boat_names, *self.helms], self.sails)

    def entries_named(self, typed: str) -> list[Entry]:
        """Return those of the boat's entries that have this name, helm or sail number."""
        singly = BoatIndex(
            Boat(self.course, entry.entrant.shown, (entry,), True, "") for entry in self.entries
        )
        return [found.lead for found in singly.known_as(typed) or singly.match(typed)]


def _distinct(names: Iterable[str]) -> list[str]:
    """Return the names without blanks or repeats. Of `Frida` and `FRIDA`, the first is kept."""
    spelled: dict[str, str] = {}
    for name in filter(None, names):
        spelled.setdefault(name_key(name), name)
    return list(spelled.values())


class BoatIndex(NameIndex[Boat]):
    """Finds boats, from one course or several, by any name, helm or sail number that is typed."""

    def __init__(self, boats: Iterable[Boat]) -> None:
        """Index these boats by all their names."""
        super().__init__((boat, boat.names) for boat in boats)
        self._with_course = {name_key(boat.with_course): boat for boat in self.items}
        self._sharing = Counter(name_key(boat.name) for boat in self.items)

    def called(self, typed: str) -> list[Boat]:
        """Return the boats that are shown by exactly this name, or have it as a nickname.

        A name with its course, as in `Frida (Bay)`, counts too, and so does a text from
        `described`.
        """
        qualified = self._with_course.get(name_key(typed))
        found = super().called(typed) or ([qualified] if qualified else [])
        # After a paste, Discord submits the text that autocomplete showed in place of its value.
        label, described, _ = typed.rpartition(DESCRIBED)
        return found or (self.called(label) if described else [])

    def one(self, typed: str) -> Boat:
        """Return the one boat that the text names, or raise an error if none or several do.

        The same boat on two sibling courses counts as one.
        """
        found = self.match(typed)
        return found[0] if len({boat.entries for boat in found}) == 1 else super().one(typed)

    def described(self, boat: Boat, typed: str) -> str:
        """Return the text that autocomplete shows for a boat, given what has been typed so far.

        If that begins her helm's name, say, and not her own, it is added: `Frida · Ann Oar`.
        """
        names = [boat.name, *boat.nicknames, *boat.boat_names, *boat.helms, *boat.sails]
        fitting = NameIndex.of(names).beginning_with(typed)
        if not fitting or boat.name in fitting:
            return self.label(boat)
        return f"{self.label(boat)}{DESCRIBED}{fitting[0]}"

    def label(self, boat: Boat) -> str:
        """Return the boat's name, with her course added if another boat here has the same name."""
        return boat.with_course if self._sharing[name_key(boat.name)] > 1 else boat.name


def name_boats(course: Course, grouping: Grouping, racing: Container[str]) -> list[Boat]:
    """Return a boat for each group of entries, with a name that no other of them has.

    `racing` has the ids of the entries that are in a race that is not void.
    """
    groups = grouping.boats()
    given = _given(grouping, groups)
    # The entries of a boat that an admin has merged into another have the last claim to name her.
    ranked = [
        sorted(group, key=lambda e: (e.id in grouping.absorbed, *_claim_to_name(course, e, racing)))
        for group in groups
    ]
    names = [given[at].name or _name(course, ranked[at][0], g) for at, g in enumerate(groups)]
    # A boat that is only in void races is named last, and does not make a namesake `Frida (101)`.
    is_racing = [any(entry.id in racing for entry in group) for group in groups]
    sharing = Counter(name_key(name) for at, name in enumerate(names) if is_racing[at])
    used_keys: set[str] = set()
    boats = []
    for at in sorted(range(len(groups)), key=lambda at: not is_racing[at]):
        racing_namesakes = sharing[name_key(names[at])] - is_racing[at]
        is_shared = racing_namesakes > 0 and not given[at].name
        name = _free_name(names[at], ranked[at][0], is_shared, used_keys)
        used_keys.add(name_key(name))
        boats.append(Boat(course, name, tuple(ranked[at]), is_racing[at], names[at], given[at]))
    return boats


def _given(grouping: Grouping, groups: Sequence[Sequence[Entry]]) -> dict[int, Given]:
    """Return the names, nicknames and splits that admins have given each boat, by its index.

    `groups` has a list for each boat, of the ways in which files have written her (her entries).
    """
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
    """Return the name to show for an entrant: the helm's before the boat's if helms are rated."""
    if course.rates == "helms":
        return entrant.team or entrant.helm or entrant.shown
    return entrant.shown


def _claim_to_name(course: Course, entry: Entry, racing: Container[str]) -> tuple[bool, ...]:
    """Return a sort key for a boat's entries. The lowest gives the boat its name.

    In order of weight, an entry is better if it is in a race that counts, is no placeholder such as
    `No Name`, has the kind of name that the course rates, and is more than a sail number.
    """
    entrant = entry.entrant
    rated = entrant.helm if course.rates == "helms" else entrant.name
    # The club may have typed `Frida` for years before a page lists her as `Frida II, DEN 101`. She
    # keeps the plain name, even once that page has replaced every result that had it.
    plain = entrant.is_bare and course.rates != "helms" and not re.search(r"\)$|^\d+$", rated)
    return (
        entry.id not in racing and not plain,
        is_placeholder(entrant.shown.partition(" (")[0]),
        not (rated or entrant.team or entrant.is_bare),
        not (entrant.name or entrant.helm),
    )


def _name(course: Course, lead: Entry, first_seen: Sequence[Entry]) -> str:
    """Return the lead entry's name, spelt as in the earliest of the boat's entries that has it.

    So `Frida` does not become `FRIDA` because a later file is in capitals.
    """
    key = name_key(_shown(course, lead.entrant))
    spellings = (_shown(course, entry.entrant) for entry in first_seen)
    return next(spelling for spelling in spellings if name_key(spelling) == key)


def _free_name(name: str, lead: Entry, is_shared: bool, used_keys: Container[str]) -> str:
    """Return a name for a boat whose key is not in `used_keys`, adding a detail if need be.

    It adds her sail number, or else her helm, or else a number: `Frida (101)`. If `is_shared` says
    that another boat has the name, a known detail is added even while the plain name is free.
    """
    details = [text for text in (lead.entrant.sail, lead.entrant.helm) if text and text != name]
    if not (is_shared and details) and name_key(name) not in used_keys:
        return name
    suffixes = (f" ({detail})"[-LONGEST_SUFFIX:] for detail in chain(details, count(2)))
    longer = (name[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(text for text in longer if name_key(text) not in used_keys)
