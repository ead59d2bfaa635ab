"""The order in which races were sailed, where a file lists them in another."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bot.readers.dates import possible_orders, readings

_NUMBERED = re.compile(r"(\D*)(\d{1,3})")


def sailing_order(races: Sequence[tuple[str, str]]) -> list[int]:
    """Return the indexes of the races, from the first sailed to the last.

    Each race is given as its label and its date. The file's order stands, unless its dates run
    backwards or its race numbers give another.
    """
    indexes = list(range(len(races)))
    dates = [date for _, date in races]
    if _newest_first(dates):
        indexes.reverse()
    numbered = [found for label, _ in races if (found := _NUMBERED.fullmatch(label))]
    numbers = [int(found[2]) for found in numbered]
    stems = {found[1].casefold() for found in numbered}
    if len(set(numbers)) < len(races) or len(stems) > 1:
        return indexes
    # A bare number beside a date may count that day's races only.
    if stems != {""} or len(set(dates)) == 1:
        indexes.sort(key=numbers.__getitem__)
    return indexes


def _newest_first(dates: Sequence[str]) -> bool:
    """Return whether the dates are listed from the latest to the earliest.

    If they could also be read as rising, with day and month the other way round, they are not.
    """
    if not all(map(readings, dates)):
        return False
    falling = False
    for order in possible_orders(dates):
        days = [readings(date)[order] for date in dates]
        if not all(day.year for day in days):
            if len(set(days)) < 3:
                return False  # `14 Dec, 11 Jan` runs through New Year
            days = [day._replace(year=0) for day in days]
        if all(earlier <= later for earlier, later in pairwise(days)):
            return False
        falling |= all(later <= earlier for earlier, later in pairwise(days))
    return falling
