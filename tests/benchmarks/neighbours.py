"""A small club's whole answers, while a large club asks the same four times at once, or uploads.

Four members ask about four courses, in a new process each time, so nothing is shared or warm.
"""

import asyncio
import random
import time

from tests.benchmarks import large_club, load
from tests.benchmarks.bench import answered, bench, spread
from tests.benchmarks.inputs import COSTLY

SMALL = 2
UPLOADING = 3
COMMANDS_A_SECOND = 25


async def waits_during(busy, discord, bot, dice):
    """The small club's times, until the `busy` task is done."""
    exchanges = []
    while not busy.done():
        assert bot.returncode is None, "the bot died"
        exchanges.append(await load.command(discord, SMALL, dice))
        await asyncio.wait([busy], timeout=1 / COMMANDS_A_SECOND)
    await busy
    replies = await asyncio.gather(*map(answered, exchanges))
    assert all(reply["embeds"] or reply["choices"] for reply in replies)
    return [each.last - each.sent for each in exchanges]


async def meanwhile(bench, name, burden, cold=large_club.SERVER):
    """The small club's times in a new process, while `burden(discord)` lasts."""
    servers = [large_club.SERVER, SMALL, UPLOADING]
    async with bench.serving(servers, cold) as (discord, bot):
        began = time.perf_counter()
        busy = asyncio.ensure_future(burden(discord))
        seconds = await waits_during(busy, discord, bot, random.Random(name))
        lasted = time.perf_counter() - began
    print(f"{name}, for {lasted:.1f} s: {spread(seconds)}")
    return seconds


def four_times(answer):
    return lambda discord: asyncio.gather(*(large_club.ask(discord, answer, n) for n in range(4)))


def uploading(path):
    return lambda discord: discord.upload(UPLOADING, path.read_bytes())


async def main(bench):
    answers = large_club.prepare(bench)
    large_club.in_mid_season()
    load.add_club(bench, SMALL)
    seconds = []
    for model in large_club.MODELS:
        bench.must("setup", "--model", model, "--server", large_club.SERVER)
        saved = bench.saved_as(f"{model}.db")
        for answer in answers:
            seconds += await meanwhile(bench, f"{model}, {answer}", four_times(answer))
            bench.start_afresh(saved)
    for name in (*COSTLY, "large-club.csv"):
        seconds += await meanwhile(bench, f"uploading {name}", uploading(bench.file(name)))
        bench.start_afresh(saved)
    print(f"in all: {spread(seconds)}")


if __name__ == "__main__":
    with bench(__doc__) as ready:
        asyncio.run(main(ready))
