"""Races told by their day: its start time, their heading, or their results."""

from collections import Counter

from bot.service.importing.matching.matches import Matches
from bot.service.importing.matching.race_pairs import Pair


class SameDay:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._source = matches.incoming.source
        self._stored_that_day = matches.stored.on_day_of
        self._on_day = Counter(race.date for race in matches.incoming.races)
        self._at_start = Counter((race.date, race.start) for race in matches.incoming.races)

    def match(self) -> None:
        for fits in (self._same_start, self._same_heading, self._same_results):
            self._matches.accept_closest(self._stored_that_day, fits)

    def _same_start(self, pair: Pair) -> bool:
        """Some scorers give every race the same time, so it has to be the only one."""
        start = pair.ours.start
        if not start or start != pair.stored.start or pair.numbered_apart:
            return False
        stored_starts = [race.start for race in self._stored_that_day(pair.ours)]
        only_start = stored_starts.count(start) == self._at_start[pair.ours.date, start] == 1
        return only_start and not pair.likeness.strangers

    def _same_heading(self, pair: Pair) -> bool:
        if not pair.same_label or pair.likeness.strangers:
            return False
        if pair.same_title and pair.ours.label:
            return True
        if pair.other_start:
            return False
        whole_season = pair.same_title and len(self._on_day) > 1 and not pair.stored.typed
        return whole_season or pair.likeness.identical or self._nothing_against(pair)

    def _same_results(self, pair: Pair) -> bool:
        if pair.numbered_apart and not self._source.is_page:
            return False
        if pair.likeness.identical:
            return pair.likeness.same_times or not pair.other_start
        return self._only_race_that_day(pair) and self._nothing_against(pair)

    def _nothing_against(self, pair: Pair) -> bool:
        """Another class of the same start, a race that nobody finished, or a word on one boat."""
        if pair.likeness.strangers or pair.numbered_apart:
            return False
        if self._source.typed:
            finishers = sum(result.finished for result in pair.ours.results)
            return finishers <= 1 and self._only_race_that_day(pair)
        return pair.likeness.no_finishers

    def _only_race_that_day(self, pair: Pair) -> bool:
        return self._on_day[pair.ours.date] == len(self._stored_that_day(pair.ours)) == 1
