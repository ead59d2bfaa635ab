"""Calls in other processes, where a crash or passing a cap ends only that call."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar, cast

import psutil

from bot.text import Text, UserError
from bot.workers.child import Caps, Ending, Outcome

T = TypeVar("T")

IDLE_SECONDS = 30.0
WATCH_SECONDS = 0.02
PATIENCE = 5  # times the cap on time, by the clock, for work that waits rather than computes
BLOATED = 110_000_000  # bytes. Python seldom gives memory back, so such a worker is replaced


class WorkerEndedError(Exception):
    def __init__(self, ending: Ending, detail: object) -> None:
        super().__init__(ending, detail)
        self.ending = ending
        self.detail = detail


class _Worker:
    def __init__(self, modules: Sequence[str]) -> None:
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "OPENBLAS_NUM_THREADS": "1",
            "DISCORD_TOKEN": "",
        }
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", "from bot.workers.child import main; main()", *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
        self._process: psutil.Process | None = None
        self._passed: Ending | None = None
        self.idle_since = time.monotonic()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    @property
    def reusable(self) -> bool:
        with suppress(psutil.Error):
            if self._process and self.alive and not self._passed:
                return self._process.memory_info().rss < BLOATED
        return False

    def call(self, caps: Caps, work: Callable[..., object], given: Sequence[object]) -> Outcome:
        assert self._child.stdin and self._child.stdout
        finished = threading.Event()
        try:
            # It names itself once it is ready. On Windows, the child is only its launcher.
            self._process = self._process or psutil.Process(pickle.load(self._child.stdout))
            watch = (self._process, caps, finished)
            threading.Thread(target=self._watch, args=watch, daemon=True).start()
            pickle.dump((caps, work, given), self._child.stdin)
            self._child.stdin.flush()
            outcome: Outcome = pickle.load(self._child.stdout)
            return outcome
        except (OSError, EOFError, pickle.UnpicklingError, psutil.Error):
            self.stop()
            return self._passed or "crashed", f"exit status {self._child.returncode}"
        finally:
            finished.set()

    def _watch(self, process: psutil.Process, caps: Caps, finished: threading.Event) -> None:
        with suppress(psutil.Error):  # it has ended by itself
            most_seconds = _seconds_used(process) + caps.seconds
            deadline = time.monotonic() + PATIENCE * caps.seconds
            while not self._passed and not finished.wait(WATCH_SECONDS):
                if process.memory_info().rss > caps.memory:
                    self._passed = "memory"
                elif _seconds_used(process) > most_seconds or time.monotonic() > deadline:
                    self._passed = "time"
            if self._passed:
                process.kill()

    def stop(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:  # closes the pipes, and waits
            pass


def _seconds_used(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


class Processes:
    """A worker for each call that is under way. One is used again, until it has long been idle."""

    def __init__(self, *modules: str) -> None:
        """A worker imports `modules` as it starts."""
        self._modules = modules
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        self._retiring: threading.Thread | None = None
        atexit.register(self.stop_idle)

    def prepare(self) -> None:
        """Have a worker start while the caller gets on with something else."""
        self._put_by(self._take())

    def call(self, caps: Caps, work: Callable[..., T], *given: object) -> T:
        """Wait for a module-level function. Its UserError is raised here."""
        worker = self._take()
        try:
            ending, value = worker.call(caps, work, given)
        except BaseException:
            worker.stop()
            raise
        if worker.reusable:
            self._put_by(worker)
        else:
            worker.stop()
        if ending == "answered":
            return cast(T, value)
        if isinstance(value, Text):
            raise UserError(value.key, **value.values)
        raise WorkerEndedError(ending, value)

    def stop_idle(self, for_seconds: float = 0) -> None:
        with self._lock:
            while self._idle and time.monotonic() - self._idle[0].idle_since >= for_seconds:
                self._idle.pop(0).stop()

    def _take(self) -> _Worker:
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                if worker.alive:
                    return worker
                worker.stop()
        return _Worker(self._modules)

    def _put_by(self, worker: _Worker) -> None:
        with self._lock:
            worker.idle_since = time.monotonic()
            self._idle.append(worker)
            if not self._retiring:
                self._retiring = threading.Thread(target=self._retire_idle, daemon=True)
                self._retiring.start()

    def _retire_idle(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 10)
            self.stop_idle(IDLE_SECONDS)
