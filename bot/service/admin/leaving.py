"""Servers that the bot has left: after 30 days, their Discord names and ids are erased."""

import datetime as dt
import logging
from collections.abc import Collection
from typing import Protocol

from bot.service.admin.clubs import club_name
from bot.service.context import Service
from storage import clubs, erasure
from storage.clubs import Club

GRACE = dt.timedelta(days=30)
log = logging.getLogger(__name__)


class Membership(Protocol):
    """What Discord says of the servers that the bot is in."""

    def server_ids(self) -> Collection[int]:
        """The servers that the bot is in, including any that are down."""

    async def true_time(self) -> dt.datetime:
        """From a clock other than this machine's, which may be wrong. Costs a request."""


async def erase_after_leaving(service: Service, membership: Membership) -> None:
    """Compares the clubs with the servers, so it also notices a removal while the bot was off."""
    for club in await service.clubs():
        if not clubs.is_server(club.server_id):
            continue
        if club.server_id in membership.server_ids():
            if club.left_at:
                await _note_leaving(service, club, None)
        elif not club.left_at:
            await _note_leaving(service, club, await membership.true_time())
        elif not club.left_at <= service.clock() < club.left_at + GRACE:
            due = await membership.true_time() >= club.left_at + GRACE
            if due and club.server_id not in membership.server_ids():
                await _erase(service, club)


async def _note_leaving(service: Service, club: Club, left_at: dt.datetime | None) -> None:
    async with service.database.write() as sql:
        await clubs.set_left_at(sql, club.id, left_at)


async def _erase(service: Service, club: Club) -> None:
    async with service.database.write() as sql:
        current = await clubs.find(sql, club.server_id)
        if not current or not current.left_at:  # the operator has just deleted or replaced it
            return
        await erasure.erase_discord(sql, current)
    await service.database.empty_log()
    log.info("Erased the Discord names and ids of what is now club %s", club_name(-club.id))
