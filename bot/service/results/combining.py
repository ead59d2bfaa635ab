"""One race's results, from all its listings.

The best listing is the latest, except that a series with no times is worse than any other.

1. A boat's code is from the best listing that says more than DNC, and its time from the best
   that has one.
2. The order is that of the best listing. A finisher that it lacks goes by its time where all
   have one, and otherwise keeps its place.
3. A boat whose very time or place is another's in a better listing is left out.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise

from bot.names import name_key
from bot.service.results.grouping import details, stands_for
from bot.service.results.withdrawals import with_dnc, withdrawn_boats
from model.finishing import (
    PENALTY_CODES,
    FinishingOrder,
    all_timed,
    finishing_order,
    in_order_of,
    places_in,
)
from model.records import Entrant, Result
from storage.records import Listing

Lines = Mapping[str, Result]  # by boat


@dataclass(frozen=True)
class Roster:
    """Who each entry is."""

    entrants: Mapping[str, Entrant]
    boat_of: Mapping[str, str]  # a key for its boat
    stand_ins: Mapping[str, Entrant] = field(default_factory=dict)  # for erased entries

    def as_listed(self, entry_id: str) -> Entrant:
        """Return the details to compare an entry by, even if they have since been erased."""
        return self.stand_ins.get(entry_id) or self.entrants[entry_id]


def by_boat(results: Iterable[Result], boat_of: Mapping[str, str]) -> dict[str, Result]:
    """A line for each boat. Of one that is entered twice, the line that says most."""
    lines: dict[str, Result] = {}
    for result in results:
        boat = boat_of[result.entry_id]
        if boat not in lines or how_much_it_says(result) > how_much_it_says(lines[boat]):
            lines[boat] = result
    return lines


def how_much_it_says(result: Result) -> tuple[bool, bool]:
    return result.finished, result.code != "DNC"


def is_timed(lines: Iterable[Result]) -> bool:
    finishers = [line for line in lines if line.finished]
    return bool(finishers) and all_timed(finishers)


def in_full(listings: Sequence[Listing], roster: Roster) -> list[Listing]:
    """One race's listings, with each short name read as the boat that another lists in full.

    So `Frida` on one page is that day's Frida, even where the name is several boats' or helms'.
    """
    if len(listings) < 2:
        return list(listings)
    everyone = {line.entry_id for listing in listings for line in listing.results}
    fleets = [{roster.boat_of[line.entry_id] for line in each.results} for each in listings]
    return [_in_full(listing, everyone, fleets, roster) for listing in listings]


def _in_full(
    listing: Listing, everyone: set[str], fleets: list[set[str]], roster: Roster
) -> Listing:
    """`fleets` are each listing's boats. Two that are listed side by side stay two."""
    own_boats = {roster.boat_of[line.entry_id] for line in listing.results}
    others = sorted(each for each in everyone if roster.boat_of[each] not in own_boats)
    fuller = {}
    for line in listing.results if others else ():
        entrant = roster.as_listed(line.entry_id)
        fitting = {roster.boat_of[e]: e for e in others if _says_less(entrant, roster.as_listed(e))}
        if len(fitting) == 1 and not any({roster.boat_of[line[0]], *fitting} <= f for f in fleets):
            boat, fuller[line.entry_id] = fitting.popitem()
            others = [each for each in others if roster.boat_of[each] != boat]
    if not fuller:
        return listing
    lines = (line._replace(entry_id=fuller.get(line[0], line[0])) for line in listing.results)
    withdrawn = tuple(fuller.get(entry_id, entry_id) for entry_id in listing.withdrawn)
    return replace(listing, results=tuple(lines), withdrawn=withdrawn)


def _says_less(entrant: Entrant, other: Entrant) -> bool:
    if entrant.is_bare:
        return not other.is_bare and stands_for(entrant, other)
    known = details(entrant).items()
    return bool(known) and known < details(other).items()


def combine(listings: Sequence[Listing], roster: Roster) -> tuple[Result, ...]:
    """`listings` are oldest first."""
    if len(listings) == 1:
        return listings[0].results
    withdrawn = withdrawn_boats(listings, roster.boat_of)
    accounts = _worst_first(
        [(each, with_dnc(by_boat(each.results, roster.boat_of), withdrawn)) for each in listings]
    )
    lines = _best_lines(accounts, roster)
    ranked = [account for _, account in accounts]
    for boat in _left_out(ranked):
        del lines[boat]
    placed = _placed(lines, ranked)
    if not _follows(placed, ranked[-1]):  # places never compare across classes
        placed = _placed({b: line._replace(boat_class="") for b, line in lines.items()}, ranked)
    return tuple(placed.values())


def _best_lines(accounts: Sequence[tuple[Listing, Lines]], roster: Roster) -> dict[str, Result]:
    lines: dict[str, Result] = {}
    said_by: dict[str, str] = {}  # the publication behind each line
    for listing, account in accounts:
        for boat, line in account.items():
            if was := lines.get(boat):
                # On another series' page, DNC only says that the boat was not entered there.
                is_elsewhere = listing.publication_id not in ("", said_by[boat])
                if line.code == "DNC" and was.code != "DNC" and is_elsewhere:
                    continue
                line = _updated(was, line, roster)
            lines[boat] = line
            said_by[boat] = listing.publication_id
    return lines


def _updated(was: Result, line: Result, roster: Roster) -> Result:
    if line.code in PENALTY_CODES and was.finished and not line.finished:  # given by points alone
        return was._replace(code=line.code)
    fullest = max(line, was, key=lambda each: sum(map(bool, roster.as_listed(each.entry_id))))
    return line._replace(
        entry_id=fullest.entry_id,
        seconds=line.seconds or was.seconds,
        boat_class=line.boat_class or was.boat_class,
    )


def _worst_first(accounts: Sequence[tuple[Listing, Lines]]) -> list[tuple[Listing, Lines]]:
    timed = {listing.publication_id for listing, lines in accounts if is_timed(lines.values())}
    return sorted(accounts, key=lambda each: not timed or each[0].publication_id in {"", *timed})


def _left_out(ranked: Sequence[Lines]) -> set[str]:
    gone = set()
    for (_, worse), (at, better) in combinations(enumerate(ranked), 2):
        for _, boat in same_results(better, worse):
            if not any(boat in lines and lines[boat].finished for lines in ranked[at:]):
                gone.add(boat)
    return gone


def same_results(ours: Lines, theirs: Lines) -> list[tuple[str, str]]:
    """Pairs of finishers, each on one side alone, that have the very same time or place."""
    newcomers = [boat for boat, line in ours.items() if boat not in theirs and line.finished]
    if not newcomers:
        return []
    classes = {name_key(line.boat_class) for line in ours.values()}
    if "" not in classes:
        theirs = {b: x for b, x in theirs.items() if name_key(x.boat_class) in {"", *classes}}
    our_marks: Mapping[str, float | None]
    their_marks: Mapping[str, float | None]
    if is_timed(ours.values()) and is_timed(theirs.values()):
        our_marks = {boat: ours[boat].seconds for boat in newcomers}
        their_marks = {boat: line.seconds for boat, line in theirs.items() if line.finished}
    else:
        our_marks = places_in(finishing_order(ours))
        their_marks = places_in(finishing_order(theirs))
        moved = any(our_marks.get(b) != their_marks.get(b) for b in ours.keys() & theirs.keys())
        if moved or len(our_marks) != len(their_marks):  # then a place alone says little
            return []
    holders = defaultdict(list)
    for boat, mark in their_marks.items():
        if boat not in ours:
            holders[mark].append(boat)
    return [(boat, other) for boat in newcomers for other in holders[our_marks.get(boat)]]


def _placed(lines: Lines, ranked: Sequence[Lines]) -> dict[str, Result]:
    """The lines with their places, which are within each class."""
    classes: dict[str, dict[str, Result]] = defaultdict(dict)
    for boat, line in lines.items():
        if line.finished:
            classes[name_key(line.boat_class)][boat] = line
    places = {b: place for each in classes.values() for b, place in _places(each, ranked).items()}
    return {
        boat: line._replace(place=places[boat]) if boat in places else line
        for boat, line in lines.items()
    }


def _places(finishers: Lines, ranked: Sequence[Lines]) -> Mapping[str, int | None]:
    accounts = [{b: x for b, x in each.items() if b in finishers and x.finished} for each in ranked]
    accounts = [each for each in accounts if each]
    best = accounts[-1]
    order: FinishingOrder = ()
    if len(best) < len(finishers) and all_timed(best.values()) and all_timed(finishers.values()):
        order = in_order_of({boat: line.seconds or 0 for boat, line in finishers.items()})
    else:
        for account in accounts:
            order = _interleaved(finishing_order(account), order)
    with_places = [each for each in accounts if all(line.place for line in each.values())]
    if not with_places and all_timed(finishers.values()):
        return dict.fromkeys(finishers)
    for lines in reversed(ranked):  # published places may have gaps, as around a penalty
        own = {b: x for b, x in lines.items() if x.finished and x.place}
        if own.keys() == finishers.keys() and finishing_order(own) == order:
            return {boat: line.place for boat, line in own.items()}
    return places_in(order)


def _interleaved(better: FinishingOrder, worse: FinishingOrder) -> FinishingOrder:
    """The better listing's boats share out the places that they had, and the rest keep theirs.

    A boat that had no place follows the one that is ahead of it in its own listing.
    """
    had = places_in(worse)
    if had.keys() <= places_in(better).keys():
        return better
    slots = iter(sorted(had[boat] for tie in better for boat in tie if boat in had))
    known = [[boat for boat in tie if boat in had] for tie in better]
    agrees = all(had[a[-1]] <= had[b[0]] for a, b in pairwise(filter(None, known)))
    marks = {boat: (place, 0) for boat, place in had.items()}
    slot = 0
    for at, (tie, old_ones) in enumerate(zip(better, known, strict=True), start=1):
        if old_ones and agrees:
            slot = had[old_ones[0]]
            marks |= {boat: (slot, 0) for boat in tie if boat not in had}
            continue
        if old_ones:
            slot = min(next(slots) for _ in old_ones)
        elif not any(known):
            slot = at - 1
        marks |= dict.fromkeys(tie, (slot, at))
    ranks = {mark: rank for rank, mark in enumerate(sorted(marks.values()))}
    return in_order_of({boat: ranks[mark] for boat, mark in marks.items()})


def _follows(lines: Lines, best: Lines) -> bool:
    """Whether the order is that of the best listing, where that has neither classes nor times."""
    if is_timed(best.values()) or any(line.boat_class for line in best.values()):
        return True
    places = places_in(finishing_order(lines))
    stated = [places[boat] for tie in finishing_order(best) for boat in tie if boat in places]
    return stated == sorted(stated)


def racing_in(results: Iterable[Result], boat_of: Mapping[str, str]) -> tuple[object, object]:
    """The order, codes and times. A newcomer's DNC in an old race changes none of that."""
    lines = by_boat((line for line in results if line.code != "DNC"), boat_of)
    sailed = {b: (x.code, x.seconds if x.finished else None) for b, x in lines.items()}
    return finishing_order(lines), sorted(sailed.items())


def same_racing(
    ours: Iterable[Result], theirs: Iterable[Result], boat_of: Mapping[str, str]
) -> bool:
    return racing_in(ours, boat_of) == racing_in(theirs, boat_of)
