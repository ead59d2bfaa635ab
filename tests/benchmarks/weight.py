"""A small club's bot: its memory at the start, at its busiest, and at rest. Linux only.

The figures are the PSS of the bot and all its processes, in MB of a million bytes. PSS divides a
library's pages among all programs that use it, this benchmark included. So the figure to go by
counts each such page once, in full, as on a machine that runs nothing else.
"""

import asyncio
import itertools
import os
import shutil
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import psutil

from tests.benchmarks import load
from tests.benchmarks.bench import answered, bench
from tests.benchmarks.inputs import HEADINGS, as_csv
from tests.support.discord_stand_in import until
from tests.support.faults import yesterday
from tests.support.pdfs import pdf_of, ruled

SERVER = 1
REST_SECONDS = 60
SLOW_SECONDS = 600
BOATS = load.COURSES["Long"]
NEW_RACE = [f"Long,{yesterday()},Extra,{boat},{place}" for place, boat in enumerate(BOATS, 1)]
QUESTIONS = ("fleet", "standings", "race", "accuracy", "picks", "results export")


class Weight(NamedTuple):
    alone: float
    pss: float
    processes: int

    def __str__(self):
        return f"{self.alone:.0f} MB in {self.processes} processes (PSS here: {self.pss:.0f} MB)"


def weigh(pid):
    bot = psutil.Process(pid)
    own = pss = 0
    files = Counter()
    processes = [bot, *bot.children(recursive=True)]
    for process in processes:
        with suppress(psutil.Error):  # it has just ended
            if process != bot and process.cmdline() == bot.cmdline():
                continue  # it is being started, and for that instant shows the bot's own memory
            maps = process.memory_maps()
            pss += sum(each.pss for each in maps)
            own += sum(each.anonymous for each in maps)
            files |= Counter({each.path: each.rss - each.anonymous for each in maps})
    return Weight((own + files.total()) / 1e6, pss / 1e6, len(processes))


async def peak_during(work, pid):
    task = asyncio.ensure_future(work)
    peak = weigh(pid)
    while not task.done():
        peak = max(peak, await asyncio.to_thread(weigh, pid))
        await asyncio.sleep(0.02)
    await task
    return peak


def is_writing(pid):
    with suppress(psutil.Error):
        return any("site_writer" in str(each.cmdline()) for each in psutil.Process(pid).children())


async def use_everything(discord):
    await until(lambda: len(discord.titles(SERVER)) == 2)
    await answered(await discord.slash(SERVER, "odds", boat=BOATS[0], opponent=BOATS[1]))
    for question in QUESTIONS:
        await answered(await discord.slash(SERVER, question))


async def charts_and_uploads(discord, pairs):
    """Members ask for ten new charts, while an admin sends a table and a PDF."""
    table = as_csv(HEADINGS, *NEW_RACE)
    pdf = pdf_of(ruled(" / ".join([HEADINGS, *NEW_RACE])))

    async def ask_for_charts():
        for boat, opponent in itertools.islice(pairs, 10):
            odds = await answered(await discord.slash(SERVER, "odds", boat=boat, opponent=opponent))
            label = odds["components"][0]["components"][0]["label"]
            await answered(await discord.press(SERVER, odds, label))

    async def send_files():
        for file in (table, pdf, table, pdf):
            preview = await discord.slash(SERVER, "results upload", member=1, file=file)
            assert "Save" in str(await answered(preview))

    await asyncio.gather(ask_for_charts(), send_files())


async def race_night(bench, discord, pid):
    """Charts and uploads come while all the pages are written, and again while they are sent."""
    pairs = itertools.permutations(BOATS, 2)
    await asyncio.to_thread(bench.must, "setup", "--site", "--yes")
    await until(lambda: any((bench.scratch / "site").rglob("compare.html")), SLOW_SECONDS)
    await charts_and_uploads(discord, pairs)
    await until((bench.scratch / "site/club-1/index.html").exists, SLOW_SECONDS)
    await until(lambda: not is_writing(pid), SLOW_SECONDS)
    await charts_and_uploads(discord, pairs)
    assert "Saved" in await discord.upload(SERVER, as_csv(HEADINGS, *NEW_RACE))
    await until(lambda: is_writing(pid))
    await until(lambda: not is_writing(pid), SLOW_SECONDS)


async def main(bench):
    load.add_club(bench, SERVER)
    for course in load.COURSES:  # so that the season is well under way, whatever today is
        bench.must("courses", "set", course, "--season-start", (yesterday().month + 5) % 12 + 1)
    os.environ |= {"FLEETODDS_SITE_DIR": str(bench.scratch / "site"), "TEST_ROUND_SECONDS": "1"}
    if shutil.which("rclone"):
        os.environ["FLEETODDS_SITE_REMOTE"] = str(bench.scratch / "hotel")
    async with bench.serving([SERVER]) as (discord, bot):
        print(f"at the start: {weigh(bot.pid)}")
        load.make_posts_due(bench, [SERVER])
        print(f"posting and answering: {await peak_during(use_everything(discord), bot.pid)}")
        peak = await peak_during(race_night(bench, discord, bot.pid), bot.pid)
        print(f"with pages, charts and uploads at once: {peak}")
        await asyncio.sleep(REST_SECONDS)
        print(f"after an idle minute: {weigh(bot.pid)}")


if __name__ == "__main__":
    with bench(__doc__) as ready:
        asyncio.run(main(ready))
