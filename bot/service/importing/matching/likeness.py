"""How alike two races' results are."""

import math
from collections import Counter
from collections.abc import Mapping

import numpy as np

from model.finishing import Line, all_timed, finishing_order, places_in

MUCH_THE_SAME = 0.8  # of the pairs of boats, in the same order
# Amounts of `Likeness.evidence`
PROOF = 10.0
SURE = 5.0  # one race of nine boats, or two of six
LIKELY = 1.3  # one race of four boats, or two of three


class Likeness:
    """Boats that only one side lists count for nothing: a trophy page lists few."""

    def __init__(self, ours: Mapping[str, Line], theirs: Mapping[str, Line]) -> None:
        """Both are by boat."""
        our_places = places_in(finishing_order(ours))
        their_places = places_in(finishing_order(theirs))
        both = list(our_places.keys() & their_places.keys())
        fewest = min(len(our_places), len(their_places))
        timed = fewest > 0 and all_timed(ours.values()) and all_timed(theirs.values())
        agreement = _share_in_same_order(both, our_places, their_places)

        self.agreement = agreement
        self.shared = len(both)
        self.no_finishers = not fewest
        self.same_finishers = our_places.keys() == their_places.keys()
        self.one_within_other = self.shared == fewest
        self.same_times = timed and _equal_times(ours, theirs) * 2 > fewest
        self.other_times = timed and not self.same_times
        self.strangers = bool(theirs) and ours.keys().isdisjoint(theirs) and not self.same_times
        overlap = self.shared * 2 > fewest
        self.similar = self.same_times or (overlap and agreement >= MUCH_THE_SAME)
        self.identical = self.same_times or (overlap and agreement == 1 and not timed)

    @property
    def evidence(self) -> float:
        """That these are one race: the digits in the odds against such a likeness by chance."""
        if self.same_times:
            return PROOF
        unbroken = self.identical and self.one_within_other
        return math.lgamma(self.shared + 1) / math.log(10) if unbroken else 0.0

    @property
    def is_a_copy(self) -> bool:
        return self.same_finishers and self.evidence >= LIKELY


def _share_in_same_order(
    boats: list[str], ours: Mapping[str, int], theirs: Mapping[str, int]
) -> float:
    """Kendall's concordance. A tie on one side contradicts nothing."""
    if len(boats) < 2:
        return 1.0
    places = np.array([[side[boat] for boat in boats] for side in (ours, theirs)])
    gaps = places[:, :, None] - places[:, None, :]
    return 1 - int((gaps[0] * gaps[1] < 0).sum()) / (len(boats) * (len(boats) - 1))


def _equal_times(ours: Mapping[str, Line], theirs: Mapping[str, Line]) -> int:
    """Three times under names that the other side lacks are the same boats too."""
    same_boat = sum(
        bool(line.seconds) and line.seconds == theirs[boat].seconds
        for boat, line in ours.items()
        if boat in theirs
    )
    our_others = Counter(line.seconds for boat, line in ours.items() if boat not in theirs)
    their_others = Counter(line.seconds for boat, line in theirs.items() if boat not in ours)
    renamed = sum(count for time, count in (our_others & their_others).items() if time)
    return same_boat + renamed if same_boat or renamed >= 3 else 0
