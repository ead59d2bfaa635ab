"""The long fault run: kills of the real process, 25 to a database. faults.py [KILLS]"""

import asyncio
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.support.faults import COURSES, announcement_run, fault_run

AT_ONCE = 3  # on two cores, since each run waits part of the time


def one_database(kills, seed):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(fault_run(Path(folder) / "x.db", kills, seed))


def announcements(seed):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(announcement_run(Path(folder) / "x.db", courses=5, seed=seed))


if __name__ == "__main__":
    total = int(sys.argv[1]) if sys.argv[1:] else 1000
    shares = [min(len(COURSES), total - done) for done in range(0, total, len(COURSES))]
    began = time.perf_counter()
    with ProcessPoolExecutor(AT_ONCE) as pool:
        tally = sum(pool.map(one_database, shares, range(len(shares))), Counter())
    print(f"{total} kills in {time.perf_counter() - began:.0f} s: {dict(tally)}")
    with ProcessPoolExecutor(AT_ONCE) as pool:
        tally = sum(pool.map(announcements, range(3)), Counter())
    print(f"{tally.total()} kills at posts, finales and replies: {dict(tally)}")
