"""A series' table after some race. It is the club's own, wherever the club has published one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, zip_longest
from math import inf, isclose
from typing import Literal, NamedTuple

from bot.service.programme.catalogue import CourseSeries
from bot.service.series.entries import ROUNDING, Entries, entries_of
from bot.service.series.rules import rules_after
from model.records import Placing
from model.series import RaceScore, RankedBoat, SeriesSoFar, standings

PODIUM = 3


class Tie(NamedTuple):
    """Why a line stands above the next, which has the same net points."""

    rule: Literal["best_scores", "last_race", "unbroken", "published"]
    over: str
    race: int | None = None  # under `last_race`, the index of the race that decided


@dataclass(frozen=True)
class Line:
    """One competitor's line in a series table."""

    name: str  # the boat's, with a sail number added if this is the boat's second line
    boat: str
    number: int  # by which the scorer knows it
    rank: int
    ranked: bool  # False if the club leaves it unranked, as for too few races. It then comes last
    net: float
    total: float
    scores: tuple[RaceScore, ...]  # one for each race sailed
    tie: Tie | None


class SeriesTable:
    """A series' table after some race: its lines, and the rules and scores that they rest on."""

    def __init__(self, series: CourseSeries, sailed: int) -> None:
        """Score the first `sailed` races. If the club published that table, its ranks stand."""
        entries = entries_of(series)
        self.races = series.races[:sailed]
        self.rules = rules_after(series, sailed)
        self.scoring = SeriesSoFar(
            entries.races(sailed),
            self.rules.for_scoring,
            self.rules.published_discards,
            series.record.high_points,
            usual_length=self.rules.races,
        )
        is_as_published = {race.id for race in self.races} == series.members.keys()
        placings = entries.placings if is_as_published else {}
        # A rank of 0 is published too: it says that the boat has none, as for too few races.
        self.has_published_ranks = any(placing.rank is not None for placing in placings.values())
        # The heading of the lines' `net`, if that is a figure of the club's own and no sum.
        self.ranked_on = series.record.ranked_on if placings else ""
        # An earlier or edited table of such a series can only add up the points.
        self.is_only_a_sum = bool(series.record.ranked_on) and not placings
        self.with_published_net = {n for n, placing in placings.items() if placing.net is not None}

        ours = standings(self.scoring)
        self.rows = _as_published(ours, entries) if placings else ours
        # False where the club scores in a way of its own, such as by weighting races.
        self.follows_from_scores = _nets_agree(ours, self.rows) and _ranks(ours) == _ranks(
            self.rows
        )
        ranked = {row.boat for row in ours}
        if self.has_published_ranks:
            ranked = {boat for boat, placing in placings.items() if placing.rank}
        self.lines = [
            _line(row, below, entries, ranked=row.boat in ranked)
            for row, below in zip_longest(self.rows, self.rows[1:])
        ]

    @property
    def discards(self) -> int:
        """Return how many scores each boat discards in this table."""
        return self.scoring.discards_after()

    @property
    def can_have_a_winner(self) -> bool:
        """Return whether the table's leader may be named as the winner.

        She may not if no boat is ranked, or if the club ranks on a figure such as an average and
        this table only adds up the points.
        """
        return not self.is_only_a_sum and any(line.ranked for line in self.lines)

    @property
    def has_known_discards(self) -> bool:
        """Return whether the discards in force are stated, or already off published totals."""
        rules = self.rules
        is_stated = rules.steps_from == "stated" or rules.published_discards is not None
        return is_stated or bool(self.with_published_net)


def table_after(series: CourseSeries, sailed: int) -> SeriesTable:
    """Return the series' table after its first `sailed` races, worked out only once."""
    return series.kept(SeriesTable, sailed)


def _as_published(ours: Sequence[RankedBoat], entries: Entries) -> list[RankedBoat]:
    """Return the rows that we scored, with the page's ranks and totals in place of ours.

    Any boat that the page does not rank follows the rest.
    """
    rows = [_row_as_published(row, entries) for row in ours]
    ranks = {boat: placing.rank for boat, placing in entries.placings.items() if placing.rank}
    if not ranks:
        return rows if _nets_agree(ours, rows) else _ranked_by_net(rows, ours)
    rows.sort(key=lambda row: ranks.get(row.boat, inf))
    below = count(max(len(ranks), *ranks.values()) + 1)
    return [row._replace(rank=ranks.get(row.boat) or next(below)) for row in rows]


def _row_as_published(row: RankedBoat, entries: Entries) -> RankedBoat:
    """Return one boat's row with the page's net, total and discard marks, where it gives them."""
    placing = entries.placings.get(row.boat, Placing(None, None))
    scores = row.scores
    if any(entries.bracketed):
        marks = zip(scores, entries.bracketed, strict=True)
        scores = tuple(
            score._replace(discarded=row.boat in discarders) for score, discarders in marks
        )
    return row._replace(
        net=row.net if placing.net is None else placing.net,
        total=row.total if placing.total is None else placing.total,
        scores=scores,
    )


def _ranked_by_net(rows: Sequence[RankedBoat], ours: Sequence[RankedBoat]) -> list[RankedBoat]:
    """Return the rows sorted and ranked by net points, for a page with totals and no ranks.

    The lowest comes first, unless our own table, `ours`, has the highest first.
    """
    sign = -1 if ours[0].net > ours[-1].net else 1
    ranked = sorted(rows, key=lambda row: sign * row.net)
    return [row._replace(rank=rank) for rank, row in enumerate(ranked, start=1)]


def _nets_agree(ours: Sequence[RankedBoat], theirs: Sequence[RankedBoat]) -> bool:
    """Return whether two tables give every boat the same net points, but for rounding."""
    nets = {row.boat: row.net for row in ours}
    return all(isclose(row.net, nets[row.boat], abs_tol=ROUNDING) for row in theirs)


def _ranks(rows: Sequence[RankedBoat]) -> dict[int, int]:
    """Return each boat's rank, by her number."""
    return {row.boat: row.rank for row in rows}


def _line(row: RankedBoat, below: RankedBoat | None, entries: Entries, ranked: bool) -> Line:
    """Return a scored row as a named line, with how any tie with the row `below` is broken."""
    name, boat = entries.competitors[row.boat]
    tie = _tie(row, below, entries) if ranked and below and below.net == row.net else None
    return Line(name, boat, row.boat, row.rank, ranked, row.net, row.total, row.scores, tie)


def _tie(row: RankedBoat, below: RankedBoat, entries: Entries) -> Tie:
    """Return why a boat stands above the next, which has the same net points.

    It is our own tie-break if that gives the same order, and else just that the club published it
    so. With equal ranks the tie is unbroken.
    """
    over = entries.competitors[below.boat].name
    if row.rank == below.rank:
        return Tie("unbroken", over)
    ours = row.tie_break
    if ours and ours.over == below.boat and ours.rule != "unbroken":
        return Tie(ours.rule, over, ours.race)
    return Tie("published", over)
