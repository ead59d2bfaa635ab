"""How much the database grows with forty weekly uploads of one page, which gains boats."""

import datetime as dt

import numpy as np

from tests.benchmarks.bench import bench
from tests.support.pages import series_page

WEEKS = 40
BOATS = 60  # in the end. A newcomer gets DNC in every earlier race, so each of those changes


def weekly_pages():
    dice = np.random.default_rng(18)
    races = {}
    for week in range(1, WEEKS + 1):
        day = dt.date(2025, 2, 12) + dt.timedelta(weeks=week)
        newcomer = BOATS - WEEKS + week
        order = [*dice.permutation(range(1, newcomer))[3:], newcomer]
        races[f"R{week} - {day:%d/%m/%Y}"] = {f"Boat {b}": n for n, b in enumerate(order, 1)}
        yield series_page("Wednesdays 2025", races)


def main(bench):
    file = bench.scratch / "wednesdays.html"
    for page in weekly_pages():
        file.write_text(page, "utf-8")
        last = bench.must("import", file, "--yes", "--course", "Bay")
    megabytes = bench.database.stat().st_size / 1e6
    print(f"{megabytes:.1f} MB after {WEEKS} uploads, of which the last took {last.seconds:.1f} s")


if __name__ == "__main__":
    with bench(__doc__) as ready:
        main(ready)
