"""Finding every boat in the history that has a name which is to be erased, or nearly has it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Literal, NamedTuple

from bot.name_index import NameIndex
from bot.names import is_placeholder, likely_misspelling, sail_key, short_id, words
from bot.service.admin.erasing.history import NameHistory
from bot.service.results import erased
from bot.service.results.boats import Boat, BoatIndex
from bot.service.results.sailors import is_full_name, names_in
from bot.text import UserError

Likeness = Literal["asked", "same", "other", "near"]
LIKENESSES: tuple[Likeness, ...] = ("asked", "same", "other", "near")


class Wanted(NamedTuple):
    """What an admin has asked to erase, in a form that holds no name and so fits in a button."""

    entry_id: str = ""  # of the boat. Blank where a sailor's name is all that is to go
    sailor: str = ""  # the fingerprint of the sailor who was named. Blank for all of the boat's


class Match(NamedTuple):
    """A boat that has one of the names, or nearly."""

    boat: Boat
    likeness: Likeness  # "other" has the very name, but something shows that it is another boat
    only: tuple[str, ...] = ()  # the names that would go. With none, the whole boat is erased


def wanted_by(history: NameHistory, typed: str, course: str | None) -> Wanted:
    """Return the boat or the sailor that was typed. If that is in doubt, raise the question."""
    boats = [history.with_every_name(boat) for boat in history.boats()]
    if course:
        main_id = history.results.course(course).siblings[0].id
        boats = [boat for boat in boats if history.family_of(boat) == main_id]
    index = BoatIndex(boats)
    fitting = sorted(index.match(typed), key=lambda boat: not boat.racing)
    if not fitting:
        raise index.unknown(typed)
    sailors = NameIndex.of(name for boat in fitting for name in _sailors_of(boat)).match(typed)
    full_names = {short_id(name) for name in sailors if _is_one_sailor(name)}
    sailor = full_names.pop() if len(full_names) == 1 else ""
    # One of a joint helm is erased alone, since the boat and the other sailor have not asked to be.
    own = [b for b in fitting if not sailor or sailor in map(short_id, _whole_names(history, b))]
    if own:
        wanted = Wanted(own[0].lead.id, sailor)
        same = (m for m in Search(history, wanted).matches() if m.likeness in ("asked", "same"))
        entry_ids = {match.boat.lead.id for match in same if not match.only}
        if all(boat.lead.id in entry_ids for boat in own if boat.racing >= own[0].racing):
            return wanted
    pairs = combinations((boat for boat in own if sailor == short_id(boat.plain_name)), 2)
    if sailor and not any(_are_known_apart(history, *pair) for pair in pairs):
        return Wanted(sailor=sailor)
    labels = list(dict.fromkeys(map(index.label, fitting)))
    raise UserError("boat.which", value=typed[:100], boats=labels, fitting=fitting)


class Search:
    """The names that are to go, and how they turn up among all of a club's boats."""

    def __init__(self, history: NameHistory, wanted: Wanted) -> None:
        self._history = history
        self._boats = history.boats()
        self.boat = next((b for b in self._boats if wanted.entry_id in b.entry_ids), None)
        own = [self.boat] if self.boat else []
        self._marks = erased.marks_of(entry for boat in own for entry in boat.entries)
        boat_names = [name for boat in own for name in _boat_names(boat)]
        self._marks.update(("name", short_id(name)) for name in boat_names)
        # The fingerprints of the sailors who are to go from other boats too.
        self.sailors = {wanted.sailor} if wanted.sailor else self._every_sailor(own)
        self._texts = {b: _texts_of(history, b) for b in self._boats if b is not self.boat}
        every = {text for texts in self._texts.values() for text in texts}
        known = every.union(*map(_sailors_of, own))
        sailors = [name for name in known if short_id(name) in self.sailors]
        self._near = _near_spellings([*boat_names, *sailors], every)

    def _every_sailor(self, own: Sequence[Boat]) -> set[str]:
        entries = [entry for boat in own for entry in boat.entries]
        earlier = erased.sailors_erased_in(entries)
        names = {name for boat in own for name in _sailors_of(boat)} - set(earlier.values())
        return {*map(short_id, names), *erased.sailors_erased_in(e for e in entries if e.erased)}

    def matches(self) -> list[Match]:
        """Return them with the surest first."""
        found = [match for boat in self._texts for match in self._matches_of(boat)]
        found = [Match(m.boat, "other") if self._is_in_doubt(m, found) else m for m in found]
        if self.boat:
            found.append(Match(self.boat, "asked"))
        return sorted(
            found,
            key=lambda m: (LIKENESSES.index(m.likeness), m.boat.course.name, m.boat.name),
        )

    def _matches_of(self, boat: Boat) -> Iterator[Match]:
        """A boat that keeps its name may have had the sailor under two spellings."""
        exact = self._exact_match(boat) if self._texts[boat] else None
        if exact:
            yield exact
        if not exact or exact.only:
            near = self._near.difference(exact.only if exact else ())
            if spellings := tuple(text for text in self._texts[boat] if text in near):
                yield Match(boat, "near", () if _goes_by(boat, spellings) else spellings)

    def _exact_match(self, boat: Boat) -> Match | None:
        """The first of these that fits decides:

        1. It is the same boat.
        2. It has the boat's name, with another helm or sail number.
        3. It has one of the sailors. If the results show it by that name, all of it goes.
        4. It has the boat's sail number.
        5. It once had the boat's name, or has it as a nickname.
        """
        texts = self._texts[boat]
        marks = _marks_of(boat)
        nothing_differs = not erased.differing(marks, self._marks)
        sailors = tuple(text for text in texts if short_id(text) in self.sailors)
        has_the_name = "name" in erased.agreeing(marks, self._marks)
        if erased.is_same_boat(marks, self._marks, boat.course.rates):
            return self._whole(boat, is_same=True)
        if has_the_name and set(sailors) <= set(_boat_names(boat)):
            return self._whole(boat, is_same=False)
        if sailors:
            # A full name is the same sailor on any boat, but many are called Bo.
            is_same = nothing_differs or any(map(is_full_name, sailors))
            if _goes_by(boat, sailors):
                return self._whole(boat, is_same)
            return Match(boat, "same" if is_same else "other", sailors)
        if self._has_the_sail_number(boat):
            return self._whole(boat, nothing_differs)
        if names := tuple(text for text in texts if ("name", short_id(text)) in self._marks):
            return Match(boat, "same" if nothing_differs else "other", names)
        return None

    def _whole(self, boat: Boat, is_same: bool) -> Match:
        is_apart = self.boat and _are_known_apart(self._history, boat, self.boat)
        return Match(boat, "same" if is_same and not is_apart else "other")

    def _has_the_sail_number(self, boat: Boat) -> bool:
        """Only on the boat's own course, since every class has its own number 5."""
        if not self.boat or self._history.family_of(boat) != self._history.family_of(self.boat):
            return False
        sails = filter(None, map(sail_key, (*boat.sails, boat.plain_name)))
        return any(("sail", short_id(sail)) in self._marks for sail in sails)

    def _is_in_doubt(self, match: Match, found: Sequence[Match]) -> bool:
        """Return whether only a boat's name fits, and two boats that differ both have it.

        A plain "Frida" cannot be both Dan's Frida and Eve's.
        """
        if match.likeness != "same" or match.only:
            return False
        marks = _marks_of(match.boat)
        others = (_marks_of(m.boat) for m in found if m.likeness == "same" and not m.only)
        return erased.agreeing(marks, self._marks) == {"name"} and any(
            erased.differing(marks, other) & {"helm", "sail"}
            and not erased.is_same_boat(marks, other, None)
            for other in others
        )


def _marks_of(boat: Boat) -> set[erased.Mark]:
    given = {("name", short_id(boat.given.name))} if boat.given.name else set()
    return erased.marks_of(boat.entries) | given


def _listed(boat: Boat) -> Boat:
    """Return the boat without those of its entries that are erased already."""
    return replace(boat, entries=tuple(entry for entry in boat.entries if not entry.erased))


def _boat_names(boat: Boat) -> list[str]:
    """Return its names, less those of its helms, by which some publishers show a boat."""
    helms = set(map(short_id, boat.helms))
    names = (*_listed(boat).boat_names, *boat.nicknames)
    return [name for name in names if not is_placeholder(name) and short_id(name) not in helms]


def _sailors_of(boat: Boat) -> list[str]:
    """Return its helms and each sailor among them. Results with no helms may name sailors too."""
    unlabelled = filter(is_full_name, _boat_names(boat))
    cells = boat.helms or list(unlabelled)
    return [name for cell in cells for name in names_in(cell) if name == cell or is_full_name(name)]


def _is_one_sailor(name: str) -> bool:
    return is_full_name(name) and len(names_in(name)) == 1


def _whole_names(history: NameHistory, boat: Boat) -> list[str]:
    listed = _listed(boat)
    return [*listed.boat_names, *listed.helms, *history.names_given(boat)]


def _texts_of(history: NameHistory, boat: Boat) -> list[str]:
    """Return every name that the boat has had, and every name within those."""
    return list(dict.fromkeys(n for cell in _whole_names(history, boat) for n in names_in(cell)))


def _goes_by(boat: Boat, names: Iterable[str]) -> bool:
    """Return whether one of these is the competitor's own name, and not only a helm's."""
    own = [boat.plain_name, boat.lead.entrant.shown]
    if boat.course.rates == "helms":
        own += boat.helms
    return not set(map(short_id, own)).isdisjoint(map(short_id, names))


def _are_known_apart(history: NameHistory, boat: Boat, other: Boat) -> bool:
    """Return whether the two have finished the same race, or an admin has split them."""
    course = history.results.by_id.get(boat.course.id)
    if not course or not {boat.lead.id, other.lead.id} <= course.boat_of.keys():
        return False
    races = (race for sibling in course.siblings for race in sibling.all_races)
    have_met = any(boat.name in race.places and other.name in race.places for race in races)
    return have_met or bool(boat.given.splits & other.given.splits)


def _near_spellings(names: Iterable[str], among: set[str]) -> set[str]:
    """Return those with a slip ("Vera Stome"), more words ("Vera M. Stone") or an initial.

    A name without its middle names is near too: "Vera Stone" for "Vera May Stone".
    """
    near: set[str] = set()
    for name in names:
        near.update(likely_misspelling(name, among))
        if own := words(name):
            shortened = [(own[0], own[-1]), (own[0][0], own[-1])] if len(own) > 1 else []
            near.update(t for t in among if set(own) <= set(words(t)) or words(t) in shortened)
    # Of "Vera Stome & Tove Marsh", only the part that is near should go.
    return {text for text in near if near.isdisjoint(names_in(text)[1:])}
