"""The real entry point, with discord.py aimed at a stand-in: launch.py PORT ARGUMENTS...

With TEST_FORKING, it starts a process for each line on standard input, from imports done once.
"""

import datetime as dt
import os
import sys
from functools import partialmethod
from importlib import import_module
from importlib.metadata import entry_points

import discord
import yarl
from discord.gateway import DiscordWebSocket


def fork_for_each_line():
    """Returns in each child. The child prints its id, and the parent `ended` once it has."""
    from bot.present import charts

    for module in ("bot.cli.operating", "bot.chat.serve"):
        import_module(module)
    charts.counts(charts.Titles("To load", "the fonts"), (("A", 1),), 3)
    while os.read(0, 1):
        child = os.fork()
        if not child:
            print(os.getpid(), flush=True)
            return
        os.waitpid(child, 0)
        print("ended", flush=True)
    sys.exit()


def go_back_to(day):
    """Give the bot a clock that runs from noon on that day."""
    from bot.service.context import Service

    behind = dt.datetime.now(dt.UTC) - dt.datetime.combine(day, dt.time(12), dt.UTC)
    Service.__init__.__defaults__ = (lambda: dt.datetime.now(dt.UTC) - behind,)


if __name__ == "__main__":
    port = int(sys.argv.pop(1))
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    # The stand-in sends all its servers at once, so there is no need to wait two seconds for more.
    discord.Client.__init__ = partialmethod(discord.Client.__init__, guild_ready_timeout=0.1)
    if seconds := os.environ.get("TEST_ROUND_SECONDS"):
        import_module("bot.chat.jobs.schedule").ROUND_SECONDS = float(seconds)
    if today := os.environ.get("TEST_TODAY"):
        go_back_to(dt.date.fromisoformat(today))
    main = entry_points(group="console_scripts")["fleetodds"].load()
    if os.environ.get("TEST_FORKING"):
        fork_for_each_line()
    main()
