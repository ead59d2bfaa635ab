"""The real process on loopback: one idle club, warm answers, and many clubs under load.

Usage: python -m tests.benchmarks.load [CLUBS [COMMANDS_PER_SECOND]]
"""

import asyncio
import datetime as dt
import random
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from bot.service.context import Service
from bot.service.demo_club import simulated_results
from storage.database import Database
from tests.support.club import Club
from tests.support.discord_stand_in import channel_of, discord_stand_in, until
from tests.support.faults import prepare_club, yesterday
from tests.support.real_data import FOLDER

SECONDS = 60
COURSES = {
    course: [f"{course} {letter * 4}" for letter in "ABCDEFGHIJKLMNO"]
    for course in ("Long", "Short")
}


def megabytes(process, field):
    return (
        int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
        / 1024
    )


def report(name, seconds):
    median, p99, worst = np.percentile(seconds, [50, 99, 100]) * 1000
    print(f"{name}: median {median:.1f} ms, 99% {p99:.1f} ms, worst {worst:.0f} ms")


def two_seasons(seed):
    return [
        simulated_results(yesterday() - dt.timedelta(weeks=back), 17, COURSES, seed + back)
        for back in (52, 0)
    ]


def command(discord, server, dice):
    boat, opponent = dice.sample(dice.choice(list(COURSES.values())), 2)
    choices = {
        ("odds", None, (("boat", f"{boat} vs {opponent}"),)): 40,
        ("odds", "boat", (("boat", boat[:7]),)): 40,
        ("odds", None, (("boat", boat),)): 14,
        ("fleet", None, ()): 3,
        ("boat", None, (("boat", boat),)): 3,
    }
    ((name, focused, options),) = dice.choices(list(choices), list(choices.values()))
    return discord.slash(server, name, focused, **dict(options))


async def one_club(path):
    await prepare_club(path, 1, *two_seasons(1))
    async with discord_stand_in([1]) as discord, discord.bot(path) as bot:
        await until(lambda: len(discord.titles(1)) == 2)
        for name, focused, typed in (
            ("warm /odds", None, "Long AAAA Long BBBB"),
            ("autocomplete", "boat", "Long A"),
        ):
            seconds = []
            for _ in range(1001):
                exchange = await discord.slash(1, "odds", focused, boat=typed)
                await exchange.answer
                seconds.append(exchange.last - exchange.sent)
            report(f"{name}, from event to reply", seconds[1:])
        print(f"one idle club, after posting: {megabytes(bot, 'VmRSS'):.0f} MB")


async def make_posts_due(path, servers):
    async with Database.open(path) as database:
        for server in servers:
            await Club(Service(database), server).set(channel_id=channel_of(server))


async def many_clubs(path, clubs, rate):
    servers, dice, exchanges = list(range(1, clubs + 1)), random.Random(1), []
    for server in servers:
        await prepare_club(path, server, *two_seasons(server))
    async with Database.open(path) as database:
        for server in servers:
            await Club(Service(database), server).set(channel_id=None)
    async with discord_stand_in(servers) as discord, discord.bot(path) as bot:
        await asyncio.sleep(1)
        await make_posts_due(path, servers)  # the next round, 20 seconds on, sends them all
        start = time.perf_counter()
        for number in range(SECONDS * rate):
            await asyncio.sleep(start + number / rate - time.perf_counter())
            exchanges.append(await command(discord, dice.choice(servers), dice))
            if number == 22 * rate:
                upload = asyncio.create_task(
                    discord.upload(clubs, (FOLDER / "dublin/results.csv").read_bytes())
                )
        posts = sum(len(discord.titles(server)) for server in servers)
        print(f"{clubs} clubs, {rate} commands a second")
        print(f"within the minute: {posts} posts, upload saved: {upload.done()}")
        await asyncio.wait_for(asyncio.gather(upload, *(each.answer for each in exchanges)), 500)
        assert "Saved" in upload.result()
        assert not any("went wrong" in str(each.answer.result()) for each in exchanges)
        report("first response", [each.first - each.sent for each in discord.exchanges.values()])
        report("whole answer", [each.last - each.sent for each in exchanges])
        print(f"peak memory: {megabytes(bot, 'VmHWM'):.0f} MB")


if __name__ == "__main__":
    clubs, rate = (int(each) for each in [*sys.argv[1:], *["20", "50"][len(sys.argv) - 1 :]])
    with tempfile.TemporaryDirectory() as folder:
        if not sys.argv[1:]:
            asyncio.run(one_club(Path(folder) / "one.db"))
        asyncio.run(many_clubs(Path(folder) / "many.db", clubs, rate))
