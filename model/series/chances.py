"""Each boat's chance of the title, by sailing the races that are left many times over."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from model.belief import Belief
from model.fleet import central_places
from model.memory import MEGABYTE, Memory, content_key
from model.orders import Floats, Ints, Order
from model.series.races import SeriesSoFar
from model.series.sailing import SimulatedFleet, sail, supposing_a_win
from model.series.sheet import PointsSheet, final_ranks
from model.series.table import standings
from model.series.turnout import retiring_share, turnout

SEED = 42
MIN_DRAWS = 12_000  # the standard error of a chance is at most 0.5 / sqrt(draws)
MAX_DRAWS = 40_000
SCORES_DRAWN = 6_000_000  # between those limits, a small series gets more draws for the same work
SCORES_AT_ONCE = 500_000  # bounds memory

_remembered: Memory[Floats] = Memory(8 * MEGABYTE, lambda places: places.nbytes)


class Supposition(NamedTuple):
    """Something to suppose about the next race."""

    boat: int
    result: Literal["wins", "stays_ashore"]


@dataclass(frozen=True)
class TitleChance:
    """`places[rank - 1]` is the chance of that final rank. A shared rank counts for both boats."""

    places: Floats

    @property
    def title(self) -> float:
        return float(self.places[0])

    @property
    def top_three(self) -> float:
        return self.top(3)

    def top(self, place: int) -> float:
        """The chance of ending in this place or better."""
        return min(float(self.places[:place].sum()), 1.0)

    @property
    def likely_places(self) -> tuple[int, int]:
        return central_places(self.places)


def title_chances(
    series: SeriesSoFar,
    belief: Belief,
    orders: Sequence[Order],
    given: Supposition | None = None,
    draws: int | None = None,
) -> dict[int, TitleChance]:
    """The chances of every entry. The caller applies the three-finish rule.

    `belief` covers all the entries, under the same numbers. `orders` are the races that show who
    turns up: the course's races this season, in sailing order. The default `draws` keeps the
    standard error under half a point; a chart of a whole season may ask for fewer.

    The same question always gets the same answer, and with no races left that is the table. A
    chance of 0 or 1 proves nothing: ask `certainties`. Raises ValueError if the series' length
    is unknown, or if races are left in a high-point series.
    """
    entries = series.entries
    if not series.races_left or not entries:
        certain = np.eye(len(entries))
        return {row.boat: TitleChance(certain[row.rank - 1]) for row in standings(series)}
    if given and given.boat not in entries:
        raise ValueError("that boat is not entered in the series")

    sheet = PointsSheet.of(series)
    # Luck is dealt by what is known of each boat, so that names and row order move nothing.
    facts = _facts(sheet, _fleet(series, entries, belief, orders, given))
    kinds, kind = np.unique(facts, axis=0, return_inverse=True)
    dealt = np.argsort(kind, kind="stable")
    fleet = _fleet(series, [entries[row] for row in dealt], belief, orders, given)
    discards = np.array([series.discards_after(more) for more in range(series.races_left + 1)])

    believed = (type(belief), fleet.belief.mean, fleet.belief.covariance)
    key = content_key(*believed, fleet.retiring_share, facts[dealt], discards, draws)
    places = _remembered.recall(key)
    if places is None:
        places = _place_chances(sheet.rows(dealt), fleet, discards, draws)
        _remembered.remember(key, places)
    # Boats that nothing tells apart get the same chances.
    by_kind = [places[kind[dealt] == each].mean(axis=0) for each in range(len(kinds))]
    return {boat: TitleChance(by_kind[each]) for boat, each in zip(entries, kind, strict=True)}


def _fleet(
    series: SeriesSoFar,
    boats: list[int],
    belief: Belief,
    orders: Sequence[Order],
    given: Supposition | None,
) -> SimulatedFleet:
    return SimulatedFleet(
        belief=belief.of(boats),
        turnout=turnout(boats, orders),
        retiring_share=retiring_share(series) if series.rules.non_finishers == "starters" else 0,
        wins_next=np.array([given == (boat, "wins") for boat in boats]),
        ashore_next=np.array([given == (boat, "stays_ashore") for boat in boats]),
        next_turnout=np.ones(len(boats)),
    )


def _facts(sheet: PointsSheet, fleet: SimulatedFleet) -> Floats:
    """A row for each boat, of all that is known or supposed about it."""
    scores = (sheet.points, sheet.blank, sheet.undiscardable, sheet.averaged)
    strength = (fleet.belief.mean.round(7), fleet.belief.covariance.diagonal().round(7))
    return np.column_stack([*scores, *fleet.turnout, *strength, fleet.wins_next, fleet.ashore_next])


def _place_chances(
    sheet: PointsSheet, fleet: SimulatedFleet, discards: Ints, draws: int | None
) -> Floats:
    """(boats, ranks). `discards` are those in force once 0, 1 ... all races left are scored."""
    boats, sailed = sheet.points.shape
    left = len(discards) - 1
    scores = boats * (sailed + left)
    draws = draws or min(max(SCORES_DRAWN // scores, MIN_DRAWS), MAX_DRAWS)
    at_once = max(1, SCORES_AT_ONCE // scores)

    random = np.random.default_rng(SEED)
    if fleet.wins_next.any():
        fleet = supposing_a_win(fleet, random)
    counts = np.zeros(boats * boats)
    for done in range(0, draws, at_once):
        points = sail(fleet, left, min(at_once, draws - done), random)
        scored_races = (points[:, 0, :] > 0).sum(axis=1)
        ranks = final_ranks(sheet, points, discards[scored_races])
        counts += np.bincount((np.arange(boats) * boats + ranks - 1).ravel(), minlength=boats**2)
    return counts.reshape(boats, boats) / draws
