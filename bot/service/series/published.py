"""The discards that a series' published tables had, and its score for boats that retire."""

from collections.abc import Iterator, Mapping, Sequence

from bot.service.programme.catalogue import CourseSeries, catalogue_of
from bot.service.programme.forerunner import same_series_last_season
from bot.service.programme.stated import sharing_rules, stated_rule
from bot.service.series.discards import Published
from bot.service.series.entries import entries_of
from model.records import NonFinishers, Placing, SeriesRules
from model.series import SeriesSoFar, standings
from model.series.points import started_without_finishing

MOST_DISCARDS_FITTED = 12


def published_discards(series: CourseSeries) -> Published:
    """The discards in force at each edition: as it says, or else as its ranks show."""
    for each in sharing_rules(series):
        if each.record.discards:
            return each.record.discards
    return _unedited(series.whole or series).kept(_shown_by_ranks)


def _unedited(series: CourseSeries) -> CourseSeries:
    """The series with the races and points that its published ranks were made from."""
    course = series.course
    sources = (course.sources[race] for each in (series, *series.classes) for race in each.members)
    if not any(source.is_corrected for source in sources):
        return series
    unedited = catalogue_of(series.catalogue.club, course.unedited).sailed_in(series.season)
    return next((each for each in unedited if each.id == series.id), series)


def _shown_by_ranks(series: CourseSeries) -> Published:
    """At each edition, the fewest discards that give its ranks, and never fewer than before."""
    own = [series, *series.classes]
    shown: dict[int, int] = {}
    for sailed in sorted({sailed for each in own for sailed in _editions(each)}):
        before = max(shown.values(), default=0)
        ranked = [each for each in own if sailed in _editions(each)]
        fitted = _fewest_that_fit(ranked, sailed, before)
        if fitted is not None:
            shown[sailed] = fitted
        elif before:
            shown[sailed] = before
    return shown


def _editions(series: CourseSeries) -> dict[int, Mapping[str, Placing]]:
    """Each published table, by the races that it was after."""
    sailed = len(series.races)
    tables = {at: table for at, table in series.record.earlier_tables.items() if at <= sailed}
    if series.record.table:
        tables[sailed] = series.record.table
    return tables


def _fewest_that_fit(ranked: Sequence[CourseSeries], sailed: int, at_least: int) -> int | None:
    """Where several numbers fit, the club's other classes may settle it: one event has one rule."""
    others = []
    if ranked[-1].record.boat_class:
        others = [each for each in _clubs_classes(ranked[-1]) if sailed in _editions(each)]
    fitting = []
    for count in range(at_least, min(sailed // 2, MOST_DISCARDS_FITTED) + 1):
        if all(_ranks_fit(each, sailed, count) for each in ranked):
            if all(_ranks_fit(each, sailed, count) for each in others if each not in ranked):
                return count
            fitting.append(count)
    return min(fitting, default=None)


def _clubs_classes(series: CourseSeries) -> Iterator[CourseSeries]:
    club = series.catalogue.club
    for course in club.courses.values():
        of_course = catalogue_of(club, course).starting_in(series.season)
        yield from (_unedited(each) for each in of_course if each.record.boat_class)


def _ranks_fit(series: CourseSeries, sailed: int, count: int) -> bool:
    """Late entries are left out, as a source need not say what their missed races cost them."""
    entries = entries_of(series)
    rules = SeriesRules(non_finishers=non_finishers(series, sailed))
    rows = standings(SeriesSoFar(entries.races(sailed), rules, count, series.record.high_points))
    placings = entries.by_number(_editions(series)[sailed])
    judged = entries.in_each_of(sailed) & placings.keys()
    published = [(row, placings[row.boat]) for row in rows if row.boat in judged]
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
