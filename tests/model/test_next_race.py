from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.form import FormBelief
from model.next_race import next_race_chances
from model.season import SeasonBelief
from model.turnout import turnout
from tests.model import oracles

MEAN = np.array([0.2, 1.4, -0.9, 0.0])
COVARIANCE = 0.25 * np.eye(4) + 0.1
TURNOUT = np.array([0.9, 0.3, 1.0, 0.55])


def wins_by_listing(belief, turnout):
    """Every set of finishers, and every order of each, over many draws of the strengths."""
    strengths = np.random.default_rng(1).multivariate_normal(MEAN, COVARIANCE, 100_000)
    wins = np.zeros(4)
    for comes in product([False, True], repeat=4):
        field = np.flatnonzero(comes)
        if len(field):
            places = oracles.places_by_listing(strengths[:, field], isinstance(belief, FormBelief))
            wins[field] += np.where(comes, turnout, 1 - turnout).prod() * places[:, 0]
    return wins / wins.sum()


@pytest.mark.parametrize("kind", [SeasonBelief, FormBelief])
@pytest.mark.parametrize("turnout", [TURNOUT, TURNOUT / 10])
def test_chances_agree_with_exact_enumeration(kind, turnout):
    belief = kind(MEAN, COVARIANCE)
    expected = wins_by_listing(belief, turnout)
    assert next_race_chances(belief, turnout) == pytest.approx(expected, abs=0.004)


@given(
    st.lists(st.sampled_from([0, 0.2, 0.7, 1]), min_size=4, max_size=4), st.permutations(range(4))
)
def test_chances_add_up_and_ignore_the_order_of_the_boats(turnout, shuffle):
    belief = SeasonBelief(MEAN, COVARIANCE)
    turnout = np.array(turnout, dtype=float)
    chances = next_race_chances(belief, turnout)
    assert chances.sum() == pytest.approx(1 if turnout.any() else 0)
    assert ((chances > 0) == (turnout > 0)).all()
    shuffled = next_race_chances(belief.of(shuffle), turnout[shuffle])
    assert shuffled == pytest.approx(chances[shuffle], abs=1e-12)


def test_turnout_halves_a_races_weight_after_eight_and_skips_races_with_no_finisher():
    chance = turnout([0, 1], [[0, 1], [], *[[1]] * 8]).chance
    weights = sum(0.5 ** (age / 8) for age in range(9))
    assert chance == pytest.approx([(0.5 + 0.5) / (weights + 1), (weights + 0.5) / (weights + 1)])
