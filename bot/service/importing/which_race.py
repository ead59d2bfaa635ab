"""Which stored race, if any, each race in a file is.

The publisher's id; else the same start; else the same place in the same series. The same results
within a day or two are a question, and anything else is a new race.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from bot.service.importing.incoming import Incoming
from bot.service.importing.race_pairs import Pair, StoredRaces
from model.records import Race

NEAR_DAYS = 2
SURE = 5.0  # in `Likeness.evidence`: one race of nine boats, or two of six
LIKELY = 1.3  # one race of four boats, or two of three


class RaceMatcher:
    def __init__(self, incoming: Incoming, stored: StoredRaces) -> None:
        self._incoming = incoming
        self._stored = stored
        self._on_day = Counter(race.date for race in incoming.races)
        self._at_start = Counter((race.date, race.start) for race in incoming.races)
        self._taken: set[str] = set()
        self.matches: dict[str, Race] = {}  # by the id of the race in the file
        self.doubts: dict[str, Pair] = {}

    def run(self) -> None:
        self._match(self._stored.known_as, lambda pair: True)
        self._match(self._stored.on_day_of, self._same_start)
        self._match(self._stored.on_day_of, self._same_heading)
        self._match(self._stored.on_day_of, self._same_results_that_day)
        self._match(self._stored.undated_beside, lambda pair: pair.likeness.same_times)
        for series in self._stored.under_same_title():
            self._match_by_label(series)
        for series in self._stored.every_series():
            self._match_a_run(series)
        self._match_new_dates()
        for race in self._unmatched():
            if pair := self._best(race, self._stored.near(race, NEAR_DAYS), self._could_be):
                self.doubts.setdefault(race.id, pair)
        self.doubts = {
            race_id: pair for race_id, pair in self.doubts.items() if self._both_free(pair)
        }

    def accept(self, pair: Pair) -> None:
        if self._both_free(pair):
            self.matches[pair.ours.id] = pair.stored
            self._taken.add(pair.stored.id)

    def _both_free(self, pair: Pair) -> bool:
        return pair.ours.id not in self.matches and pair.stored.id not in self._taken

    def _unmatched(self) -> Iterator[Race]:
        return (race for race in self._incoming.races if race.id not in self.matches)

    def _best(
        self, race: Race, candidates: Iterable[Race], fits: Callable[[Pair], bool]
    ) -> Pair | None:
        pairs = (self._stored.pair(race, c) for c in candidates if c.id not in self._taken)
        fitting = list(filter(fits, pairs))
        return max(fitting, key=Pair.closeness) if len(fitting) > 1 else next(iter(fitting), None)

    def _match(
        self, candidates: Callable[[Race], Iterable[Race]], fits: Callable[[Pair], bool]
    ) -> None:
        for race in self._unmatched():
            if pair := self._best(race, candidates(race), fits):
                self.accept(pair)

    # Races with a date

    def _only_race_that_day(self, pair: Pair) -> bool:
        return self._on_day[pair.ours.date] == len(self._stored.on_day_of(pair.ours)) == 1

    def _same_start(self, pair: Pair) -> bool:
        """Some scorers give every race the same time, so it has to be the only one."""
        start = pair.ours.start
        starts = [race.start for race in self._stored.on_day_of(pair.ours)]
        only = starts.count(start) == self._at_start[pair.ours.date, start] == 1
        if not start or start != pair.stored.start or not only or pair.numbered_apart:
            return False
        return not pair.likeness.strangers

    def _same_heading(self, pair: Pair) -> bool:
        if not pair.same_label or pair.likeness.strangers:
            return False
        if pair.same_title and pair.ours.label:
            return True
        if pair.other_start:
            return False
        whole_season = pair.same_title and len(self._on_day) > 1 and not pair.stored.typed
        return whole_season or pair.likeness.identical or self._nothing_against(pair)

    def _same_results_that_day(self, pair: Pair) -> bool:
        if pair.numbered_apart and not self._incoming.source.is_page:
            return False
        if pair.likeness.identical:
            return pair.likeness.same_times or not pair.other_start
        return self._only_race_that_day(pair) and self._nothing_against(pair)

    def _nothing_against(self, pair: Pair) -> bool:
        """Another class of the same start, a race that nobody finished, or a word on one boat."""
        if pair.likeness.strangers or pair.numbered_apart:
            return False
        if self._incoming.source.typed:
            finishers = sum(result.finished for result in pair.ours.results)
            return finishers <= 1 and self._only_race_that_day(pair)
        return pair.likeness.no_finishers

    def _match_new_dates(self) -> None:
        """The same label and results under another date, unless a new series has begun."""
        pairs = [
            pair
            for race in self._unmatched()
            if (pair := self._best(race, self._stored.labelled_as(race), self._is_redated))
        ]
        for pair in pairs:
            likeness = pair.likeness
            whole = likeness.identical and likeness.same_finishers and likeness.shared > 1
            lately = pair.days_apart <= 31 and likeness.evidence >= LIKELY
            if likeness.same_times or (lately and all(p.likeness.identical for p in pairs)):
                self.accept(pair)
            elif whole or (likeness.similar and likeness.shared > 2 and self.matches):
                self.doubts[pair.ours.id] = pair

    def _is_redated(self, pair: Pair) -> bool:
        """Some clubs call each day's first race R1."""
        repeats = len(self._stored.labelled_as(pair.ours)) > 1 and not pair.likeness.same_times
        return pair.same_title and pair.days_apart > 0 and not repeats

    def _could_be(self, pair: Pair) -> bool:
        likeness = pair.likeness
        informal = pair.ours.typed or pair.stored.typed
        unlabelled = not (pair.ours.label and pair.stored.label)
        if pair.ours.typed and likeness.no_finishers:
            return not likeness.strangers
        if pair.days_apart:
            one_of_them = informal or unlabelled or pair.same_label
            much_the_same = likeness.similar and (informal or not likeness.other_times)
            return likeness.shared > 2 and (likeness.same_times or (one_of_them and much_the_same))
        if pair.other_start or pair.numbered_apart:
            return likeness.evidence >= SURE / 2
        if pair.same_label and pair.same_title:
            return True
        return likeness.shared > 0 and (unlabelled or likeness.similar)

    # Races told by their series

    def _match_by_label(self, series: Sequence[tuple[str, Race]]) -> None:
        """A new edition has its old races in their old places. A stale title has not."""
        titled_page = self._incoming.source.is_page and bool(self._incoming.title)
        pairs = [
            pair
            for pair in self._stored.in_same_places(series)
            if self._both_free(pair) and (titled_page or pair.undated)
        ]
        known = sum(race.id in self._taken for _, race in series)
        agreeing = [
            pair
            for pair in pairs
            if pair.undated and not pair.likeness.other_times
            if (pair.likeness.similar if titled_page else pair.likeness.identical)
        ]
        differing = sum(not pair.likeness.no_finishers for pair in pairs) - len(agreeing)
        same_fleet = all(pair.likeness.same_finishers for pair in pairs)
        for pair in pairs:
            if known >= max(differing, 1) or known + len(agreeing) > differing or not differing:
                if known or pair.undated:
                    self.accept(pair)
            elif pair.undated and (known or agreeing or same_fleet or not self._incoming.title):
                self.doubts[pair.ours.id] = pair

    def _match_a_run(self, series: Sequence[tuple[str, Race]]) -> None:
        """With no dates or times, only a run of equal results shows a race under another title."""
        ours = self._incoming.races
        runs: dict[int, list[Pair]] = defaultdict(list)
        if all(race.date for race in ours) and all(race.date for _, race in series):
            return
        for at, race in enumerate(ours if any(self._unmatched()) else ()):
            for stored_at, (_, stored) in enumerate(series):
                runs[stored_at - at].append(self._stored.pair(race, stored))
        for whole_run in runs.values():
            run = [pair for pair in whole_run if pair.same_label] or whole_run
            at_an_end = len(run) < min(len(ours), len(series)) and not run[0].same_label
            if at_an_end or not all(map(self._fits_a_run, run)):
                continue
            evidence = sum(pair.likeness.evidence for pair in run)
            untitled = any(pair.same_title for pair in run)
            for pair in run:
                if evidence >= SURE:
                    self.accept(pair)
                elif evidence >= (LIKELY / 2 if untitled else LIKELY):
                    self.doubts.setdefault(pair.ours.id, pair)

    def _fits_a_run(self, pair: Pair) -> bool:
        if self.matches.get(pair.ours.id) is pair.stored:
            return True
        if not pair.undated or not self._both_free(pair):
            return False
        corrected = pair.same_label and pair.likeness.similar
        return corrected or pair.likeness.no_finishers or pair.likeness.evidence > 0
