"""The web pages: the first club's whole site, and the large club's, whole and after one race.

The last is timed in the terminal, and then in the running bot while a small club asks questions.
Writing the large club's whole site first takes some minutes.
"""

import asyncio
import datetime as dt
import os
import time

from tests.benchmarks import bench as benches
from tests.benchmarks import large_club, load, neighbours
from tests.benchmarks.inputs import HEADINGS, LAST_SEASON, as_csv
from tests.support import real_data

benches.GIVE_UP_SECONDS = 3600


def write_site(bench, name, folder, *options):
    began = time.time()
    run = bench.must("site", folder, *options)
    front_page = (folder / "index.html").stat().st_mtime - began
    pages = [path.stat().st_size for path in folder.rglob("*.html")]
    print(
        f"{name}: {run.seconds:.1f} s, {run.megabytes:.0f} MB;",
        f"the front page after {front_page:.1f} s;",
        f"{len(pages)} pages, the largest {max(pages) / 1000:.0f} kB",
    )


def add_race(bench, number):
    race = bench.scratch / "race.csv"
    start = f"F0,{dt.date(LAST_SEASON, 9, 1) + dt.timedelta(days=number - 60)},R{number}"
    boats = large_club.boats_of(0)[:: 1 if number % 2 else -1]
    race.write_bytes(as_csv(HEADINGS, *(f"{start},{b},{n}" for n, b in enumerate(boats, 1))))
    bench.must("import", race, "--yes", "--server", large_club.SERVER)


def in_the_bot(bench, folder):
    """With a round each second. In earnest, a change waits up to 20 s for the next."""

    async def change_and_wait(discord):
        await asyncio.to_thread(add_race, bench, 62)
        saved = time.perf_counter()
        while "R62" not in (folder / "index.html").read_text("utf-8"):
            await asyncio.sleep(0.1)
        print(f"in the bot, from the save to the front page: {time.perf_counter() - saved:.1f} s")

    return change_and_wait


async def main(bench):
    if real_data.FOLDER.is_dir():
        bench.must("import", real_data.FOLDER / "club/results.csv", "--yes")
        write_site(bench, "the first club", bench.scratch / "first")
        bench.start_afresh()

    large_club.prepare(bench)
    folder = bench.scratch / "site/club-1"
    write_site(bench, "the large club", folder)
    add_race(bench, 61)
    write_site(bench, "after one race, start-up and loading included", folder)

    bench.must("setup", "--site", "--channel", 0)
    load.add_club(bench, neighbours.SMALL)
    os.environ |= {"FLEETODDS_SITE_DIR": str(folder.parent), "TEST_ROUND_SECONDS": "1"}
    burden = in_the_bot(bench, folder)
    # A cold club is hidden from the bot at first, which would take its pages down.
    await neighbours.meanwhile(bench, "a small club's answers", burden, cold=None)


if __name__ == "__main__":
    with benches.bench(__doc__) as ready:
        asyncio.run(main(ready))
