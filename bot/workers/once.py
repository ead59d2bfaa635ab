"""Work that is done once, however many threads ask for it at the same moment."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock, RLock
from typing import Any, Generic, Self, TypeVar, overload

T = TypeVar("T")
_NOT_YET: Any = object()


class _Slot:
    """Whoever comes while the work is under way waits for it. A failure is not kept."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._answer: Any = _NOT_YET

    def filled_by(self, work: Callable[[], T]) -> T:
        with self._lock:
            if self._answer is _NOT_YET:
                self._answer = work()
            answer: T = self._answer
            return answer


class Kept:
    """The answers that were asked for last. Nobody waits for any work but their own."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._slots: OrderedDict[Hashable, _Slot] = OrderedDict()
        self._lock = Lock()

    def answer(self, question: Hashable, work: Callable[[], T]) -> T:
        with self._lock:
            slot = self._slots.pop(question, None) or _Slot()
            self._slots[question] = slot
            if len(self._slots) > self._capacity:
                self._slots.popitem(last=False)
        return slot.filled_by(work)


class once(Generic[T]):
    """Like `functools.cached_property`, which on Python 3.11 has one lock for all instances."""

    def __init__(self, work: Callable[[Any], T]) -> None:
        self._work = work
        self._name = work.__name__
        self.__doc__ = work.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Self | T:
        if instance is None:
            return self
        known = vars(instance)  # where Python looks first, from now on
        pending = f"{self._name} under way"
        slot: _Slot = known.setdefault(pending, _Slot())
        answer = slot.filled_by(lambda: self._work(instance))
        known[self._name] = answer
        known.pop(pending, None)
        return answer
