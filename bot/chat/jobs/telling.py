"""Reaching a club's admin unasked."""

import logging
from http import HTTPStatus

import discord

from bot.chat.messages import Rendered
from storage.clubs import Settings

log = logging.getLogger(__name__)


async def tell_an_admin(guild: discord.Guild, settings: Settings, message: Rendered) -> None:
    """Message the admin who last set things up, else the owner, else the system channel.

    It raises only if Discord's trouble may pass, so that the caller tries again.
    """
    for member_id in filter(None, (settings.contact_id, guild.owner_id)):
        try:
            member = await guild.fetch_member(member_id)
            await member.send(**message.for_sending())
            return
        except discord.HTTPException as error:
            if may_pass(error):
                raise
    try:
        if guild.system_channel:
            await guild.system_channel.send(**message.for_sending())
            return
    except discord.HTTPException as error:
        if may_pass(error):
            raise
    log.warning("No admin of server %s can be reached; only /setup shows the problem", guild.id)


def may_pass(error: discord.HTTPException) -> bool:
    """Whether trying again could help. Someone who takes no messages gives a 400 or a 403."""
    return error.status >= 500 or error.status == HTTPStatus.TOO_MANY_REQUESTS
