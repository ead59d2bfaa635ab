"""Races told by their place in a series with the file's title: all that an undated race has."""

from bot.service.importing.matching.matches import Matches
from bot.service.importing.matching.race_pairs import Pair, StoredSeries


def match_an_edition(matches: Matches, series: StoredSeries) -> None:
    """A new edition has the old races in their old places.

    A new series under a stale title has the same labels, but other results.
    """
    incoming = matches.incoming
    titled_page = incoming.source.is_page and bool(incoming.title)
    pairs = [
        pair
        for pair in _counterparts(matches, series)
        if matches.is_open(pair) and (titled_page or pair.undated)
    ]
    could_be_corrected = titled_page and len(incoming.races) >= len(series)
    known = sum(race.id in matches.taken for _, race in series)
    agreeing = sum(_agrees(pair, could_be_corrected) for pair in pairs)
    differing = sum(not pair.likeness.no_finishers for pair in pairs) - agreeing
    in_place = known or any(pair.same_label for pair in pairs)
    is_an_edition = in_place and (known >= differing or known + agreeing > differing)
    same_fleet = all(pair.likeness.same_finishers for pair in pairs)
    alike = any(_agrees(pair, titled_page) for pair in pairs)
    could_be_one = known or alike or same_fleet or not incoming.title
    for pair in pairs:
        if is_an_edition and (known or pair.undated):
            matches.accept(pair)
        elif pair.undated and could_be_one:
            matches.doubt(pair)


def _counterparts(matches: Matches, series: StoredSeries) -> list[Pair]:
    """By label, except for races that were renumbered when another was deleted or put in."""
    by_label = matches.stored.in_same_places(series)
    unchanged = _ids([pair for pair in by_label if pair.likeness.identical])
    renumbered = [
        pair
        for ours in matches.unmatched()
        for _, stored in series
        if unchanged.isdisjoint((ours.id, stored.id)) and stored.id not in matches.taken
        if (pair := matches.stored.pair(ours, stored)).undated and pair.likeness.is_a_copy
    ]
    moved = _ids(renumbered)
    return renumbered + [pair for pair in by_label if moved.isdisjoint(_ids([pair]))]


def _ids(pairs: list[Pair]) -> set[str]:
    return {race.id for pair in pairs for race in (pair.ours, pair.stored)}


def _agrees(pair: Pair, allow_corrections: bool) -> bool:
    if not pair.undated or pair.likeness.other_times:
        return False
    return pair.likeness.similar if allow_corrections else pair.likeness.identical
