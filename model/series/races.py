"""A series as the scorer gets it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from model.orders import Order, finishers
from model.records import SeriesRules


@dataclass(frozen=True)
class RaceToScore:
    """One race, for the boats of one series. An entry that it does not mention is DNC.

    `order` holds the finishers as they sailed, penalised ones included. `codes` holds DNF, RDG,
    SCP and the like. `points` holds what was published: None is a blank cell, which scores
    nothing, and a boat that is left out has its points worked out.
    """

    order: Order
    codes: Mapping[int, str] = field(default_factory=dict)
    points: Mapping[int, float | None] = field(default_factory=dict)

    @property
    def boats(self) -> set[int]:
        return {*finishers(self.order), *self.codes, *self.points}

    @property
    def is_scored(self) -> bool:
        """A2: a race with no finisher does not count, unless the club gave points for it."""
        return bool(self.order) or any(points is not None for points in self.points.values())


@dataclass(frozen=True)
class SeriesSoFar:
    """The races so far, in sailing order. For an earlier day, give that day's races.

    `discards` is the published number in force after these races. Without it, the number comes
    from `rules.discards_from`. Non-finishers score by `entries` unless the rules say otherwise.
    """

    races: Sequence[RaceToScore]
    rules: SeriesRules = field(default_factory=SeriesRules)
    discards: int | None = None
    high_points: bool = False  # the highest total wins

    @property
    def entries(self) -> list[int]:
        """A2: a boat that is entered in any race is scored in all."""
        return sorted({boat for race in self.races for boat in race.boats})

    @property
    def races_left(self) -> int:
        """An abandoned race has used up its place in the programme."""
        if self.rules.races is None:
            raise ValueError("the length of the series is not known")
        return max(0, self.rules.races - len(self.races))

    def discards_after(self, more_races: int = 0) -> int:
        """The discards in force once this many more races are scored. They never fall."""
        if self.discards is not None and not more_races:
            return self.discards
        scored = sum(race.is_scored for race in self.races) + more_races
        earned = sum(scored >= threshold for threshold in self.rules.discards_from or ())
        return max(earned, self.discards or 0)
