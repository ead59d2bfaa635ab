"""A series as the scorer gets it: the races so far, and what is known of those to come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from model.orders import Order, finishers
from model.records import SeriesRules

CLOSEST_DISCARDS = 3  # races apart: unknown discards come to at most a third of the races


@dataclass(frozen=True)
class RaceToScore:
    """One race, for the boats of one series. An entry that it does not mention is DNC.

    `order` holds the finishers as they sailed, with a penalty or redress or without. `codes` holds
    DNF, RDG, SCP and the like. `points` holds what was published: None is a blank cell, which
    scores nothing, and a boat that is left out has its points worked out.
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

    Title chances draw what the rules leave unknown: the discards, and a length near `usual_length`.
    """

    races: Sequence[RaceToScore]
    rules: SeriesRules = field(default_factory=SeriesRules)
    discards: int | None = None
    high_points: bool = False  # the highest total wins
    usual_length: int | None = None

    @property
    def entries(self) -> list[int]:
        """A2: a boat that is entered in any race is scored in all."""
        return sorted({boat for race in self.races for boat in race.boats})

    @property
    def races_left(self) -> int:
        """The races to come. An abandoned race has used up its place in the programme."""
        if self.rules.races is None:
            raise ValueError("the length of the series is not known")
        return max(0, self.rules.races - len(self.races))

    @property
    def scored_races(self) -> int:
        return sum(race.is_scored for race in self.races)

    def discards_after(self, more_races: int = 0) -> int:
        """The discards in force once this many more races are scored. They never fall."""
        if self.discards is not None and not more_races:
            return self.discards
        scored = self.scored_races + more_races
        earned = sum(scored >= threshold for threshold in self.rules.discards_from or ())
        return max(earned, self.discards or 0)

    def most_discards_after(self, more_races: int) -> int:
        """The most that there may be by then, which is more only if the rules do not say."""
        fewest = self.discards_after(more_races)
        if self.rules.discards_from is not None:
            return fewest
        spacing = CLOSEST_DISCARDS
        if self.discards == 0:  # so many races have brought none
            spacing = max(spacing, self.scored_races + 1)
        return max(fewest, (self.scored_races + more_races) // spacing)
