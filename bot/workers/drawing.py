"""The process that draws the bot's charts.

In a thread, matplotlib would share the interpreter with every club's answers, and slow them all.
"""

import asyncio
import pickle
import subprocess
from collections.abc import Callable
from functools import partial
from threading import Lock, Timer

from cachetools import LRUCache

from bot.workers.processes import start_child
from bot.workers.shares import Owner, Shares
from bot.workers.turns import somebody_waits

KEPT_BYTES = 10 * 2**20
IDLE_SECONDS = 45  # the process takes 80 MB, and half a second to start again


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
    """Started when it is needed. It ends when it has been idle for a while, or the bot ends."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._one_at_a_time = Lock()
        self._idle: Timer | None = None

    def run(self, order: bytes) -> bytes:
        with somebody_waits(), self._one_at_a_time:
            self._put_off_ending()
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

    def _put_off_ending(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = Timer(IDLE_SECONDS, self.end)
        self._idle.daemon = True
        self._idle.start()

    def end(self) -> None:
        with self._one_at_a_time:
            if self._child:
                self._child.kill()
                self._child.communicate()  # closes the pipes, and waits
                self._child = None


_process = _DrawingProcess()


async def free_drawing_process() -> None:
    """End the process now, to make room for another. The next chart starts it again."""
    await asyncio.to_thread(_process.end)
