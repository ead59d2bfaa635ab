"""Which known race, if any, each incoming one is. The first rule that fits decides:

1. The publisher's id.
2. The same start: the day, with the time, the label or the results. With no day, the same times.
3. The same place in a new edition of a series, if most of its races agree.
4. Similar results within two days, or equal ones with no day to go by, are a question.

Anything else is a new race. "Ours" is the incoming race throughout, and a "label" is a race's own
name, such as R3. `race_pair` has the facts about two races that these rules combine.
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

NEAR_DAYS = 2  # a race may be pasted, or dated by its scorer, a day or two after it was sailed

Candidates = Callable[[KnownRace], Iterable[KnownRace]]  # the known races that ours could be
Rule = Callable[[Pair], bool]


class Matching:
    """One incoming series' races, matched against the known ones. Each is matched once at most."""

    def __init__(
        self,
        incoming: Incoming,
        known: KnownRaces,
        ruled_out: Container[str] = (),
        any_season: bool = False,
    ) -> None:
        """Work out which of a file's series' races are `known` already.

        `found` then has the known race for each incoming race's id, and `doubts` gives the pairs to
        ask about. `ruled_out` has the ids of known races that the file itself shows are other
        races. With `any_season`, an undated race may be one from the season before or after.
        """
        self._incoming = incoming
        self._known = known
        self._ruled_out = ruled_out
        self._season_gap = int(any_season)
        self._ours = [known.race_in(listing) for listing in incoming.listings]
        self._ours_on_day = Counter(race.date for race in self._ours)
        self._ours_at_start = Counter((race.date, race.start) for race in self._ours)
        self._matched: set[KnownRace] = set()
        self._doubts: dict[str, Pair] = {}
        self.found: dict[str, KnownRace] = {}  # by the incoming race's id
        if known.races:
            self._match_ids()
            self._match_starts()
            if self._unmatched():
                self._match_editions()
                self._find_doubts()

    def accept(self, pair: Pair) -> None:
        """Take the two to be one race, unless either is matched already."""
        if self._is_open(pair):
            self.found[pair.ours.id] = pair.known
            self._matched.add(pair.known)

    def doubts(self) -> list[Pair]:
        """Return the pairs that may be one race. A known race keeps only its closest."""
        still_open = list(filter(self._is_open, self._doubts.values()))
        closest = {pair.known: pair for pair in sorted(still_open, key=Pair.closeness)}
        return [pair for pair in still_open if closest[pair.known] is pair]

    def _doubt(self, pair: Pair) -> None:
        """Note the pair, to ask if they are one race. Each race in the file is asked about once."""
        self._doubts.setdefault(pair.ours.id, pair)

    def _is_open(self, pair: Pair) -> bool:
        """Return whether neither race is matched yet."""
        return pair.ours.id not in self.found and pair.known not in self._matched

    def _unmatched(self) -> list[KnownRace]:
        """Return the incoming races that have no match yet."""
        return [race for race in self._ours if race.id not in self.found]

    def _free(self, races: Iterable[KnownRace]) -> list[KnownRace]:
        """Return those of the known races that are neither matched nor ruled out."""
        return [r for r in races if r not in self._matched and r.id not in self._ruled_out]

    def _accept_closest(self, candidates: Candidates, fits: Rule) -> None:
        """Match each unmatched race with the closest of its candidates that fit the rule."""
        for pair in self._closest(candidates, fits):
            self.accept(pair)

    def _closest(self, candidates: Candidates, fits: Rule) -> Iterator[Pair]:
        """Yield, for each unmatched race in turn, the closest of its free candidates that fit."""
        for race in self._unmatched():
            pairs = (self._pair(race, known) for known in self._free(candidates(race)))
            if fitting := list(filter(fits, pairs)):
                yield max(fitting, key=Pair.closeness)

    def _pair(self, ours: KnownRace, known: KnownRace) -> Pair:
        """Return the two races side by side, with what they have in common."""
        return Pair(ours, known, self._incoming.edition, self._known.editions)

    def _in_our_seasons(self, races: Iterable[KnownRace]) -> list[KnownRace]:
        """Return those of the known races that are in a season that the incoming series is in."""
        seasons = {race.season for race in self._ours}
        return [race for race in races if race.season in seasons]

    # Rule 1

    def _match_ids(self) -> None:
        """Match by the publisher's id. In the bot's own export, the day and label serve as one."""
        known = self._known
        listings = {listing.race_id: listing for listing in self._incoming.listings}
        self._accept_closest(lambda race: known.with_id_of(listings[race.id]), lambda pair: True)
        if self._incoming.exported:
            for race in self._unmatched():
                for other in known.labelled_as(race):
                    if (other.date, name_key(other.label)) == (race.date, name_key(race.label)):
                        self.accept(self._pair(race, other))

    # Rule 2

    def _match_starts(self) -> None:
        """Match races of one day by start time, label or results, and any others by their times."""
        on_day = self._known.on_day
        self._accept_closest(lambda race: on_day(race.date) if race.start else [], self._same_time)
        for fits in (self._same_label, self._same_results):
            self._accept_closest(lambda race: on_day(race.date), fits)
        self._accept_closest(self._known.with_a_time_of, self._same_times_undated_or_redated)

    def _same_time(self, pair: Pair) -> bool:
        """Return whether two races of one day are the same by the start time that ours has.

        Some scorers give all of a day's races one time, so each must be the only one at that time.
        """
        ours = pair.ours
        if ours.start != pair.known.start:
            return False
        # R2 at R1's time is the next race, unless a whole page shows that they were renumbered.
        is_whole_series = self._incoming.is_page and len(self._ours) > 1
        if pair.numbered_apart and not (is_whole_series and pair.is_alike):
            return False
        starts = [race.start for race in self._known.on_day(ours.date)]
        is_only_one = starts.count(ours.start) == self._ours_at_start[ours.date, ours.start] == 1
        return is_only_one and not pair.are_strangers

    def _same_label(self, pair: Pair) -> bool:
        """Return whether two races of one day are the same by their label, which may be blank.

        R3 of the same series is the same race, whatever its results. With no label, or in another
        series, it takes more: a file of several days, or nothing in the results against it.
        """
        if not pair.same_label or pair.are_strangers:
            return False
        if pair.same_title and pair.ours.label:
            return True
        has_several_days = len(self._ours_on_day) > 1
        is_whole_season = pair.same_title and has_several_days and not pair.known.is_typed
        return not pair.other_start and (is_whole_season or self._nothing_against(pair))

    def _same_results(self, pair: Pair) -> bool:
        """Return whether two races of one day are the same by their results.

        A small fleet may well finish in one order twice in an evening. So the same order does not
        outweigh two start times, nor two race numbers in a file that holds only some races.
        """
        if pair.numbered_apart and not self._incoming.is_page:
            return False
        if pair.results.verdict == "same":
            return pair.results.by_times or not pair.other_start
        return self._is_only_race_that_day(pair) and self._nothing_against(pair)

    def _nothing_against(self, pair: Pair) -> bool:
        """Return whether the two cannot disagree, because one of them has no finishing order."""
        if pair.are_strangers or pair.numbered_apart:
            return False
        if pair.ours.is_typed:  # a paste about one boat, such as "Viggo DSQ" or "3. Viggo"
            return len(pair.ours.account().places) <= 1 and self._is_only_race_that_day(pair)
        return pair.has_no_order

    def _is_only_race_that_day(self, pair: Pair) -> bool:
        """Return whether the file and the course each have just one race on our race's day."""
        day = pair.ours.date
        return self._ours_on_day[day] == len(self._known.on_day(day)) == 1

    def _same_times_undated_or_redated(self, pair: Pair) -> bool:
        """Return whether two races that share no day are the same by their corrected times.

        Either one has no date, or both are the same series' R3 and the scorer has mended its date.
        """
        season_gap = abs(pair.ours.season - pair.known.season)
        if pair.undated:
            return season_gap <= self._season_gap and pair.results.same_times
        same_place = pair.same_title and pair.same_label and bool(pair.ours.label)
        return same_place and not season_gap and pair.results.same_times

    # Rule 3

    def _match_editions(self) -> None:
        """Match R1 with R1 and so on, in each known series with the same title as the file's."""
        for publication_id in filter(self._is_under_our_title, self._known.publication_ids):
            if races := self._known.listed_by(publication_id):
                self._match_edition(publication_id, self._in_our_seasons(races))

    def _is_under_our_title(self, publication_id: str) -> bool:
        """Return whether any upload of this known series had the title and fleet of the file's.

        The id "" stands for races in no series, and fits a file with no title.
        """
        title = self._incoming.edition.title
        return (not publication_id and not title) or any(
            edition.title == title and self._incoming.could_have_fleet_of(edition)
            for edition in self._known.editions.get(publication_id, ())
        )

    def _match_edition(self, publication_id: str, races: Sequence[KnownRace]) -> None:
        """Match R1 with R1 of one known series, and so on, if most such pairs have equal results.

        `races` are that series' races. The title and labels are not enough, since a scorer may
        begin a new series under the old title. If it is not clear, the admin is asked about the
        undated pairs.
        """
        incoming = self._incoming
        already_matched = sum(race in self._matched for race in races)
        pairs = [
            pair
            for pair in self._in_same_places(publication_id, self._free(races))
            if pair.undated or (incoming.is_titled_page and already_matched)
        ]
        # A page that is no shorter than before may have corrections. A shorter one may be new.
        may_be_corrected = incoming.is_titled_page and len(self._ours) >= len(races)

        def agrees(pair: Pair) -> bool:
            """Return whether the pair has the same results, or could be a corrected race."""
            is_corrected = may_be_corrected and pair.is_alike and not pair.results.by_times
            return pair.results.verdict == "same" or is_corrected

        votes = [agrees(pair) for pair in pairs if not pair.has_no_order]
        is_an_edition = most_agree([*[True] * already_matched, *votes])
        could_be_an_edition = (
            already_matched
            or not incoming.title
            or all(pair.same_finishers for pair in pairs)
            or any(pair.is_alike and not pair.results.by_times for pair in pairs)
        )
        for pair in pairs:
            # A race that was voided may have been sailed again under its old label.
            is_sailed_again = pair.known.void and pair.undated and not pair.is_alike
            if is_an_edition and not is_sailed_again:
                self.accept(pair)
            elif pair.undated and could_be_an_edition:
                self._doubt(pair)

    def _in_same_places(self, publication_id: str, races: Sequence[KnownRace]) -> list[Pair]:
        """Pair each unmatched race in the file with the one of `races` with its label: R3 with R3.

        `races` are those of the known series `publication_id`. When the scorer deletes a race or
        puts one in, the later ones are renumbered. Those are paired by their results instead.
        """
        labelled: dict[str, list[KnownRace]] = {}
        for race in races:
            labelled.setdefault(label_key(race.labels[publication_id]), []).append(race)
        our_labels = Counter(label_key(race.label) for race in self._ours)
        by_label = [
            max((self._pair(race, known) for known in labelled[key]), key=Pair.closeness)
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

    def _find_doubts(self) -> None:
        """Note the races that may be known ones: on a day nearby, redated, or with no date."""
        for pair in self._closest(self._near, _could_be_one_race):
            self._doubt(pair)
        for pair in self._closest(self._alone_with_its_label, self._could_be_redated):
            self._doubt(pair)
        if self._known.has_undated or None in self._ours_on_day:
            for publication_id in self._known.publication_ids:
                self._doubt_the_undated(self._in_our_seasons(self._known.listed_by(publication_id)))

    def _near(self, race: KnownRace) -> list[KnownRace]:
        """Return the known races within two days of this one, the nearest first.

        A paste with no finisher, such as "Viggo DSQ", must be about a stored race. If none is that
        near, it gets the races with its label, or else the last one.
        """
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
        """Return the season's known race with this one's label, if there is just one.

        Where the club calls each day's first race R1, the label says nothing.
        """
        labelled = self._known.labelled_as(race) if race.label else []
        return labelled if len(labelled) == 1 else []

    def _could_be_redated(self, pair: Pair) -> bool:
        """Return whether two races with one label and two dates may be one whose date was mended.

        Similar results will do if the file has other stored races. Otherwise they must be the same.
        """
        if pair.undated or pair.ours.date == pair.known.date or not pair.same_title:
            return False
        if self.found:
            return pair.is_tellingly_alike
        return pair.results.verdict == "same" and pair.same_finishers and pair.results.shared > 1

    def _doubt_the_undated(self, races: Sequence[KnownRace]) -> None:
        """Note the file's races that seem to repeat some of `races`, with no date to tell by.

        The admin is asked about them. `races` are those of one known series, and the file may be a
        trophy that is scored from some of them. One equal race may be chance, so most must be
        equal. An undated race that resembles one that an admin typed in is asked about too.
        """
        free = self._free(races)
        if not free:
            return
        pairs = []
        for race in self._unmatched():
            if equal := list(self._equal_and_undated(race, free)):
                pairs.append(max(equal, key=Pair.closeness))
                free.remove(pairs[-1].known)
        are_most = len(pairs) * 2 > min(len(self._unmatched()), len(races))
        shared_finishes = sum(pair.results.shared for pair in pairs)
        if are_most and (shared_finishes >= FEWEST_FOR_PROOF or not self._incoming.title):
            for pair in pairs:
                self._doubt(pair)
        if pasted := [race for race in free if race.is_typed]:
            for pair in self._closest(lambda race: pasted, _could_be_the_pasted_race):
                self._doubt(pair)

    def _equal_and_undated(self, race: KnownRace, others: Iterable[KnownRace]) -> Iterator[Pair]:
        """Yield the race paired with each of the `others` that has the same finishing order.

        One of the two must lack a date, and one must lack times. Other pairs have already been
        compared by those.
        """
        ours = race.account()
        for other in others:
            if not (race.date and other.date) and other.season == race.season:
                theirs = other.account(self._incoming.edition.boat_class)
                both_timed = ours.times and theirs.times
                if not both_timed and _is_in_same_order(ours.places, theirs.places):
                    yield self._pair(race, other)


def _is_in_same_order(ours: Mapping[str, int], theirs: Mapping[str, int]) -> bool:
    """Return whether the finishers of the smaller race all finished the other, in the same order.

    Each mapping gives the boats' places, first home first. It takes two boats to make an order.
    """
    fewer, more = (ours, theirs) if len(ours) <= len(theirs) else (theirs, ours)
    place_ahead = 1
    for boat in fewer:
        place = more.get(boat, 0)
        if place < place_ahead:
            return False
        place_ahead = place
    return len(fewer) > 1


def _races_in(pairs: Iterable[Pair]) -> set[KnownRace]:
    """Return the races on both sides of the pairs."""
    return {race for pair in pairs for race in (pair.ours, pair.known)}


def _could_be_the_pasted_race(pair: Pair) -> bool:
    """Return whether an undated race may be the official results of one that was pasted."""
    return pair.undated and pair.ours.season == pair.known.season and pair.is_tellingly_alike


def _could_be_one_race(pair: Pair) -> bool:
    """Return whether two races at most two days apart are alike enough to ask the admin."""
    ours = pair.ours
    known = pair.known
    unlabelled = not (ours.label and known.label)
    if ours.is_typed and pair.has_no_order:  # such as "Viggo DSQ", typed the morning after
        return ours.date == known.date or not pair.are_strangers
    if ours.date != known.date:
        if ours.is_typed or known.is_typed or pair.results.same_times:
            return pair.is_tellingly_alike
        # A regatta's days often end in much the same order, but not under the same label.
        could_be_one = (unlabelled or pair.same_label) and not pair.results.by_times
        return could_be_one and pair.is_tellingly_alike
    if pair.other_start or pair.numbered_apart:
        return False
    is_official_after_paste = known.is_typed and not ours.is_typed
    if is_official_after_paste or (pair.same_label and pair.same_title):
        return True
    return pair.results.shared > 0 and (unlabelled or pair.is_alike)
