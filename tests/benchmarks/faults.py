"""The long fault run. Usage: python -m tests.benchmarks.faults [KILLS]"""

import asyncio
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.faults import fault_run

KILLS_PER_DATABASE = 20

if __name__ == "__main__":
    tally = Counter()
    for seed in range(int(sys.argv[1] if sys.argv[1:] else 200) // KILLS_PER_DATABASE):
        with tempfile.TemporaryDirectory() as folder:
            tally += asyncio.run(fault_run(Path(folder) / "x.db", KILLS_PER_DATABASE, seed))
        print(dict(tally), flush=True)
