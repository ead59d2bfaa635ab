"""Copying a folder of pages to the club's own hosting, with rclone."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from bot.service.hosting import Hosting
from bot.service.site.folder import UNKNOWN, SiteFolder, digest_of, folders_of
from bot.workers.programs import ProgramExit, run_program

NO_SUCH_FOLDER = 3  # rclone's exit status
FILES_AT_A_TIME = 300  # so that a poor line need not start a large site over
GIVE_UP_SECONDS = 1800
OPTIONS = (
    "--quiet",
    "--ask-password=false",
    "--contimeout=30s",
    "--timeout=60s",
    "--retries=1",  # the bot tries again by itself
    "--low-level-retries=1",
    # An FTPS server wants each transfer to resume the TLS session of its own connection, which
    # rclone mixes up if it has several.
    "--ftp-concurrency=1",
    "--transfers=1",
    "--checkers=1",
)


class RemoteError(Exception):
    """rclone failed. Its words are for the operator's log, as they may name the hosting account."""


async def send(folder: SiteFolder, host: Hosting) -> None:
    """Makes our files at the remote the same as in the folder, and touches no others there."""
    manifest = folder.manifest
    target = host.remote_of(folder.path.name)
    staging = host.remote_of(f"{folder.path.name}-incoming")  # FTP would not list a dot-folder
    files = folder.files
    remote = digest_of(host.remote.encode())
    if manifest.remote != remote:  # it may be the same place under a new name
        manifest.remote = remote
        manifest.sent = dict.fromkeys(manifest.sent, UNKNOWN)
    if UNKNOWN in manifest.sent.values():  # an upload was cut off
        await _rclone("purge", staging, if_there=True)

    # Removal comes first, so that a full disk there cannot keep an erased name in view.
    if gone := manifest.sent.keys() - files.keys():
        await _remove(target, gone, kept=files)
        manifest.sent = {name: digest for name, digest in manifest.sent.items() if name in files}
        await asyncio.to_thread(folder.save_manifest)

    changed = [name for name, digest in files.items() if manifest.sent.get(name) != digest]
    for first in range(0, len(changed), FILES_AT_A_TIME):
        batch = changed[first : first + FILES_AT_A_TIME]
        manifest.sent |= dict.fromkeys(batch, UNKNOWN)
        await asyncio.to_thread(folder.save_manifest)
        # FTP writes a file in place, so all are sent to a folder of ours first, and then renamed.
        await _rclone("copy", "--no-check-dest", str(folder.path), staging, only=batch)
        await _rclone("move", "--ignore-times", staging, target, only=batch)
        await _rclone("purge", staging, if_there=True)
        manifest.sent |= {name: files[name] for name in batch}
        await asyncio.to_thread(folder.save_manifest)


async def _remove(target: str, gone: Collection[str], kept: Collection[str]) -> None:
    await _rclone("delete", target, only=gone, if_there=True)
    emptied = folders_of(gone) - folders_of(kept)
    for name in sorted(emptied):
        if str(PurePosixPath(name).parent) not in emptied:
            await _rclone("rmdirs", f"{target}/{name}", if_there=True)
    if not kept:
        with suppress(RemoteError):  # someone else's files are in it
            await _rclone("rmdir", target)


async def _rclone(
    *arguments: str, only: Collection[str] | None = None, if_there: bool = False
) -> None:
    """Runs rclone, on `only` those files if it is given. `if_there` allows a missing folder."""
    listing = [] if only is None else ["--files-from-raw=-"]
    command = [*arguments, *listing, *OPTIONS]
    names = "".join(f"{name}\n" for name in only or ())
    status, complaint = await _run(command, names)
    # rclone knows a missing folder only by the FTP code 550. pyftpdlib gives 501 to the newer way
    # of listing one, and ProFTPD 450 to the older, so neither way suits every server.
    if status and " 501 " in complaint:
        status, complaint = await _run([*command, "--ftp-disable-mlsd"], names)
    if status and not (if_there and status == NO_SUCH_FOLDER):
        last_lines = complaint.strip().splitlines()[-3:]
        raise RemoteError("\n".join([f"rclone {arguments[0]} failed:", *last_lines]))


async def _run(command: Sequence[str], given: str) -> ProgramExit:
    try:
        async with asyncio.timeout(GIVE_UP_SECONDS):
            return await run_program("rclone", *command, given=given)
    except FileNotFoundError:
        raise RemoteError("rclone is not installed") from None
    except TimeoutError:
        raise RemoteError(f"rclone {command[0]} did not finish") from None
