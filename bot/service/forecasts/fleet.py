"""One course's odds for the next race, given what is known of who will start and when."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.service.forecasts.forecast import Forecast, NextRaceOdds, Outlook
from bot.service.forecasts.when import Moment
from bot.service.programme.next_race import NextRace

MAX_COMPARED = 8  # a larger table of pairs cannot be read on a phone


class Lineup(NamedTuple):
    """What is known of who will start, beyond the results."""

    sailing: frozenset[str] = frozenset()
    ashore: frozenset[str] = frozenset()
    complete: bool = False  # no other boat than those `sailing` will start


NOTHING_SAID = Lineup()
ANY_RACE = NextRace()
Lineups = Mapping[tuple[str, int | None], Lineup]  # by the course's name and the race's weekday


@dataclass(frozen=True)
class FleetView:
    """A fleet's odds: `next_race` allows for turnout, and `outlooks` are as if all sail."""

    forecast: Forecast
    lineup: Lineup
    upcoming: NextRace | None  # the race that the odds are for. None once the season is over
    away: list[str]  # unless they have said that they are sailing
    waiting: list[str]  # would start, but are short of finishes
    starters: list[str]  # would start, and have three finishes

    @property
    def season_is_over(self) -> bool:
        """Return whether there is no next race for the odds to be about."""
        return self.upcoming is None

    @property
    def too_early(self) -> bool:
        """Return whether too few boats have odds for the fleet's to be shown.

        It is never too early if the asker has named the starters, and so knows who is missing.
        """
        return self.forecast.too_early and not self.lineup.complete

    @property
    def provisional_outlooks(self) -> list[Outlook]:
        """Return each starter's prospects if all sail, favourite first, even if it is too early."""
        return self.forecast.outlooks_among(self.starters)

    @property
    def outlooks(self) -> list[Outlook]:
        """Return each starter's prospects if all sail, or none while it is too early."""
        return [] if self.too_early else self.provisional_outlooks

    @property
    def provisional_next_race(self) -> NextRaceOdds:
        """Return the chances of winning the next race, even when they should not be shown."""
        sailing, ashore, complete = self.lineup
        if complete:
            ashore = frozenset(self.forecast.turnout()) - sailing
        return self.forecast.next_race(
            sailing, ashore, self.upcoming.weekday if self.upcoming else None
        )

    @property
    def next_race(self) -> NextRaceOdds | None:
        """Return the chances of winning the next race, less the boats that stay ashore.

        Return None while it is too early, once the season is over, and for named starters.
        """
        if self.too_early or self.season_is_over or self.lineup.complete:
            return None
        chances, another_boat = self.provisional_next_race
        coming = {
            boat: chance for boat, chance in chances.items() if boat not in self.lineup.ashore
        }
        return NextRaceOdds(coming, another_boat) if coming else None

    @property
    def pair_chances(self) -> list[list[float]]:
        """Return a table of the first few favourites, where [i][j] is i's chance of beating j."""
        return self.forecast.pair_chances(
            [outlook.boat for outlook in self.outlooks[:MAX_COMPARED]]
        )


def fleet_view(
    forecast: Forecast, lineup: Lineup = NOTHING_SAID, upcoming: NextRace | None = ANY_RACE
) -> FleetView:
    """Return a fleet's odds, with its boats sorted into starters, away and short of finishes."""
    away = [boat for boat in forecast.away if boat not in lineup.sailing]
    expected = lineup.sailing if lineup.complete else forecast.entered - lineup.ashore - set(away)
    waiting = [boat for boat in forecast.waiting if boat in expected]
    starters = [boat for boat in forecast.qualified if boat in expected]
    return FleetView(forecast, lineup, upcoming, away, waiting, starters)


def lineup_for(race: NextRace | None, moment: Moment, lineups: Lineups) -> Lineup:
    """Return what members have said about a race to come. It never moves an earlier day's odds."""
    if not race or moment.sailed < len(moment.course.races):
        return NOTHING_SAID
    return lineups.get((moment.course.name, race.weekday), NOTHING_SAID)
