"""Sending a club's pages on to its hosting, and taking them down."""

import asyncio
from contextlib import suppress

from bot.service.hosting import Hosting
from bot.service.site import remote
from bot.service.site.folder import MANIFEST, SiteFolder, sole_writer


async def send_on(host: Hosting, subfolder: str) -> None:
    """Copies a club's pages to the remote, if there is one."""
    if host.remote:
        path = host.folder / subfolder
        with sole_writer(path):
            await remote.send(await asyncio.to_thread(SiteFolder, path), host)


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
