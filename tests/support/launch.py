"""The real entry point, with discord.py aimed at a stand-in: launch.py PORT ARGUMENTS..."""

import os
import sys
from importlib.metadata import entry_points

import discord
import yarl
from discord.gateway import DiscordWebSocket

port = int(sys.argv.pop(1))
discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
if seconds := os.environ.get("TEST_ROUND_SECONDS"):
    from bot.chat.jobs import schedule

    schedule.ROUND_SECONDS = float(seconds)
entry_points(group="console_scripts")["fleetodds"].load()()
