"""What an admin or the source has stated about a series' rules."""

from collections.abc import Callable
from typing import TypeVar

from bot.service.programme.catalogue import CourseSeries
from model.records import SeriesRules

T = TypeVar("T")


def sharing_rules(series: CourseSeries) -> list[CourseSeries]:
    """Return the series, and then those whose rules it takes for want of its own.

    A class goes by its course's rules, and a combined course by its classes'.
    """
    return [series, series.whole] if series.whole else [series, *series.classes]


def stated_rule(series: CourseSeries, part: Callable[[SeriesRules], T | None]) -> T | None:
    """Return one `part` of the rules, such as the discards, or None if nobody has stated it.

    An admin's word outranks the source's.
    """
    records = [each.record for each in sharing_rules(series)]
    rules = [*(record.chosen for record in records), *(record.listed for record in records)]
    return next((value for value in map(part, rules) if value is not None), None)


def stated_length(series: CourseSeries) -> int | None:
    """Return the number of races that an admin, or else the source, has said the series will have.

    A combined course with no number of its own goes by its longest class.
    """
    for length in (chosen_length, _listed_length):
        if races := length(series) or max(map(length, series.classes), default=0):
            return races
    return None


def chosen_length(series: CourseSeries) -> int:
    """Return the number of races that an admin has set, or 0."""
    return series.record.chosen.races or 0


def _listed_length(series: CourseSeries) -> int:
    """Return the number of races that the source lists, less any that are void.

    It is 0 if the source lists none, or if the series has had more races than it lists.
    """
    listed = series.record.listed.races or 0
    void = sum(race not in series.catalogue.position for race in series.members)
    return listed - void if listed >= len(series.members) > 0 else 0
