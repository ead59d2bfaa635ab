"""`fleetodds accuracy` at the large club. With --python, another version's, to compare."""

import os
from statistics import median

from tests.benchmarks.bench import bench


def processor_seconds():
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    with bench(__doc__, runs=5) as ready:
        ready.must("import", ready.file("large-club.csv"), "--yes")
        before = processor_seconds()
        seconds = median(ready.must("accuracy").seconds for _ in range(ready.options.runs))
        used = (processor_seconds() - before) / ready.options.runs
        print(f"median {seconds:.1f} s, with {used:.1f} s of processor time")
