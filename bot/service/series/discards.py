"""Working out which races bring a discard, where a source only says how many are in force.

Those races are called steps: (4, 8) is one discard from the fourth race, and two from the eighth.
"""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile
from math import ceil

USUAL_SPACING = 4  # races for each discard. It decides between spacings that fit equally well

Published = Mapping[int, int]  # discards in force, by races sailed


def known_after(published: Published, sailed: int) -> dict[int, int]:
    """Return the published discards that may be used for the table after `sailed` races.

    They are those of the tables up to the first that held all these races. Next week's table is
    left out, so that it cannot change this week's chances.
    """
    first_to_hold = min((races for races in published if races >= sailed), default=sailed)
    return {races: discards for races, discards in published.items() if races <= first_to_hold}


def in_force(steps: Sequence[int], sailed: int) -> int:
    """Return how many discards there are after `sailed` races.

    `steps` are the races that each bring one. With (4, 8), there is one discard after five races.
    """
    return sum(step <= sailed for step in steps)


def agree(steps: Sequence[int], published: Published) -> bool:
    """Return whether a discard at each of the races in `steps` fits every table the club published.

    `published` gives the discards by races sailed. Steps (4, 8) fit {5: 1, 9: 2}.
    """
    return all(in_force(steps, races) == discards for races, discards in published.items())


def inferred_steps(published: Published, length: int) -> tuple[int, ...]:
    """Return the races, up to `length`, that each bring a discard, guessed from the tables.

    They are evenly spaced, and moved as little as will fit what was published. One discard after
    six races, `{6: 1}`, gives (4, 8, 12) for a length of 12.
    """
    if not any(published.values()):
        return ()
    spacing = _spacing(published)
    steps = (_fitted(ceil(nth * spacing), nth, published) for nth in count(1))
    return tuple(takewhile(lambda step: step <= max(length, *published), steps))


def _spacing(published: Published) -> float:
    """Return the number of races for each discard that best fits the published tables.

    Of the whole numbers that fit them all, or else the last, it is the nearest to the usual four.
    If none fits, it is the last table's races divided by its discards.
    """
    races = max(races for races, discards in published.items() if discards)
    discards = published[races]
    whole = [spacing for spacing in range(1, races + 1) if races // spacing == discards]
    whole.sort(key=lambda spacing: abs(spacing - USUAL_SPACING))
    fitting = [
        spacing
        for spacing in whole
        if agree(range(spacing, max(published) + 1, spacing), published)
    ]
    return next(iter(fitting + whole), races / discards)


def _fitted(step: int, nth: int, published: Published) -> int:
    """Return race `step`, moved as little as will let it bring the `nth` discard as published.

    It must come after every table that had fewer discards, and by the first that had so many.
    """
    not_yet = max((races for races, discards in published.items() if discards < nth), default=0)
    by_then = min((races for races, discards in published.items() if discards >= nth), default=None)
    step = max(step, not_yet + 1)
    return min(step, by_then) if by_then else step
