import numpy as np
import pytest

from model.fleet import fleet_chances
from model.form import FormBelief
from model.pairs import head_to_head
from model.season import SeasonBelief
from tests.model import oracles

BELIEF = SeasonBelief(np.array([0.2, 1.4, -0.9, 0.0, 0.5]), 0.25 * np.eye(5) + 0.1)
BELIEFS = {False: BELIEF, True: FormBelief(BELIEF.mean, BELIEF.covariance)}


def places_by_listing(belief, is_form):
    draws = np.random.default_rng(1).multivariate_normal(belief.mean, belief.covariance, 40_000)
    return oracles.places_by_listing(draws, is_form)


@pytest.mark.parametrize("is_form", [False, True])
def test_place_chances_agree_with_brute_force(is_form):
    expected, chances = places_by_listing(BELIEF, is_form), fleet_chances(BELIEFS[is_form])
    assert chances.win == pytest.approx(expected[:, 0], abs=0.002)
    assert chances.places == pytest.approx(expected, abs=0.008)
    assert chances.top(3) == pytest.approx(expected[:, :3].sum(axis=1), abs=0.008)
    assert (chances.low < chances.win).all()
    assert (chances.win < chances.high).all()
    best, worst = chances.likely_places(1)
    assert (
        expected[1, best - 1 : worst].sum() >= 0.8 > expected[1, best - 1 : worst - 1].sum() - 0.1
    )


@pytest.mark.parametrize("is_form", [False, True])
def test_fleet_odds_agree_with_pair_odds(is_form):
    pair = head_to_head(BELIEF, 1, 2)
    two = fleet_chances(BELIEFS[is_form].of([1, 2]))
    assert (two.win[0], two.low[0], two.high[0]) == pytest.approx(tuple(pair), abs=0.001)
    # A boat's expected place is one plus its chances of being behind each of the others.
    behind = 1 - head_to_head(BELIEF, np.arange(5)[:, None], np.arange(5)).probability
    assert fleet_chances(BELIEFS[is_form]).places @ np.arange(1, 6) == pytest.approx(
        behind.sum(axis=1) + 0.5, abs=0.02
    )


def test_the_order_of_the_boats_changes_nothing():
    shuffle = [3, 0, 4, 2, 1]
    assert fleet_chances(BELIEF.of(shuffle)).win == pytest.approx(
        fleet_chances(BELIEF).win[shuffle], abs=1e-12
    )


@pytest.mark.parametrize("is_form", [False, True])
def test_drawn_orders_agree_with_brute_force(is_form):
    belief = BELIEFS[is_form]
    random = np.random.default_rng(2)
    shape = (40_000, len(belief.mean))
    strengths = belief.strengths(random.standard_normal(shape))
    orders = np.argsort(-(strengths + belief.luck(random.standard_exponential(shape))), axis=1)
    places = (orders == np.arange(5)[:, None, None]).mean(axis=1)
    assert places == pytest.approx(places_by_listing(BELIEF, is_form), abs=0.01)
