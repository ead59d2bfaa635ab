import numpy as np
import pytest
from hypothesis import given
from scipy.special import gammaln

from model import likelihood
from model.likelihood import Likelihood, stacked_terms
from tests.model import oracles


@given(oracles.races, oracles.strengths)
def test_ties_equal_the_sum_over_listed_orders(races, strengths):
    expected = sum(oracles.log_chance_by_listing(order, strengths) for order in races)
    assert Likelihood(races, 6)(strengths).value == pytest.approx(expected, abs=1e-9)


@given(oracles.races, oracles.strengths)
def test_derivatives_match_finite_differences(races, strengths):
    terms = Likelihood(races, 6)
    at = terms(strengths)
    assert at.gradient == pytest.approx(
        oracles.differences(lambda s: terms(s).value, strengths), abs=1e-6
    )
    assert at.hessian == pytest.approx(
        oracles.differences(lambda s: terms(s).gradient, strengths), abs=1e-6
    )
    assert np.linalg.eigvalsh(at.hessian).max() < 1e-9


@pytest.mark.parametrize("tied", [2, 30, 250, 499])
def test_a_tie_of_any_size_among_equals_is_one_subset_of_the_fleet(tied):
    order = [tuple(range(tied)), tuple(range(tied, 500))]
    one_subset = gammaln(tied + 1) + gammaln(501 - tied) - gammaln(501)
    assert Likelihood([order], 500)(np.zeros(500)).value == pytest.approx(one_subset, abs=1e-8)


def test_batching_changes_nothing(monkeypatch):
    races, strengths = [[0, (1, 2), 3], [3, 1], [(2, 0), 1]], np.array([0.3, -1, 2, 0])
    whole = Likelihood(races, 4)(strengths)
    monkeypatch.setattr(likelihood, "MAX_BATCH_CELLS", 1)
    for together, apart in zip(whole, Likelihood(races, 4)(strengths), strict=True):
        assert together == pytest.approx(apart)


@pytest.mark.parametrize("order", [[0, 0], [0, 3], [-1, 0], [0, (1, 0)]])
def test_impossible_orders_are_refused(order):
    with pytest.raises(ValueError, match="boat"):
        Likelihood([order], 3)


def test_a_stack_of_strengths_gives_the_terms_of_each_row():
    strengths = np.random.default_rng(3).normal(size=(4, 7))
    likelihood = Likelihood([list(range(7))], 7)
    for row, *stacked in zip(strengths, *stacked_terms(strengths), strict=True):
        for ours, expected in zip(stacked, likelihood(row), strict=True):
            assert ours == pytest.approx(expected, abs=1e-12)
