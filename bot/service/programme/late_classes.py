"""Classes whose results have not come in yet, on a course that combines several."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.service.programme.catalogue import CourseSeries
from bot.service.results.sheet import RaceSheet

# A class may give up for the season without a word. Once it has missed this many race days in a
# row, the others' results no longer wait for it.
MISSED_DAYS = 3


class Awaited(NamedTuple):
    """A series' latest races that lack some class's results, and the names of those classes."""

    races: tuple[RaceSheet, ...] = ()
    classes: tuple[str, ...] = ()


NONE_AWAITED = Awaited()


def awaited_results(series: CourseSeries, sailed: Sequence[RaceSheet]) -> Awaited:
    """Return those of the races `sailed` that the combined table cannot score yet.

    Manage2Sail has a file for each class, and an admin may upload one class on Wednesday and the
    other on Thursday. A class that has a later race was not late: it stayed ashore.
    """
    missing: dict[str, list[RaceSheet]] = {}
    for own in (each for each in series.classes if each.is_stored):
        since = series.races[series.races.index(own.races[-1]) + 1 :]
        has_stopped = len({race.date or race.id for race in since}) >= MISSED_DAYS
        if not has_stopped and all(map(_may_lack_a_class, since)):
            missing[own.record.boat_class] = [race for race in since if race in sailed]
    races = max(missing.values(), key=len, default=[])
    return Awaited(tuple(races), tuple(name for name in missing if missing[name]))


def _may_lack_a_class(race: RaceSheet) -> bool:
    """Return whether a race came from files that each hold one class.

    A followed race is saved only once it is whole, and a typed one names no classes.
    """
    return not race.race.is_fetched and all(line.boat_class for line in race.race.results)
