"""What the lottery safeguard does on Dublin, and whether its short cut ever hides a lottery."""

import numpy as np

from model import forecaster_for
from model.evaluation import walk_forward
from model.orders import SeasonOrder
from model.scored_pairs import log_loss
from model.season import lottery
from tests.support import dublin
from tests.support.simulation import draw_order

COURSES = 500


def simulated_course(random):
    """From a lottery to an open fleet, with about 60 races in seasons of any length."""
    boats = random.choice([3, 4, 6, 10, 16])
    races = random.choice([6, 8, 12, 20])
    spread = random.uniform(0.2, 1.1)
    history = []
    for year in range(60 // races):
        strengths = random.normal(0, spread, boats)
        for starters in random.integers(boats // 2 + 1, boats + 1, races):
            history.append(SeasonOrder(year, draw_order(strengths, starters, random)))
    return history, boats


if __name__ == "__main__":
    for name, (history, _, boats) in dublin.courses().items():
        for forecaster in (forecaster_for("season", 2), forecaster_for()):
            scored = walk_forward(history, boats, forecaster, dublin.SEASONS)
            loss = np.mean([log_loss(race.forecast) for race in scored])
            print(f"{name}, {forecaster.label}: {loss:.6f}")

    random = np.random.default_rng(1)
    lotteries = 0
    missed = 0
    for _ in range(COURSES):
        history, boats = simulated_course(random)
        years = sorted({race.season for race in history})
        narrowed = [verdict for year in years for verdict in lottery.verdicts(history, year)[1:]]
        losses = []
        for race in walk_forward(history, boats, forecaster_for("season", 2), years):
            losses.append(log_loss(race.forecast))
            if len(losses) >= lottery.MIN_SCORED_RACES and np.mean(losses) > lottery.COIN:
                lotteries += 1
                missed += not narrowed[race.index]
    print(
        f"{COURSES} simulated courses: a lottery after {lotteries} races, {missed} of them missed"
    )
