"""`fleetodds odds`, from start to exit. startup.py [OTHER], where that is another `fleetodds`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support import real_data

RUNS = 11


def seconds(program, database, *arguments):
    environment = os.environ | {"FLEETODDS_DB": str(database)}
    if program in sys.argv[1:]:
        environment.pop("PYTHONPATH", None)  # it must import its own code
    began = time.perf_counter()
    subprocess.run([program, *arguments], env=environment, capture_output=True, check=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    programs = [str(Path(sys.executable).with_name("fleetodds")), *sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        databases = {program: Path(folder, f"{n}.db") for n, program in enumerate(programs)}
        times = {program: [] for program in programs}
        for program, database in databases.items():
            seconds(program, database, "import", real_data.FOLDER / "club/results.csv", "--yes")
        for _ in range(RUNS):  # in turns, so that a busy machine slows them alike
            for program, database in databases.items():
                times[program].append(seconds(program, database, "odds", "Casper", "Christian"))
    for program, taken in times.items():
        print(f"{program}: best {min(taken):.2f} s, median {median(taken):.2f} s")
