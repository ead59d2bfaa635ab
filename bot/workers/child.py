"""A child process: it runs pickled calls from standard input, and writes how each ended."""

import gc
import math
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from typing import BinaryIO, Literal, NamedTuple

from bot.text import UserError

Ending = Literal["answered", "refused", "memory", "time", "crashed"]


class Outcome(NamedTuple):
    """How a call ended, with its answer, the text of its refusal, or a note on its crash."""

    ending: Ending
    value: object = None


class Caps(NamedTuple):
    """The most that one call may use."""

    seconds: float  # of a processor's time, so that a busy machine refuses no more than an idle one
    memory: int  # bytes, for the whole process


def answer_one_call() -> None:
    """Say which process this is, and then run one call under its caps."""
    gc.disable()  # a large file is a million objects, and none of them is garbage until the end
    with _pipe_to_parent() as to_parent:
        pickle.dump(os.getpid(), to_parent)
        to_parent.flush()
        to_parent.write(_pickled_outcome(_capped_call))
    os._exit(0)  # freeing those objects one by one would only keep the parent waiting


def answer_every_call() -> None:
    """Run calls until the parent is gone, which ends standard input."""
    with _pipe_to_parent() as to_parent:
        while True:
            to_parent.write(_pickled_outcome(pickle.load(sys.stdin.buffer)))
            to_parent.flush()
            gc.collect()  # a figure is full of cycles, so its pixels would stay for a long time
            if not gc.get_freeze_count():
                gc.freeze()  # or each collection would walk the modules that the first call loaded


def _pipe_to_parent() -> BinaryIO:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that no stray print is an answer
    return pipe


def _capped_call() -> object:
    caps, work = pickle.load(sys.stdin.buffer)
    _set_kernel_limits(caps)
    return work()


def _pickled_outcome(work: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps(Outcome("answered", work()))
    except UserError as error:
        return pickle.dumps(Outcome("refused", error.text))
    except MemoryError:
        return pickle.dumps(Outcome("memory"))
    except Exception:
        return pickle.dumps(Outcome("crashed", traceback.format_exc()))


def _set_kernel_limits(caps: Caps) -> None:
    """The parent watches too, but only the kernel can refuse one huge request for memory."""
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_DATA: 2 * caps.memory,  # twice is often asked for what comes into use
            resource.RLIMIT_CPU: math.ceil(2 * caps.seconds) + 1,  # in case the parent is killed
            resource.RLIMIT_CORE: 0,
        }
        for kind, limit in limits.items():
            _, hard_limit = resource.getrlimit(kind)
            if hard_limit != resource.RLIM_INFINITY:
                limit = min(limit, hard_limit)
            resource.setrlimit(kind, (limit, hard_limit))
