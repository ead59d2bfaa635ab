"""Options that several commands share."""

from discord import app_commands

Season = app_commands.Range[int, 1900, 9999]
Name = app_commands.Range[str, 1, 250]
Names = app_commands.Range[str, 1, 2000]
