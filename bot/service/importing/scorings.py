"""A page may score the same races twice: overall and by division, or under two handicaps."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from bot.importers.source import Source, SourceSeries
from bot.names import name_key
from bot.service.importing.questions import (
    ALL,
    Answers,
    Choice,
    OpenQuestionError,
    Question,
    plain_choices,
)
from bot.text import Text
from storage.records import Records

Finishes = set[tuple[str, str]]  # race and boat
Rivals = Mapping[str, set[str]]  # for each fleet, the others with most of its finishes


class Scorings(NamedTuple):
    counted: list[SourceSeries]  # each race once
    divisions: dict[str, str]  # kept for their tables: the overall fleet, by `name_key`s
    left_out: list[str]


def choose_scorings(records: Records, source: Source, answers: Answers) -> Scorings:
    if not source.is_page or ALL in answers.scorings:
        return Scorings(source.series, {}, [])
    finishes: dict[str, Finishes] = defaultdict(set)
    for series in source.series:
        for race in series.races:
            finishers = (name_key(row.entrant.shown) for row in race.results if row.finished)
            finishes[series.fleet].update((race.date or race.label, boat) for boat in finishers)
    rivals = {
        fleet: {other for other in finishes if other != fleet and _overlap(found, finishes[other])}
        for fleet, found in finishes.items()
    }
    in_use = {
        key
        for course in records.courses.values()
        for key in (name_key(course.name), *course.fleets, *course.classes)
    }
    dropped: set[str] = set()
    divisions: dict[str, str] = {}
    while contested := [f for f in rivals if f not in dropped and rivals[f] - dropped]:
        largest = max(contested, key=lambda fleet: len(finishes[fleet]))
        parts = [fleet for fleet in contested if fleet in rivals[largest]]
        kept = _kept(largest, parts, rivals, answers.scorings, in_use)
        dropped.update(*(rivals[fleet] for fleet in kept))
        if kept == [largest]:
            smaller = (part for part in parts if len(finishes[part]) < len(finishes[largest]))
            divisions |= {name_key(part): name_key(largest) for part in smaller if len(parts) > 1}
    counted = [series for series in source.series if series.fleet not in dropped]
    return Scorings(counted, divisions, sorted(f for f in dropped if name_key(f) not in divisions))


def _kept(
    largest: str, parts: list[str], rivals: Rivals, chosen: Sequence[str], in_use: Collection[str]
) -> list[str]:
    group = [largest, *parts]
    named = [fleet for fleet in group if name_key(fleet) in chosen]
    # "ORC" will do for a Manage2Sail class's scoring "Stor bane ORC".
    named = named or [fleet for fleet in group if name_key(fleet).endswith(tuple(chosen))]
    used = [fleet for fleet in group if name_key(fleet) in in_use]
    for fleets in (named, used):
        if fleets and _disjoint(rivals, fleets):
            return fleets
    if len(parts) > 1 and _disjoint(rivals, parts):
        return [largest]  # the overall result holds all that its divisions do
    choices = [*plain_choices(group), Choice(ALL, Text("choice.all_scorings"))]
    raise OpenQuestionError(Question("scoring", Text("ask.scoring", fleets=group), choices))


def _overlap(ours: Finishes, theirs: Finishes) -> bool:
    return len(ours & theirs) * 2 > min(len(ours), len(theirs))


def _disjoint(rivals: Rivals, fleets: Sequence[str]) -> bool:
    return not any(other in rivals[fleet] for fleet, other in combinations(fleets, 2))
