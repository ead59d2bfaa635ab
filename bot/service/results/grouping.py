"""Which of a family's entries are one boat.

From the surest evidence down:

1. Entries that both finished in one listing are two boats, whatever else is said.
2. An admin's merges and splits, the latest first.
3. The publisher's id. The helm, where helms are rated; else two of name, helm and sail number.
4. One name in common and little against it, if that points to one boat alone.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from bot.names import identity, is_placeholder, name_key, sail_key
from bot.service.results.families import Family
from model.finishing import allows_finish
from model.records import Entrant, Entry, Rated
from storage.decisions import BoatDecision, BoatMerge, BoatName, BoatSplit, Nickname, RaceEdit
from storage.ledger import Statement


@dataclass(eq=False)
class _Group:
    """Entries that are one boat so far, and what speaks against joining others."""

    entries: list[Entry]
    listed: int = 0  # a bit for each listing
    finished: int = 0
    overruled: int = 0  # the finishes that an admin has taken away
    sides: dict[int, bool] = field(default_factory=dict)  # by the number of each split

    def may_join(self, other: "_Group") -> bool:
        return not self.finished & other.finished and not self.was_split_from(other)

    def may_be_merged_with(self, other: "_Group", number: int) -> bool:
        met = self.finished & other.finished & ~(self.overruled | other.overruled)
        return not met and not self.was_split_from(other, since=number)

    def was_split_from(self, other: "_Group", since: int = 0) -> bool:
        later = ((split, side) for split, side in self.sides.items() if split > since)
        return any(other.sides.get(split, side) != side for split, side in later)


def what_is_rated(family: Family) -> Rated | None:
    """Helms, if most listings that say more than a name have helms and no boat names."""
    if family.courses[0].rates_chosen:
        return family.courses[0].rates
    entrants = {each.record.id: each.record.entrant for each in family.entries}
    with_helm = {key for key, entrant in entrants.items() if entrant.helm}
    named = {key for key, each in entrants.items() if each.name and (each.helm or each.sail)}
    votes: list[Rated] = []
    for listing in family.listings if with_helm or named else ():
        listed = {line.entry_id for line in listing.record.results}
        if listed & named:
            votes.append("boats")
        elif listed & with_helm:
            votes.append("helms")
    if not votes:
        return None
    return "helms" if votes.count("helms") > votes.count("boats") else "boats"


class Grouping:
    """A family's entries, grouped into boats."""

    def __init__(self, family: Family) -> None:
        self.rates = what_is_rated(family)
        self._stated = {each.record.id: each for each in family.entries}
        self._entries = [each.record for each in family.entries]
        self._group_of = {entry.id: _Group([entry]) for entry in self._entries}
        chosen = family.courses[0].rates_chosen
        self.decisions = [
            each
            for each in family.about_boats
            if not chosen or each.record.rated in (None, self.rates)
        ]
        self.absorbed: set[str] = set()  # entries of boats that were merged into others
        self._given_names = self._names_given()
        self._note_results(family)
        self._note_splits()
        self._join_the_certain()
        # By entry, for those that could be several boats: an entry of each.
        self.doubts = self._join_the_likely()
        if self._join_as_decided() and self.doubts:
            self.doubts = self._join_the_likely()

    def boats(self) -> list[list[Entry]]:
        """Each boat's entries, in the order first seen."""
        grouped = defaultdict(list)
        for entry in self._entries:
            grouped[self._group_of[entry.id]].append(entry)
        return list(grouped.values())

    def anchor(self, entry_ids: Iterable[str]) -> str | None:
        """The entry that a decision about these holds for."""
        return next((each for each in entry_ids if each in self._group_of), None)

    def _names_given(self) -> dict[str, list[Statement[BoatDecision]]]:
        given = defaultdict(list)
        for each in self.decisions:
            anchor = self.anchor(each.record.entry_ids)
            if anchor and isinstance(each.record, BoatName | Nickname):
                given[anchor].append(each)
        return given

    def _note_results(self, family: Family) -> None:
        taken_away = defaultdict(set)
        for edit in (s.record for s in family.about_races if isinstance(s.record, RaceEdit)):
            for correction in edit.corrections:
                if correction.removed:
                    taken_away[edit.race_id].add(correction.entry_id)
                elif not allows_finish(correction.code or ""):
                    for race_id in family.races_reached_by(edit):
                        taken_away[race_id].update(self._same_entrant(correction.entry_id))
        classes = {each.record.publication_id for each in family.editions if each.record.boat_class}
        bits: dict[str, int] = {}
        for listing in (each.record for each in family.listings):
            # The classes of one start are listed apart, but their boats have all met.
            is_class = listing.publication_id in classes and listing.publisher_ids
            sheet = listing.race_id if is_class else listing.id
            bit = bits.setdefault(sheet, 1 << len(bits))
            for line in listing.results:
                group = self._group_of[line.entry_id]
                group.listed |= bit
                if line.finished:
                    group.finished |= bit
            for entry_id in taken_away.get(listing.race_id, ()):
                if entry_id in self._group_of:
                    self._group_of[entry_id].overruled |= bit

    def _same_entrant(self, entry_id: str) -> list[str]:
        """Return the ids of all entries that are listed just as this one is, on any sibling."""
        if entry_id not in self._stated:
            return []
        listed_as = identity(self._stated[entry_id].record.entrant)
        return [entry.id for entry in self._entries if identity(entry.entrant) == listed_as]

    def _note_splits(self) -> None:
        for each in self.decisions:
            if isinstance(split := each.record, BoatSplit):
                for side, entry_ids in ((True, split.entry_ids), (False, split.other_ids)):
                    for group in filter(None, map(self._group_of.get, entry_ids)):
                        group.sides[each.number] = side

    def _join_as_decided(self) -> bool:
        """Whether any were joined."""
        count = len(set(self._group_of.values()))
        for each in reversed(self.decisions):
            decision = each.record
            if isinstance(decision, BoatMerge):
                merged = self.anchor(decision.entry_ids)
                into = self.anchor(decision.other_ids)
                if merged and into:
                    self.absorbed.update(self._merge(merged, into, each.number))
            elif isinstance(decision, BoatSplit):
                for side in (decision.entry_ids, decision.other_ids):
                    there = [entry_id for entry_id in side if entry_id in self._group_of]
                    for entry_id in there[1:]:
                        self._merge(entry_id, there[0], each.number)
        return len(set(self._group_of.values())) < count

    def _merge(self, entry_id: str, into_id: str, number: int) -> list[str]:
        """Returns the entries that have moved."""
        group = self._group_of[entry_id]
        into = self._group_of[into_id]
        if group is into or not into.may_be_merged_with(group, number):
            return []
        self._join(into, group)
        return [entry.id for entry in group.entries]

    def _join_the_certain(self) -> None:
        self._join_by(lambda entrant: [identity(entrant)])  # on sibling or merged courses
        self._join_by(lambda entrant: filter(None, [entrant.publisher_id]))
        if self.rates == "helms":
            self._join_by(lambda entrant: filter(None, [name_key(entrant.helm)]))
        else:
            self._join_by(lambda entrant: combinations(details(entrant).items(), 3))
            self._join_by(lambda entrant: combinations(details(entrant).items(), 2))

    def _join_by(self, keys: Callable[[Entrant], Iterable[Hashable]]) -> None:
        earlier: dict[Hashable, list[str]] = defaultdict(list)
        for entry in self._entries:
            for key in keys(entry.entrant):
                for other in dict.fromkeys(self._group_of[each] for each in earlier[key]):
                    if other.may_join(self._group_of[entry.id]):
                        self._join(other, self._group_of[entry.id])
                earlier[key].append(entry.id)

    def _join(self, group: _Group, other: _Group) -> None:
        if other is not group:
            group.entries += other.entries
            group.listed |= other.listed
            group.finished |= other.finished
            group.overruled |= other.overruled
            group.sides = other.sides | group.sides
            self._group_of.update({entry.id: group for entry in other.entries})

    def _join_the_likely(self) -> dict[str, list[str]]:
        """The best described go first, so that a bare name meets every boat that it could be."""
        doubts = {}
        seen: dict[str, list[Entry]] = defaultdict(list)
        groups = dict.fromkeys(self._group_of.values())
        for group in sorted(groups, key=_how_well_described, reverse=True):
            keys = {entry: sorted(self._search_keys(entry)) for entry in group.entries}
            nearby = [other for own in keys.values() for key in own for other in seen[key]]
            fitting = self._fitting(group, nearby)
            if len(fitting) == 1:
                self._join(fitting[0], group)
            elif fitting and not group.sides:
                doubts[group.entries[0].id] = [each.entries[0].id for each in fitting]
            for entry, own in keys.items():
                for key in own:
                    seen[key].append(entry)
        return doubts

    def _fitting(self, group: _Group, nearby: Sequence[Entry]) -> list[_Group]:
        linked = dict.fromkeys(
            self._group_of[other.id]
            for other in dict.fromkeys(nearby)
            if any(self._likely_same(entry, other) for entry in group.entries)
        )
        fitting = [
            other
            for other in linked
            if other is not group and other.may_join(group) and not other.listed & group.listed
            if not any(self._differ(a, b) for a in group.entries for b in other.entries)
        ]
        # A name that was one boat's when it came stays with her when a namesake turns up.
        came = max(self._since(group), min(map(self._since, fitting), default=0))
        present = [other for other in fitting if self._since(other) <= came]
        return present if len(present) == 1 else fitting

    def _since(self, group: _Group) -> int:
        """The change that first listed any of its entries."""
        return min(self._stated[entry.id].first_change_id for entry in group.entries)

    def _differ(self, entry: Entry, other: Entry) -> bool:
        if entry.entrant.is_bare or other.entrant.is_bare:
            return False
        _, differing = self._compared(entry, other)
        return "helm" in differing if self.rates == "helms" else len(differing) > 1

    def _likely_same(self, entry: Entry, other: Entry) -> bool:
        ours = entry.entrant
        theirs = other.entrant
        if ours.is_bare or theirs.is_bare:
            named = self._goes_by_given_name(entry, other)
            return named or stands_for(ours, theirs) or stands_for(theirs, ours)
        agreeing, differing = self._compared(entry, other)
        shown_alike = name_key(ours.shown) == name_key(theirs.shown)
        return shown_alike or "name" in agreeing or bool(agreeing and not differing)

    def _compared(self, entry: Entry, other: Entry) -> tuple[set[str], set[str]]:
        """The details that agree, and those that differ."""
        ours = details(entry.entrant)
        theirs = details(other.entrant)
        known = ours.keys() & theirs.keys()
        agreeing = {detail for detail in known if ours[detail] == theirs[detail]}
        if self._goes_by_given_name(entry, other):
            agreeing.add("name")
        return agreeing, known - agreeing

    def _goes_by_given_name(self, entry: Entry, other: Entry) -> bool:
        """Whether either came under a name that an admin had by then given the other."""
        return any(
            name_key(name) in own_names(later.entrant)
            for named, later in ((entry, other), (other, entry))
            for name in self._names_of(named, before=self._stated[later.id].first)
        )

    def _names_of(self, entry: Entry, before: float = float("inf")) -> set[str]:
        names: set[str] = set()
        for each in self._given_names.get(entry.id, ()):
            given = each.record
            if isinstance(given, Nickname) and given.removed:
                names.discard(name_key(given.name))
            elif isinstance(given, BoatName | Nickname) and each.number < before:
                names.add(name_key(given.name))
        return names

    def _search_keys(self, entry: Entry) -> set[str]:
        entrant = entry.entrant
        written = _name_and_detail(entrant.name) if entrant.is_bare else ()
        texts = [text for text in (*written, entrant.sail) if text]
        keys = own_names(entrant) | self._names_of(entry)
        return keys.union(map(name_key, texts), map(sail_key, texts))


def details(entrant: Entrant) -> dict[str, str]:
    """The keys of those of its name, helm and sail number that are known."""
    keys = {
        "name": name_key(entrant.name),
        "helm": name_key(entrant.helm),
        "sail": sail_key(entrant.sail),
    }
    return {detail: key for detail, key in keys.items() if key}


def own_names(entrant: Entrant) -> set[str]:
    names = (entrant.name, entrant.team, entrant.helm, entrant.sail)
    return {name_key(name) for name in names if name}


def stands_for(bare: Entrant, other: Entrant) -> bool:
    """Whether a bare name could be written for the other entrant."""
    if not bare.is_bare:
        return False
    if name_key(bare.name) in own_names(other):
        return not is_placeholder(bare.name)
    if other.is_bare:
        return False
    name, detail = _name_and_detail(bare.name)
    if not detail:
        is_a_sail_number = re.fullmatch(r"[A-Z]{0,3} ?\d+", bare.name)
        return bool(is_a_sail_number) and sail_key(bare.name) == sail_key(other.sail)
    name_fits = not other.name or name_key(name) in own_names(other)
    return name_fits and name_key(detail) in (name_key(other.sail), name_key(other.helm))


def _how_well_described(group: _Group) -> int:
    return max(0 if e.entrant.is_bare else len(details(e.entrant)) for e in group.entries)


def _name_and_detail(text: str) -> tuple[str, str]:
    """Namesakes are shown, and so exported, as `Frida (101)`."""
    parts = re.fullmatch(r"(.+) \((.+)\)", text)
    return (parts[1], parts[2]) if parts else (text, "")
