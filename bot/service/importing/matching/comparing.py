"""Whether two accounts of a race have the same results."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from model.finishing import ResultLine, all_timed, finishing_order, places_in

MUCH_THE_SAME = 0.8  # of the pairs of boats, in the same order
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
        """Whether the results alone, with no day to go by, suggest one race."""
        return self.verdict == "same" and (self.by_times or self.shared >= FEWEST_FOR_PROOF)

    @property
    def same_times(self) -> bool:
        return self.verdict == "same" and self.by_times


def account_of(lines: Mapping[str, ResultLine]) -> Account:
    places = places_in(finishing_order(lines))
    times = {boat: lines[boat].seconds or 0 for boat in places} if all_timed(lines.values()) else {}
    return Account(frozenset(lines), places, times)


def compare(ours: Account, theirs: Account) -> Comparison:
    """The same times, or with none the same order, are the same. Much the same order is similar.

    Boats that only one side lists count for nothing, as a trophy's page lists few.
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
    votes = Counter(agreeing)
    return votes[True] > votes[False]


def _share_in_same_order(
    boats: list[str], ours: Mapping[str, int], theirs: Mapping[str, int]
) -> float:
    """Kendall's concordance. A tie on one side contradicts nothing."""
    if len(boats) < 2:
        return 1.0
    places = np.array([[side[boat] for boat in boats] for side in (ours, theirs)])
    gaps = places[:, :, None] - places[:, None, :]
    return 1 - int((gaps[0] * gaps[1] < 0).sum()) / (len(boats) * (len(boats) - 1))


def _equal_times(ours: Account, theirs: Account) -> int:
    """Three times under names that the other side lacks are the same boats too."""
    same_boat = sum(time == theirs.times.get(boat) for boat, time in ours.times.items())
    our_others = Counter(time for boat, time in ours.times.items() if boat not in theirs.boats)
    their_others = Counter(time for boat, time in theirs.times.items() if boat not in ours.boats)
    renamed = (our_others & their_others).total()
    return same_boat + renamed if same_boat or renamed >= 3 else 0
