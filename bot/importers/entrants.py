"""What to call each boat in a file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.importers.source import SourceRace, check_rows
from bot.names import MAX_NAME_LENGTH, name_key
from bot.text import UserError
from model.results import Result


class Entrant(NamedTuple):
    """A boat's name, then the details that may tell it from a namesake."""

    name: str
    sail: str = ""
    helm: str = ""
    kind: str = ""
    rating: str = ""


class Entry(NamedTuple):
    entrant: Entrant
    result: Result
    row: int


@dataclass
class Heat:
    """A race whose boats are not named yet."""

    race: SourceRace
    entries: list[Entry] = field(default_factory=list)


def name_boats(heats: Sequence[Heat]) -> list[SourceRace]:
    """Two rows of one race are never one boat, so namesakes get a detail added all through."""
    check_rows(sum(len(heat.entries) for heat in heats))
    clashes = defaultdict(list)
    for heat in heats:
        for key, namesakes in _repeats(heat.entries):
            clashes[heat.race.fleet, key].append(namesakes)
    details = dict.fromkeys(_namesakes_apart(heats), Entrant._fields.index("sail"))
    details |= {key: _telling_detail(found) for key, found in clashes.items()}
    for heat in heats:
        for entrant, result, row in heat.entries:
            detail = details.get((heat.race.fleet, name_key(entrant.name)))
            name = (
                f"{entrant.name} ({entrant[detail]})"
                if detail and entrant[detail]
                else entrant.name
            )
            if len(name) > MAX_NAME_LENGTH:
                raise UserError("row.long_name", row=row, limit=MAX_NAME_LENGTH)
            heat.race.results.append(Result(name, *result[1:]))
    return [heat.race for heat in heats]


def _namesakes_apart(heats: Sequence[Heat]) -> list[tuple[str, str]]:
    """Names shared by boats that never met, but differ in both sail number and helm."""
    crews = defaultdict(set)
    for fleet, entrant in {
        (heat.race.fleet, entry.entrant) for heat in heats for entry in heat.entries
    }:
        if entrant.sail and entrant.helm:
            crews[fleet, name_key(entrant.name)].add(
                (name_key(entrant.sail), name_key(entrant.helm))
            )
    return [
        key
        for key, found in crews.items()
        if len(found) > 1
        and all(len(set(detail)) == len(found) for detail in zip(*found, strict=True))
    ]


def _repeats(entries: Iterable[Entry]) -> list[tuple[str, list[Entry]]]:
    by_name = defaultdict(list)
    for entry in entries:
        by_name[name_key(entry.entrant.name)].append(entry)
    return [(key, found) for key, found in by_name.items() if len(found) > 1]


def _telling_detail(clashes: Sequence[Sequence[Entry]]) -> int:
    for detail in range(1, len(Entrant._fields)):
        if all(
            len({name_key(e.entrant[detail]) for e in clash}) == len(clash) for clash in clashes
        ):
            return detail
    first, second, *_ = clashes[0]
    raise UserError("row.boat_twice", row=second.row, other=first.row, boat=first.entrant.name)
