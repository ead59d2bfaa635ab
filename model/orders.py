"""Finishing orders: boat indices, first home first, with a tuple for a tie."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.intp]
Order = Sequence[int | tuple[int, ...]]


class SeasonOrder(NamedTuple):
    """One race in a course's history."""

    season: int
    order: Order


History = Sequence[SeasonOrder]


def blocks(order: Order) -> Iterator[Sequence[int]]:
    """Each step of an order as a group of boats; a lone finisher is a group of one."""
    return (step if isinstance(step, tuple) else (step,) for step in order)


def finishers(order: Order) -> list[int]:
    """The boats of an order, first home first, with ties unpacked."""
    if _is_plain(order):
        return cast(list[int], list(order))
    field: list[int] = []
    for step in order:
        if isinstance(step, tuple):
            field.extend(step)
        else:
            field.append(step)
    return field


def steps(order: Order) -> list[int]:
    """For each of `finishers(order)`, its step in the order. Tied boats share one."""
    if _is_plain(order):
        return list(range(len(order)))
    return [step for step, block in enumerate(blocks(order)) for _ in block]


def _is_plain(order: Order) -> bool:
    """Whether the order has no ties, so that the inner loops need not unpack it."""
    return tuple not in map(type, order)
