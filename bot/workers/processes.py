"""Running one call in a fresh process, so that a crash or passing a cap ends only that call."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from bot.workers.child import Caps, Ending, Outcome
from bot.workers.turns import somebody_waits

WATCH_SECONDS = 0.02
PATIENCE = 5  # times the cap on time, by the clock, for work that waits rather than computes


@somebody_waits()
def run_in_process(work: Callable[[], object], caps: Caps) -> Outcome:
    """Wait for `work`, which must be picklable, and return how it ended."""
    child = start_child("answer_one_call")
    assert child.stdin and child.stdout
    watchdog = _Watchdog(caps)
    try:
        # The child gives its own id, since on Windows `child` is only its launcher.
        watchdog.watch(psutil.Process(pickle.load(child.stdout)))
        pickle.dump((caps, work), child.stdin)
        child.stdin.close()
        outcome: Outcome = pickle.load(child.stdout)
        return outcome
    except (OSError, EOFError, pickle.UnpicklingError, psutil.Error):
        pass  # it ended without an answer
    finally:
        child.kill()
        with suppress(OSError), child:  # closes the pipes, and waits
            pass
    return Outcome(watchdog.cap_passed or "crashed", f"exit status {child.returncode}")


def start_child(main: str) -> subprocess.Popen[bytes]:
    """A process that runs the function of that name in `child.py`."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "DISCORD_TOKEN": "",
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from bot.workers import child; child.{main}()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    )


class _Watchdog:
    """A thread that kills a process when it passes a cap, and says which."""

    def __init__(self, caps: Caps) -> None:
        self._caps = caps
        self.cap_passed: Ending | None = None

    def watch(self, process: psutil.Process) -> None:
        threading.Thread(target=self._watch, args=[process], daemon=True).start()

    def _watch(self, process: psutil.Process) -> None:
        deadline = time.monotonic() + PATIENCE * self._caps.seconds
        with suppress(psutil.Error):  # it has ended by itself
            while not self.cap_passed and process.is_running():
                times = process.cpu_times()
                if process.memory_info().rss > self._caps.memory:
                    self.cap_passed = "memory"
                elif times.user + times.system > self._caps.seconds or time.monotonic() > deadline:
                    self.cap_passed = "time"
                else:
                    time.sleep(WATCH_SECONDS)
            process.kill()
