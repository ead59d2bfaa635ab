"""Applying an admin's corrections to a race, moving the other boats as a scorer would."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.service.results.combining import by_boat
from model.finishing import FinishingOrder, allows_finish, finishing_order, places_in
from model.records import Correction, Result

REDRESS_TO_A_FINISHER = "RDF"


def summed_up(corrections: Iterable[Correction], boat_of: Mapping[str, str]) -> list[Correction]:
    """One for each boat. A later one adds to the earlier, or replaces it where they conflict."""
    summed: dict[str, Correction] = {}
    for new in (each for each in corrections if each.entry_id in boat_of):
        old = summed.get(boat_of[new.entry_id])
        if old and not old.removed and not new.removed:
            moved = new.code is not None or new.place is not None or new.seconds is not None
            new = replace(
                new,
                code=old.code if new.code is None else new.code,
                place=new.place if moved else old.place,
                seconds=new.seconds or old.seconds,
                points=new.points if moved or new.points is not None else old.points,
            )
        summed[boat_of[new.entry_id]] = new
    return list(summed.values())


def corrected(
    results: Sequence[Result], corrections: Sequence[Correction], boat_of: Mapping[str, str]
) -> tuple[Result, ...]:
    """The results with corrections that were made together. Doing it twice changes no more."""
    corrections = [each for each in corrections if each.entry_id in boat_of]
    if second := _second_entries_corrected(results, corrections, boat_of):
        apart = {**boat_of, **{entry_id: entry_id + "+" for entry_id in second}}
        return corrected(results, corrections, apart)
    before = by_boat(results, boat_of)
    lines = dict(before)
    second_entries = [line for line in results if before[boat_of[line.entry_id]] is not line]
    of_boat = {boat_of[each.entry_id]: each for each in corrections}
    for boat, correction in of_boat.items():
        if correction.removed:
            lines.pop(boat, None)
        else:
            entered = Result(correction.entry_id, boat_class=correction.boat_class)
            lines[boat] = _corrected_line(lines.get(boat, entered), correction)
    for boat_class in {line.boat_class for line in (*before.values(), *lines.values())}:
        old = {boat: line for boat, line in before.items() if line.boat_class == boat_class}
        new = {boat: line for boat, line in lines.items() if line.boat_class == boat_class}
        lines.update(_placed_again(old, new, of_boat))
    untouched = [line for line in second_entries if boat_of[line.entry_id] not in of_boat]
    return (*lines.values(), *untouched)


def _second_entries_corrected(
    results: Sequence[Result], corrections: Sequence[Correction], boat_of: Mapping[str, str]
) -> set[str]:
    """Such as a disqualified entry that has since been merged with a finisher, who stays one."""
    finishers = {line.entry_id for line in results if line.finished}
    listed = {line.entry_id for line in results}
    return {
        each.entry_id
        for each in corrections
        if each.entry_id in listed
        if any(boat_of[other] == boat_of[each.entry_id] for other in finishers - {each.entry_id})
    }


def _corrected_line(line: Result, correction: Correction) -> Result:
    code = correction.code
    if code is None:
        reinstated = (correction.place or correction.seconds) and not allows_finish(line.code)
        code = "" if reinstated else line.code
    elif code == "RDG" and line.finished:  # rule A6.2: redress moves no other boat
        code = REDRESS_TO_A_FINISHER
    return line._replace(
        code=code,
        place=(correction.place or line.place) if allows_finish(code) else None,
        seconds=correction.seconds or line.seconds,
    )


def _placed_again(
    old: Mapping[str, Result], new: Mapping[str, Result], corrections: Mapping[str, Correction]
) -> dict[str, Result]:
    """One class's lines with new places, or none if its order is as it was."""
    was = finishing_order(old)
    stated = {
        boat: each.place
        for boat, each in corrections.items()
        if each.place and boat in new and new[boat].finished
    }
    by_time = [
        boat
        for boat, line in new.items()
        if line.finished and line.seconds and boat not in stated
        if boat not in old or not old[boat].finished or line.seconds != old[boat].seconds
    ]
    staying = {boat for boat, line in new.items() if line.finished}.difference(stated, by_time)
    order = [kept for tie in was if (kept := [boat for boat in tie if boat in staying])]
    for boat in by_time:
        _insert_by_time(order, boat, new, places_in(was))
    for boat, place in sorted(stated.items(), key=lambda each: each[1]):
        _insert_at(order, boat, place, stated)
    now: FinishingOrder = tuple(tuple(sorted(tie)) for tie in order)
    if now == was and now == finishing_order(new) and not stated:
        return {}
    places = places_in(now)
    placed = {boat: new[boat]._replace(place=place) for boat, place in places.items()}
    if finishing_order(placed) != now:  # a time that would overrule the stated place must go
        placed.update({boat: placed[boat]._replace(seconds=None) for boat in stated})
    return placed


def _insert_by_time(
    order: list[list[str]], boat: str, lines: Mapping[str, Result], places: Mapping[str, int]
) -> None:
    seconds = lines[boat].seconds or 0
    times = [lines[tie[0]].seconds or 0 for tie in order]
    if boat in places and times.count(0) * 2 > len(times):  # one time among places moves nobody
        _insert_at(order, boat, places[boat], {})
        return

    def out_of_order(at: int) -> int:
        """A boat that was given its place may be far from where its time would put it."""
        slower_ahead = sum(time >= seconds for time in times[:at])
        return slower_ahead + sum(0 < time < seconds for time in times[at:])

    at = min(reversed(range(len(order) + 1)), key=out_of_order)
    if at < len(order) and times[at] == seconds:
        order[at].append(boat)
    else:
        order.insert(at, [boat])


def _insert_at(order: list[list[str]], boat: str, place: int, stated: Mapping[str, int]) -> None:
    """The boats from there on move down. Two that are given one place are tied."""
    ahead = 0
    for at, tie in enumerate(order):
        if stated.get(tie[0]) == place:
            tie.append(boat)
            return
        if ahead + 1 >= place:
            order.insert(at, [boat])
            return
        ahead += len(tie)
    order.append([boat])
