"""Races as they are posted, and the finishing order that follows from one."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

PENALTY_CODES = frozenset({"SCP", "ZFP", "DPI", "STP", "PTP", "PRP"})


def allows_finish(code: str) -> bool:
    """No code, or a penalty that leaves the boat where it sailed."""
    return not code or code in PENALTY_CODES


class Result(NamedTuple):
    """One boat's row in one race. An empty code is an ordinary finish."""

    boat: str
    code: str = ""
    place: int | None = None
    seconds: float | None = None
    boat_class: str = ""

    @property
    def finished(self) -> bool:
        """A code beats a time, and a penalty without a time or sailed place orders nobody."""
        return allows_finish(self.code) and (self.place is not None or self.seconds is not None)


def all_timed(results: Iterable[Result]) -> bool:
    return all(result.seconds is not None for result in results if result.finished)


@dataclass(frozen=True)
class Race:
    course: str
    season: int
    date: dt.date | None
    label: str
    results: tuple[Result, ...]
    sources: Mapping[str, str] = field(default_factory=dict)  # class -> the publisher's race id
    id: str = ""
    position: int = 0  # the order in which the club's races were first saved
    void: bool = False
    saved_by: str = ""
    saved_at: str = ""

    @property
    def title(self) -> str:
        """Names the race in any language, as in `Bay 2026-05-06 R1`."""
        return " ".join(str(p) for p in (self.course, self.date or self.season, self.label) if p)

    @cached_property
    def order(self) -> tuple[tuple[str, ...], ...]:
        """Finishers, first home first, grouped by tie: on time if all have one, else on place."""
        timed = all_timed(self.results)
        marks = [(r.seconds if timed else r.place, r.boat) for r in self.results if r.finished]
        ranked = sorted((mark, boat) for mark, boat in marks if mark is not None)
        return tuple(tuple(boat for _, boat in tie) for _, tie in groupby(ranked, itemgetter(0)))

    @cached_property
    def places(self) -> Mapping[str, int]:
        """Each finisher's place in the whole race. Tied boats share the better one."""
        places: dict[str, int] = {}
        for tie in self.order:
            places.update(dict.fromkeys(tie, len(places) + 1))
        return places


_NUMBERED = re.compile(
    r"(?:r|race|sejlads|løb)?[\s.#]*(?:no|nr)?[\s.]*(\d{1,6})(?:\.|\. ?sejlads)?"
)


def race_number(label: str) -> int | None:
    """The number in `R3`, `Race 3`, `3. sejlads` or `3`."""
    match = _NUMBERED.fullmatch(label.casefold())
    return int(match[1]) if match else None


def in_sailing_order(races: Iterable[Race]) -> list[Race]:
    """One course's races by season, date and number. An undated race follows those saved first."""
    keyed = []
    reached: dict[int, dt.date] = {}
    for race in sorted(races, key=lambda race: race.position):
        day = race.date or reached.get(race.season, dt.date.min)
        reached[race.season] = max(day, reached.get(race.season, day))
        number = race_number(race.label) if race.date else None
        keyed.append(((race.season, day, number is None, number, not race.date), race))
    return [race for _, race in sorted(keyed, key=itemgetter(0))]
