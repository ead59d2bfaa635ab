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

_BEATEN = re.compile(r"DN[CSF]|RET|DSQ|OCS")
_HIGH_POINT = re.compile(r"\b(?:high|høj)[ -]?point|cox.sprague", re.IGNORECASE)
_COMPARED_BOATS = 60  # enough to see which way a table runs


def order_on_points(source: Source) -> None:
    """Place the boats of races that give only points, or mark the source as needing an answer."""
    verdicts = [_high_points_win(series) for series in source.series]
    elsewhere = set(verdicts) - {None}
    for series, high_wins in zip(source.series, verdicts, strict=True):
        if high_wins is None and len(elsewhere) == 1:
            (high_wins,) = elsewhere  # one file, one scoring system
        if high_wins is None:
            high_wins = _by_appearance(series, source.is_page)
        if high_wins is not None:
            _settle(series, high_wins, source.skipped)
            continue
        series.points_unsettled = True
        source.points_unsettled = True
        for race in series.races:
            if race.on_points:
                _place(race, high_wins=False)  # until the answer comes


def settled(source: Source, high_wins: bool) -> Source:
    """A copy, in which the series that left it open are ordered as the admin answered."""
    source = deepcopy(source)
    for series in source.series:
        if series.points_unsettled:
            _settle(series, high_wins, source.skipped)
    source.points_unsettled = False
    return source


def _settle(series: SourceSeries, high_wins: bool, skipped: list[Skipped]) -> None:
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
    places: dict[float | None, int] = {}
    for place, points in enumerate(sorted(_plain_points(race.results), reverse=high_wins), 1):
        places.setdefault(points, place)
    race.results = [
        result._replace(place=None if result.code else places.get(result.points))
        for result in race.results
    ]


def _plain_points(results: Iterable[SourceResult]) -> list[float]:
    return [result.points for result in results if result.points is not None and not result.code]


def _high_points_win(series: SourceSeries) -> bool | None:
    """Whether high points win, by the strongest evidence in the file. None if it has none."""
    if all(result.points is None for race in series.races for result in race.results):
        return None
    for evidence in (_by_places, _by_ranks, _by_non_finishers, _by_discards):
        high_wins = evidence(series)
        if high_wins is not None:
            return high_wins
    return None


def _falling(pairs: Sequence[tuple[float, float]]) -> list[bool]:
    """For each two (position, points) that differ in both: has the one ahead more points?"""
    return [
        (position < other_position) == (points > other_points)
        for (position, points), (other_position, other_points) in combinations(
            pairs[:_COMPARED_BOATS], 2
        )
        if position != other_position and points != other_points
    ]


def _verdict(votes: Sequence[bool], majority: float = 0.7) -> bool | None:
    """What a clear majority of the votes say, if there is one."""
    if votes and max(votes.count(True), votes.count(False)) >= majority * len(votes):
        return votes.count(True) > votes.count(False)
    return None


def _by_places(series: SourceSeries) -> bool | None:
    """Whether the boats ahead on place or time have more points."""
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
    """Whether the best ranked have the most points.

    Totals tell only if they are the races' sums: a grid may show places, and total points.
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
    """Whether DNF and the like score less than any finisher."""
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
    """Whether boats discard their lowest scores."""
    votes = []
    for results in _scores(series).values():
        dropped = _plain_points(result for result in results if result.discarded)
        counted = _plain_points(result for result in results if not result.discarded)
        if dropped and counted and fmean(dropped) != fmean(counted):
            votes.append(fmean(dropped) < fmean(counted))
    return _verdict(votes, 0.9)


def _by_appearance(series: SourceSeries, is_grid: bool) -> bool | None:
    """The last resort: numbers that run from 1 are places, unless something casts doubt on it."""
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
    """Whether they look like places. Shares of the winner's score, such as 0.25 to 1, do not."""
    return min(filter(None, points)) <= 1.5 and max(points) >= 2


def _all_falling(numbers: Sequence[float]) -> bool | None:
    votes = _falling(list(enumerate(numbers)))
    return _verdict(votes, 1) if len(votes) > 2 else None


def _absence_scores_nothing(series: SourceSeries) -> bool:
    """Whether a missed race adds nothing. If the lowest total then led, it would pay to miss."""
    scores = _scores(series)
    costs = [
        abs(placing.net - sum(_plain_points(scores[who]))) > ROUNDING
        for who, placing in series.table.items()
        if placing.net and sum(map(bool, _plain_points(scores[who]))) < len(series.races)
    ]
    return bool(costs) and not any(costs)


def _scores(series: SourceSeries) -> dict[Entrant, list[SourceResult]]:
    scores: dict[Entrant, list[SourceResult]] = {who: [] for who in series.table}
    for race in series.races:
        for result in race.results:
            scores.setdefault(result.entrant, []).append(result)
    return scores


def count_discards(series: SourceSeries) -> int | None:
    """The discards in force: the most that a boat has marked, or as many as explain the nets."""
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
