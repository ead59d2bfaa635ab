"""A table's title chances, from the model's belief after some race."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.service.forecasts.fleet import NOTHING_SAID, Lineup
from bot.service.forecasts.forecast import numbered
from bot.service.programme.catalogue import CourseSeries
from bot.service.series.table import SeriesTable
from bot.workers.once import once
from model.belief import Belief
from model.forecaster import Forecaster
from model.orders import Order, finishers
from model.series import Supposition, TitleChance, title_chances
from model.series.chances import MIN_DRAWS

TRIAL_DRAWS = 1000  # a chance of half a point goes unseen in these less than once in 100 times


class Stakes(NamedTuple):
    """What the next race is worth to a boat: its chance of the title either way."""

    if_wins: float
    if_ashore: float


class Simulation:
    """Simulates the rest of a series many times, to give each line's chance of the title."""

    def __init__(
        self,
        series: CourseSeries,
        table: SeriesTable,
        reached: int,
        forecaster: Forecaster,
        lineup: Lineup = NOTHING_SAID,
        since: int = 0,
    ) -> None:
        """Set out from `table`, knowing the first `reached` races of the course, in all seasons.

        `lineup` says who will sail the series' next race. The model learns nothing from seasons
        before `since`.
        """
        self._series = series
        self._table = table
        self._history = series.course.races[:reached]
        self._forecaster = forecaster
        self._since = since
        self._said = Supposition(self._numbers(lineup.sailing), self._numbers(lineup.ashore))

    def chances(self, draws: int | None = None) -> dict[int, TitleChance]:
        """Return each line's chances of the title and of each place, by the line's number.

        `draws` is how many endings to simulate. Boats with too few finishes for odds are included.
        """
        return self._chances(self._said, draws)

    def stakes(self, number: int, title: float) -> Stakes:
        """Return line `number`'s title chance if she wins the next race, and if she stays ashore.

        `title` is her chance now.
        """
        wins = self._said._replace(winner=number)
        ashore = self._said._replace(ashore=self._said.ashore | {number})
        # Most of a fleet has no hope, which a few endings show as surely as many.
        if not title and not self._chances(wins, TRIAL_DRAWS)[number].title:
            return Stakes(0.0, 0.0)
        return Stakes(
            self._chances(wins, MIN_DRAWS)[number].title,
            self._chances(ashore, MIN_DRAWS)[number].title if title else 0.0,
        )

    def _chances(self, given: Supposition, draws: int | None) -> dict[int, TitleChance]:
        """Simulate the rest of the series `draws` times, and return the chances by line number.

        `given` says who is supposed to sail, stay ashore or win in the next race.
        """
        return title_chances(self._table.scoring, self._belief, self._turnout, given, draws)

    def _numbers(self, boats: Iterable[str]) -> frozenset[int]:
        """Return the numbers of these boats' lines, leaving out boats that are not in the table."""
        return frozenset(self._line_of[boat] for boat in boats if boat in self._line_of)

    @once
    def _line_of(self) -> Mapping[str, int]:
        """Return each boat's line number, by her name.

        A boat with two lines sails on under the one in which she last finished.
        """
        boats = {line.number: line.boat for line in self._table.lines}
        finishes = (n for race in self._table.scoring.races for n in finishers(race.order))
        return {boats[number]: number for number in (*reversed(boats), *finishes)}

    @once
    def _belief(self) -> Belief:
        """Fit the model to the races so far, and return its belief about each line's strength.

        It is indexed by line number. A boat that has never finished is taken as a newcomer, and so
        is the unused line of a boat that has two.
        """
        season = self._history[-1].season
        index, orders = numbered([race for race in self._history if race.season >= self._since])
        known = {number: index[boat] for boat, number in self._line_of.items() if boat in index}
        numbers = range(max(line.number for line in self._table.lines) + 1)
        unseen = iter(range(len(index), len(index) + len(numbers)))
        boats = [known[number] if number in known else next(unseen) for number in numbers]
        return self._forecaster.fit(orders, max(len(index), max(boats) + 1), season).of(boats)

    @once
    def _turnout(self) -> list[Order]:
        """Return the finishers of the races from which to judge how often each boat turns up.

        Those are the season's races before the series began, and then its own. A Saturday race in
        the meantime says little about who comes on Wednesdays.
        """
        first = self._table.races[0]
        before = self._history[: self._series.catalogue.position[first.id] - 1]
        earlier = [
            [self._line_of[boat] for boat in race.places if boat in self._line_of]
            for race in before
            if race.season == first.season
        ]
        return [*earlier, *(race.order for race in self._table.scoring.races)]
