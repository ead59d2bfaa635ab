"""Work that is done once, however many threads ask for it at the same moment."""

from collections.abc import Callable
from threading import Condition
from typing import Any, Generic, ParamSpec, Self, TypeVar, overload

from cachetools import LRUCache, cached

P = ParamSpec("P")
T = TypeVar("T")


def kept(work: Callable[P, T], capacity: int) -> Callable[P, T]:
    """`work`, with its latest answers kept, though no failure.

    Whoever comes while an equal call is under way waits for that one, and for no other.
    """
    return cached(LRUCache(capacity), condition=Condition())(work)


class once(Generic[T]):
    """Like `functools.cached_property`, which on Python 3.11 has one lock for all instances."""

    def __init__(self, work: Callable[[Any], T]) -> None:
        self._work = work
        self.__doc__ = work.__doc__
        # The instance keeps the answer. This cache has no room, and only makes threads take turns.
        self._answer_in_turn = cached(LRUCache(0), key=id, condition=Condition())(self._answer)

    def _answer(self, instance: object) -> T:
        known: dict[str, T] = vars(instance)  # where Python looks first, from now on
        name = self._work.__name__
        if name not in known:
            known[name] = self._work(instance)
        return known[name]

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Self | T:
        return self if instance is None else self._answer_in_turn(instance)
