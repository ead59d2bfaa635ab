"""A grid's published table: each boat's rank, and the figure on which it is ranked."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

from bot.readers.cells import ROUNDING, score_in
from bot.readers.headings import Header, heading_key
from bot.readers.rows import Row
from model.records import Entrant, Placing

NOT_RANKED = 0  # the rank of a boat whose cell says DNQ or the like
# Headings of averages and percentages, on which some clubs rank instead of a total.
NO_SUM = re.compile(
    r"\b(?:averages?|av[eg]?|mean|pct|per ?cent(?:age)?|procent)\b|snit\b|%", re.IGNORECASE
)
_TOTAL_ROLES = ("total", "points", "gross")
_TOO_FEW_TO_SHOW_AN_ORDER = 3  # boats: any column may be in the order of so few ranks


def placing_in(header: Header, row: Row) -> Placing:
    """Return the rank, the net points and the gross points that a grid's row states."""

    def first_filled(*roles: str) -> str:
        """Return the row's first non-empty cell among the columns for these roles, or ""."""
        return next(filter(None, (header.cell(row.cells, role) for role in roles)), "")

    written = first_filled("rank", "place")
    rank = int(score_in(written).points or NOT_RANKED) if written else None
    net = score_in(first_filled(*_TOTAL_ROLES)).points
    return Placing(rank, net, score_in(first_filled("gross")).points)


def find_rank(header: Header, rows: Sequence[Row]) -> None:
    """Give the role `rank` to a grid's column that counts up from 1 under no known heading.

    It must be headed `Overall` or the like, or else be the first column and follow the boats'
    totals. A first column that does not follow them only numbers the entries.
    """
    for at in header.unused:
        ranks = [int(figure) if figure else None for figure in _figures(rows, at)]
        in_order = sorted(filter(None, ranks))
        if not in_order or any(rank > place for place, rank in enumerate(in_order, start=1)):
            continue
        if heading_key(header.cells[at]) in ("overall", "final", "oa"):
            header.columns["rank"] = at
        elif at == 0:
            totals = [placing_in(header, row).net for row in rows]
            if _follow(ranks, totals if any(totals) else _sums(header, rows)):
                header.columns["rank"] = at


def read_ranking(
    header: Header, boats: Mapping[Entrant, Row]
) -> tuple[dict[Entrant, Placing], str]:
    """Return each boat's published rank and totals, and the heading of what they are ranked on.

    The heading, such as `Average`, is "" in the usual case that they are ranked on summed points.
    """
    table = {entrant: placing_in(header, row) for entrant, row in boats.items()}
    rows = list(boats.values())
    ranks = [placing.rank for placing in table.values()]
    total = next((header.columns[role] for role in _TOTAL_ROLES if role in header.columns), None)
    at = _ranked_column(header, rows, ranks, total)
    if at is None:
        return table, ""
    figures = _figures(rows, at)
    if at != total:
        if all(rank is None for rank in ranks):  # the rows are in the order of the figures
            ranks = [None if figure is None else figures.index(figure) + 1 for figure in figures]
        table = dict(zip(boats, map(Placing, ranks, figures), strict=True))
    elif not (
        _holds_no_sums(header, rows, at)
        or _some_do_not_qualify(ranks, figures)
        or _rewards_places(header, rows, ranks, figures)
    ):
        return table, ""
    return table, header.cells[at][:30]


def _ranked_column(
    header: Header, rows: Sequence[Row], ranks: Sequence[int | None], total: int | None
) -> int | None:
    """Return the index of the column of figures on which the boats are ranked, or None if none is.

    That is the column `total`, unless the ranks follow another instead, such as an average.
    """
    has_ranks = any(rank is not None for rank in ranks)
    order = ranks if has_ranks else range(1, len(rows) + 1)
    unused = [at for at in header.unused if header.cells[at] and any(_figures(rows, at))]
    averages = [at for at in unused if _holds_no_sums(header, rows, at)]
    candidates = averages if total is None else [total, *averages]
    enough_ranks = sum(map(bool, ranks)) > _TOO_FEW_TO_SHOW_AN_ORDER
    if enough_ranks and not _follow(ranks, _sums(header, rows)):
        last_race = max(header.races, default=0)
        others = [*unused, header.columns.get("rating", 0)]
        candidates = candidates + [at for at in others if at > last_race]
    for at in candidates:
        if _follow(order, _figures(rows, at)):
            return at
    # None need be in order, where boats with too few races are ranked behind the others.
    return averages[0] if averages and has_ranks and total is None else total


def _figures(rows: Sequence[Row], at: int) -> list[float | None]:
    """Return the number in column `at` of each row, or None where there is none."""
    return [score_in(row.cells[at]).points for row in rows]


def _counted_points(header: Header, row: Row) -> list[float]:
    """Return a row's points in each race, leaving out those that are marked as discarded."""
    scores = (score_in(row.cells[at]) for at in header.races)
    return [score.points for score in scores if score.points is not None and not score.discarded]


def _sums(header: Header, rows: Sequence[Row]) -> list[float]:
    """Return the sum of each row's race points, leaving out those that are marked as discarded."""
    return [sum(_counted_points(header, row)) for row in rows]


def _rise(ranks: Sequence[int | None], figures: Sequence[float | None]) -> bool:
    """Return whether the figures go up, and never down, from the best-ranked boat to the worst."""
    pairs = zip(ranks, figures, strict=True)
    ranked = sorted((rank, figure) for rank, figure in pairs if rank and figure is not None)
    steps = [behind - ahead for (_, ahead), (_, behind) in pairwise(ranked)]
    return any(steps) and min(steps) >= 0


def _follow(ranks: Sequence[int | None], figures: Sequence[float | None]) -> bool:
    """Return whether the ranks are in the order of the figures, lowest or highest first."""
    negated = [None if figure is None else -figure for figure in figures]
    return _rise(ranks, figures) or _rise(ranks, negated)


def _holds_no_sums(header: Header, rows: Sequence[Row], at: int) -> bool:
    """Return whether column `at` holds averages or percentages, by its heading or its cells."""
    if NO_SUM.search(header.cells[at]) or any("%" in row.cells[at] for row in rows):
        return True
    is_mean = [
        abs(fmean(points) - figure) < ROUNDING
        for row, figure in zip(rows, _figures(rows, at), strict=True)
        if figure and len(points := _counted_points(header, row)) > 1
    ]
    return sum(is_mean) * 2 > len(is_mean)


def _rewards_places(
    header: Header, rows: Sequence[Row], ranks: Sequence[int | None], totals: Sequence[float | None]
) -> bool:
    """Return whether a grid shows places for the races, but totals points of which the most wins.

    In such a grid, the leader's row reads `1, 1, 2` with a total of 29, and the last boat's reads
    `5, 4, 5` with 19. The totals cannot be worked out from the cells.
    """
    order = ranks if any(ranks) else range(1, len(rows) + 1)
    if _rise(order, totals) or not _follow(order, totals):
        return False
    counted = zip(totals, (_counted_points(header, row) for row in rows), strict=True)
    lines = sorted((total, points) for total, points in counted if total and points)
    no_sums = sum(abs(total - sum(points)) > ROUNDING for total, points in lines)
    return no_sums * 2 > len(lines) and fmean(lines[-1][1]) < fmean(lines[0][1])


def _some_do_not_qualify(ranks: Sequence[int | None], totals: Sequence[float | None]) -> bool:
    """Return whether the ranks show a rule that boats must qualify, as by sailing enough races.

    They do if a boat is ranked behind others whose totals she beats, or if nobody has a rank yet
    and some are marked DNQ or the like.
    """
    if not any(ranks):
        return NOT_RANKED in ranks
    if len({total for rank, total in zip(ranks, totals, strict=True) if rank == 1}) > 1:
        return False  # several prize groups, each ranked from 1
    last = max(filter(None, ranks)) + 1
    scored = [total or None for total in totals]  # an entry that never sailed may have 0
    return len(set(scored) - {None}) > 1 and not _follow([rank or last for rank in ranks], scored)
