import numpy as np
import pytest

from model import forecaster_for
from model.evaluation import walk_forward
from model.orders import SeasonOrder
from model.scored_pairs import log_loss
from model.season import lottery
from tests.support import dublin
from tests.support.simulation import draw_order

DEFAULT = forecaster_for()
WIDE = forecaster_for("season", 2.0)
NARROW = forecaster_for("season", 0.5)


def fleet(spread, seed, races=12, boats=8):
    random = np.random.default_rng(seed)
    strengths = random.normal(0, spread, boats)
    return [
        SeasonOrder(year, draw_order(strengths, boats - 1, random))
        for year in (2024, 2025, 2026)
        for _ in range(races)
    ]


def losses(history, boats, forecaster, seasons=range(3000)):
    scored = walk_forward(history, boats, forecaster, seasons)
    return {race.index: log_loss(race.forecast) for race in scored}


@pytest.mark.parametrize("spread", [0, 0.3, 0.5, 0.7, 1])
def test_each_race_gets_the_prior_that_the_races_before_it_call_for(spread):
    history = fleet(spread, seed=1)
    wide = losses(history, 8, WIDE)
    narrow = losses(history, 8, NARROW)
    for index, loss in losses(history, 8, DEFAULT).items():
        earlier = [wide[race] for race in wide if race < index]
        is_lottery = len(earlier) >= 15 and np.mean(earlier) > np.log(2)
        assert loss == pytest.approx((narrow if is_lottery else wide)[index], abs=1e-9)


def test_a_prior_that_someone_set_is_never_changed():
    history = fleet(0, seed=1)
    assert DEFAULT.has_narrowed(history, 2027)
    assert not DEFAULT.has_narrowed(history, 2024)
    assert not WIDE.has_narrowed(history, 2027)
    assert DEFAULT.fit(history, 8, 2027).covariance == pytest.approx(0.25 * np.eye(8))
    assert WIDE.fit(history, 8, 2027).covariance == pytest.approx(4 * np.eye(8))


def test_a_fleet_with_a_pecking_order_is_cleared_without_a_fit(monkeypatch):
    monkeypatch.setattr(lottery, "fit_after", None)
    assert not DEFAULT.has_narrowed(fleet(2, seed=1), 2027)


def test_only_dublins_echo_fleet_moves(data):
    for name, (history, _, boats) in dublin.courses().items():
        default = losses(history, boats, DEFAULT, dublin.SEASONS)
        if name == "Cruisers 3 ECHO":
            assert np.mean(list(default.values())) == pytest.approx(0.702, abs=0.0005)
        else:
            assert default == pytest.approx(losses(history, boats, WIDE, dublin.SEASONS), abs=1e-9)
