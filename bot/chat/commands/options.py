"""Options that several commands share."""

import discord
from discord import app_commands

Season = app_commands.Range[int, 1900, 9999]
Name = app_commands.Range[str, 1, 250]
Names = app_commands.Range[str, 1, 2000]

# This only hides a command from members, and a server can overrule it. So rights are also checked
# each time that the command is run.
ADMINS_ONLY = discord.Permissions(manage_guild=True)
