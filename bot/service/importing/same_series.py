"""Races told by their place in a series, which is all that an undated race has."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.service.importing.likeness import LIKELY, SURE
from bot.service.importing.matches import Matches
from bot.service.importing.race_pairs import Pair
from model.records import Race

StoredSeries = Sequence[tuple[str, Race]]  # its races in order, each with its label there


def match_an_edition(matches: Matches, series: StoredSeries) -> None:
    """Under the same title, a new edition has the old races in their old places.

    A new series under a stale title has the same labels, but other results.
    """
    incoming = matches.incoming
    titled_page = incoming.source.is_page and bool(incoming.title)
    pairs = [
        pair
        for pair in matches.stored.in_same_places(series)
        if matches.is_open(pair) and (titled_page or pair.undated)
    ]
    known = sum(race.id in matches.taken for _, race in series)
    agreeing = sum(_agrees(pair, allow_corrections=titled_page) for pair in pairs)
    differing = sum(not pair.likeness.no_finishers for pair in pairs) - agreeing
    is_an_edition = known >= differing or known + agreeing > differing
    same_fleet = all(pair.likeness.same_finishers for pair in pairs)
    could_be_one = known or agreeing or same_fleet or not incoming.title
    for pair in pairs:
        if is_an_edition and (known or pair.undated):
            matches.accept(pair)
        elif pair.undated and could_be_one:
            matches.doubt(pair)


def _agrees(pair: Pair, allow_corrections: bool) -> bool:
    if not pair.undated or pair.likeness.other_times:
        return False
    return pair.likeness.similar if allow_corrections else pair.likeness.identical


def match_a_run(matches: Matches, series: StoredSeries) -> None:
    """With no dates or times, only a run of equal results shows a race under another title."""
    ours = matches.incoming.races
    all_dated = all(race.date for race in ours) and all(race.date for _, race in series)
    if all_dated or not matches.unmatched():
        return
    for alignment in _alignments(matches, series):
        run = [pair for pair in alignment if pair.same_label] or alignment
        ends_overlap = len(run) < min(len(ours), len(series)) and not run[0].same_label
        if ends_overlap or not all(_fits_a_run(matches, pair) for pair in run):
            continue
        evidence = sum(pair.likeness.evidence for pair in run)
        worth_asking = LIKELY / 2 if any(pair.same_title for pair in run) else LIKELY
        for pair in run:
            if evidence >= SURE:
                matches.accept(pair)
            elif evidence >= worth_asking:
                matches.doubt(pair)


def _alignments(matches: Matches, series: StoredSeries) -> Iterable[list[Pair]]:
    """The file's races beside the series' races, at every offset."""
    by_offset: dict[int, list[Pair]] = defaultdict(list)
    for at, race in enumerate(matches.incoming.races):
        for stored_at, (_, stored) in enumerate(series):
            by_offset[stored_at - at].append(matches.stored.pair(race, stored))
    return by_offset.values()


def _fits_a_run(matches: Matches, pair: Pair) -> bool:
    if matches.found.get(pair.ours.id) is pair.stored:
        return True
    if not pair.undated or not matches.is_open(pair):
        return False
    corrected = pair.same_label and pair.likeness.similar
    return corrected or pair.likeness.no_finishers or pair.likeness.evidence > 0
