"""One race's results, from all its listings.

The best listing is the latest. But if any series has the race with times, one that has it without,
such as a trophy's grid of points, is worse than all the others.

1. A boat's code is from the best listing that says more than DNC, and her time from the best
   that has one. `withdrawals` has the one case in which DNC counts for more.
2. The order is that of the best listing. A finisher that it lacks goes by her time where all
   have one, and otherwise keeps her place.
3. A boat whose very time or place is another's in a better listing is left out: the scorer has
   corrected her name, or had given the result to the wrong boat.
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
    """Each entry's details, and the boat that it belongs to, for one family of courses."""

    entrants: Mapping[str, Entrant]  # by entry id
    boat_of: Mapping[str, str]  # likewise: a key that all entries of one boat share
    stand_ins: Mapping[str, Entrant] = field(default_factory=dict)  # for erased entries

    def as_listed(self, entry_id: str) -> Entrant:
        """Return an entry's name, helm and sail number, for comparing it with other entries.

        If an admin has erased them, it returns substitutes that compare as the real ones did.
        """
        return self.stand_ins.get(entry_id) or self.entrants[entry_id]


def by_boat(results: Iterable[Result], boat_of: Mapping[str, str]) -> dict[str, Result]:
    """Return a race's results as {boat: result}. `boat_of` gives the boat for each entry id.

    Of a boat that is listed twice, a finish is preferred to a code, and any code to DNC.
    """
    lines: dict[str, Result] = {}
    for result in results:
        boat = boat_of[result.entry_id]
        if boat not in lines or how_much_it_says(result) > how_much_it_says(lines[boat]):
            lines[boat] = result
    return lines


def how_much_it_says(result: Result) -> tuple[bool, bool]:
    """Return a sort key that is highest for a finish, lower for a code, and lowest for DNC."""
    return result.finished, result.code != "DNC"


def is_timed(lines: Iterable[Result]) -> bool:
    """Return whether there is a finisher among these lines, and every finisher has a time."""
    finishers = [line for line in lines if line.finished]
    return bool(finishers) and all_timed(finishers)


def in_full(listings: Sequence[Listing], roster: Roster) -> list[Listing]:
    """Return each file's version of one race, with short names filled out from the other versions.

    A club may have two Fridas. A plain `Frida` on a trophy's page is then the one that the series'
    page has in this race.
    """
    if len(listings) < 2:
        return list(listings)
    everyone = {line.entry_id for listing in listings for line in listing.results}
    fleets = [{roster.boat_of[line.entry_id] for line in listing.results} for listing in listings]
    return [_in_full(listing, everyone, fleets, roster) for listing in listings]


def _in_full(
    listing: Listing, everyone: set[str], fleets: list[set[str]], roster: Roster
) -> Listing:
    """Return one file's version of a race, with `Frida` read as another version's `Frida, DEN 101`.

    That is done only if just one boat fits. `everyone` has the entry ids in all versions of the
    race, and `fleets` has each version's boats. Two boats that any version has side by side are
    never taken for one.
    """
    own_boats = {roster.boat_of[line.entry_id] for line in listing.results}
    others = sorted(entry_id for entry_id in everyone if roster.boat_of[entry_id] not in own_boats)
    if not others:
        return listing
    fuller = {}
    for line in listing.results:
        entrant = roster.as_listed(line.entry_id)
        fitting = {roster.boat_of[e]: e for e in others if _says_less(entrant, roster.as_listed(e))}
        both_boats = {roster.boat_of[line.entry_id], *fitting}
        if len(fitting) == 1 and not any(both_boats <= fleet for fleet in fleets):
            boat, fuller[line.entry_id] = fitting.popitem()
            others = [entry_id for entry_id in others if roster.boat_of[entry_id] != boat]
    if not fuller:
        return listing
    lines = (
        line._replace(entry_id=fuller.get(line.entry_id, line.entry_id)) for line in listing.results
    )
    withdrawn = tuple(fuller.get(entry_id, entry_id) for entry_id in listing.withdrawn)
    return replace(listing, results=tuple(lines), withdrawn=withdrawn)


def _says_less(entrant: Entrant, other: Entrant) -> bool:
    """Return whether `entrant` could be a shorter way to write `other`.

    It is if it is a bare name that fits the other, or has only some of the other's details.
    """
    if entrant.is_bare:
        return not other.is_bare and stands_for(entrant, other)
    known = details(entrant).items()
    return bool(known) and known < details(other).items()


def combine(listings: Sequence[Listing], roster: Roster) -> tuple[Result, ...]:
    """Return one race's results, merged from every file's version of it, given oldest first.

    A later version overrules an earlier, but a series with no times does not overrule one with
    times. A boat that the later version does not list normally keeps her result.
    """
    if len(listings) == 1:
        return listings[0].results
    withdrawn = withdrawn_boats(listings, roster.boat_of)
    accounts = _worst_first(
        [
            (listing, with_dnc(by_boat(listing.results, roster.boat_of), withdrawn))
            for listing in listings
        ]
    )
    lines = _best_lines(accounts, roster)
    worst_first = [account for _, account in accounts]
    for boat in _left_out(worst_first):
        del lines[boat]
    placed = _placed(lines, worst_first)
    if not _follows(placed, worst_first[-1]):
        # An overall order has come after results by class. Places within each class cannot show
        # that order, so the classes go.
        classless = {boat: line._replace(boat_class="") for boat, line in lines.items()}
        placed = _placed(classless, worst_first)
    return tuple(placed.values())


def _best_lines(accounts: Sequence[tuple[Listing, Lines]], roster: Roster) -> dict[str, Result]:
    """Return each boat's result in a race, from the most trusted file that has her.

    `accounts` has each file's version of the race with its results by boat, the least trusted
    first. A missing time or class is filled in from those before. Places are settled later.
    """
    lines: dict[str, Result] = {}
    said_by: dict[str, str] = {}  # the publication behind each line
    for listing, account in accounts:
        for boat, line in account.items():
            if earlier := lines.get(boat):
                # On another series' page, DNC only says that the boat was not entered there.
                is_elsewhere = listing.publication_id not in ("", said_by[boat])
                if line.code == "DNC" and earlier.code != "DNC" and is_elsewhere:
                    continue
                line = _updated(earlier, line, roster)
            lines[boat] = line
            said_by[boat] = listing.publication_id
    return lines


def _updated(earlier: Result, line: Result, roster: Roster) -> Result:
    """Return a boat's result, `line`, with any missing time or class taken from an `earlier` one.

    The earlier is from a less trusted file. Of the two ways in which they write the boat, the one
    with more details is kept.
    """
    # A grid may show `4.0 SCP` and no place. She has finished, and the earlier line says where.
    if line.code in PENALTY_CODES and earlier.finished and not line.finished:
        return earlier._replace(code=line.code)
    fullest = max(line, earlier, key=lambda x: sum(map(bool, roster.as_listed(x.entry_id))))
    return line._replace(
        entry_id=fullest.entry_id,
        seconds=line.seconds or earlier.seconds,
        boat_class=line.boat_class or earlier.boat_class,
    )


def _worst_first(accounts: Sequence[tuple[Listing, Lines]]) -> list[tuple[Listing, Lines]]:
    """Sort the files' versions of one race, each with its results, from least to most trusted.

    They are given oldest first and stay so, except that if any has times, series with no times come
    before all the others.
    """
    timed = {listing.publication_id for listing, lines in accounts if is_timed(lines.values())}
    if not timed:
        return list(accounts)
    return sorted(accounts, key=lambda account: account[0].publication_id in {"", *timed})


def _left_out(worst_first: Sequence[Lines]) -> set[str]:
    """Return the boats to drop from a race, because a more trusted file has them under other names.

    If Freja now has Frida's very time, and Frida is missing, Frida is dropped. She stays if a still
    more trusted file has her finishing. `worst_first` has each file's results by boat, the least
    trusted first.
    """
    gone = set()
    for (_, worse), (at, better) in combinations(enumerate(worst_first), 2):
        for _, boat in same_results(better, worse):
            if not any(boat in lines and lines[boat].finished for lines in worst_first[at:]):
                gone.add(boat)
    return gone


def same_results(ours: Lines, theirs: Lines) -> list[tuple[str, str]]:
    """Return pairs of boats, ours and theirs, that are probably one boat under two names.

    Each of the two is only in her own listing of the race, and they have the very same time. If the
    listings lack times, the same place will do, provided that every other boat's place agrees.
    """
    newcomers = [boat for boat, line in ours.items() if boat not in theirs and line.finished]
    if not newcomers:
        return []
    classes = {name_key(line.boat_class) for line in ours.values()}
    if "" not in classes:  # the winner of another class has the same place, but is another boat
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
        if moved or len(our_marks) != len(their_marks):  # then an equal place is a coincidence
            return []
    holders = defaultdict(list)
    for boat, mark in their_marks.items():
        if boat not in ours:
            holders[mark].append(boat)
    return [(boat, other) for boat in newcomers for other in holders[our_marks.get(boat)]]


def _placed(lines: Lines, worst_first: Sequence[Lines]) -> dict[str, Result]:
    """Return a race's merged results, by boat, with each finisher's place in her class set.

    The places come from `worst_first`: each file's results for the race, the least trusted first.
    """
    classes: dict[str, dict[str, Result]] = defaultdict(dict)
    for boat, line in lines.items():
        if line.finished:
            classes[name_key(line.boat_class)][boat] = line
    places: dict[str, int | None] = {}
    for finishers in classes.values():
        places |= _places(finishers, worst_first)
    return {
        boat: line._replace(place=places[boat]) if boat in places else line
        for boat, line in lines.items()
    }


def _places(finishers: Lines, worst_first: Sequence[Lines]) -> Mapping[str, int | None]:
    """Return {boat: place} for one class's finishers in a race that several files give results for.

    `worst_first` has each file's results by boat, the least trusted first, and a later one's order
    overrules an earlier's. If one has A, B, C and the next only B, A, that gives B 1, A 2, C 3. The
    places are all None if the files give only times.
    """
    accounts = [
        {boat: line for boat, line in lines.items() if boat in finishers and line.finished}
        for lines in worst_first
    ]
    accounts = [account for account in accounts if account]
    best = accounts[-1]
    order: FinishingOrder = ()
    if len(best) < len(finishers) and all_timed(best.values()) and all_timed(finishers.values()):
        order = in_order_of({boat: line.seconds or 0 for boat, line in finishers.items()})
    else:
        for account in accounts:
            order = _interleaved(finishing_order(account), order)
    has_places = any(all(line.place for line in account.values()) for account in accounts)
    if not has_places and all_timed(finishers.values()):
        return dict.fromkeys(finishers)
    # Published places may have gaps, as around a penalty. Keep them if they give this order.
    for lines in reversed(worst_first):
        published = {boat: line for boat, line in lines.items() if line.finished and line.place}
        if published.keys() == finishers.keys() and finishing_order(published) == order:
            return {boat: line.place for boat, line in published.items()}
    return places_in(order)


def _interleaved(better: FinishingOrder, worse: FinishingOrder) -> FinishingOrder:
    """Return one order of all the boats in two orders of a race, of which `better` is trusted.

    Its boats share out the places that they had in `worse`, and the rest keep theirs: `C A` with
    `A B C D` gives `C B A D`. A boat that only `better` has follows the one ahead of her there.
    """
    old_places = places_in(worse)
    if old_places.keys() <= places_in(better).keys():
        return better
    known = [[boat for boat in tie if boat in old_places] for tie in better]
    slots = iter(sorted(old_places[boat] for tie in known for boat in tie))
    agrees = all(old_places[a[-1]] <= old_places[b[0]] for a, b in pairwise(filter(None, known)))
    # Boats are sorted by a place in `worse`, and then by their turn in `better`.
    marks = {boat: (place, 0) for boat, place in old_places.items()}
    slot = 0
    for turn, (tie, old_ones) in enumerate(zip(better, known, strict=True), start=1):
        if old_ones and agrees:  # nobody moves, so ties in `worse` stay ties
            slot = old_places[old_ones[0]]
            marks |= {boat: (slot, 0) for boat in tie if boat not in old_places}
            continue
        if old_ones:
            slot = min(next(slots) for _ in old_ones)
        elif not any(known):  # the two have no boat in common, so each keeps about her place
            slot = turn - 1
        marks |= dict.fromkeys(tie, (slot, turn))
    ranks = {mark: rank for rank, mark in enumerate(sorted(marks.values()))}
    return in_order_of({boat: ranks[mark] for boat, mark in marks.items()})


def _follows(lines: Lines, best: Lines) -> bool:
    """Return whether a race's merged results, `lines`, keep the finishing order in `best`.

    `best` are the results in the most trusted file. It is always true if they have times or
    classes, as their order is then not in question.
    """
    if is_timed(best.values()) or any(line.boat_class for line in best.values()):
        return True
    places = places_in(finishing_order(lines))
    in_best_order = [
        places[boat] for tie in finishing_order(best) for boat in tie if boat in places
    ]
    return in_best_order == sorted(in_best_order)


def racing_in(results: Iterable[Result], boat_of: Mapping[str, str]) -> tuple[object, object]:
    """Return a value for comparing results of a race: its order, codes and finishers' times.

    DNC is left out, since a page adds that to every old race when a newcomer enters the series.
    """
    lines = by_boat((line for line in results if line.code != "DNC"), boat_of)
    sailed = {b: (x.code, x.seconds if x.finished else None) for b, x in lines.items()}
    return finishing_order(lines), sorted(sailed.items())


def same_racing(
    ours: Iterable[Result], theirs: Iterable[Result], boat_of: Mapping[str, str]
) -> bool:
    """Return whether two results of a race have the same order, codes and times, DNC aside."""
    return racing_in(ours, boat_of) == racing_in(theirs, boat_of)
