"""What a club's published tables show of its rules: the discards, and the score for retiring."""

from collections.abc import Iterator, Mapping, Sequence

from bot.service.programme.catalogue import CourseSeries, catalogue_of
from bot.service.programme.forerunner import same_series_last_season
from bot.service.programme.stated import sharing_rules, stated_rule
from bot.service.series.discards import Published
from bot.service.series.entries import entries_of
from model.records import NonFinishers, Placing, SeriesRules
from model.series import SeriesSoFar, standings
from model.series.points import started_without_finishing

MOST_DISCARDS_FITTED = 12  # each number that is tried costs a scoring of the whole series


def published_discards(series: CourseSeries) -> Published:
    """Return the discards in each published table, by the number of races that it held.

    They are as the page says (`Sailed: 9, Discards: 2`), or else worked out from its ranks.
    """
    for sharer in sharing_rules(series):
        if sharer.record.discards:
            return sharer.record.discards
    return _unedited(series.whole or series).kept(_shown_by_ranks)


def _unedited(series: CourseSeries) -> CourseSeries:
    """Return the series as it was published, without admins' edits and voids.

    Its published ranks fit only those results. One later disqualification could otherwise seem to
    take its discards away.
    """
    course = series.course
    sources = (course.sources[race] for part in (series, *series.classes) for race in part.members)
    if not any(source.is_corrected for source in sources):
        return series
    unedited = catalogue_of(series.catalogue.club, course.unedited).sailed_in(series.season)
    return next((other for other in unedited if other.id == series.id), series)


def _shown_by_ranks(series: CourseSeries) -> Published:
    """Work out the discards in each published table from its ranks, by the races that it held.

    Each gets the fewest discards that reproduce its ranks, and never fewer than the table before
    it, since a club does not take a discard back.
    """
    parts = [series, *series.classes]
    shown: dict[int, int] = {}
    for sailed in sorted({sailed for part in parts for sailed in _editions(part)}):
        before = max(shown.values(), default=0)
        ranked = [part for part in parts if sailed in _editions(part)]
        fitted = _fewest_that_fit(ranked, sailed, before)
        if fitted is not None:
            shown[sailed] = fitted
        elif before:
            shown[sailed] = before
    return shown


def _editions(series: CourseSeries) -> dict[int, Mapping[str, Placing]]:
    """Return each table that was published for the series, by the number of races that it held."""
    sailed = len(series.races)
    tables = {at: table for at, table in series.record.earlier_tables.items() if at <= sailed}
    if series.record.table:
        tables[sailed] = series.record.table
    return tables


def _fewest_that_fit(ranked: Sequence[CourseSeries], sailed: int, at_least: int) -> int | None:
    """Return the fewest discards that give these series' published ranks after `sailed` races.

    Numbers from `at_least` up to half of the races are tried, and None means that none fits. If
    several fit a class, one that also fits the club's other classes is preferred, as one event has
    one rule.
    """
    others = []
    if ranked[-1].record.boat_class:
        others = [series for series in _clubs_classes(ranked[-1]) if sailed in _editions(series)]
    fitting = []
    for count in range(at_least, min(sailed // 2, MOST_DISCARDS_FITTED) + 1):
        if all(_ranks_fit(series, sailed, count) for series in ranked):
            if all(_ranks_fit(series, sailed, count) for series in others if series not in ranked):
                return count
            fitting.append(count)
    return min(fitting, default=None)


def _clubs_classes(series: CourseSeries) -> Iterator[CourseSeries]:
    """Yield the series of every class on all the club's courses, in this series' season.

    They are as published, without admins' edits.
    """
    club = series.catalogue.club
    for course in club.courses.values():
        of_course = catalogue_of(club, course).starting_in(series.season)
        yield from (_unedited(other) for other in of_course if other.record.boat_class)


def _ranks_fit(series: CourseSeries, sailed: int, count: int) -> bool:
    """Return whether `count` discards reproduce the table published after `sailed` races.

    Its order must agree, and so must any net points. Late entries are left out, as a source need
    not say what their missed races cost them.
    """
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
    """Return whether a boat that retires scores by the series' entries or the race's starters.

    That is rule A5.2 or A5.3. It is as stated, else as the published points show, else as stated
    last season, and else by entries.
    """
    if rule := stated_rule(series, lambda rules: rules.non_finishers):
        return rule
    if series.members and (shown := _shown_by_points(series, sailed)):
        return shown
    last = same_series_last_season(series)
    return (last and stated_rule(last, lambda rules: rules.non_finishers)) or "entries"


def _shown_by_points(series: CourseSeries, sailed: int) -> NonFinishers | None:
    """Return the rule for non-finishers that the published points show, or None if they do not.

    The latest race with both a retirement and a DNC decides: "starters" if the boat that retired
    got fewer points, and else "entries".
    """
    for race in reversed(entries_of(series).races(sailed)):
        retired = [race.points.get(boat) for boat in started_without_finishing(race)]
        ashore = [race.points.get(boat) for boat, code in race.codes.items() if code == "DNC"]
        if any(retired) and any(ashore):
            gains = max(filter(None, retired)) < max(filter(None, ashore))
            return "starters" if gains else "entries"
    return None
