"""What the bot must be allowed to do in a channel to post there."""

import discord

from storage.notices import Notice, Permission

PERMISSIONS = discord.Permissions(**{permission.value: True for permission in Permission})


def channel_problem(guild: discord.Guild, channel_id: int) -> Notice | None:
    """Return why the bot cannot post in a channel, or None if it can."""
    channel = guild.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel):
        return Notice("channel", "notice.channel_gone")
    granted = channel.permissions_for(guild.me)
    missing = [permission for permission in Permission if not getattr(granted, permission)]
    return Notice("channel", "notice.permissions", missing) if missing else None
