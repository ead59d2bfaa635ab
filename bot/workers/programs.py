"""Running another program to its end, without holding up the event loop."""

import asyncio
import os
from typing import NamedTuple


class ProgramExit(NamedTuple):
    """How a program ended."""

    status: int
    complaint: str  # its standard error


async def run_program(*command: str, given: str = "") -> ProgramExit:
    """`given` is its standard input. It never sees the token, and is killed on cancellation."""
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if name != "DISCORD_TOKEN"},
    )
    try:
        _, complaint = await process.communicate(given.encode())
    finally:
        if process.returncode is None:
            process.kill()
        status = await process.wait()
    return ProgramExit(status, complaint.decode(errors="replace"))
