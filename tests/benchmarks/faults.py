"""The long fault run: 200 kills of the real process, on ten databases."""

import asyncio
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.support.faults import fault_run


def twenty_kills(seed):
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(fault_run(Path(folder) / "x.db", 20, seed))


if __name__ == "__main__":
    with ProcessPoolExecutor(3) as pool:
        print(dict(sum(pool.map(twenty_kills, range(10)), Counter())))
