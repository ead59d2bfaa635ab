"""Each boat's chance of the title, by sailing the races that are left many times over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.belief import Belief
from model.fleet import central_places
from model.memory import MEGABYTE, Memory, content_key
from model.orders import Floats, Order
from model.series.programme import Programme
from model.series.races import SeriesSoFar
from model.series.sailing import SimulatedFleet, retiring_share, sail, supposing_a_win, with_drift
from model.series.sheet import PointsSheet, final_ranks
from model.series.table import RankedBoat, standings
from model.turnout import turnout

SEED = 42
MIN_DRAWS = 12_000  # the standard error of a chance is at most 0.5 / sqrt(draws)
MAX_DRAWS = 40_000
SCORES_DRAWN = 3_000_000  # between those limits, a small series gets more draws for the same work
SCORES_AT_ONCE = 500_000  # bounds memory

_remembered: Memory[Floats] = Memory(8 * MEGABYTE, lambda places: places.nbytes)


class Supposition(NamedTuple):
    """What is known or supposed about the next race. `winner` outranks `ashore`, then `sailing`."""

    sailing: frozenset[int] = frozenset()  # and sure to finish
    ashore: frozenset[int] = frozenset()
    winner: int | None = None


NOTHING_SUPPOSED = Supposition()


@dataclass(frozen=True)
class TitleChance:
    """One boat's chance of each final rank. A shared rank counts for both boats."""

    places: Floats  # of first, second ...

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
    given: Supposition = NOTHING_SUPPOSED,
    draws: int | None = None,
) -> dict[int, TitleChance]:
    """The chances of every entry. The caller applies the three-finish rule.

    `belief` covers all the entries, under the same numbers. `orders` are the races that show who
    turns up: the course's races this season, in sailing order. The default `draws` keeps the
    standard error under half a point; a chart of a whole season may ask for fewer.

    The same question always gets the same answer, and with no races left that is the table. A
    chance of 0 or 1 proves nothing: ask `certainties`. Raises ValueError if the series has neither
    a length nor a usual one, or if races are left in a high-point series.
    """
    entries = series.entries
    programme = Programme.of(series)
    if programme.is_over or not entries:
        return chances_among([standings(series)])
    if given.winner is not None and given.winner not in entries:
        raise ValueError("that boat is not entered in the series")

    sheet = PointsSheet.of(series)
    # Luck is dealt by what is known of each boat, so that names and row order move nothing.
    facts = _facts(sheet, _fleet(series, entries, belief, orders, given))
    kinds, kind = np.unique(facts, axis=0, return_inverse=True)
    dealt = np.argsort(kind, kind="stable")
    fleet = _fleet(series, [entries[row] for row in dealt], belief, orders, given)

    believed = (type(belief), fleet.belief.mean, fleet.belief.covariance)
    key = content_key(*believed, fleet.retiring_share, facts[dealt], programme, draws)
    places = _remembered.recall(key)
    if places is None:
        places = _place_chances(sheet.rows(dealt), fleet, programme, draws)
        _remembered.remember(key, places)
    # Boats that nothing tells apart get the same chances.
    by_kind = [places[kind[dealt] == each].mean(axis=0) for each in range(len(kinds))]
    return {boat: TitleChance(by_kind[each]) for boat, each in zip(entries, kind, strict=True)}


def chances_among(final_tables: Sequence[Sequence[RankedBoat]]) -> dict[int, TitleChance]:
    """Each boat's chances, if these tables are equally likely to be the final one."""
    rows = [row for table in final_tables for row in table]
    last_place = max([len(final_tables[0]), *(row.rank for row in rows)])
    counts = {row.boat: np.zeros(last_place) for row in final_tables[0]}
    for row in rows:
        counts[row.boat][row.rank - 1] += 1
    return {boat: TitleChance(count / len(final_tables)) for boat, count in counts.items()}


def _fleet(
    series: SeriesSoFar,
    boats: list[int],
    belief: Belief,
    orders: Sequence[Order],
    given: Supposition,
) -> SimulatedFleet:
    wins = np.array([boat == given.winner for boat in boats])
    return SimulatedFleet(
        belief=with_drift(belief.of(boats)),
        turnout=turnout(boats, orders),
        retiring_share=retiring_share(series),
        wins_next=wins,
        finishes_next=np.isin(boats, list(given.sailing - given.ashore)) | wins,
        ashore_next=np.isin(boats, list(given.ashore)) & ~wins,
        next_turnout=np.ones(len(boats)),
    )


def _facts(sheet: PointsSheet, fleet: SimulatedFleet) -> Floats:
    """A row for each boat, of all that is known or supposed about it."""
    scores = (sheet.points, sheet.blank, sheet.undiscardable, sheet.averaged)
    strength = (fleet.belief.mean.round(7), fleet.belief.covariance.diagonal().round(7))
    supposed = (fleet.wins_next, fleet.finishes_next, fleet.ashore_next)
    return np.column_stack([*scores, *fleet.turnout, *strength, *supposed])


def _place_chances(
    sheet: PointsSheet, fleet: SimulatedFleet, programme: Programme, draws: int | None
) -> Floats:
    """The chance of each final rank (boats, ranks)."""
    boats = len(sheet.points)
    scores = boats * max(programme.length, programme.sailed + 1)
    draws = draws or min(max(SCORES_DRAWN // scores, MIN_DRAWS), MAX_DRAWS)
    at_once = max(1, SCORES_AT_ONCE // scores)

    random = np.random.default_rng(SEED)
    if fleet.wins_next.any():
        fleet = supposing_a_win(fleet, random)
    counts = np.zeros(boats * boats)
    for left, endings in Counter(programme.draw_races_left(draws, random).tolist()).items():
        for done in range(0, endings, at_once):
            points = sail(fleet, left, min(at_once, endings - done), random)
            scored_races = (points[:, 0, :] > 0).sum(axis=1)
            ranks = final_ranks(sheet, points, programme.draw_discards(scored_races, random))
            cells = np.arange(boats) * boats + ranks - 1
            counts += np.bincount(cells.ravel(), minlength=boats * boats)
    return counts.reshape(boats, boats) / draws
