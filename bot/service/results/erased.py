"""Erased boats. Their entries keep only fingerprints, by which later uploads are recognised."""

from collections.abc import Iterable
from dataclasses import replace

from bot.names import name_key, sail_key, short_id, words
from bot.service.results.club import ClubResults, CourseResults
from model.records import Entrant, Entry

_DETAILS = ("name", "helm", "sail")


def fingerprints(entrant: Entrant) -> dict[str, str]:
    """A digest of each thing that is known about it."""
    keys = {
        "name": name_key(entrant.name or entrant.team),
        "helm": name_key(entrant.helm),
        "sail": sail_key(entrant.sail),
        "id": entrant.publisher_id,
    }
    return {detail: short_id(key) for detail, key in keys.items() if key}


def as_erased(entry: Entry, neutral: Entrant) -> Entry:
    """The entry with nothing left of it but fingerprints."""
    if entry.erased and entry.entrant.publisher_id == neutral.publisher_id:
        return entry
    return replace(
        entry, entrant=neutral, erased=(*entry.erased, *fingerprints(entry.entrant).items())
    )


def with_aliases(entry: Entry, names: Iterable[str]) -> Entry:
    """An erased entry that also recognises the names that admins had given its boat."""
    marks = {("alias", short_id(name_key(name))) for name in names}
    return replace(entry, erased=(*entry.erased, *sorted(marks.difference(entry.erased))))


def _as_listed(entry: Entry) -> tuple[tuple[str, str], ...]:
    return tuple(mark for mark in entry.erased if mark[0] != "alias")


def without_helm(entry: Entry, helms: dict[str, str]) -> Entry:
    """Another boat's entry, where an erased sailor was its helm.

    `helms` gives the neutral name by fingerprint. A first name alone may well be someone else's.
    """
    helm = entry.entrant.helm
    neutral = helms.get(short_id(name_key(helm))) if len(words(helm)) > 1 else None
    if not neutral:
        return entry
    team = neutral if name_key(entry.entrant.team) == name_key(helm) else entry.entrant.team
    return replace(entry, entrant=entry.entrant._replace(helm=neutral, team=team))


def erased_entry(results: ClubResults, course: CourseResults, entry: Entry) -> Entry:
    """A new entry as it may be stored: erased too, if it is an erased boat's."""
    boats: dict[Entrant, list[Entry]] = {}
    family = {each.id for each in course.siblings}
    for each in results.erased_entries:
        if results.families.course_ids.now(each.course_id) in family:
            boats.setdefault(each.entrant, []).append(each)
    ours = tuple(fingerprints(entry.entrant).items())
    for neutral, entries in boats.items():
        if same := next((each for each in entries if _as_listed(each) == ours), None):
            return same
        if is_that_boat(entry.entrant, {mark for e in entries for mark in e.erased}, course):
            return as_erased(entry, neutral)
    for each in results.erased_entries:
        if is_surely(entry.entrant, set(each.erased)):
            return as_erased(entry, each.entrant)
    return without_helm(entry, erased_helms(results.erased_entries))


def erased_helms(entries: list[Entry]) -> dict[str, str]:
    """The neutral name for each fingerprint that may be a sailor's."""
    return {
        mark: entry.entrant.team
        for entry in entries
        for detail, mark in _as_listed(entry)
        if detail == "helm" or len(_as_listed(entry)) == 1
    }


def is_surely(entrant: Entrant, marks: set[tuple[str, str]]) -> bool:
    """Whether it is that boat even on another course: two details agree, and no helm differs."""
    ours = fingerprints(entrant)
    agreeing = {detail for detail in _DETAILS if (detail, ours.get(detail)) in marks}
    has_helms = "helm" in ours and any(detail == "helm" for detail, _ in marks)
    return len(agreeing) > 1 and ("helm" in agreeing or not has_helms)


def is_that_boat(entrant: Entrant, marks: set[tuple[str, str]], course: CourseResults) -> bool:
    """Much as entries are grouped, but a boat that the course still has comes first."""
    ours = fingerprints(entrant)
    agreeing = {detail for detail, mark in ours.items() if (detail, mark) in marks}
    differing = ours.keys() & {detail for detail, _ in marks if detail in _DETAILS} - agreeing
    if "id" in agreeing:
        return True
    if course.course.rates == "helms" and entrant.helm and not differing.isdisjoint({"helm"}):
        return False
    if len(agreeing) > 1 or (course.course.rates == "helms" and "helm" in agreeing):
        return True
    if course.index.known_as(entrant.shown):
        return False
    shown = {short_id(name_key(entrant.shown)), short_id(sail_key(entrant.shown))}
    is_named = not shown.isdisjoint(mark for _, mark in marks)
    return (is_named and len(differing - {"name"}) < 2) or bool(agreeing and not differing)
