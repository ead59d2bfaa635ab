"""The discards that a series' published tables had, and its score for boats that retire."""

from collections.abc import Iterator

from bot.service.series.catalogue import CourseSeries, catalogue_of
from bot.service.series.discards import Published
from bot.service.series.entries import entries_of
from bot.service.series.precedents import same_series_last_season
from bot.service.series.stated import sharing_rules, stated_rule
from model.records import NonFinishers, SeriesRules
from model.series import SeriesSoFar, standings
from model.series.points import started_without_finishing

MOST_DISCARDS_FITTED = 12


def published_discards(series: CourseSeries) -> Published:
    """The discards in force at each edition: as it says, or else as its ranks show."""
    for each in sharing_rules(series):
        if each.record.discards:
            return each.record.discards
    return (series.whole or series).kept(_shown_by_ranks)


def _shown_by_ranks(series: CourseSeries) -> Published:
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
    rules = SeriesRules(non_finishers=non_finishers(series, len(races)))
    rows = standings(SeriesSoFar(races, rules, count, series.record.high_points))
    judged = entries.in_every_race & entries.placings.keys()
    published = [(row, entries.placings[row.boat]) for row in rows if row.boat in judged]
    ranks = [placing.rank for _, placing in published if placing.rank]
    nets_fit = all(placing.net in (None, row.net) for row, placing in published)
    return bool(published) and nets_fit and ranks == sorted(ranks)


def non_finishers(series: CourseSeries, sailed: int) -> NonFinishers:
    """As stated, or as the published points show, or as was stated last season."""
    if stated := stated_rule(series, lambda rules: rules.non_finishers):
        return stated
    if series.members and (shown := _shown_by_points(series, sailed)):
        return shown
    last = same_series_last_season(series)
    return (last and stated_rule(last, lambda rules: rules.non_finishers)) or "entries"


def _shown_by_points(series: CourseSeries, sailed: int) -> NonFinishers | None:
    """Whether the club has given a boat that retired fewer points than one that stayed ashore."""
    for race in reversed(entries_of(series).races(sailed)):
        retired = [race.points.get(boat) for boat in started_without_finishing(race)]
        ashore = [race.points.get(boat) for boat, code in race.codes.items() if code == "DNC"]
        if any(retired) and any(ashore):
            gains = max(filter(None, retired)) < max(filter(None, ashore))
            return "starters" if gains else "entries"
    return None
