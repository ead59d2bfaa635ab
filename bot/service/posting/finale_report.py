"""What a finale has to say: the champion of each series that ended, and the best picker."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.names import short_id
from bot.service.context import Context
from bot.service.endings.watching import standings_now
from bot.service.picks.scores import Picker
from bot.service.series.standings import Standings
from bot.service.series.table import PODIUM


class FinalTable(NamedTuple):
    """A series that has its champion, and those of its classes that have theirs."""

    standings: Standings
    classes: list[Standings]


class FinaleReport(NamedTuple):
    """A whole finale. It has no tables if its series have proved not to be over after all."""

    tables: Sequence[FinalTable]
    pickers: Sequence[Picker] = ()  # the season's, best first, if this is its last finale

    @property
    def digest(self) -> str:
        """Return a hash of each table's first three and of the best picker, to notice changes by.

        Renaming a boat does not change it.
        """
        every = [table for final in self.tables for table in (final.standings, *final.classes)]
        tops = [
            (table.series.course.boats[line.boat].lead.id, line.rank, line.net)
            for table in every
            for line in table.lines[:PODIUM]
        ]
        best = [(picker.user_id, picker.points) for picker in self.pickers if picker.rank == 1]
        return short_id(repr((tops, best)).encode().hex())


def has_champion(standings: Standings) -> bool:
    """Return whether it is over, with a winner that no unknown discard could change."""
    has_finisher = any(race.order for race in standings.races)
    return standings.ended and has_finisher and bool(standings.champions)


def final_table(context: Context, standings: Standings) -> FinalTable:
    """Return a finished series with its classes."""
    classes = (standings_now(context, series) for series in standings.series.classes)
    return FinalTable(standings, [table for table in classes if has_champion(table)])
