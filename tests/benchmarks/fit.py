"""`model.fit`, covariance included, against choix and openskill."""

import time
from functools import partial

import choix
import numpy as np
from openskill.models import PlackettLuce

import model
from tests.support import real_data
from tests.support.simulation import draw_order


def best_seconds(work):
    """CPU time."""
    times = []
    deadline = time.process_time() + 2
    while len(times) < 2 or time.process_time() < deadline:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def openskill_pass(races, boats):
    system = PlackettLuce()
    ratings = [system.rating() for _ in range(boats)]
    for order in races:
        for boat, (rating,) in zip(
            order, system.rate([[ratings[boat]] for boat in order]), strict=True
        ):
            ratings[boat] = rating


def simulated(boats, sizes):
    random = np.random.default_rng(1)
    strengths = random.normal(0, 1.3, boats)
    return [draw_order(strengths, size, random) for size in sizes], boats


if __name__ == "__main__":
    drivers, nascar = real_data.nascar()
    cases = {
        "16 boats, 17 races of about 10": simulated(16, [8, 9, 10, 11, 12] * 3 + [10, 10]),
        "NASCAR": (nascar, len(drivers)),
        "300 boats, 500 races of 50": simulated(300, [50] * 500),
    }
    for name, (races, boats) in cases.items():
        rivals = {
            "choix.ilsr_rankings": partial(choix.ilsr_rankings, boats, races, alpha=0.01),
            "openskill": partial(openskill_pass, races, boats),
        }
        if boats < 300:
            rivals["choix.opt_rankings"] = partial(choix.opt_rankings, boats, races, alpha=0.125)
        ours = best_seconds(partial(model.fit, races, boats))
        print(f"{name}: model.fit {ours * 1000:.2f} ms")
        for rival, work in rivals.items():
            theirs = best_seconds(work)
            print(f"  {rival} {theirs * 1000:.2f} ms, {theirs / ours:.1f} times as long")
