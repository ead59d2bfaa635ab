"""The models' CPU time on a large club and a large fleet: from cold, and after one new race."""

import time

import numpy as np

from model import forecaster_for
from model.evaluation import walk_forward
from model.fleet import fleet_chances
from model.forecaster import MODEL_NAMES
from model.memory import forget_everything
from model.orders import SeasonOrder

YEAR = 2025


def course(seed, seasons, boats, starters, races=60):
    """Each season 15% of the fleet is replaced."""
    random = np.random.default_rng(seed)
    newcomers = int(boats * 0.15)
    strengths = random.normal(0, 1, boats + newcomers * (seasons - 1))
    history = []
    for season in range(seasons):
        for _ in range(races):
            field = season * newcomers + random.choice(boats, starters, replace=False)
            showing = strengths[field] + random.normal(0, 1, starters)
            order = field[np.argsort(-showing)].tolist()
            history.append(SeasonOrder(YEAR + 1 - seasons + season, order))
    return history, len(strengths)


def fleet_odds(forecaster, history, boats):
    fleet_chances(forecaster.fit(history, boats, YEAR).of(range(boats - 40, boats)))


def one_pair(forecaster, history, boats):
    forecaster.fit(history, boats, YEAR).ahead(boats - 1, boats - 2)


def pair_history(forecaster, history, boats):
    for belief in forecaster.walk(history, boats, YEAR):
        belief.ahead(boats - 1, boats - 2)


def scores(forecaster, history, boats):
    list(walk_forward(history, boats, forecaster, {YEAR}))


def report(title, work, names, courses):
    """The first course's last race is the new one."""
    (history, boats), *others = courses
    forget_everything()
    seconds = []
    for first in (history[:-1], history):
        start = time.process_time()
        for name in names:
            for races, count in [(first, boats), *others]:
                work(forecaster_for(name), races, count)
        seconds.append(time.process_time() - start)
    print(
        f"{title}, {' and '.join(names)}: {seconds[0]:.2f} s, after a new race {seconds[1]:.2f} s"
    )


if __name__ == "__main__":
    club = [course(seed, seasons=10, boats=40, starters=30) for seed in range(10)]
    fleet = [course(0, seasons=1, boats=500, starters=500)]
    for name in MODEL_NAMES:
        report("one pair", one_pair, [name], club[:1])
        report("fleet odds", fleet_odds, [name], club[:1])
        report("a pair's history", pair_history, [name], club[:1])
        report("one pair of 500 boats", one_pair, [name], fleet)
    report("last season's scores on 10 courses", scores, MODEL_NAMES, club)
