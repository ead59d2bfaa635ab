"""The process that draws the bot's charts.

In a thread, matplotlib would share the interpreter with every club's answers, and slow them all.
"""

import pickle
import subprocess
from collections.abc import Callable
from functools import partial
from threading import Lock

from cachetools import LRUCache

from bot.workers.processes import start_child
from bot.workers.shares import Owner, Shares

KEPT_BYTES = 20 * 2**20


class Charts:
    """Draws one chart at a time, for each club in turn, and keeps the latest."""

    def __init__(self) -> None:
        self._turns = Shares(threads=1, for_one_club=1)
        self._images = LRUCache[bytes, bytes](KEPT_BYTES, getsizeof=len)

    async def draw(self, owner: Owner, chart: Callable[[], bytes]) -> bytes:
        """`chart` must be picklable."""
        order = pickle.dumps(chart)
        if not (image := self._images.get(order)):
            image = self._images[order] = await self._turns.run(owner, partial(_process.run, order))
        return image


class _DrawingProcess:
    """Started when it is first needed, and again if it has died. It ends when the bot does."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._one_at_a_time = Lock()

    def run(self, order: bytes) -> bytes:
        with self._one_at_a_time:
            if not self._child or self._child.poll() is not None:
                self._child = start_child("answer_every_call")
            assert self._child.stdin and self._child.stdout
            self._child.stdin.write(order)
            self._child.stdin.flush()
            ending, value = pickle.load(self._child.stdout)
        if ending != "answered":
            raise ChildProcessError(value)
        image: bytes = value
        return image


_process = _DrawingProcess()


def prepare_to_draw(load: Callable[[], None]) -> None:
    """Start the process now, and have it `load` what it needs."""
    _process.run(pickle.dumps(load))
