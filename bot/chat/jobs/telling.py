"""Reaching a club's admin unasked."""

from contextlib import suppress

import discord

from bot.chat.messages import Rendered
from storage.clubs import Settings


async def tell_an_admin(guild: discord.Guild, settings: Settings, message: Rendered) -> None:
    """Directly to the admin who last set things up, else the owner, else in the server."""
    for member_id in filter(None, (settings.contact_id, guild.owner_id)):
        with suppress(discord.Forbidden, discord.NotFound):
            member = await guild.fetch_member(member_id)
            await member.send(**message.for_sending())
            return
    if guild.system_channel:
        with suppress(discord.Forbidden, discord.NotFound):
            await guild.system_channel.send(**message.for_sending())
