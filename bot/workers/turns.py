"""Work that nobody is waiting for gives way to the processes that somebody is waiting for.

The processes that read a file, draw a chart and write web pages take 50 to 150 MB each. With all
three at once, a small club's bot would not fit in a 512 MB machine.
"""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

QUIET_SECONDS = 2  # one question is often followed at once by another
PATIENCE_SECONDS = 120  # a bot that is never quiet must still write its pages
LOOK_SECONDS = 0.05

_waited_for: set[object] = set()
_last_waited_for = -math.inf


@contextmanager
def somebody_waits() -> Iterator[None]:
    """Mark, from any thread, work in a process that a member or an admin is waiting for."""
    global _last_waited_for
    _waited_for.add(token := object())
    try:
        yield
    finally:
        _last_waited_for = time.monotonic()
        _waited_for.remove(token)


def _is_quiet() -> bool:
    return not _waited_for and time.monotonic() - _last_waited_for > QUIET_SECONDS


async def when_quiet(work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Do the work while nobody waits for a process. If somebody does, cancel it and start again.

    Once patience has run out, it is done whatever else is going on.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS

    def may_run() -> bool:
        return _is_quiet() or time.monotonic() > deadline

    while True:
        while not may_run():
            await asyncio.sleep(LOOK_SECONDS)
        task = asyncio.create_task(work())
        try:
            while may_run() and not task.done():
                await asyncio.wait([task], timeout=LOOK_SECONDS)
        finally:
            task.cancel()
            await asyncio.wait([task])
        if not task.cancelled():
            return task.result()
