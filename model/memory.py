"""Work that is already done, found again by the content that it was done on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from threading import Lock
from typing import Any, Generic, TypeVar

import numpy as np
from cachetools import LRUCache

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
    """A cache of up to `capacity` bytes, which forgets what was used longest ago.

    Threads may share it. The lock covers a look-up and never the work, so no course waits for
    another. What is remembered is shared too, and must not be changed.
    """

    def __init__(self, capacity: int, size: Callable[[Work], int] = lambda _: 0) -> None:
        self._cache = LRUCache[bytes, Work](capacity, lambda work: size(work) + OVERHEAD)
        self._lock = Lock()
        _memories.append(self)

    def recall(self, key: bytes) -> Work | None:
        with self._lock:
            return self._cache.get(key)

    def remember(self, key: bytes, work: Work) -> None:
        with self._lock, suppress(ValueError):  # raised for work larger than the whole cache
            self._cache[key] = work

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
            self._cache.clear()


_memories: list[Memory[Any]] = []


def forget_everything() -> None:
    """Start cold, as a benchmark must."""
    for memory in _memories:
        memory.forget()
