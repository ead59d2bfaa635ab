"""The one way to read what someone else wrote: an upload, a file of matches or a fetched page."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar, cast

from bot.text import Text, UserError
from bot.workers.child import Caps
from bot.workers.processes import run_in_process

P = ParamSpec("P")
T = TypeVar("T")
Content = TypeVar("Content", bytes, str)

MEGABYTE = 10**6
LEAST = Caps(seconds=15, memory=300 * MEGABYTE)
FOR_EACH_MEGABYTE = Caps(seconds=4, memory=50 * MEGABYTE)
MOST = Caps(seconds=120, memory=1500 * MEGABYTE)
TYPICAL_PACKING = 10  # how many times its size a workbook unpacks to
PDF_SECONDS = 120  # for each megabyte, which holds some 300 pages of tables
log = logging.getLogger(__name__)


def read_safely(
    reader: Callable[Concatenate[Content, P], T],
    content: Content,
    /,
    *args: P.args,
    **options: P.kwargs,
) -> T:
    """Run `reader(content, ...)` in a fresh process. It waits, so keep it off the event loop."""
    wanted = caps_for(content)
    caps = Caps(min(wanted.seconds, MOST.seconds), min(wanted.memory, MOST.memory))
    return _read(caps, partial(reader, content, *args, **options))


def read_safely_at_any_size(reader: Callable[..., T], content: bytes, *given: object) -> T:
    """Like `read_safely` with no ceiling on the caps, for the operator's own file."""
    return _read(caps_for(content), partial(reader, content, *given))


def _read(caps: Caps, reading: Callable[[], T]) -> T:
    ending, value = run_in_process(reading, caps)
    if ending == "answered":
        return cast(T, value)
    if isinstance(value, Text):
        raise UserError(value.key, **value.values)
    if ending == "memory":
        raise UserError("file.too_much_memory", megabytes=caps.memory // MEGABYTE)
    if ending == "time":
        raise UserError("file.too_slow", seconds=round(caps.seconds))
    log.info("A reader crashed: %s", value)
    raise UserError("file.crashed")


def caps_for(content: bytes | str) -> Caps:
    """Caps that grow with the size, so that a small file cannot cost what a large one must."""
    if isinstance(content, bytes) and content.startswith(b"%PDF"):
        # A PDF is slow to read, but takes little memory, as one page is held at a time.
        return Caps(LEAST.seconds + len(content) * PDF_SECONDS // MEGABYTE, LEAST.memory)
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
