"""A page may score the same races twice: overall and by division, or under two handicaps."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from bot.names import name_key
from bot.readers.source import Source
from bot.service.importing.questions import (
    ALL,
    Answers,
    OpenQuestionError,
    Question,
    plain_choices,
)
from bot.service.results.club import ClubResults
from bot.text import Text

Finishes = set[tuple[str, str]]  # a race's date or label, and a boat that finished it
Rivals = Mapping[str, set[str]]  # for each fleet, the others with most of its finishes


@dataclass
class Scorings:
    """What becomes of the fleets that score the same races, by title. Any other is a course."""

    siblings: list[list[str]] = field(default_factory=list)  # each group under several handicaps
    divisions: dict[str, str] = field(default_factory=dict)  # each one's overall fleet
    left_out: set[str] = field(default_factory=set)  # as the club uses another scoring of theirs
    picked: list[str] = field(default_factory=list)  # by an admin, just now


def sort_scorings(results: ClubResults, source: Source, answers: Answers) -> Scorings:
    """Find the fleets on a page that score the same races twice, and return what to do with each.

    `IRC` and `ECHO` for the same boats become linked courses (siblings). `Gold` and `Silver` beside
    `Overall` become divisions of that one course. If the club uses only some of them, the others
    are left out.
    """
    scorings = Scorings()
    if not source.is_page:
        return scorings
    finishes: dict[str, Finishes] = defaultdict(set)
    for series in source.series:
        for race in series.races:
            finishers = (name_key(row.entrant.shown) for row in race.results if row.finished)
            finishes[series.fleet].update((race.date or race.label, boat) for boat in finishers)
    rivals = {
        fleet: {other for other in finishes if other != fleet and _overlap(found, finishes[other])}
        for fleet, found in finishes.items()
    }
    waiting = [fleet for fleet in rivals if rivals[fleet]]
    while waiting:
        largest = max(waiting, key=lambda fleet: len(finishes[fleet]))
        group = [fleet for fleet in waiting if fleet == largest or fleet in rivals[largest]]
        waiting = [fleet for fleet in waiting if fleet not in group]
        parts = [fleet for fleet in group if fleet != largest]
        is_overall = len(parts) > 1 and _disjoint(rivals, parts)
        if ALL in answers.scorings:
            kept = group
        elif kept := _disjoint_or_none(rivals, _named(group, answers.scorings)):
            scorings.picked += kept
        else:
            kept = _disjoint_or_none(rivals, _in_use(results, group, is_overall))
        if is_overall and kept in ([], [largest]):  # the overall result holds all that they do
            scorings.divisions |= dict.fromkeys(parts, largest)
        elif kept and kept != group:
            scorings.left_out.update(set(group).difference(kept))
        elif not is_overall and len(group) > 1:
            _require_own_courses(source, group, answers)
            scorings.siblings.append(group)
    return scorings


def _named(group: Sequence[str], chosen: Sequence[str]) -> list[str]:
    """Return the fleets that the admin has chosen. `ORC` will do for `Stor bane ORC`."""
    named = [fleet for fleet in group if name_key(fleet) in chosen]
    return named or [fleet for fleet in group if name_key(fleet).endswith(tuple(chosen))]


def _in_use(results: ClubResults, group: Sequence[str], is_overall: bool) -> list[str]:
    """Return those of `group`, fleets that score the same races, that the club has used before.

    If `is_overall` says that they are an overall result and its divisions, those are the ones that
    are courses already. Otherwise they are handicaps, such as IRC and ECHO, and it is the one that
    an admin once picked.
    """
    titles = {
        key
        for stored in results.by_id.values()
        if is_overall or len(stored.siblings) == 1
        for key in (name_key(stored.name), *stored.course.fleets, *stored.course.classes)
    }
    if not is_overall:
        titles.intersection_update(results.habits.scorings)
    return [fleet for fleet in group if name_key(fleet) in titles]


def _require_own_courses(source: Source, group: Sequence[str], answers: Answers) -> None:
    """Raise the question which handicap to use, if a Manage2Sail class has several for one course.

    `group` has the class's results under each, such as `Stor bane ORC` and `Stor bane DH`. One
    course cannot hold both, since every race would count twice.
    """
    are_classes = any(series.boat_class for series in source.series)
    courses = {answers.classes.get(name_key(fleet)) or answers.course or fleet for fleet in group}
    if are_classes and len(courses) < len(group):
        text = Text("ask.scoring", fleets=list(group))
        raise OpenQuestionError(Question("scoring", text, plain_choices(group)))


def _overlap(ours: Finishes, theirs: Finishes) -> bool:
    """Return whether most of the smaller fleet's finishes are also the other's."""
    return len(ours & theirs) * 2 > min(len(ours), len(theirs))


def _disjoint(rivals: Rivals, fleets: Sequence[str]) -> bool:
    """Return whether no two of the fleets score the same finishes."""
    return not any(other in rivals[fleet] for fleet, other in combinations(fleets, 2))


def _disjoint_or_none(rivals: Rivals, fleets: list[str]) -> list[str]:
    """Return the fleets if no two of them score the same finishes, and otherwise none."""
    return fleets if _disjoint(rivals, fleets) else []
