"""A worker process. It takes pickled calls on standard input, until that is closed."""

import gc
import math
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Literal, NamedTuple

from bot.text import UserError

Ending = Literal["answered", "refused", "memory", "time", "crashed"]
Outcome = tuple[Ending, object]


class Caps(NamedTuple):
    seconds: float  # of a processor's time, so that a busy machine refuses no more than an idle one
    memory: int  # bytes, for the whole process


def _limit(caps: Caps) -> None:
    """The parent watches too, but only the kernel can refuse one huge request for memory."""
    if sys.platform == "linux":
        import resource

        # Memory that is asked for is often twice what comes into use.
        limits = {
            resource.RLIMIT_DATA: 2 * caps.memory,
            resource.RLIMIT_CPU: math.ceil(time.process_time() + 2 * caps.seconds),
            resource.RLIMIT_CORE: 0,
        }
        for kind, limit in limits.items():
            _, most = resource.getrlimit(kind)
            unlimited = most == resource.RLIM_INFINITY
            resource.setrlimit(kind, (limit if unlimited else min(limit, most), most))


def _outcome(work: Callable[..., object], given: Sequence[object]) -> bytes:
    try:
        return pickle.dumps(("answered", work(*given)))
    except UserError as error:
        return pickle.dumps(("refused", error.text))
    except MemoryError:
        return pickle.dumps(("memory", None))
    except Exception:
        return pickle.dumps(("crashed", traceback.format_exc()))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that no stray print is taken for one
    gc.disable()  # a large file is a million objects, and none of them is garbage until the end
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()
    answers.write(pickle.dumps(os.getpid()))
    answers.flush()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        caps, work, given = pickle.load(sys.stdin.buffer)
        _limit(caps)
        answers.write(_outcome(work, given))
        answers.flush()
        del given
        gc.collect()
