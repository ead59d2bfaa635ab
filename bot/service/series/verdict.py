"""Who has won a series and who cannot. Nothing that was assumed may make either certain."""

from collections.abc import Sequence

from bot.service.series.table import SeriesTable
from model.series import Certainties, RankedBoat, certainties, standings_with


def certain_so_far(table: SeriesTable) -> Certainties:
    """Return who has won and who cannot win, whatever happens in the races that are left.

    Nothing is certain unless the length is stated, and the published table follows from its scores,
    as one with weighted races does not. If the discards are not stated, it must hold for every
    plausible number of them.
    """
    rules = table.rules
    if rules.races_from != "stated" or not table.follows_from_scores:
        return Certainties()
    if rules.steps_from == "stated":
        return certainties(table.scoring)
    return certainties(table.scoring, _plausible_discards(table, table.scoring.races_left))


def certain_at_the_end(table: SeriesTable) -> Certainties:
    """Return who has won an ended series, and who has not.

    If the discards are unknown, a champion must be first under every plausible number of them. A
    boat that is first under only some is in neither group.
    """
    winners = [_first(rows) for rows in possible_final_tables(table)]
    if not winners:
        return Certainties()
    everyone = frozenset(line.number for line in table.lines)
    agreed = all(first == winners[0] for first in winners)
    return Certainties(winners[0] if agreed else frozenset(), everyone.difference(*winners))


def possible_final_tables(table: SeriesTable) -> list[Sequence[RankedBoat]]:
    """Return the tables that an ended series may have finished with.

    That is the table itself or, if neither discards nor ranks are known, one for each plausible
    number of discards. The list is empty if the series can have no winner.
    """
    if not table.can_have_a_winner:
        return []
    if table.has_known_discards or table.has_published_ranks:
        return [table.rows]
    return list(standings_with(table.scoring, _plausible_discards(table, 0)))


def _first(rows: Sequence[RankedBoat]) -> frozenset[int]:
    """Return the numbers of the boats in first place: several, if they are tied."""
    return frozenset(row.boat for row in rows if row.rank == rows[0].rank)


def _plausible_discards(table: SeriesTable, races_left: int) -> range:
    """Return the numbers of discards that the series might end with, when nobody has stated it.

    They run from the number already published up to half of all the races, or to one more than is
    assumed if that is higher. At least one race always counts.
    """
    races = len(table.races) + races_left
    most = max(races // 2, table.scoring.discards_after(races_left) + 1)
    fewest = table.rules.fewest_discards
    return range(fewest, max(fewest, min(most, races - 1)) + 1)
