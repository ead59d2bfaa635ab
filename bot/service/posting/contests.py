"""What is still being raced for, once a title is settled and further down the table."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.service.posting.series_news import shows_chances
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings
from bot.service.series.table import Line
from model.forecaster import qualifies

SETTLED = 0.95  # the leader's chance of the title
OPEN = 0.1  # each boat's chance of the place, at least
PLACES_CONTESTED = 5
MENTIONS = 2


class Contest(NamedTuple):
    """Two neighbours in a table who could each take the upper one's place."""

    standings: Standings
    place: int
    lines: tuple[Line, Line]
    chances: tuple[float, float]  # of ending in that place or better

    @property
    def interest(self) -> float:
        """The closer and the higher up, the more."""
        return min(self.chances) / self.place


class Mention(NamedTuple):
    """A word for a boat that the season's posts have not yet named."""

    line: Line
    goal: int | None  # the best of its likely places, if that is better than it has
    finishes: int
    best_place: int


def is_settled(standings: Standings) -> bool:
    """Whether the title is won, or as good as won."""
    if standings.champions:
        return True
    chance = standings.chance(standings.lines[0]) if shows_chances(standings) else None
    return chance is not None and chance.title >= SETTLED


def closest_contest(tables: Sequence[Standings]) -> Contest | None:
    found = (contest for each in tables if shows_chances(each) for contest in _contests(each))
    return max(found, key=lambda contest: contest.interest, default=None)


def _contests(standings: Standings) -> Iterator[Contest]:
    neighbours = pairwise(standings.lines[: PLACES_CONTESTED + 1])
    for place, (above, below) in enumerate(neighbours, start=1):
        upper = standings.chance(above)
        lower = standings.chance(below)
        if upper and lower and min(upper.top(place), lower.top(place)) >= OPEN:
            yield Contest(standings, place, (above, below), (upper.top(place), lower.top(place)))


def mentions(
    standings: Standings, races: Sequence[RaceSheet], named: Collection[str]
) -> list[Mention]:
    """Boats that sailed these races come first, and of those the keenest."""
    season = standings.forecast.races
    sailed_now = {boat for race in races for boat in race.places}
    places = {
        line.boat: [race.places[line.boat] for race in season if line.boat in race.places]
        for line in standings.lines
        if line.ranked and line.boat not in named
    }
    waiting = [boat for boat in places if qualifies(len(places[boat]))]
    waiting.sort(key=lambda boat: (boat not in sailed_now, -len(places[boat])))
    found = []
    for line in filter(None, map(standings.line_of, waiting[:MENTIONS])):
        chance = standings.chance(line) if shows_chances(standings) else None
        best_likely = chance.likely_places[0] if chance else line.rank
        goal = best_likely if best_likely < line.rank else None
        found.append(Mention(line, goal, len(places[line.boat]), min(places[line.boat])))
    return found
