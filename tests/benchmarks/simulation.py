"""The CPU time, memory and sampling error of title chances, on simulated fleets."""

import resource
import time
from dataclasses import replace

import numpy as np

from model import forecaster_for
from model.forecaster import MODEL_NAMES
from model.memory import forget_everything
from model.orders import SeasonOrder
from model.records import SeriesRules
from model.series import RaceToScore, SeriesSoFar, certainties, chances, title_chances
from tests.support.simulation import draw_order

SIZES = [(16, 6, 12), (40, 30, 30), (100, 10, 40)]  # boats, races sailed, races left


def question(name, boats, sailed, left):
    random = np.random.default_rng(1)
    strengths = random.normal(0, 1, boats)
    orders = [draw_order(strengths, boats * 3 // 4, random) for _ in range(sailed)]
    rules = SeriesRules(sailed + left, tuple(range(4, sailed + left + 1, 4)))
    belief = forecaster_for(name).fit([SeasonOrder(2026, order) for order in orders], boats, 2026)
    return SeriesSoFar([RaceToScore(order) for order in orders], rules), belief, orders


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def sampling_error(asked, seeds=20):
    """The largest SD, between seeds, of any boat's chance of the title."""
    titles = []
    for chances.SEED in range(seeds):
        forget_everything()
        titles.append([chance.title for chance in title_chances(*asked).values()])
    return np.std(titles, axis=0, ddof=1).max()


if __name__ == "__main__":
    for boats, sailed, left in SIZES:
        print(f"{boats} boats, {sailed} races sailed, {left} left")
        for name in MODEL_NAMES:
            asked = question(name, boats, sailed, left)
            first = seconds(title_chances, *asked)
            again = seconds(title_chances, *asked)
            print(f"  {name}: {first:.2f} s, asked again {again * 1000:.1f} ms")
        guessed = replace(asked[0], rules=SeriesRules(), usual_length=sailed + left)
        print(f"  length and discards drawn: {seconds(title_chances, guessed, *asked[1:]):.2f} s")
        print(f"  certainties {seconds(certainties, asked[0]) * 1000:.0f} ms")
        print(f"  sampling error {sampling_error(asked) * 100:.2f} points")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
