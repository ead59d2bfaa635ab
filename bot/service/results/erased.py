"""Erased names. Entries keep only fingerprints of them, by which later uploads are recognised.

An erased boat loses its name, helm and sail number, and becomes "Boat 1". An erased sailor
becomes "Sailor 1" on any other boat, which keeps the rest of its details.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

from bot.names import folded, identity, is_placeholder, name_key, sail_key, short_id
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sailors import is_full_name, names_in, with_names_replaced
from model.records import Entrant, Entry, Rated

# A kind of detail ("name", "helm", "sail" or "id") and a fingerprint. "alias" is a further name.
Mark = tuple[str, str]


def _listed_marks(entrant: Entrant) -> tuple[Mark, ...]:
    """Return hashes of a boat's name, helm, sail number and site id, as ("helm", hash) and so on.

    These marks are all that is kept of her when she is erased.
    """
    keys = {
        "name": name_key(entrant.name or entrant.team),
        "helm": name_key(entrant.helm),
        "sail": sail_key(entrant.sail),
        "id": entrant.publisher_id,
    }
    return tuple((detail, short_id(key)) for detail, key in keys.items() if key)


def _without_aliases(entry: Entry) -> tuple[Mark, ...]:
    """Return the hashes of an erased boat's details, less those of names that admins gave her."""
    return tuple(mark for mark in entry.erased if mark[0] != "alias")


def marks_of(entries: Iterable[Entry]) -> set[Mark]:
    """Return the hashed names, helms, sail numbers and site ids of these entries, erased or not.

    Each is a pair such as ("helm", hash). They let a new row be compared with an erased boat.
    """
    marks: set[Mark] = set()
    for entry in entries:
        if entry.erased:
            marks.update(("name" if kind == "alias" else kind, key) for kind, key in entry.erased)
            continue
        entrant = entry.entrant
        if namesake := entrant.is_bare and re.fullmatch(r"(.+) \((\D*\d+)\)", entrant.name):
            entrant = Entrant(name=namesake[1], sail=namesake[2])  # shown as "Frida (101)"
        if is_placeholder(entrant.name):
            entrant = entrant._replace(name="")
        marks.update(_listed_marks(entrant))
        marks.update(("helm", short_id(n)) for n in names_in(entrant.helm) if is_full_name(n))
    return marks


def fingerprints(marks: Iterable[Mark], detail: str) -> set[str]:
    """Return the hashes of one kind of `detail`, such as "helm", among these (kind, hash) pairs."""
    return {key for kind, key in marks if kind == detail}


def agreeing(ours: set[Mark], theirs: set[Mark]) -> set[str]:
    """Return the kinds of detail, such as {"name", "sail"}, in which two boats' hashes agree."""
    return {kind for kind, _ in ours & theirs}


def differing(ours: set[Mark], theirs: set[Mark]) -> set[str]:
    """Return the kinds of detail that both have, with no value in common."""
    known = {kind for kind, _ in ours} & {kind for kind, _ in theirs}
    return known - agreeing(ours, theirs) - {"id"}


def _shown_by(marks: set[Mark]) -> set[str]:
    """Return the hashes of a boat's names or, if her `marks` have none, those of her helms."""
    return fingerprints(marks, "name") or fingerprints(marks, "helm")


def is_same_boat(ours: set[Mark], theirs: set[Mark], rates: Rated | None) -> bool:
    """Return whether two sets of hashed details are the same boat's, even on different courses.

    They are if the site's id or two details agree, or if the name does and neither helm nor sail
    number differs. If `rates` is "helms", another helm is another competitor unless the id agrees.
    """
    alike = agreeing(ours, theirs)
    unlike = differing(ours, theirs)
    if "id" in alike:
        return True
    if rates == "helms" and "helm" in unlike:
        return False
    is_named_alike = not _shown_by(ours).isdisjoint(_shown_by(theirs))
    return len(alike) > 1 or (is_named_alike and unlike.isdisjoint({"helm", "sail"}))


def as_erased(
    entry: Entry, neutral: Entrant, aliases: Iterable[str] = (), sailors: Mapping[str, str] = {}
) -> Entry:
    """Return the entry with its name, helm and sail number replaced by `neutral`, such as `Boat 1`.

    Only their hashes are kept, to recognise her in later uploads, and those of `aliases`, her other
    names. `sailors` gives a name such as `Sailor 1` for the hash of each erased sailor's name, for
    when they turn up on other boats.
    """
    marks = entry.erased or _listed_marks(entry.entrant)
    further = {("alias", short_id(name)) for name in aliases}.difference(marks)
    return replace(
        entry,
        entrant=neutral,
        erased=(*marks, *sorted(further)),
        erased_sailors=tuple(
            {**sailors_erased_in([entry]), **_found_in(entry.entrant, sailors), **sailors}.items()
        ),
    )


def without_sailors(
    entry: Entry, sailors: Mapping[str, str], boat_names: Container[str] = ()
) -> Entry:
    """Return the entry with erased sailors' names replaced, as `Ann Oar` by `Sailor 1`.

    `sailors` gives the replacement for the hash of each name. Results with no helms do not say
    whether "Gold Dust" is a boat or a sailor. So a name whose hash is in `boat_names` is left where
    it is the whole name of this boat.
    """
    if entry.erased:
        return entry

    def replaced(text: str) -> str:
        """Return a name or a helm with neutral names for the erased sailors in it."""
        if short_id(text) in boat_names and name_key(text) != name_key(entry.entrant.helm):
            return text
        return with_names_replaced(text, lambda name: sailors.get(short_id(name)))

    name, helm, sail, team, publisher_id = entry.entrant
    entrant = Entrant(replaced(name), replaced(helm), sail, replaced(team), publisher_id)
    if entrant == entry.entrant:
        return entry
    gone = {**sailors_erased_in([entry]), **_found_in(entry.entrant, sailors)}
    return replace(entry, entrant=entrant, erased_sailors=tuple(gone.items()))


def _fingerprints_of(sailor: str) -> tuple[str, str]:
    """Return the fingerprints of a sailor's name as it is written, and without its accents.

    One page has "René Åberg", and the next "Rene Aaberg".
    """
    return short_id(sailor), short_id(folded(sailor))


def _found_in(entrant: Entrant, sailors: Mapping[str, str]) -> dict[str, str]:
    """Return the neutral names of the `sailors` that an entrant has, by both fingerprints."""
    return {
        key: neutral
        for text in (entrant.name, entrant.helm, entrant.team)
        for name in names_in(text)
        if (neutral := sailors.get(short_id(name)))
        for key in _fingerprints_of(name)
    }


def sailors_erased_in(entries: Iterable[Entry]) -> dict[str, str]:
    """Return, for each sailor erased from these entries, {hash of the real name: `Sailor 1`}."""
    sailors: dict[str, str] = {}
    for entry in entries:
        if entry.erased_sailors is not None:
            sailors.update(entry.erased_sailors)
            continue
        # In a database from 0.3.0, an erased boat's helms go by the boat's neutral name.
        marks = _without_aliases(entry)
        for kind, key in marks:
            if kind == "helm" or len(marks) == 1:
                sailors[key] = entry.entrant.team
    return sailors


class Erasures:
    """All that a club has erased, ready to be recognised in new entries."""

    def __init__(self, entries: Iterable[Entry], results: ClubResults) -> None:
        """Index the club's erased boats and sailors, from the `entries` that have lost a name."""
        entries = list(entries)
        self._course_now = results.families.course_ids.now
        self.sailors = sailors_erased_in(entries)
        self._boats: dict[Entrant, list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry.erased:
                self._boats[entry.entrant].append(entry)
        self._marks = {neutral: marks_of(own) for neutral, own in self._boats.items()}
        self.boat_names = {key for own in self._marks.values() for key in fingerprints(own, "name")}
        self._without_a_sailor = {identity(kept.entrant) for kept in entries if not kept.erased}

    def applied_to(self, entry: Entry, course: CourseResults) -> Entry:
        """Return a new entry as it may be stored: with no name that has been erased."""
        family = {sibling.id for sibling in course.siblings}
        here = [
            gone
            for own in self._boats.values()
            for gone in own
            if self._course_now(gone.course_id) in family
        ]
        listed = _listed_marks(entry.entrant)
        if as_before := next((gone for gone in here if _without_aliases(gone) == listed), None):
            return as_before
        anonymous = without_sailors(entry, self.sailors)
        if anonymous != entry and identity(anonymous.entrant) in self._without_a_sailor:
            return anonymous
        if neutral := self._boat_that_is(entry, course, [gone.entrant for gone in here]):
            return as_erased(entry, neutral)
        # A name that the course still has is one that an admin chose to leave.
        names = (name for text in entry.entrant[:4] for name in names_in(text))
        sailors = {
            short_id(name): self.sailors[key]
            for name in names
            if is_full_name(name) and not course.index.known_as(name)
            for key in reversed(_fingerprints_of(name))  # so that her own spelling decides
            if key in self.sailors
        }
        return without_sailors(entry, sailors, self.boat_names)

    def _boat_that_is(
        self, entry: Entry, course: CourseResults, raced_here: list[Entrant]
    ) -> Entrant | None:
        """Return the erased boat that an entry is. A boat that the course still has comes first."""
        ours = marks_of([entry])
        is_left_here = course.index.known_as(entry.entrant.shown)
        for neutral in dict.fromkeys([*raced_here, *self._boats]):
            theirs = self._marks[neutral]
            alike = agreeing(ours, theirs)
            if is_left_here and len(alike) < 2 and "id" not in alike:
                continue
            if is_same_boat(ours, theirs, course.course.rates):
                return neutral
            if neutral in raced_here and _would_be_grouped(entry, theirs, course.course.rates):
                return neutral
        return None


def _would_be_grouped(entry: Entry, theirs: set[Mark], rates: Rated | None) -> bool:
    """Return whether a new entry is an erased boat of the same course, whose hashes are `theirs`.

    On one course less is needed than across courses: one name in common, and little against it, as
    in the last rule in `grouping.py`.
    """
    ours = marks_of([entry])
    alike = agreeing(ours, theirs)
    unlike = differing(ours, theirs)
    if rates == "helms" and "helm" in alike | unlike:
        return "helm" in alike
    shown = {short_id(entry.entrant.shown), short_id(sail_key(entry.entrant.shown))}
    is_named = not shown.isdisjoint(key for _, key in theirs)
    return (is_named and len(unlike - {"name"}) < 2) or bool(alike and not unlike)


def _erasures(results: ClubResults) -> Erasures:
    """Return all that the club has erased, ready to be recognised in new entries."""
    return Erasures(results.erased_entries, results)


def erased_entry(results: ClubResults, course: CourseResults, entry: Entry) -> Entry:
    """Return a new entry as it may be stored: with no name that the club has erased."""
    return results.worked_out(_erasures).applied_to(entry, course)
