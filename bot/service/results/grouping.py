"""Which of a course's entries are one boat.

The answer is worked out afresh from all the entries and races, so it does not depend on how
they arrived. From the surest evidence down:

1. Entries that both finished one race are two boats, whatever else is said.
2. What an admin has settled.
3. The publisher's id. The helm, where helms are rated; else two of name, helm and sail number.
4. One name in common and little against it, if that points to one boat alone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from bot.names import is_placeholder, name_key, sail_key
from model.records import Course, Entrant, Entry, Result
from storage.records import Records


@dataclass(eq=False)
class _Group:
    entries: list[Entry]
    finished: int  # a bit for each race
    listed: int
    settled_as: str | None

    def may_join(self, other: "_Group") -> bool:
        kept_apart = len({self.settled_as, other.settled_as} - {None}) > 1
        return not kept_apart and not self.finished & other.finished


def regroup(
    records: Records, course_id: str, incoming: Iterable[Sequence[Result]] = ()
) -> dict[str, list[str]]:
    """Give each entry its boat. Returns those that could be several, with an entry of each.

    `incoming` are the results of races that are not among the records yet.
    """
    entries = records.entries_of(course_id)
    races = [*(race.results for race in records.races_of(course_id)), *incoming]
    grouping = _Grouping(records.courses[course_id], entries, races)
    grouping.join_the_certain()
    doubts = grouping.join_the_likely()
    boats = {group: min(group.entries, key=_first_seen).id for group in grouping.groups()}
    for entry in entries:
        if entry.boat != (boat := boats[grouping.group_of[entry.id]]):
            records.put(replace(entry, boat=boat))
    return doubts


def _first_seen(entry: Entry) -> tuple[int, str]:
    return entry.number, entry.id


class _Grouping:
    def __init__(
        self, course: Course, entries: Sequence[Entry], races: Sequence[Sequence[Result]]
    ) -> None:
        self._entries = entries
        self._rates_helms = course.rates == "helms"
        self.group_of = {e.id: _Group([e], 0, 0, e.boat if e.settled else None) for e in entries}
        for number, results in enumerate(races):
            bit = 1 << number
            for result in results:
                group = self.group_of[result.entry_id]
                group.listed |= bit
                if result.finished:
                    group.finished |= bit

    def groups(self) -> list[_Group]:
        return list(dict.fromkeys(self.group_of.values()))

    def join_the_certain(self) -> None:
        self._join_by(lambda entry: [entry.boat] if entry.settled else [])
        self._join_by(lambda entry: filter(None, [entry.entrant.publisher_id]))
        if self._rates_helms:
            self._join_by(lambda entry: filter(None, [name_key(entry.entrant.helm)]))
        else:
            self._join_by(lambda entry: combinations(_details(entry.entrant).items(), 3))
            self._join_by(lambda entry: combinations(_details(entry.entrant).items(), 2))

    def _join_by(self, keys: Callable[[Entry], Iterable[Hashable]]) -> None:
        earlier: dict[Hashable, list[str]] = defaultdict(list)
        for entry in self._entries:
            for key in keys(entry):
                for other in dict.fromkeys(map(self.group_of.__getitem__, earlier[key])):
                    if other.may_join(self.group_of[entry.id]):
                        self._join(other, self.group_of[entry.id])
                earlier[key].append(entry.id)

    def _join(self, group: _Group, other: _Group) -> None:
        if other is not group:
            group.entries += other.entries
            group.finished |= other.finished
            group.listed |= other.listed
            group.settled_as = group.settled_as or other.settled_as
            self.group_of.update({entry.id: group for entry in other.entries})

    def join_the_likely(self) -> dict[str, list[str]]:
        """The best described go first, so that a bare name meets every boat that it could be."""
        doubts = {}
        seen: dict[str, list[Entry]] = defaultdict(list)
        for group in sorted(self.groups(), key=_how_well_described, reverse=True):
            own = list(group.entries)
            keys = {key for entry in own for key in _search_keys(entry)}
            fitting = self._fitting(group, (e for key in sorted(keys) for e in seen[key]))
            if len(fitting) == 1:
                self._join(fitting[0], group)
            elif fitting and not group.settled_as:
                doubts[own[0].id] = [each.entries[0].id for each in fitting]
            for entry in own:
                for key in _search_keys(entry):
                    seen[key].append(entry)
        return doubts

    def _fitting(self, group: _Group, nearby: Iterable[Entry]) -> list[_Group]:
        linked = dict.fromkeys(
            self.group_of[other.id]
            for other in nearby
            if any(self._likely_same(entry, other) for entry in group.entries)
        )
        fitting = [
            other
            for other in linked
            if other.may_join(group)
            and not other.listed & group.listed
            and not any(self._differ(a, b) for a in group.entries for b in other.entries)
        ]
        # A name that was one boat's when it came stays with her when a namesake turns up.
        boats = {entry.boat for entry in group.entries}
        present = [other for other in fitting if any(e.boat in boats for e in other.entries)]
        return present if len(present) == 1 else fitting

    def _differ(self, entry: Entry, other: Entry) -> bool:
        if entry.entrant.is_bare or other.entrant.is_bare:
            return False
        _, differing = _compared(entry, other)
        return "helm" in differing if self._rates_helms else len(differing) > 1

    def _likely_same(self, entry: Entry, other: Entry) -> bool:
        if entry.entrant.is_bare or other.entrant.is_bare:
            return stands_for(entry, other) or stands_for(other, entry)
        agreeing, differing = _compared(entry, other)
        shown_alike = name_key(entry.entrant.shown) == name_key(other.entrant.shown)
        return shown_alike or "name" in agreeing or bool(agreeing and not differing)


def _details(entrant: Entrant) -> dict[str, str]:
    keys = {
        "name": name_key(entrant.name),
        "helm": name_key(entrant.helm),
        "sail": sail_key(entrant.sail),
    }
    return {field: key for field, key in keys.items() if key}


def _compared(entry: Entry, other: Entry) -> tuple[set[str], set[str]]:
    """The details that agree, and those that differ. A name that an admin gave agrees too."""
    ours = _details(entry.entrant)
    theirs = _details(other.entrant)
    known = ours.keys() & theirs.keys()
    agreeing = {field for field in known if ours[field] == theirs[field]}
    if _given_names(entry) & _own_names(other) or _given_names(other) & _own_names(entry):
        agreeing.add("name")
    return agreeing, known - agreeing


def _how_well_described(group: _Group) -> int:
    return max(0 if e.entrant.is_bare else len(_details(e.entrant)) for e in group.entries)


def _given_names(entry: Entry) -> set[str]:
    names = (entry.shown_as, *entry.earlier_names, *entry.nicknames)
    return {name_key(name) for name in names if name}


def _own_names(entry: Entry) -> set[str]:
    entrant = entry.entrant
    names = (entrant.name, entrant.team, entrant.helm, entrant.sail)
    return {name_key(name) for name in names if name}


def _search_keys(entry: Entry) -> Iterator[str]:
    yield from _own_names(entry) | _given_names(entry)
    written = [*_name_and_detail(entry.entrant.name)] if entry.entrant.is_bare else []
    for text in filter(None, [*written, entry.entrant.sail]):
        yield name_key(text)
        yield sail_key(text)


def _name_and_detail(text: str) -> tuple[str, str]:
    """Namesakes are shown, and so exported, as `Frida (101)`."""
    parts = re.fullmatch(r"(.+) \((.+)\)", text)
    return (parts[1], parts[2]) if parts else (text, "")


def stands_for(bare: Entry, other: Entry) -> bool:
    """Whether a bare name could be written for the other entry."""
    written = bare.entrant.name
    entrant = other.entrant
    if not bare.entrant.is_bare:
        return False
    if name_key(written) in _given_names(other):
        return True
    if name_key(written) in _own_names(other):
        return not is_placeholder(written)
    name, detail = _name_and_detail(written)
    if entrant.is_bare:
        return False
    if not detail:
        is_a_sail_number = re.fullmatch(r"[A-Z]{0,3} ?\d+", written)
        return bool(is_a_sail_number) and sail_key(written) == sail_key(entrant.sail)
    name_fits = not entrant.name or name_key(name) in _own_names(other)
    return name_fits and name_key(detail) in (name_key(entrant.sail), name_key(entrant.helm))
