"""The one way to read what someone else wrote: an upload, a file of matches or a fetched page."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from bot.text import UserError
from bot.workers.child import Caps
from bot.workers.processes import Processes, WorkerEndedError

P = ParamSpec("P")
T = TypeVar("T")
Content = TypeVar("Content", bytes, str)

MEGABYTE = 10**6
LEAST = Caps(seconds=15, memory=300 * MEGABYTE)
FOR_EACH_MEGABYTE = Caps(seconds=4, memory=50 * MEGABYTE)
MOST = Caps(seconds=120, memory=1500 * MEGABYTE)
TYPICAL_PACKING = 10
readers = Processes("bot.importers.files.delimited", "bot.importers.tables.sheets", "ftfy", "bs4")
log = logging.getLogger(__name__)


def read_safely(
    reader: Callable[Concatenate[Content, P], T],
    content: Content,
    /,
    *args: P.args,
    **options: P.kwargs,
) -> T:
    """`reader(content, ...)` in a worker process. It waits, so keep it off the event loop."""
    caps = Caps._make(map(min, caps_for(content), MOST))
    return _read(caps, partial(reader, content, *args, **options))


def read_safely_at_any_size(reader: Callable[..., T], content: bytes, *given: object) -> T:
    """For the operator's own file, whose caps go on growing with its size."""
    return _read(caps_for(content), partial(reader, content, *given))


def _read(caps: Caps, reading: Callable[[], T]) -> T:
    try:
        return readers.call(caps, reading)
    except WorkerEndedError as error:
        if error.ending == "memory":
            raise UserError("file.too_much_memory", megabytes=caps.memory // MEGABYTE) from None
        if error.ending == "time":
            raise UserError("file.too_slow", seconds=round(caps.seconds)) from None
        log.info("A reader crashed: %s", error.detail)
        raise UserError("file.crashed") from None


def caps_for(content: bytes | str) -> Caps:
    """In proportion to its size, so that a small file cannot cost what a large one must."""
    megabytes = _likely_unpacked_size(content) // MEGABYTE
    return Caps(
        LEAST.seconds + megabytes * FOR_EACH_MEGABYTE.seconds,
        LEAST.memory + megabytes * FOR_EACH_MEGABYTE.memory,
    )


def _likely_unpacked_size(content: bytes | str) -> int:
    if isinstance(content, bytes) and content.startswith(b"\x1f\x8b"):
        return int.from_bytes(content[-4:], "little")  # RFC 1952, ISIZE
    if isinstance(content, bytes) and content.startswith(b"PK"):
        return TYPICAL_PACKING * len(content)
    return len(content)
