"""The real process on loopback: members who all open Picks and pick three sides within a minute."""

import asyncio
import datetime as dt
import random
import sqlite3
from contextlib import closing

from bot.service.demo_club import simulated_results
from tests.benchmarks.bench import answered, bench, spread
from tests.benchmarks.load import make_posts_due
from tests.support.discord_stand_in import channel_of, until
from tests.support.faults import yesterday

SERVER = 1
BOATS = {"Bay": [f"Boat {letter * 4}" for letter in "ABCDEFGHIJKLMNOPQRST"]}


async def play(discord, post, member, delay):
    """Returns each exchange, and the sides that were picked."""
    await asyncio.sleep(delay)
    exchanges = [await discord.press(SERVER, post, "Picks", member)]
    slate = await answered(exchanges[0])
    sides = []
    for row in slate["components"][:3]:
        button = random.Random(f"{member} {len(sides)}").choice(row["components"])
        exchanges.append(await discord.press(SERVER, slate, button["label"], member))
        await answered(exchanges[-1])
        sides.append(button["custom_id"])
    return exchanges, sides


async def measure(bench):
    members = bench.options.members
    file = bench.scratch / "results.csv"
    file.write_bytes(simulated_results(yesterday(), 12, BOATS))
    bench.must("import", file, "--yes", "--server", SERVER)
    far_month = (yesterday().month + 6) % 12 + 1  # so that no season ends before the next race
    bench.must("courses", "set", "--season-start", far_month)
    make_posts_due(bench, [SERVER])
    async with bench.serving([SERVER]) as (discord, _):
        await until(lambda: discord.titles(SERVER))
        (post,) = discord.messages[channel_of(SERVER)]
        dice = random.Random(1)
        delays = [dice.uniform(0, bench.options.seconds) for _ in range(members)]
        played = await asyncio.gather(*(play(discord, post, *each) for each in enumerate(delays)))
        waits = [each.last - each.sent for exchanges, _ in played for each in exchanges]
        print(f"{members} members in {bench.options.seconds} s, whole answer: {spread(waits)}")

        with closing(sqlite3.connect(bench.database, timeout=30)) as sql:
            query = "SELECT 'picks:side:' || duel_id || ':' || side FROM picks"
            stored = [side for (side,) in sql.execute(query)]
        assert sorted(stored) == sorted(side for _, sides in played for side in sides)
        print(f"stored: {len(stored)} of {3 * members} picks")

        await settle(bench, discord)


async def settle(bench, discord):
    """The next race is put on today, with the picks moved back to before it."""
    today = yesterday() + dt.timedelta(days=1)
    with closing(sqlite3.connect(bench.database, timeout=30)) as sql, sql:
        sql.execute("UPDATE picks SET made_at = ?", (f"{yesterday()}T23:00:00+00:00",))
    rows = (f"Bay,{today},R13,{boat},{place}" for place, boat in enumerate(BOATS["Bay"], 1))
    await discord.upload(SERVER, "\n".join(["course,date,race,boat,place", *rows]).encode())
    seconds = []
    for _ in range(21):
        exchange = await discord.slash(SERVER, "picks")
        assert "right" in str(await answered(exchange))
        seconds.append(exchange.last - exchange.sent)
    print(f"/picks, once they are settled: {spread(seconds[1:])}")


if __name__ == "__main__":
    with bench(__doc__, members=500, seconds=60) as ready:
        asyncio.run(measure(ready))
