"""A table's title chances, from the model's belief after some race."""

from collections.abc import Mapping
from dataclasses import replace

from bot.service.forecasts.forecast import numbered
from bot.service.series.catalogue import CourseSeries
from bot.service.series.table import SeriesTable
from bot.workers.once import once
from model.belief import Belief
from model.forecaster import Forecaster
from model.orders import Order, finishers
from model.series import (
    Certainties,
    Supposition,
    TitleChance,
    certainties,
    standings,
    title_chances,
)


class Simulation:
    """The rest of a series, once the course has sailed `reached` races in all.

    The model learns nothing from seasons before `since`.
    """

    def __init__(
        self,
        series: CourseSeries,
        table: SeriesTable,
        reached: int,
        forecaster: Forecaster,
        since: int = 0,
    ) -> None:
        self._series = series
        self._table = table
        self._history = series.course.races[:reached]
        self._forecaster = forecaster
        self._since = since

    def chances(
        self, given: Supposition | None = None, draws: int | None = None
    ) -> dict[int, TitleChance]:
        """By the lines' numbers. The three-finish rule is not yet applied."""
        return title_chances(self._table.scoring, self._belief, self._turnout, given, draws)

    @once
    def _sailed_by(self) -> Mapping[str, int]:
        """Each boat's line. Of one that has two, the line under which it last finished."""
        boats = {line.number: line.boat for line in self._table.lines}
        finishes = (n for race in self._table.scoring.races for n in finishers(race.order))
        return {boats[number]: number for number in (*reversed(boats), *finishes)}

    @once
    def _belief(self) -> Belief:
        """Under the lines' numbers. Any other number stands for a boat that has never finished."""
        season = self._history[-1].season
        index, orders = numbered([race for race in self._history if race.season >= self._since])
        known = {number: index[boat] for boat, number in self._sailed_by.items() if boat in index}
        numbers = range(max(line.number for line in self._table.lines) + 1)
        unseen = iter(range(len(index), len(index) + len(numbers)))
        boats = [known[number] if number in known else next(unseen) for number in numbers]
        return self._forecaster.fit(orders, max(len(index), max(boats) + 1), season).of(boats)

    @once
    def _turnout(self) -> list[Order]:
        """The season before the series began, then its own races: not another weekday's."""
        first = self._table.races[0]
        before = self._history[: self._series.catalogue.position[first.id] - 1]
        earlier = [
            [self._sailed_by[boat] for boat in race.places if boat in self._sailed_by]
            for race in before
            if race.season == first.season
        ]
        return [*earlier, *(race.order for race in self._table.scoring.races)]


def certain(table: SeriesTable) -> Certainties:
    """Nothing that was assumed may make a title certain."""
    rules = table.rules
    if rules.races_from != "stated" or not table.follows_from_scores:
        return Certainties()
    if rules.steps_from == "stated":
        return certainties(table.scoring)
    return certainties(table.scoring, _possible_discards(table))


def certain_at_the_end(table: SeriesTable, discards_assumed: bool) -> Certainties:
    """Discards that nothing published bears out may be any number, up to half of the races."""
    winners = [{line.number for line in table.lines if line.rank == table.lines[0].rank}]
    borne_out = table.has_published_ranks or table.rules.steps_from == "published_so_far"
    if discards_assumed and not borne_out:
        for discards in range(len(table.races) // 2 + 1):
            rows = standings(replace(table.scoring, discards=discards))
            winners.append({row.boat for row in rows if row.rank == 1})
    everyone = frozenset(line.number for line in table.lines)
    agreed = all(each == winners[0] for each in winners)
    return Certainties(frozenset(winners[0] if agreed else ()), everyone.difference(*winners))


def _possible_discards(table: SeriesTable) -> range:
    """From those that are published up to half of the races, or one more than is assumed."""
    left = table.scoring.races_left
    most = max((len(table.races) + left) // 2, table.scoring.discards_after(left) + 1)
    return range(table.rules.published_discards or 0, most + 1)
