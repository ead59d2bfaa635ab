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
    # Sets of listings, with a bit for each: those that have the boat, those in which she finished,
    # and those in which an admin has taken her finish away.
    listed: int = 0
    finished: int = 0
    overruled: int = 0
    # Which side of each admin's split she was put on, by the number of the split's statement.
    sides: dict[int, bool] = field(default_factory=dict)

    def may_join(self, other: "_Group") -> bool:
        """Return whether two groups could be one boat: they never both finished, nor were split."""
        return not self.finished & other.finished and not self.was_split_from(other)

    def may_be_merged_with(self, other: "_Group", number: int) -> bool:
        """Return whether an admin's merge can make these two groups of entries one boat.

        It cannot if both finished the same race, unless an edit has taken one of those finishes
        away. Nor can it if an admin split them later. `number` is the merge's position among all
        that the club has saved.
        """
        met = self.finished & other.finished & ~(self.overruled | other.overruled)
        return not met and not self.was_split_from(other, since=number)

    def was_split_from(self, other: "_Group", since: int = 0) -> bool:
        """Return whether an admin has said that these two groups of entries are different boats.

        Only splits saved after position `since` among the club's records count.
        """
        later = ((split, side) for split, side in self.sides.items() if split > since)
        return any(other.sides.get(split, side) != side for split, side in later)


def what_is_rated(family: Family) -> Rated | None:
    """Return whether a course's odds are for "boats" or "helms", or None if files give only names.

    An admin's choice stands. Otherwise it is "helms" if most results have helms and no boat names,
    as in a dinghy fleet that shares its hulls. The answer holds for all the courses in `family`.
    """
    if family.courses[0].rates_chosen:
        return family.courses[0].rates
    entrants = {statement.record.id: statement.record.entrant for statement in family.entries}
    with_helm = {key for key, entrant in entrants.items() if entrant.helm}
    named = {key for key, who in entrants.items() if who.name and (who.helm or who.sail)}
    if not with_helm and not named:
        return None
    votes: list[Rated] = []
    for listing in family.listings:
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
        """Group the family's entries into boats, by the rules at the top of this file."""
        self.rates = what_is_rated(family)
        self._statement_of = {statement.record.id: statement for statement in family.entries}
        self._entries = [statement.record for statement in family.entries]
        self._group_of = {entry.id: _Group([entry]) for entry in self._entries}
        chosen = family.courses[0].rates_chosen
        # A merge of two hulls means nothing while an admin has the course rate helms.
        self.decisions = [
            statement
            for statement in family.about_boats
            if not chosen or statement.record.rated in (None, self.rates)
        ]
        self.absorbed: set[str] = set()  # entries of boats that were merged into others
        self._given_names = self._names_given()
        self._note_results(family)
        self._note_splits()
        self._join_the_certain()
        # For an entry that could be any of several boats: an entry of each of them.
        self.doubts = self._join_the_likely()
        if self._join_as_decided() and self.doubts:  # those several may now be one
            self.doubts = self._join_the_likely()

    def boats(self) -> list[list[Entry]]:
        """Return a list of entries for each boat. Both are in the order first seen."""
        grouped = defaultdict(list)
        for entry in self._entries:
            grouped[self._group_of[entry.id]].append(entry)
        return list(grouped.values())

    def anchor(self, entry_ids: Iterable[str]) -> str | None:
        """Return the first of these entry ids that the family still has, or None.

        A decision names all of a boat's entries, since an undo may take some away. It holds for the
        boat that has this one.
        """
        return next((entry_id for entry_id in entry_ids if entry_id in self._group_of), None)

    def _names_given(self) -> dict[str, list[Statement[BoatDecision]]]:
        """Return admins' renames and nicknames, by the id of the entry that each holds for."""
        given = defaultdict(list)
        for statement in self.decisions:
            anchor = self.anchor(statement.record.entry_ids)
            if anchor and isinstance(statement.record, BoatName | Nickname):
                given[anchor].append(statement)
        return given

    def _note_results(self, family: Family) -> None:
        """Note on each group of entries which race results it is in, and in which it finished.

        Two groups that finished the same race cannot be one boat. Finishes that an admin has taken
        away, as by a DSQ, are noted too.
        """
        taken_away = defaultdict(set)  # by race, the entries whose finish an admin has taken away
        for edit in (s.record for s in family.about_races if isinstance(s.record, RaceEdit)):
            for correction in edit.corrections:
                if correction.removed:
                    taken_away[edit.race_id].add(correction.entry_id)
                elif not allows_finish(correction.code or ""):
                    for race_id in family.races_reached_by(edit):
                        taken_away[race_id].update(self._same_entrant(correction.entry_id))
        classes = {s.record.publication_id for s in family.editions if s.record.boat_class}
        bits: dict[str, int] = {}
        for listing in (statement.record for statement in family.listings):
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
        """Return the ids of the entries with exactly this one's details, its own included.

        A boat that is scored under both IRC and HPH has such an entry on each of those courses.
        """
        if entry_id not in self._statement_of:
            return []
        listed_as = identity(self._statement_of[entry_id].record.entrant)
        return [entry.id for entry in self._entries if identity(entry.entrant) == listed_as]

    def _note_splits(self) -> None:
        """Mark on each group which side it is on of each split that an admin has made."""
        for statement in self.decisions:
            if isinstance(split := statement.record, BoatSplit):
                for side, entry_ids in ((True, split.entry_ids), (False, split.other_ids)):
                    for group in filter(None, map(self._group_of.get, entry_ids)):
                        group.sides[statement.number] = side

    def _join_as_decided(self) -> bool:
        """Join the groups that admins have said are one boat, and return whether any were joined.

        That is both sides of a merge, and the entries within each side of a split. The latest
        decision goes first, so that it wins if they conflict.
        """
        count = len(set(self._group_of.values()))
        for statement in reversed(self.decisions):
            decision = statement.record
            if isinstance(decision, BoatMerge):
                merged = self.anchor(decision.entry_ids)
                into = self.anchor(decision.other_ids)
                if merged and into:
                    self.absorbed.update(self._merge(merged, into, statement.number))
            elif isinstance(decision, BoatSplit):
                for side in (decision.entry_ids, decision.other_ids):
                    there = [entry_id for entry_id in side if entry_id in self._group_of]
                    for entry_id in there[1:]:
                        self._merge(entry_id, there[0], statement.number)
        return len(set(self._group_of.values())) < count

    def _merge(self, entry_id: str, into_id: str, number: int) -> list[str]:
        """Join one entry's group to another's for an admin's decision with this statement number.

        Return the ids of the entries that moved. There are none if the two cannot be one boat.
        """
        group = self._group_of[entry_id]
        into = self._group_of[into_id]
        if group is into or not into.may_be_merged_with(group, number):
            return []
        self._join(into, group)
        return [entry.id for entry in group.entries]

    def _join_the_certain(self) -> None:
        """Join the entries that surely are one boat, unless they finished together or were split.

        They are listed alike, or have the same publisher's id. Or they have the same helm, if helms
        are rated, and otherwise two of name, helm and sail number.
        """
        self._join_by(lambda entrant: [identity(entrant)])  # listed alike on two courses
        self._join_by(lambda entrant: filter(None, [entrant.publisher_id]))
        if self.rates == "helms":
            self._join_by(lambda entrant: filter(None, [name_key(entrant.helm)]))
        else:
            # All three go first, or two of them could claim the entry for a boat that fits less.
            self._join_by(lambda entrant: combinations(details(entrant).items(), 3))
            self._join_by(lambda entrant: combinations(details(entrant).items(), 2))

    def _join_by(self, keys: Callable[[Entrant], Iterable[Hashable]]) -> None:
        """Join entries for which `keys` gives a key in common, where their groups may be joined."""
        earlier: dict[Hashable, list[str]] = defaultdict(list)
        for entry in self._entries:
            for key in keys(entry.entrant):
                for other in dict.fromkeys(self._group_of[entry_id] for entry_id in earlier[key]):
                    if other.may_join(self._group_of[entry.id]):
                        self._join(other, self._group_of[entry.id])
                earlier[key].append(entry.id)

    def _join(self, group: _Group, other: _Group) -> None:
        """Add `other`'s entries, races and splits to `group`, as one boat, with no checks."""
        if other is not group:
            group.entries += other.entries
            group.listed |= other.listed
            group.finished |= other.finished
            group.overruled |= other.overruled
            group.sides = other.sides | group.sides
            self._group_of.update({entry.id: group for entry in other.entries})

    def _join_the_likely(self) -> dict[str, list[str]]:
        """Join each group of entries to the boat that it probably is, and return those in doubt.

        A plain `Frida` that fits two boats is left alone, and is returned as {her entry id: [an
        entry id of each boat]}. Groups with most details go first, so that a plain name is compared
        with them all.
        """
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
                doubts[group.entries[0].id] = [candidate.entries[0].id for candidate in fitting]
            for entry, own in keys.items():
                for key in own:
                    seen[key].append(entry)
        return doubts

    def _fitting(self, group: _Group, nearby: Sequence[Entry]) -> list[_Group]:
        """Return the other groups, among those of the `nearby` entries, that this one likely is.

        Such a group has an entry that is likely the same as one of ours, has none that clearly
        differs, and is in no listing together with ours.
        """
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
        # A plain `Frida` came while there was only one Frida. It stays hers when a second turns up.
        came = max(self._since(group), min(map(self._since, fitting), default=0))
        present = [other for other in fitting if self._since(other) <= came]
        return present if len(present) == 1 else fitting

    def _since(self, group: _Group) -> int:
        """Return the id of the earliest change that listed any of a group's entries."""
        return min(self._statement_of[entry.id].first_change_id for entry in group.entries)

    def _differ(self, entry: Entry, other: Entry) -> bool:
        """Return whether two entries' details show them to be two competitors.

        Where helms are rated, another helm does. Otherwise it takes two of name, helm and sail
        number, since a boat may have a guest helm or a borrowed sail.
        """
        if entry.entrant.is_bare or other.entrant.is_bare:
            return False
        _, differing = self._compared(entry, other)
        return "helm" in differing if self.rates == "helms" else len(differing) > 1

    def _likely_same(self, entry: Entry, other: Entry) -> bool:
        """Return whether two entries have enough in common to be one boat, if no other fits.

        They have the same name, or another detail in common and none that differs. A bare name may
        also be the other's helm or sail number.
        """
        ours = entry.entrant
        theirs = other.entrant
        if ours.is_bare or theirs.is_bare:
            named = self._goes_by_given_name(entry, other)
            return named or stands_for(ours, theirs) or stands_for(theirs, ours)
        agreeing, differing = self._compared(entry, other)
        shown_alike = name_key(ours.shown) == name_key(theirs.shown)
        return shown_alike or "name" in agreeing or bool(agreeing and not differing)

    def _compared(self, entry: Entry, other: Entry) -> tuple[set[str], set[str]]:
        """Return the details that two entries agree on, and those that they differ on.

        A detail that either lacks is in neither set.
        """
        ours = details(entry.entrant)
        theirs = details(other.entrant)
        known = ours.keys() & theirs.keys()
        agreeing = {detail for detail in known if ours[detail] == theirs[detail]}
        if self._goes_by_given_name(entry, other):
            agreeing.add("name")
        return agreeing, known - agreeing

    def _goes_by_given_name(self, entry: Entry, other: Entry) -> bool:
        """Return whether one entry was listed under a name that an admin had given the other.

        An admin renames Frida to Freja, and next week's page has Freja. A Freja that was listed
        before the rename is another boat.
        """
        return any(
            name_key(name) in own_names(later.entrant)
            for named, later in ((entry, other), (other, entry))
            for name in self._names_of(named, before=self._statement_of[later.id].first)
        )

    def _names_of(self, entry: Entry, before: float = float("inf")) -> set[str]:
        """Return the keys of the names and nicknames that admins have given an entry's boat.

        Only those count that were given in a statement numbered under `before`, and not since
        removed.
        """
        names: set[str] = set()
        for statement in self._given_names.get(entry.id, ()):
            given = statement.record
            if isinstance(given, Nickname) and given.removed:
                names.discard(name_key(given.name))
            elif isinstance(given, BoatName | Nickname) and statement.number < before:
                names.add(name_key(given.name))
        return names

    def _search_keys(self, entry: Entry) -> set[str]:
        """Return the keys to file an entry under, so that entries that may be one boat share one.

        They are those of its names, helm and sail number, and of any names that admins have given
        it.
        """
        entrant = entry.entrant
        written = _name_and_detail(entrant.name) if entrant.is_bare else ()
        texts = [text for text in (*written, entrant.sail) if text]
        keys = own_names(entrant) | self._names_of(entry)
        return keys.union(map(name_key, texts), map(sail_key, texts))


def details(entrant: Entrant) -> dict[str, str]:
    """Return keys for comparing an entrant's `name`, `helm` and `sail`, less any that is blank."""
    keys = {
        "name": name_key(entrant.name),
        "helm": name_key(entrant.helm),
        "sail": sail_key(entrant.sail),
    }
    return {detail: key for detail, key in keys.items() if key}


def own_names(entrant: Entrant) -> set[str]:
    """Return the keys of every text that an entrant is listed by: name, team, helm and sail."""
    names = (entrant.name, entrant.team, entrant.helm, entrant.sail)
    return {name_key(name) for name in names if name}


def stands_for(bare: Entrant, other: Entrant) -> bool:
    """Return whether an entrant that is just a name could be a way of writing the other one.

    For Frida, with helm Ann Oar and sail DEN 101, it could be `Frida`, `Ann Oar`, `101` or `Frida
    (101)`. A placeholder such as `No Name` stands for nobody.
    """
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
    """Return the most details, of name, helm and sail number, that any of a group's entries has.

    A bare name counts as none, since it could be any of the three.
    """
    return max(0 if e.entrant.is_bare else len(details(e.entrant)) for e in group.entries)


def _name_and_detail(text: str) -> tuple[str, str]:
    """Split a text such as `Frida (101)` into the name and what is in brackets, if anything.

    Namesakes are shown, and so exported, in that form.
    """
    parts = re.fullmatch(r"(.+) \((.+)\)", text)
    return (parts[1], parts[2]) if parts else (text, "")
