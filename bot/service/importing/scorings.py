"""A page may score the same races twice: overall and by division, or under two handicaps."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from bot.names import name_key
from bot.service.importing.draft import Choice, Draft, OpenQuestionError, Question, plain_choices
from bot.service.importing.flat import SourceRace
from bot.text import Text

ALL = "all"
Finishes = Mapping[str, set[tuple[str, str]]]  # by fleet: (race, boat)


def repeated_scorings(
    races: Sequence[SourceRace], draft: Draft, in_use: Collection[str]
) -> set[str]:
    """The fleets to leave out so that each race counts once. `in_use`: the club's name keys."""
    chosen = [name_key(name) for name in draft.answers.get("scoring", [])]
    if ALL in chosen:
        return set()
    finishes: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for race in races:
        finishes[race.fleet].update(
            (race.date or race.label, name_key(r.boat)) for r in race.results if r.finished
        )
    rivals = {
        fleet: {other for other in finishes if other != fleet and _overlap(finishes, fleet, other)}
        for fleet in finishes
    }
    dropped: set[str] = set()
    while contested := [
        fleet for fleet in rivals if fleet not in dropped and rivals[fleet] - dropped
    ]:
        largest = max(contested, key=lambda fleet: len(finishes[fleet]))
        parts = [fleet for fleet in contested if fleet in rivals[largest]]
        group = [largest, *parts]
        # The name may be given in part: "ORC" for a Manage2Sail class's scoring "Stor bane ORC".
        picked = [f for f in group if name_key(f) in chosen] or [
            f for f in group if any(name_key(f).endswith(c) for c in chosen)
        ]
        used = [fleet for fleet in group if name_key(fleet) in in_use]
        kept = next((each for each in (picked, used) if each and _disjoint(rivals, each)), None)
        if not kept and len(parts) > 1 and _disjoint(rivals, parts):
            kept = [largest]  # the overall result holds all that its divisions do
        if not kept:
            choices = [*plain_choices(group), Choice(ALL, Text("choice.all_scorings"))]
            raise OpenQuestionError(
                Question("scoring", "", Text("ask.scoring", fleets=group), choices)
            )
        dropped.update(*(rivals[fleet] for fleet in kept))
    return dropped


def _overlap(finishes: Finishes, fleet: str, other: str) -> bool:
    return len(finishes[fleet] & finishes[other]) * 2 > min(
        len(finishes[fleet]), len(finishes[other])
    )


def _disjoint(rivals: Mapping[str, set[str]], fleets: Sequence[str]) -> bool:
    return not any(other in rivals[fleet] for fleet, other in combinations(fleets, 2))
