"""What an incoming race and a known one have in common."""

from collections.abc import Mapping, Sequence

from bot.race_labels import label_key, race_number
from bot.service.importing.matching.comparing import compare
from bot.service.importing.matching.known_races import KnownRace
from storage.records import Edition

# Race numbers further apart than this are not one day's races, but one race in two numberings.
RACES_A_DAY = 5


class Pair:
    """An incoming race, `ours`, beside a known one that it might be."""

    def __init__(
        self,
        ours: KnownRace,
        known: KnownRace,
        edition: Edition,
        editions: Mapping[str, Sequence[Edition]],
    ) -> None:
        """Compare a race in the file, `ours`, with a `known` race, to tell if they are the same.

        `edition` has the title and class of our race's series. `editions` has the same for every
        upload of each known series, by its id.
        """
        self.ours = ours
        self.known = known
        # A race that counts in two series has a label in each.
        labelled = [
            (theirs, label)
            for publication_id, label in known.labels.items()
            for theirs in editions.get(publication_id, ())
        ]
        # This is also true where no title speaks against it: a race is in no titled series, or the
        # two are Manage2Sail classes, whose titles differ though they share their races.
        self.same_title = not (labelled and edition.title) or any(
            theirs.title in ("", edition.title) or (theirs.boat_class and edition.boat_class)
            for theirs, _ in labelled
        )
        in_our_series = (label for theirs, label in labelled if theirs.title == edition.title)
        self._their_label = next(in_our_series, known.label)
        self.same_label = label_key(ours.label) in map(label_key, (known.label, self._their_label))
        self.undated = not (ours.date and known.date)  # one of them, or both
        self._our_account = ours.account()
        self._their_account = known.account(edition.boat_class)
        self.results = compare(self._our_account, self._their_account)

    @property
    def is_alike(self) -> bool:
        """Return whether the results are the same, or in much the same order."""
        return self.results.verdict != "different"

    @property
    def is_tellingly_alike(self) -> bool:
        """Return whether the results are alike for three boats or more. Two often are by chance."""
        return self.is_alike and self.results.shared > 2

    @property
    def same_finishers(self) -> bool:
        """Return whether the same boats finished both races, in whatever order."""
        return self._our_account.places.keys() == self._their_account.places.keys()

    @property
    def has_no_order(self) -> bool:
        """Return whether either race has no finisher to compare.

        Nobody may have finished, or the known race may so far hold only another class.
        """
        return not (self._our_account.places and self._their_account.places)

    @property
    def are_strangers(self) -> bool:
        """Return whether the races have neither a boat nor their results in common."""
        theirs = self._their_account.boats
        return bool(theirs) and theirs.isdisjoint(self._our_account.boats) and not self.is_alike

    @property
    def other_start(self) -> bool:
        """Return whether both races have a start time, and the times differ."""
        return bool(self.ours.start and self.known.start and self.ours.start != self.known.start)

    @property
    def numbered_apart(self) -> bool:
        """Return whether the labels make them two races of one series, such as R3 and R4."""
        ours = race_number(self.ours.label)
        theirs = race_number(self._their_label)
        if ours is None or theirs is None or self.same_label:
            return False
        return self.same_title and 0 < abs(ours - theirs) <= RACES_A_DAY

    def closeness(self) -> tuple[object, ...]:
        """Return a sort key that is highest for the best match: by results first, then by label."""
        results = self.results.verdict == "same", self.is_alike, self.same_finishers
        exact_label = self.ours.label == self.known.label
        return *results, self.same_label, exact_label, self.same_title, self.results.shared
