import csv
import os
from itertools import groupby
from pathlib import Path

FOLDER = Path(os.environ.get("FLEETODDS_TEST_DATA") or Path(__file__).parents[3] / "shared/data")


def rows(name):
    with (FOLDER / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def nascar():
    """The drivers, and the races as orders of their indices."""
    table = rows("nascar/races.csv")
    drivers = sorted({row["driver"] for row in table})
    return drivers, [
        [drivers.index(row["driver"]) for row in race]
        for _, race in groupby(table, lambda row: row["race"])
    ]
