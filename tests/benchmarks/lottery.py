"""What the lottery safeguard does on Dublin, and whether its short cut ever hides a lottery."""

import numpy as np

from model import forecaster_for
from model.evaluation import log_loss, walk_forward
from model.orders import SeasonOrder
from model.season import lottery
from tests.support import dublin
from tests.support.simulation import draw_order

COURSES = 500


def simulated_course(random):
    """From a lottery to an open fleet, with about 40 races in seasons of any length."""
    boats = random.choice([3, 4, 6, 10, 16])
    races = random.choice([6, 8, 12, 20])
    spread = random.uniform(0.2, 1.1)
    history = []
    for year in range(40 // races):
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
    lowest = np.inf
    for _ in range(COURSES):
        history, boats = simulated_course(random)
        scored = list(walk_forward(history, boats, forecaster_for("season", 2), range(40)))
        races = np.arange(1, len(scored) + 1)
        model = np.cumsum([log_loss(race.forecast) for race in scored]) / races
        records = np.cumsum([log_loss(race.baseline) for race in scored]) / races
        is_lottery = (races >= lottery.MIN_SCORED_RACES) & (model > lottery.COIN)
        lowest = records[is_lottery].min(initial=lowest)
    print(f"in a lottery, the pairs' records scored {lowest:.3f} at best")
    print(f"the short cut applies up to {lottery.PECKING_ORDER}")
