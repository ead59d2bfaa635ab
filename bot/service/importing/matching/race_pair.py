"""What an incoming race and a known one have in common."""

from collections.abc import Mapping, Sequence

from bot.race_labels import label_key, race_number
from bot.service.importing.matching.comparing import compare
from bot.service.importing.matching.known_races import KnownRace
from storage.records import Edition

RACES_A_DAY = 5


class Pair:
    """An incoming race beside a known one."""

    def __init__(
        self,
        ours: KnownRace,
        known: KnownRace,
        edition: Edition,
        editions: Mapping[str, Sequence[Edition]],
    ) -> None:
        """`edition` is the one that is coming in, and `editions` are each known publication's."""
        self.ours = ours
        self.known = known
        theirs = [
            (each, label) for k, label in known.labels.items() for each in editions.get(k, ())
        ]
        # Or one of the races is in no titled series.
        self.same_title = not (theirs and edition.title) or any(
            each.title in ("", edition.title) or (each.boat_class and edition.boat_class)
            for each, _ in theirs
        )
        # A race that counts in two series has a label in each.
        in_our_series = (label for each, label in theirs if each.title == edition.title)
        self._their_label = next(in_our_series, known.label)
        self.same_label = label_key(ours.label) in map(label_key, (known.label, self._their_label))
        self.undated = not (ours.date and known.date)
        self._our_account = ours.account()
        self._their_account = known.account(edition.boat_class)
        self.results = compare(self._our_account, self._their_account)

    @property
    def is_alike(self) -> bool:
        return self.results.verdict != "different"

    @property
    def same_finishers(self) -> bool:
        return self._our_account.places.keys() == self._their_account.places.keys()

    @property
    def has_no_order(self) -> bool:
        """Such as a race that nobody finished, or another class of the same start."""
        return not (self._our_account.places and self._their_account.places)

    @property
    def are_strangers(self) -> bool:
        theirs = self._their_account.boats
        return bool(theirs) and theirs.isdisjoint(self._our_account.boats) and not self.is_alike

    @property
    def other_start(self) -> bool:
        return bool(self.ours.start and self.known.start and self.ours.start != self.known.start)

    @property
    def numbered_apart(self) -> bool:
        """Such as R3 and R4 of one series, sailed on one day."""
        ours = race_number(self.ours.label)
        theirs = race_number(self._their_label)
        if ours is None or theirs is None or self.same_label:
            return False
        return self.same_title and 0 < abs(ours - theirs) <= RACES_A_DAY

    def closeness(self) -> tuple[object, ...]:
        results = self.results.verdict == "same", self.is_alike, self.same_finishers
        exact_label = self.ours.label == self.known.label
        return *results, self.same_label, exact_label, self.same_title, self.results.shared
