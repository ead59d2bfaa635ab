"""Whether two accounts of a race, such as a file's and the stored one, have the same results."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from model.finishing import ResultLine, all_timed, finishing_order, places_in

# The share of pairs of boats that are in the same order in similar results. It allows for a few
# corrections, such as two neighbours swapped in a race of four or more.
MUCH_THE_SAME = 0.8
FEWEST_FOR_PROOF = 4  # finishers. Fewer often repeat their order by chance

Verdict = Literal["different", "similar", "same"]


class Account(NamedTuple):
    """A race's results, by boat."""

    boats: frozenset[str]  # finishers or not
    places: Mapping[str, int]
    times: Mapping[str, float]  # empty unless every finisher has one


class Comparison(NamedTuple):
    """How alike two accounts of a race are."""

    verdict: Verdict
    shared: int  # boats that finished in both
    by_times: bool  # both have times

    @property
    def is_proof(self) -> bool:
        """Return whether the results alone, with no day to go by, show that it is one race."""
        return self.verdict == "same" and (self.by_times or self.shared >= FEWEST_FOR_PROOF)

    @property
    def same_times(self) -> bool:
        """Return whether most of the finishers have the same corrected times in both."""
        return self.verdict == "same" and self.by_times


def account_of(lines: Mapping[str, ResultLine]) -> Account:
    """Return a race's boats, places and times, for comparing it with another race.

    `lines` has each boat's result. Times are left out unless every finisher has one.
    """
    places = places_in(finishing_order(lines))
    times = {boat: lines[boat].seconds or 0 for boat in places} if all_timed(lines.values()) else {}
    return Account(frozenset(lines), places, times)


def compare(ours: Account, theirs: Account) -> Comparison:
    """Return how alike the two accounts are.

    They are the same if most times are equal or, without times, if the order is. They are similar
    if the order is much the same. Boats that only one lists do not count against it, since a
    trophy's page may list only a few of a race's boats.
    """
    both = [boat for boat in ours.places if boat in theirs.places]
    fewest = min(len(ours.places), len(theirs.places))
    by_times = bool(ours.times and theirs.times)
    verdict: Verdict = "different"
    if by_times and _equal_times(ours, theirs) * 2 > fewest:
        verdict = "same"
    elif len(both) * 2 > fewest:
        agreement = _share_in_same_order(both, ours.places, theirs.places)
        if agreement == 1 and not by_times:
            verdict = "same"
        elif agreement >= MUCH_THE_SAME:
            verdict = "similar"
    return Comparison(verdict, len(both), by_times)


def most_agree(agreeing: Iterable[bool]) -> bool:
    """Return whether more of the values are true than false."""
    votes = Counter(agreeing)
    return votes[True] > votes[False]


def _share_in_same_order(
    boats: list[str], ours: Mapping[str, int], theirs: Mapping[str, int]
) -> float:
    """Return the share of pairs of these boats whose order is not reversed. A tie agrees."""
    if len(boats) < 2:
        return 1.0
    places = np.array([[side[boat] for boat in boats] for side in (ours, theirs)])
    gaps = places[:, :, None] - places[:, None, :]
    return 1 - int((gaps[0] * gaps[1] < 0).sum()) / (len(boats) * (len(boats) - 1))


def _equal_times(ours: Account, theirs: Account) -> int:
    """Return how many finishers have the same time in both accounts.

    A time under another name counts too, as the scorer may have renamed the boat. If no name
    agrees, it takes three such times to rule out chance.
    """
    same_boat = sum(time == theirs.times.get(boat) for boat, time in ours.times.items())
    our_others = Counter(time for boat, time in ours.times.items() if boat not in theirs.boats)
    their_others = Counter(time for boat, time in theirs.times.items() if boat not in ours.boats)
    renamed = (our_others & their_others).total()
    return same_boat + renamed if same_boat or renamed >= 3 else 0
