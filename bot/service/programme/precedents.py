"""The earlier series of a course, from which a series' length and discards are assumed."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bot.names import name_key, words
from bot.service.programme.ending import is_over, sailed_of
from bot.service.series.catalogue import CourseSeries

LATEST_COUNTED = 6
FEWEST_RACES = 3  # a shorter series is a cup, and says little about the next

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?:\s*[/–-]\s*(?:\d\d){1,2})?(?!\d)")


class Precedent(NamedTuple):
    """A series that was over, and how many races it had had."""

    series: CourseSeries
    races: int


def latest_ended(series: CourseSeries, reached: int) -> list[Precedent]:
    """The last few that were over once the course had sailed `reached` races, latest first.

    Cups count only if there is nothing else.
    """
    found = list(islice(_ended(series, reached, FEWEST_RACES), LATEST_COUNTED))
    return found or list(islice(_ended(series, reached, fewest_races=1), LATEST_COUNTED))


def _ended(series: CourseSeries, reached: int, fewest_races: int) -> Iterator[Precedent]:
    catalogue = series.catalogue
    itself = series.whole or series
    for season in reversed(catalogue.seasons):
        if season > series.course.races[reached - 1].season:
            continue
        so_far = [
            Precedent(each, sailed_of(each, reached))
            for each in catalogue.starting_in(season)
            if len(each.races) >= fewest_races and not each.whole and each is not itself
        ]
        long_enough = [each for each in so_far if each.races >= fewest_races]
        for each in sorted(long_enough, key=_last_race_and_name, reverse=True):
            if is_over(each.series, reached) != "no":
                yield each


def _last_race_and_name(precedent: Precedent) -> tuple[int, str]:
    series, races = precedent
    return series.catalogue.position[series.races[races - 1].id], series.name


def same_series_last_season(series: CourseSeries) -> CourseSeries | None:
    """Its forerunner, though titles carry years and get retyped."""
    return series.kept(_forerunner)


def _forerunner(series: CourseSeries) -> CourseSeries | None:
    earlier = [season for season in series.catalogue.seasons if season < series.season]
    if not earlier:
        return None
    candidates = series.catalogue.starting_in(earlier[-1])
    if series.is_own or (series.record.boat_class and not series.whole):
        of_course = (c for c in candidates if c.is_own or (c.record.boat_class and not c.whole))
        if found := next(of_course, None):
            return found
    candidates = [each for each in candidates if bool(each.whole) == bool(series.whole)]
    own_words = _words(series.name)
    own_titles = _titles(series)
    same_name = [each for each in candidates if _words(each.name) == own_words]
    same_title = [each for each in candidates if _titles(each) & own_titles]
    reworded = [each for each in candidates if _is_reworded(_words(each.name), own_words)]
    found_by = same_name or same_title or reworded
    # Several will do if they agree, as a series and its trophy for the same races do.
    return found_by[0] if len({len(each.races) for each in found_by}) == 1 else None


def _words(name: str) -> set[str]:
    return set(words(_YEAR.sub(" ", name)))


def _titles(series: CourseSeries) -> set[str]:
    """As published, so that an admin's renaming loses nothing."""
    titles = (name_key(series.name), *series.record.titles)
    return {"".join(words(_YEAR.sub("", title))) for title in titles} - {""}


def _is_reworded(ours: set[str], theirs: set[str]) -> bool:
    """One only adds words, such as a sponsor's. A number or a letter makes another series."""
    fewer, more = sorted((ours, theirs), key=len)
    numbered = any(len(word) == 1 or word.isdigit() for word in more - fewer)
    return len(fewer) > 1 and fewer < more and not numbered
