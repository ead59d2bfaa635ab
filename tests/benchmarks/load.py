"""The real process on loopback: many small clubs for a minute, or with --clubs 1, one idle club."""

import asyncio
import datetime as dt
import json
import random
import sqlite3
import time
from contextlib import closing

import psutil

from bot.service.demo_club import simulated_results
from tests.benchmarks.bench import answered, bench, megabytes, spread
from tests.benchmarks.inputs import HEADINGS, as_csv, simulated
from tests.support.discord_stand_in import channel_of, until
from tests.support.faults import yesterday

SECONDS = 60
MEMBERS = 30
COURSES = {
    course: [f"{course} {letter * 4}" for letter in "ABCDEFGHIJKLMNO"]
    for course in ("Long", "Short")
}


def add_club(bench, server):
    """Two seasons, of which the last race was yesterday."""
    files = []
    for back in (52, 0):
        last_day = yesterday() - dt.timedelta(weeks=back)
        files.append(bench.scratch / f"{back}.csv")
        files[-1].write_bytes(simulated_results(last_day, 17, COURSES, server + back))
    bench.must("import", *files, "--yes", "--server", server)


def make_posts_due(bench, servers):
    """All at the same moment, which one terminal command after another could not do."""
    slot = {"weekday": yesterday().weekday(), "time": "00:00", "timezone": "UTC"}
    settings = [(json.dumps(slot | {"channel_id": channel_of(each)}), each) for each in servers]
    with closing(sqlite3.connect(bench.database, timeout=30)) as sql, sql:
        sql.executemany("UPDATE clubs SET settings = ? WHERE server_id = ?", settings)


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
    return discord.slash(server, name, focused, member=dice.randrange(MEMBERS), **dict(options))


async def one_club(bench):
    make_posts_due(bench, [1])
    async with bench.serving([1]) as (discord, bot):
        await until(lambda: len(discord.titles(1)) == 2)
        for name, focused, typed in (
            ("warm /odds", None, "Long AAAA Long BBBB"),
            ("autocomplete", "boat", "Long A"),
        ):
            seconds = []
            for _ in range(1001):
                exchange = await discord.slash(1, "odds", focused, boat=typed)
                await answered(exchange)
                seconds.append(exchange.last - exchange.sent)
            print(f"{name}, from event to reply: {spread(seconds[1:], decimals=1)}")
        await discord.upload(1, as_csv(HEADINGS, *simulated(1, 1, 1, 10, 10)))
        print(f"after posting, and just after an upload: {megabytes(bot.pid):.0f} MB")
        await idle(bot)


async def idle(bot):
    process = psutil.Process(bot.pid)
    process.cpu_percent()
    await asyncio.sleep(SECONDS)
    print(f"an idle minute: {process.cpu_percent()}% of a core, then {megabytes(bot.pid):.0f} MB")


async def many_clubs(bench, servers, rate):
    dice = random.Random(1)
    exchanges = []
    peak = 0
    file = as_csv(HEADINGS, *simulated(4, 1, 64, 25, 20))
    async with bench.serving(servers) as (discord, bot):
        make_posts_due(bench, servers)  # the next round, up to 20 seconds on, sends them all
        start = time.perf_counter()
        for number in range(SECONDS * rate):
            await asyncio.sleep(start + number / rate - time.perf_counter())
            exchanges.append(await command(discord, dice.choice(servers), dice))
            if number == 22 * rate:
                upload = asyncio.create_task(discord.upload(servers[-1], file))
            if number % (rate // 4 + 1) == 0:
                peak = max(peak, megabytes(bot.pid))
        posts = sum(len(discord.titles(server)) for server in servers)
        print(f"{len(servers)} clubs, {rate} commands a second")
        print(f"within the minute: {posts} posts, upload saved: {upload.done()}")
        await asyncio.gather(upload, *map(answered, exchanges))
        assert "Saved" in upload.result()
        first = [each.first - each.sent for each in discord.exchanges.values()]
        print(f"first response: {spread(first)}")
        print(f"whole answer: {spread([each.last - each.sent for each in exchanges])}")
        print(f"peak memory: {peak:.0f} MB")
        print(f"processor time since the start: {sum(psutil.Process(bot.pid).cpu_times()):.0f} s")
        await idle(bot)


if __name__ == "__main__":
    with bench(__doc__, clubs=40, rate=100) as ready:
        servers = list(range(1, ready.options.clubs + 1))
        for server in servers:
            add_club(ready, server)
        if len(servers) == 1:
            asyncio.run(one_club(ready))
        else:
            asyncio.run(many_clubs(ready, servers, ready.options.rate))
