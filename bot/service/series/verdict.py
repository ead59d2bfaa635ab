"""Who has won a series and who cannot. Nothing that was assumed may make either certain."""

from collections.abc import Sequence

from bot.service.series.table import SeriesTable
from model.series import Certainties, RankedBoat, certainties, standings_with


def certain_so_far(table: SeriesTable) -> Certainties:
    """What no result of the races left can change."""
    rules = table.rules
    if rules.races_from != "stated" or not table.follows_from_scores:
        return Certainties()
    if rules.steps_from == "stated":
        return certainties(table.scoring)
    return certainties(table.scoring, _plausible_discards(table, table.scoring.races_left))


def certain_at_the_end(table: SeriesTable) -> Certainties:
    """A champion is first in every table that the series may have ended with."""
    winners = [_first(rows) for rows in possible_final_tables(table)]
    if not winners:
        return Certainties()
    everyone = frozenset(line.number for line in table.lines)
    agreed = all(each == winners[0] for each in winners)
    return Certainties(winners[0] if agreed else frozenset(), everyone.difference(*winners))


def possible_final_tables(table: SeriesTable) -> list[Sequence[RankedBoat]]:
    """The table itself, or one for each plausible number of discards. None if it has no winner."""
    if not table.can_have_a_winner:
        return []
    if table.has_known_discards or table.has_published_ranks:
        return [table.rows]
    return list(standings_with(table.scoring, _plausible_discards(table, 0)))


def _first(rows: Sequence[RankedBoat]) -> frozenset[int]:
    return frozenset(row.boat for row in rows if row.rank == rows[0].rank)


def _plausible_discards(table: SeriesTable, races_left: int) -> range:
    """From those that are published up to half of the races, or one more than is assumed."""
    races = len(table.races) + races_left
    most = max(races // 2, table.scoring.discards_after(races_left) + 1)
    fewest = table.rules.fewest_discards
    return range(fewest, max(fewest, min(most, races - 1)) + 1)
