"""Writing a club's web pages in a process of its own.

In a thread, those seconds of work would share the interpreter with every club's answers, and the
bot would keep the memory.
"""

import asyncio
import datetime as dt
import os
import sys
import time
from functools import partial
from pathlib import Path
from threading import Thread

import psutil
from pydantic import BaseModel, Field

from bot.languages import language_for
from bot.present.site.sections import write_pages
from bot.present.voice import Voice
from bot.service.context import Service
from bot.workers.drawing import free_drawing_process
from bot.workers.programs import run_program
from bot.workers.turns import when_quiet
from storage.database import Database

NICENESS = 10


class SiteOrder(BaseModel):
    """What the process is to write."""

    database: Path
    club_id: int
    server_id: int | None
    now: dt.datetime
    folder: Path
    url: str
    bot_pid: int = Field(default_factory=os.getpid)


async def write_in_process(order: SiteOrder) -> None:
    """A writer that has had to give way to a chart or an upload goes on from its manifest."""
    await when_quiet(partial(_run_writer, order))


async def _run_writer(order: SiteOrder) -> None:
    await free_drawing_process()
    ending = await run_program(sys.executable, "-P", "-m", __name__, given=order.model_dump_json())
    if ending.status:
        raise ChildProcessError(f"The writer ended with status {ending.status}\n{ending.complaint}")


async def write_here(order: SiteOrder) -> None:
    async with Database.open(order.database) as database:
        context = await Service(database, lambda: order.now).context(order.server_id)
    if context.club.id == order.club_id:  # unless the operator has just moved or deleted it
        say = Voice(language_for(context.settings.language), discord=False)
        write_pages(say, context, order.folder, order.url)


def _end_with(bot_pid: int) -> None:
    """A bot that is killed cannot end this process, which would keep its folder locked."""
    while psutil.pid_exists(bot_pid):
        time.sleep(0.5)
    os._exit(1)  # the manifest allows for a stop at any point


def main() -> None:
    order = SiteOrder.model_validate_json(sys.stdin.buffer.read())
    Thread(target=_end_with, args=[order.bot_pid], daemon=True).start()
    if sys.platform != "win32":
        os.nice(NICENESS)
    asyncio.run(write_here(order))


if __name__ == "__main__":
    main()
