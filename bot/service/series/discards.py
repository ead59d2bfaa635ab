"""The races that bring a discard, where a source has only said how many are in force."""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile
from math import ceil

USUAL_SPACING = 4  # races for each discard

Published = Mapping[int, int]  # discards in force, by races sailed


def known_after(published: Published, sailed: int) -> dict[int, int]:
    """Up to the first edition that held these races, so that a later one changes nothing."""
    first_to_hold = min((races for races in published if races >= sailed), default=sailed)
    return {races: discards for races, discards in published.items() if races <= first_to_hold}


def in_force(steps: Sequence[int], sailed: int) -> int:
    return sum(step <= sailed for step in steps)


def agree(steps: Sequence[int], published: Published) -> bool:
    return all(in_force(steps, races) == discards for races, discards in published.items())


def inferred_steps(published: Published, length: int) -> tuple[int, ...]:
    """Evenly spaced up to `length` races, and moved as little as will fit what was published."""
    if not any(published.values()):
        return ()
    spacing = _spacing(published)
    steps = (_fitted(ceil(nth * spacing), nth, published) for nth in count(1))
    return tuple(takewhile(lambda step: step <= max(length, *published), steps))


def _spacing(published: Published) -> float:
    races = max(races for races, discards in published.items() if discards)
    discards = published[races]
    whole = [spacing for spacing in range(1, races + 1) if races // spacing == discards]
    whole.sort(key=lambda spacing: abs(spacing - USUAL_SPACING))
    fitting = [each for each in whole if agree(range(each, max(published) + 1, each), published)]
    return next(iter(fitting + whole), races / discards)


def _fitted(step: int, nth: int, published: Published) -> int:
    not_yet = max((races for races, discards in published.items() if discards < nth), default=0)
    by_then = min((races for races, discards in published.items() if discards >= nth), default=None)
    step = max(step, not_yet + 1)
    return min(step, by_then) if by_then else step
