"""With no dates or times, only a run of equal results shows a race under another title."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.service.importing.matching.likeness import LIKELY, SURE
from bot.service.importing.matching.matches import Matches
from bot.service.importing.matching.race_pairs import Pair
from model.records import Race


class _Run(NamedTuple):
    pairs: list[Pair]
    ways: int = 1  # to pick such a run, each of which is a chance of a false likeness

    @property
    def evidence(self) -> float:
        return sum(pair.likeness.evidence for pair in self.pairs) - math.log10(self.ways)


def match_runs(matches: Matches) -> None:
    ours = matches.incoming.races
    runs = []
    for series in matches.stored.every_series() if matches.unmatched() else ():
        theirs = [race for _, race in series]
        if not all(race.date for race in (*ours, *theirs)):
            runs += [*_unbroken(matches, theirs), *_picked(matches, theirs)]
    sure = SURE
    for run in sorted(runs, key=lambda run: -run.evidence):
        if not all(_fits(matches, pair) for pair in run.pairs):
            continue
        worth_asking = LIKELY / 2 if any(pair.same_title for pair in run.pairs) else LIKELY
        if run.evidence >= sure:
            sure = SURE / 2  # a page that holds one stored series is apt to hold the next
            for pair in run.pairs:
                matches.accept(pair)
        elif run.evidence >= worth_asking:
            for pair in run.pairs:
                matches.doubt(pair)


def _unbroken(matches: Matches, theirs: Sequence[Race]) -> Iterator[_Run]:
    """The file's races beside a series' races, at each offset where they all fit."""
    ours = matches.incoming.races
    by_offset: dict[int, list[Pair]] = defaultdict(list)
    for at, race in enumerate(ours):
        for stored_at, stored in enumerate(theirs):
            by_offset[stored_at - at].append(matches.stored.pair(race, stored))
    for alignment in by_offset.values():
        run = [pair for pair in alignment if pair.same_label] or alignment
        only_ends_overlap = len(run) < min(len(ours), len(theirs)) and not run[0].same_label
        if not only_ends_overlap and all(_fits(matches, pair) for pair in run):
            yield _Run(run)


def _picked(matches: Matches, theirs: Sequence[Race]) -> Iterator[_Run]:
    """All the shorter side's races in order among the other's, as for a trophy on odd weeks."""
    grid = [[matches.stored.pair(ours, each) for each in theirs] for ours in matches.incoming.races]
    if len(grid) > len(theirs):
        grid = [list(column) for column in zip(*grid, strict=True)]
    run = []
    start = 0
    for row in grid:
        equal = (at for at in range(start, len(row)) if row[at].likeness.evidence)
        if (at := next(equal, None)) is None:
            return
        run.append(row[at])
        start = at + 1
    if len(run) > 1:
        yield _Run(run, math.comb(len(grid[0]), len(run)))


def _fits(matches: Matches, pair: Pair) -> bool:
    if matches.found.get(pair.ours.id) is pair.stored:
        return True
    if not pair.undated or not matches.is_open(pair):
        return False
    corrected = pair.same_label and pair.likeness.similar
    return corrected or pair.likeness.no_finishers or pair.likeness.evidence > 0
