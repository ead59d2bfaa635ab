"""The earlier series of a course, from which a series' length and discards are assumed."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bot.service.programme.catalogue import FEWEST_RACES, CourseSeries
from bot.service.programme.race_days import race_day, races_sailed
from bot.service.programme.replacement import races_of_newer_series
from bot.service.programme.state import is_over
from bot.service.programme.stated import stated_length

LATEST_COUNTED = 6  # a season or two, so that a club that changes its habits is soon followed


class Precedent(NamedTuple):
    """A series that was over, and how many races it had had."""

    series: CourseSeries
    races: int


def latest_ended(series: CourseSeries, reached: int) -> list[Precedent]:
    """Return the course's last few series that had ended by its race number `reached`.

    The latest comes first. Cups count only if there is nothing else.
    """
    found = list(islice(_ended(series, reached, FEWEST_RACES), LATEST_COUNTED))
    return found or list(islice(_ended(series, reached, fewest_races=1), LATEST_COUNTED))


def _ended(series: CourseSeries, reached: int, fewest_races: int) -> Iterator[Precedent]:
    """Yield the course's other ended series of at least so many races, the latest first."""
    catalogue = series.catalogue
    itself = series.whole or series
    for season in reversed(catalogue.course.seasons):
        if season > series.course.races[reached - 1].season:
            continue
        so_far = [
            Precedent(other, len(races_sailed(other, reached)))
            for other in catalogue.starting_in(season)
            if len(other.races) >= fewest_races and not other.whole and other is not itself
        ]
        long_enough = [other for other in so_far if other.races >= fewest_races]
        for other in sorted(long_enough, key=_last_race_and_name, reverse=True):
            if _had_ended(other, reached):
                yield other


def _had_ended(precedent: Precedent, reached: int) -> bool:
    """Return whether a series was over, or surely enough so to base an assumption on.

    A season of undated pages may be loaded on one day. Then only the order of the pages shows
    that Spring was over when Summer began.
    """
    series, races = precedent
    last, latest = series.races[races - 1], series.course.races[reached - 1]
    if is_over(series, race_day(series.course, latest), reached):
        return True
    if (last.date and latest.date) or (stated_length(series) or 0) > races:
        return False
    return latest.season > last.season or bool(races_of_newer_series(series, reached))


def _last_race_and_name(precedent: Precedent) -> tuple[int, str]:
    """Return a sort key that puts series in the order in which they ended."""
    series, races = precedent
    return series.catalogue.position[series.races[races - 1].id], series.name
