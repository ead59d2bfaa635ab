"""Work that is already done, found again by the content that it was done on."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from threading import Lock
from typing import Any, Generic, TypeVar

import numpy as np

Work = TypeVar("Work")

MEGABYTE = 2**20
OVERHEAD = 1000  # bytes of keys and Python objects around the arrays of one item


def content_key(*parts: object) -> bytes:
    """A digest of arrays and plain values."""
    digest = blake2b(digest_size=16)
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(repr((part.shape, part.dtype.str)).encode())
            digest.update(part.tobytes())
        else:
            digest.update(repr(part).encode() + b";")
    return digest.digest()


class Memory(Generic[Work]):
    """Holds up to `capacity` bytes, and forgets what was used longest ago.

    Threads may share it. The lock covers a look-up and never the work, so no course waits for
    another. What is remembered is shared too, and must not be changed.
    """

    def __init__(self, capacity: int, size: Callable[[Work], int] = lambda _: 0) -> None:
        self._size = size
        self._capacity = capacity
        self._used = 0
        self._items: OrderedDict[bytes, tuple[Work, int]] = OrderedDict()
        self._lock = Lock()
        _memories.append(self)

    def recall(self, key: bytes) -> Work | None:
        with self._lock:
            if key not in self._items:
                return None
            self._items.move_to_end(key)
            return self._items[key][0]

    def remember(self, key: bytes, work: Work) -> None:
        size = self._size(work) + OVERHEAD
        with self._lock:
            if key in self._items or size > self._capacity:
                return
            self._items[key] = (work, size)
            self._used += size
            while self._used > self._capacity:
                _, (_, freed) = self._items.popitem(last=False)
                self._used -= freed

    def resume(
        self, keys: Sequence[bytes], work_from: Callable[[int], Iterator[Work]]
    ) -> list[Work]:
        """An item for each key. `work_from(n)` yields them from the first one not remembered."""
        done: list[Work] = []
        while len(done) < len(keys) and (known := self.recall(keys[len(done)])) is not None:
            done.append(known)
        for key, work in zip(keys[len(done) :], work_from(len(done)), strict=False):
            self.remember(key, work)
            done.append(work)
        return done

    def forget(self) -> None:
        with self._lock:
            self._items.clear()
            self._used = 0


_memories: list[Memory[Any]] = []


def forget_everything() -> None:
    """Start cold, as a benchmark must."""
    for memory in _memories:
        memory.forget()
