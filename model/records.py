"""What a club stores: courses, entries, races and series. Plain values that never change."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Rated = Literal["boats", "helms"]
NonFinishers = Literal["entries", "starters"]


class Entrant(NamedTuple):
    """A competitor as one file lists it. Any field may be blank, but not all of them."""

    name: str = ""  # of the boat
    helm: str = ""
    sail: str = ""
    team: str = ""  # the name that the publisher shows, where it has one of its own
    publisher_id: str = ""

    @property
    def shown(self) -> str:
        return self.team or self.name or self.helm or self.sail


class Placing(NamedTuple):
    """A boat's line in a published series table."""

    rank: int | None
    net: float | None
    total: float | None = None


@dataclass(frozen=True)
class SeriesRules:
    """How long a series is and how it is scored. None is not known."""

    races: int | None = None
    discards_from: tuple[int, ...] | None = None  # (6, 9): one from race 6, two from race 9
    non_finishers: NonFinishers | None = None
