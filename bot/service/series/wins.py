"""A boat's race wins, on the whole course and in its class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.names import name_key
from bot.service.results.sheet import RaceSheet
from model.finishing import finishing_order


class Wins(NamedTuple):
    """How many races a boat has won."""

    course: int
    by_class: Mapping[str, int]  # each class that it has finished in; none unless classes combine


def wins(races: Sequence[RaceSheet], boat: str) -> Wins:
    """Return how many of these races the boat won, overall and by class. A shared win counts."""
    on_course = sum(race.places.get(boat) == 1 for race in races)
    classes = {name_key(line.boat_class) for race in races for line in race.results.values()}
    if len(classes - {""}) < 2:
        return Wins(on_course, {})
    by_class: Counter[str] = Counter()
    for race in races:
        if boat in race.places and (own := race.results[boat].boat_class):
            rivals = {
                name: line
                for name, line in race.results.items()
                if name_key(line.boat_class) == name_key(own)
            }
            by_class[own] += boat in finishing_order(rivals)[0]
    return Wins(on_course, dict(by_class))
