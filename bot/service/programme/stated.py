"""What an admin or the source has stated about a series' rules."""

from collections.abc import Callable
from typing import TypeVar

from bot.service.series.catalogue import CourseSeries
from model.records import SeriesRules

T = TypeVar("T")


def sharing_rules(series: CourseSeries) -> list[CourseSeries]:
    """A class goes by its course's rules for want of its own, and a course by its classes'."""
    return [series, series.whole] if series.whole else [series, *series.classes]


def stated_rule(series: CourseSeries, part: Callable[[SeriesRules], T | None]) -> T | None:
    """One part of the rules. An admin's word outranks the source's."""
    records = [each.record for each in sharing_rules(series)]
    rules = [*(record.chosen for record in records), *(record.listed for record in records)]
    return next((value for value in map(part, rules) if value is not None), None)


def stated_length(series: CourseSeries) -> int | None:
    """By an admin or else by the source, for the series itself or else for its classes."""
    for length in (chosen_length, _listed_length):
        if races := length(series) or max(map(length, series.classes), default=0):
            return races
    return None


def chosen_length(series: CourseSeries) -> int:
    return series.record.chosen.races or 0


def _listed_length(series: CourseSeries) -> int:
    """Less any races that have been voided. A series that has outrun its list has no length."""
    listed = series.record.listed.races or 0
    void = sum(race not in series.catalogue.position for race in series.members)
    return listed - void if listed >= len(series.members) > 0 else 0
