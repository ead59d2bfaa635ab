"""Turning points into an order: whether high or low wins, and who did not finish."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import combinations
from statistics import fmean

from bot.readers.absence import points_for_absence
from bot.readers.cells import NOT_COUNTED, ROUNDING
from bot.readers.source import Skipped, Source, SourceRace, SourceResult, SourceSeries, note
from model.records import Entrant

_BEATEN = re.compile(r"DN[CSF]|RET|DSQ|OCS")  # codes that always score worse than a finish
_HIGH_POINT = re.compile(r"\b(?:high|høj)[ -]?point|cox.sprague", re.IGNORECASE)
_COMPARED_BOATS = 60  # enough to see which way a table runs


def order_on_points(source: Source) -> None:
    """Give places to the boats in races that have only points, changing `source` in place.

    That needs to know whether high or low points win. Where the file does not show it, the series
    and the source are marked `points_unsettled`, so that the admin is asked.
    """
    verdicts = [_high_points_win(series) for series in source.series]
    elsewhere = set(verdicts) - {None}
    for series, high_wins in zip(source.series, verdicts, strict=True):
        if high_wins is None and len(elsewhere) == 1:
            (high_wins,) = elsewhere  # one file, one scoring system
        if high_wins is None:
            high_wins = _by_appearance(series, source.is_page)
            series.points_assumed = high_wins is False and any(r.on_points for r in series.races)
        if high_wins is not None:
            _settle(series, high_wins, source.skipped)
            continue
        series.points_unsettled = True
        source.points_unsettled = True
        for race in series.races:
            if race.on_points:
                _place(race, high_wins=False)  # until the answer comes


def settled(source: Source, high_wins: bool) -> Source:
    """Return a copy of the source with the admin's answer on whether high points win applied.

    Only the series in which the file left that open are placed again.
    """
    source = deepcopy(source)
    for series in source.series:
        if series.points_unsettled:
            _settle(series, high_wins, source.skipped)
    source.points_unsettled = False
    return source


def reopened(series: SourceSeries) -> SourceSeries:
    """Return a copy of the series that no longer says whether high or low points win.

    Boats that were taken for non-finishers because of their points lose that code, so that the
    races can be put in order again the other way round.
    """
    series = deepcopy(series)
    series.points_unsettled = True
    for race in (race for race in series.races if race.on_points):
        race.results = [
            result._replace(code="") if result.code == NOT_COUNTED and result.points else result
            for result in race.results
        ]
    return series


def _settle(series: SourceSeries, high_wins: bool, skipped: list[Skipped]) -> None:
    """Record whether high points win in the series, and place the boats of its points-only races.

    A boat whose points stand for absence is marked as not finishing, and listed in `skipped`.
    """
    series.high_points = high_wins
    series.points_unsettled = False
    races = [race for race in series.races if race.on_points]
    for race, absent in zip(races, points_for_absence(series, races, high_wins), strict=True):
        for at, result in enumerate(race.results):
            if not result.code and result.points in absent:
                race.results[at] = result._replace(code=NOT_COUNTED, place=None)
                skipped.append(note("bare_points", series.where(race), result.entrant.shown))
        _place(race, high_wins)


def _place(race: SourceRace, high_wins: bool) -> None:
    """Set each boat's place in the race from its points. A boat with a code gets none."""
    places: dict[float | None, int] = {}
    for place, points in enumerate(sorted(_plain_points(race.results), reverse=high_wins), 1):
        places.setdefault(points, place)
    race.results = [
        result._replace(place=None if result.code else places.get(result.points))
        for result in race.results
    ]


def _plain_points(results: Iterable[SourceResult]) -> list[float]:
    """Return the points of the results that have points and no code."""
    return [result.points for result in results if result.points is not None and not result.code]


def _high_points_win(series: SourceSeries) -> bool | None:
    """Return whether high points win in the series, or None if nothing in the file shows it.

    The first of these that gives a clear answer decides: the races' places, the table's ranks, the
    points for not finishing, and which scores are discarded.
    """
    if all(result.points is None for race in series.races for result in race.results):
        return None
    for evidence in (_by_places, _by_ranks, _by_non_finishers, _by_discards):
        high_wins = evidence(series)
        if high_wins is not None:
            return high_wins
    return None


def _falling(pairs: Sequence[tuple[float, float]]) -> list[bool]:
    """Compare boats two by two, and return for each pair whether the one ahead has more points.

    `pairs` holds each boat's position and points. Boats that are level on either are not compared.
    """
    return [
        (position < other_position) == (points > other_points)
        for (position, points), (other_position, other_points) in combinations(
            pairs[:_COMPARED_BOATS], 2
        )
        if position != other_position and points != other_points
    ]


def _verdict(votes: Sequence[bool], majority: float = 0.7) -> bool | None:
    """Return True or False if at least the share `majority` of the votes say so, or else None.

    The default allows for a few boats that are out of order through penalties or redress.
    """
    if votes and max(votes.count(True), votes.count(False)) >= majority * len(votes):
        return votes.count(True) > votes.count(False)
    return None


def _by_places(series: SourceSeries) -> bool | None:
    """Return whether high points win, judged by who is ahead on place or time. None if unclear."""
    votes = []
    for race in series.races[:20]:
        scored = [
            (position, result.points)
            for result in race.results
            if (position := result.place or result.seconds) and result.points and not result.code
        ]
        votes += _falling(scored)
    return _verdict(votes)


def _by_ranks(series: SourceSeries) -> bool | None:
    """Return whether high points win, judged by the ranks in the series' table. None if unclear.

    Totals are trusted only if they are the sums of the races' cells, since a grid may show places
    for the races and total some other points.
    """
    ranks = {who: placing.rank for who, placing in series.table.items() if placing.rank}
    if not ranks:
        return None
    scores = _scores(series)
    sums = [
        (ranks[who], net)
        for who, (_, net, _) in series.table.items()
        if who in ranks
        and net
        and abs(net - sum(r.points or 0 for r in scores[who] if not r.discarded)) < ROUNDING
    ]
    if len(sums) * 2 > len(ranks) and (high_wins := _verdict(_falling(sums), 0.95)) is not None:
        return high_wins
    nets = [(ranks[who], net) for who, (_, net, _) in series.table.items() if who in ranks and net]
    if _verdict(_falling(nets), 0.95) is False:
        return False  # the lowest total leads, even if the page has lost some of its races
    # A table may reward turning up, or only speed, so the two kinds of mean must not disagree.
    with_absences = {who: [r.points for r in scores[who] if r.points is not None] for who in ranks}
    finishes = {who: [points for points in _plain_points(scores[who]) if points] for who in ranks}
    verdicts = {
        _verdict(_falling([(ranks[who], fmean(points)) for who, points in kind.items() if points]))
        for kind in (with_absences, finishes)
    } - {None}
    return verdicts.pop() if len(verdicts) == 1 else None


def _by_non_finishers(series: SourceSeries) -> bool | None:
    """Return whether high points win, judged by DNF scoring below finishers. None if unclear."""
    votes = []
    for race in series.races:
        finishers = _plain_points(race.results)
        if not finishers:
            continue
        lowest = min(finishers)
        highest = max(finishers)
        for result in race.results:
            if result.points is not None and _BEATEN.fullmatch(result.code):
                if result.points > highest:
                    votes.append(False)
                elif result.points < lowest and lowest > 1:
                    votes.append(True)
    return _verdict(votes)


def _by_discards(series: SourceSeries) -> bool | None:
    """Return whether high points win, judged by low scores being discarded. None if unclear."""
    votes = []
    for results in _scores(series).values():
        dropped = _plain_points(result for result in results if result.discarded)
        counted = _plain_points(result for result in results if not result.discarded)
        if dropped and counted and fmean(dropped) != fmean(counted):
            votes.append(fmean(dropped) < fmean(counted))
    return _verdict(votes, 0.9)


def _by_appearance(series: SourceSeries, is_grid: bool) -> bool | None:
    """Return whether high points win, judged only by how the numbers look. None if unclear.

    This is the last resort. Numbers that run from 1 are taken as places, so low wins, unless the
    title says high-point or the totals fall down the page.
    """
    columns = [_plain_points(race.results) for race in series.races if race.on_points]
    columns = [points for points in columns if len(set(points)) > 1]
    if not columns:
        return False
    if _HIGH_POINT.search(f"{series.title} {series.fleet}"):
        return None  # its cells may still be places
    from_one = sum(map(_run_from_one, columns)) * 2 >= len(columns)
    if not is_grid or not series.table:
        listed = [vote for points in columns[:20] for vote in _falling(list(enumerate(points)))]
        return False if from_one and _verdict(listed, 0.9) is False else None
    scores = _scores(series)
    has_totals = any(placing.net for placing in series.table.values())
    totals = [
        placing.net or sum(result.points or 0 for result in scores[who])
        for who, placing in series.table.items()
    ]
    falling = _all_falling(totals)
    if not from_one:
        return falling if has_totals else None
    means = [fmean(points) for who in series.table if (points := _plain_points(scores[who]))]
    if falling and (has_totals or _all_falling(means)):
        return None
    if has_totals and falling is None and _absence_scores_nothing(series):
        return None
    return False


def _run_from_one(points: Sequence[float]) -> bool:
    """Return whether a race's points look like places: the best is about 1, and some are 2 or more.

    A tie for first gives 1.5. Shares of the winner's score, such as 0.25 to 1, are not places.
    """
    return min(filter(None, points)) <= 1.5 and max(points) >= 2


def _all_falling(numbers: Sequence[float]) -> bool | None:
    """Return True if the numbers only fall, False if they only rise, None if mixed or too few."""
    votes = _falling(list(enumerate(numbers)))
    return _verdict(votes, 1) if len(votes) > 2 else None


def _absence_scores_nothing(series: SourceSeries) -> bool:
    """Return whether boats that missed a race got no points for it in their totals.

    Low points can then hardly win, since it would pay to stay at home.
    """
    scores = _scores(series)
    costs = [
        abs(placing.net - sum(_plain_points(scores[who]))) > ROUNDING
        for who, placing in series.table.items()
        if placing.net and sum(map(bool, _plain_points(scores[who]))) < len(series.races)
    ]
    return bool(costs) and not any(costs)


def _scores(series: SourceSeries) -> dict[Entrant, list[SourceResult]]:
    """Return each entrant's results in the series, in the order of the races."""
    scores: dict[Entrant, list[SourceResult]] = {who: [] for who in series.table}
    for race in series.races:
        for result in race.results:
            scores.setdefault(result.entrant, []).append(result)
    return scores


def count_discards(series: SourceSeries) -> int | None:
    """Return how many discards the series' published table uses, or None if that cannot be told.

    It is the most that any boat has marked. With none marked, it is the number that makes most
    boats' points add up to their net totals.
    """
    if not series.table and not any(r.discarded for race in series.races for r in race.results):
        return None
    scores = _scores(series)
    marked = max((sum(r.discarded for r in results) for results in scores.values()), default=0)
    if marked:
        return marked
    nets = {who: placing.net for who, placing in series.table.items() if placing.net is not None}
    if not nets:
        return None
    best_first = {
        who: sorted((result.points or 0 for result in scores[who]), reverse=series.high_points)
        for who in nets
    }
    for discards in range(min(len(series.races), 100)):
        counted = len(series.races) - discards
        explained = sum(abs(sum(best_first[who][:counted]) - nets[who]) < ROUNDING for who in nets)
        if explained * 2 > len(nets):
            return discards
    return 0 if series.ranked_on else None
