"""Bringing a folder of pages up to date, and taking it down."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from bot.service.context import Context
from bot.service.hosting import Hosting
from bot.service.site import remote
from bot.service.site.folder import MANIFEST, Section, SiteFolder, sole_writer
from bot.workers.shares import Owner, Shares

T = TypeVar("T")
ALL_SITES = 0  # no server has this id
LONGEST_WAIT = 2.0  # seconds, before each step

Planner = Callable[[SiteFolder], Sequence[Section]]


async def publish(context: Context, path: Path, plan: Planner, host: Hosting | None = None) -> None:
    """Writes the sections that have changed, removes what is no longer wanted, and sends it on."""

    async def compute(work: Callable[[], T]) -> T:
        """All sites have one club's share of the threads, so no post or answer waits for them."""
        await _give_way(context.shares)
        return await context.shares.run(Owner(ALL_SITES, context.club.id), work)

    with sole_writer(path):
        folder = await compute(partial(SiteFolder, path))
        sections = await compute(partial(plan, folder))
        await compute(partial(folder.keep_only, {section.name for section in sections}))
        for section in sections:
            if not await compute(partial(folder.is_current, section)):
                files = {}
                making = section.make()
                while file := await compute(partial(next, making, None)):  # clubs take turns
                    files[file.name] = file.content
                await compute(partial(folder.write, section, files))
        if host and host.remote:
            await remote.send(folder, host)


async def _give_way(shares: Shares) -> None:
    """Threads share one interpreter, and someone is waiting for that answer but not for a page."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_WAIT):
            while shares.has_slow_work(apart_from=ALL_SITES):
                await asyncio.sleep(0.05)


async def withdraw(host: Hosting, subfolder: str) -> None:
    """Removes every file of ours from a club's folder, here and at the remote."""
    path = host.folder / subfolder
    if not (path / MANIFEST).exists():
        return
    with sole_writer(path):
        folder = await asyncio.to_thread(SiteFolder, path)
        await asyncio.to_thread(folder.keep_only, ())
        if host.remote:
            await remote.send(folder, host)
    with suppress(OSError):  # unless it is empty
        path.rmdir()


def published_subfolders(host: Hosting) -> set[str]:
    return {manifest.parent.name for manifest in host.folder.glob(f"club-*/{MANIFEST}")}
