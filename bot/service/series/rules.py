"""A series' length and discards as they were known after some race, and where each came from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeVar

from bot.service.series import discards
from bot.service.series.catalogue import CourseSeries, catalogue_of
from bot.service.series.entries import entries_of
from bot.service.series.last_season import same_series_last_season
from model.records import NonFinishers, SeriesRules
from model.series import SeriesSoFar, standings
from model.series.points import started_without_finishing

T = TypeVar("T")

# `stated` is by an admin or the source. The others are assumptions.
LengthFrom = Literal["stated", "last_season", "unknown"]
DiscardsFrom = Literal["stated", "last_season", "published_so_far", "unknown"]
MOST_DISCARDS_FITTED = 12


@dataclass(frozen=True)
class Rules:
    races: int | None
    races_from: LengthFrom
    steps: tuple[int, ...]  # the races that each bring a discard
    steps_from: DiscardsFrom
    published_discards: int | None  # in force, if the club published a table after these races
    non_finishers: NonFinishers

    @property
    def for_scoring(self) -> SeriesRules:
        return SeriesRules(self.races, self.steps, self.non_finishers)


def rules_after(series: CourseSeries, sailed: int) -> Rules:
    races, races_from = _length(series, sailed)
    steps, steps_from = _steps(series, sailed, races or sailed)
    in_force = series.record.discards.get(sailed)
    return Rules(races, races_from, steps, steps_from, in_force, _non_finishers(series, sailed))


def _kin(series: CourseSeries) -> list[CourseSeries]:
    """A class goes by its course's rules for want of its own, and a course by its classes'."""
    return [series, series.whole] if series.whole else [series, *series.classes]


def _stated(series: CourseSeries, part: Callable[[SeriesRules], T | None]) -> T | None:
    """An admin's word outranks the source's."""
    kin = _kin(series)
    rules = [*(each.record.chosen for each in kin), *(each.record.listed for each in kin)]
    return next((value for value in map(part, rules) if value is not None), None)


def stated_length(series: CourseSeries) -> int | None:
    """By an admin or else by the source, for the series itself or else for its classes."""
    for length in (_chosen_length, _listed_length):
        if races := length(series) or max(map(length, series.classes), default=0):
            return races
    return None


def _chosen_length(series: CourseSeries) -> int:
    return series.record.chosen.races or 0


def _listed_length(series: CourseSeries) -> int:
    """Less any races that have been voided. A series that has outrun its list has no length."""
    listed = series.record.listed.races or 0
    void = sum(race not in series.catalogue.position for race in series.members)
    return listed - void if listed >= len(series.members) > 0 else 0


def _length(series: CourseSeries, sailed: int) -> tuple[int | None, LengthFrom]:
    whole = series.whole
    stated = stated_length(series)
    if whole and not _chosen_length(series) and (_chosen_length(whole) or not stated):
        # A race that the class did not sail still used up a place in the programme.
        sailed_in_all = whole.races.index(series.races[sailed - 1]) + 1
        races, races_from = _length(whole, sailed_in_all)
        return races and races - (sailed_in_all - sailed), races_from
    if stated:
        return stated, "stated"
    if last := same_series_last_season(series):
        races = max(len(last.races), stated_length(last) or 0)
        if races >= sailed:
            return races, "last_season"
    return None, "unknown"


def _steps(series: CourseSeries, sailed: int, length: int) -> tuple[tuple[int, ...], DiscardsFrom]:
    stated = _stated(series, lambda rules: rules.discards_from)
    if stated is not None:
        return stated, "stated"
    published = discards.known_after(_published(series), sailed)
    if last := same_series_last_season(series):
        steps, steps_from = _steps(last, len(last.races), length)
        if steps_from != "unknown" and discards.agree(steps, published):
            return steps, "last_season"
    if published:
        return discards.inferred_steps(published, length), "published_so_far"
    return (), "unknown"


def _published(series: CourseSeries) -> discards.Published:
    """The discards in force at each edition: as it says, or else as its ranks show."""
    said = next((each.record.discards for each in _kin(series) if each.record.discards), None)
    return said or (series.whole or series).kept(_shown_by_ranks)


def _shown_by_ranks(series: CourseSeries) -> discards.Published:
    """The fewest discards that give the published ranks, in every class.

    Where several would do, the club's other classes may settle it: one event has one rule.
    """
    ranked = [each for each in (series, *series.classes) if each.record.table]
    if not ranked:
        return {}
    sailed = max(len(each.races) for each in ranked)
    counts = range(min(sailed // 2, MOST_DISCARDS_FITTED) + 1)
    fitting = [count for count in counts if all(_ranks_fit(each, count) for each in ranked)]
    if len(fitting) > 1 and ranked[-1].record.boat_class:
        others = [each for each in _clubs_classes(series) if len(each.races) == sailed]
        fitting = [n for n in fitting if all(_ranks_fit(each, n) for each in others)] or fitting
    return {sailed: fitting[0]} if fitting else {}


def _clubs_classes(series: CourseSeries) -> Iterator[CourseSeries]:
    club = series.catalogue.club
    for course in club.courses.values():
        of_course = catalogue_of(club, course).starting_in(series.season)
        yield from (each for each in of_course if each.record.boat_class and each.record.table)


def _ranks_fit(series: CourseSeries, count: int) -> bool:
    """Late entries are left out, as a source need not say what their missed races cost them."""
    entries = entries_of(series)
    races = entries.races(len(series.races))
    rules = SeriesRules(non_finishers=_non_finishers(series, len(races)))
    rows = standings(SeriesSoFar(races, rules, count, series.record.high_points))
    judged = entries.in_every_race & entries.placings.keys()
    published = [(row, entries.placings[row.boat]) for row in rows if row.boat in judged]
    ranks = [placing.rank for _, placing in published if placing.rank]
    nets_fit = all(placing.net in (None, row.net) for row, placing in published)
    return bool(published) and nets_fit and ranks == sorted(ranks)


def _non_finishers(series: CourseSeries, sailed: int) -> NonFinishers:
    if stated := _stated(series, lambda rules: rules.non_finishers):
        return stated
    if series.members and (shown := _shown_by_points(series, sailed)):
        return shown
    last = same_series_last_season(series)
    return (last and _stated(last, lambda rules: rules.non_finishers)) or "entries"


def _shown_by_points(series: CourseSeries, sailed: int) -> NonFinishers | None:
    """Whether the club has given a boat that retired fewer points than one that stayed ashore."""
    for race in reversed(entries_of(series).races(sailed)):
        retired = [race.points.get(boat) for boat in started_without_finishing(race)]
        ashore = [race.points.get(boat) for boat, code in race.codes.items() if code == "DNC"]
        if any(retired) and any(ashore):
            gains = max(filter(None, retired)) < max(filter(None, ashore))
            return "starters" if gains else "entries"
    return None
