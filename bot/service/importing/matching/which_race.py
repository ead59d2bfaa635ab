"""Which known race, if any, each incoming one is. The first rule that fits decides:

1. The publisher's id.
2. The same start: the day, with the time, the label or the results. With no day, the same times.
3. The same place in a new edition of a series, if most of its races agree.
4. Similar results within two days, or equal ones with no day to go by, are a question.

Anything else is a new race.
"""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence

from bot.names import name_key
from bot.race_labels import label_key
from bot.service.importing.matching.comparing import FEWEST_FOR_PROOF, most_agree
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.known_races import KnownRace, KnownRaces
from bot.service.importing.matching.race_pair import Pair

NEAR_DAYS = 2


class Matching:
    """One series' races beside the known ones. A race on either side is matched once at most."""

    def __init__(
        self,
        incoming: Incoming,
        known: KnownRaces,
        others: Container[str] = (),
        any_season: bool = False,
    ) -> None:
        """`others` are known races that the file itself says are not these.

        With `any_season`, an undated race may be one from the season before or after.
        """
        self._incoming = incoming
        self._known = known
        self._others = others
        self._season_gap = int(any_season)
        self._ours = [known.race_in(listing) for listing in incoming.listings]
        self._on_day = Counter(race.date for race in self._ours)
        self._at_start = Counter((race.date, race.start) for race in self._ours)
        self._taken: set[KnownRace] = set()
        self._doubts: dict[str, Pair] = {}
        self.found: dict[str, KnownRace] = {}  # by the incoming race's id
        if known.races:
            self._match()

    def _match(self) -> None:
        known = self._known
        listings = {listing.race_id: listing for listing in self._incoming.listings}
        self._accept(lambda race: known.with_id_of(listings[race.id]), lambda pair: True)
        if self._incoming.exported:
            for race in self._unmatched():
                for other in known.labelled_as(race):
                    if (other.date, name_key(other.label)) == (race.date, name_key(race.label)):
                        self.accept(self._pair(race, other))
        for fits in (self._same_time, self._same_label, self._same_results):
            self._accept(lambda race: known.on_day(race.date), fits)
        self._accept(known.with_a_time_of, self._same_times_on_no_other_day)
        if not self._unmatched():
            return
        for publication_id in filter(self._is_under_our_title, known.publication_ids):
            if races := known.listed_by(publication_id):
                self._match_edition(publication_id, races)
        for pair in self._closest(self._near, _could_be):
            self._doubt(pair)
        for pair in self._closest(self._alone_with_its_label, self._could_be_redated):
            self._doubt(pair)
        if known.has_undated or None in self._on_day:
            for publication_id in known.publication_ids:
                self._doubt_the_undated(known.listed_by(publication_id))

    def accept(self, pair: Pair) -> None:
        if self._is_open(pair):
            self.found[pair.ours.id] = pair.known
            self._taken.add(pair.known)

    def doubts(self) -> list[Pair]:
        """Those that are still open. Of several about one known race, the closest."""
        still_open = list(filter(self._is_open, self._doubts.values()))
        closest = {pair.known: pair for pair in sorted(still_open, key=Pair.closeness)}
        return [pair for pair in still_open if closest[pair.known] is pair]

    def _doubt(self, pair: Pair) -> None:
        self._doubts.setdefault(pair.ours.id, pair)

    def _is_open(self, pair: Pair) -> bool:
        return pair.ours.id not in self.found and pair.known not in self._taken

    def _unmatched(self) -> list[KnownRace]:
        return [race for race in self._ours if race.id not in self.found]

    def _free(self, races: Iterable[KnownRace]) -> list[KnownRace]:
        return [race for race in races if race not in self._taken and race.id not in self._others]

    def _accept(
        self, candidates: Callable[[KnownRace], Iterable[KnownRace]], fits: Callable[[Pair], bool]
    ) -> None:
        for pair in self._closest(candidates, fits):
            self.accept(pair)

    def _closest(
        self, candidates: Callable[[KnownRace], Iterable[KnownRace]], fits: Callable[[Pair], bool]
    ) -> Iterator[Pair]:
        """For each unmatched race in turn, the closest of its free candidates that fit."""
        for race in self._unmatched():
            pairs = (self._pair(race, each) for each in self._free(candidates(race)))
            if fitting := list(filter(fits, pairs)):
                yield max(fitting, key=Pair.closeness)

    def _pair(self, ours: KnownRace, known: KnownRace) -> Pair:
        return Pair(ours, known, self._incoming.edition, self._known.editions)

    # Rule 2

    def _same_time(self, pair: Pair) -> bool:
        """Some scorers give every race the same time, so it has to be the only one."""
        ours = pair.ours
        if not ours.start or ours.start != pair.known.start:
            return False
        is_whole_series = self._incoming.is_page and len(self._ours) > 1
        if pair.numbered_apart and not (is_whole_series and pair.is_alike):
            return False
        starts = [race.start for race in self._known.on_day(ours.date)]
        is_only_one = starts.count(ours.start) == self._at_start[ours.date, ours.start] == 1
        return is_only_one and not pair.are_strangers

    def _same_label(self, pair: Pair) -> bool:
        if not pair.same_label or pair.are_strangers:
            return False
        if pair.same_title and pair.ours.label:
            return True
        is_whole_season = pair.same_title and len(self._on_day) > 1 and not pair.known.is_typed
        return not pair.other_start and (is_whole_season or self._nothing_against(pair))

    def _same_results(self, pair: Pair) -> bool:
        if pair.numbered_apart and not self._incoming.is_page:
            return False
        if pair.results.verdict == "same":
            return pair.results.by_times or not pair.other_start
        return self._is_only_race_that_day(pair) and self._nothing_against(pair)

    def _nothing_against(self, pair: Pair) -> bool:
        if pair.are_strangers or pair.numbered_apart:
            return False
        if pair.ours.is_typed:  # a word on one boat
            return len(pair.ours.account().places) <= 1 and self._is_only_race_that_day(pair)
        return pair.has_no_order

    def _is_only_race_that_day(self, pair: Pair) -> bool:
        day = pair.ours.date
        return self._on_day[day] == len(self._known.on_day(day)) == 1

    def _same_times_on_no_other_day(self, pair: Pair) -> bool:
        """Under the same label, another day is a date that has been corrected."""
        gap = abs(pair.ours.season - pair.known.season)
        if pair.undated:
            return gap <= self._season_gap and pair.results.same_times
        is_redated = pair.same_title and pair.same_label and bool(pair.ours.label) and not gap
        return is_redated and pair.results.same_times

    # Rule 3

    def _is_under_our_title(self, publication_id: str) -> bool:
        ours = self._incoming.edition
        return (not publication_id and not ours.title) or any(
            each.title == ours.title and self._incoming.could_have_fleet_of(each)
            for each in self._known.editions.get(publication_id, ())
        )

    def _match_edition(self, publication_id: str, races: Sequence[KnownRace]) -> None:
        """A new series under a stale title has the same labels too, but other results."""
        incoming = self._incoming
        seasons = {race.season for race in self._ours}
        races = [race for race in races if race.season in seasons]
        matched = sum(race in self._taken for race in races)
        pairs = self._in_same_places(publication_id, self._free(races))
        pairs = [pair for pair in pairs if pair.undated or (incoming.is_titled_page and matched)]
        may_be_corrected = incoming.is_titled_page and len(self._ours) >= len(races)

        def agrees(pair: Pair) -> bool:
            results = pair.results
            is_corrected = may_be_corrected and pair.is_alike and not results.by_times
            return results.verdict == "same" or is_corrected

        votes = [agrees(pair) for pair in pairs if not pair.has_no_order]
        is_an_edition = most_agree([*[True] * matched, *votes])
        same_fleet = all(pair.same_finishers for pair in pairs)
        alike = any(pair.is_alike and not pair.results.by_times for pair in pairs)
        for pair in pairs:
            is_sailed_again = pair.known.void and pair.undated and not pair.is_alike
            if is_an_edition and not is_sailed_again:
                self.accept(pair)
            elif pair.undated and (matched or alike or same_fleet or not incoming.title):
                self._doubt(pair)

    def _in_same_places(self, publication_id: str, races: Sequence[KnownRace]) -> list[Pair]:
        """By label, except for races that were renumbered when another was deleted or put in."""
        labelled: dict[str, list[KnownRace]] = {}
        for race in races:
            labelled.setdefault(label_key(race.labels[publication_id]), []).append(race)
        our_labels = Counter(label_key(race.label) for race in self._ours)
        by_label = [
            max((self._pair(race, each) for each in labelled[key]), key=Pair.closeness)
            for race in self._unmatched()
            if our_labels[key := label_key(race.label)] == 1 and key in labelled
            if len(labelled[key]) == 1 or not race.date
        ]
        unchanged = _races_in(pair for pair in by_label if pair.results.verdict == "same")
        others = [race for race in races if race not in unchanged]
        renumbered = [
            pair
            for race in self._unmatched()
            if race not in unchanged
            for pair in self._equal_and_undated(race, others)
            if pair.results.is_proof and pair.same_finishers
        ]
        moved = _races_in(renumbered)
        return renumbered + [pair for pair in by_label if moved.isdisjoint(_races_in([pair]))]

    # Rule 4

    def _near(self, race: KnownRace) -> list[KnownRace]:
        """Codes that are typed in with no finisher can only be about a race that was sailed."""
        if not race.date:
            return []
        gaps = sorted(range(-NEAR_DAYS, NEAR_DAYS + 1), key=abs)
        days = (race.date + dt.timedelta(days=gap) for gap in gaps)
        found = [other for day in days for other in self._known.on_day(day)]
        if race.is_typed and not found and not race.account().places:
            labelled = self._known.labelled_as(race) if race.label else []
            return labelled or list(self._known.races.values())[-1:]
        return found

    def _alone_with_its_label(self, race: KnownRace) -> list[KnownRace]:
        """None if the club calls each day's first race R1."""
        labelled = self._known.labelled_as(race) if race.label else []
        return labelled if len(labelled) == 1 else []

    def _could_be_redated(self, pair: Pair) -> bool:
        if pair.undated or pair.ours.date == pair.known.date or not pair.same_title:
            return False
        if self.found:
            return pair.is_alike and pair.results.shared > 2
        return pair.results.verdict == "same" and pair.same_finishers and pair.results.shared > 1

    def _doubt_the_undated(self, races: Sequence[KnownRace]) -> None:
        """As for a trophy that is scored from some of a series' races. One alone may be chance."""
        seasons = {race.season for race in self._ours}
        races = [race for race in races if race.season in seasons]
        free = self._free(races)
        pairs = []
        for race in self._unmatched() if free else ():
            if equal := list(self._equal_and_undated(race, free)):
                pairs.append(max(equal, key=Pair.closeness))
                free.remove(pairs[-1].known)
        are_most = len(pairs) * 2 > min(len(self._unmatched()), len(races))
        boats = sum(pair.results.shared for pair in pairs)
        if are_most and (boats >= FEWEST_FOR_PROOF or not self._incoming.title):
            for pair in pairs:
                self._doubt(pair)
        if pasted := [race for race in free if race.is_typed]:
            for pair in self._closest(lambda race: pasted, _follows_a_paste):
                self._doubt(pair)

    def _equal_and_undated(self, race: KnownRace, others: Iterable[KnownRace]) -> Iterator[Pair]:
        """Those in the same order, where the finishers of one are all among the other's."""
        ours = race.account()
        for other in others:
            if not (race.date and other.date) and other.season == race.season:
                theirs = other.account(self._incoming.edition.boat_class)
                if _is_in_same_order(ours.places, theirs.places) and not (
                    ours.times and theirs.times
                ):
                    yield self._pair(race, other)


def _is_in_same_order(ours: Mapping[str, int], theirs: Mapping[str, int]) -> bool:
    fewer, more = (ours, theirs) if len(ours) <= len(theirs) else (theirs, ours)
    ahead = 1
    for boat in fewer:  # most races part ways within a few boats
        place = more.get(boat, 0)
        if place < ahead:
            return False
        ahead = place
    return len(fewer) > 1


def _races_in(pairs: Iterable[Pair]) -> set[KnownRace]:
    return {race for pair in pairs for race in (pair.ours, pair.known)}


def _follows_a_paste(pair: Pair) -> bool:
    same_season = pair.ours.season == pair.known.season
    return pair.undated and same_season and pair.is_alike and pair.results.shared > 2


def _could_be(pair: Pair) -> bool:
    """For races at most two days apart."""
    ours = pair.ours
    known = pair.known
    unlabelled = not (ours.label and known.label)
    if ours.is_typed and pair.has_no_order:
        return ours.date == known.date or not pair.are_strangers
    if ours.date != known.date:
        if ours.is_typed or known.is_typed or pair.results.same_times:
            return pair.is_alike and pair.results.shared > 2
        could_be_one = (unlabelled or pair.same_label) and not pair.results.by_times
        return could_be_one and pair.is_alike and pair.results.shared > 2
    if pair.other_start or pair.numbered_apart:
        return False
    if (known.is_typed and not ours.is_typed) or (pair.same_label and pair.same_title):
        return True
    return pair.results.shared > 0 and (unlabelled or pair.is_alike)
