import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm

import model
from model import posterior
from model.orders import blocks
from model.pairs import head_to_head
from tests.model import oracles
from tests.support import real_data


def test_the_mean_is_the_peak_and_the_covariance_its_curvature():
    races = [[3, (0, 2), 1], [0, 1, 2], [2, 3]]

    def loss(s):
        return s @ s / 8 - sum(oracles.log_chance_by_listing(order, s) for order in races)

    fitted = model.fit(races, 4)
    assert fitted.mean == pytest.approx(minimize(loss, np.zeros(4), tol=1e-10).x, abs=1e-5)
    curvature = oracles.differences(lambda s: oracles.differences(loss, s, 1e-4), fitted.mean, 1e-4)
    assert fitted.covariance == pytest.approx(np.linalg.inv(curvature), abs=1e-4)


def test_a_flat_prior_gives_the_published_nascar_values(data):
    drivers, races = real_data.nascar()
    strength = dict(zip(drivers, model.fit(races, len(drivers), prior_sd=1000).mean, strict=True))
    for row in real_data.rows("nascar/published.csv"):
        assert strength[row["driver"]] - strength["Austin Cameron"] == pytest.approx(
            float(row["log_worth"]), abs=0.006
        )


@given(oracles.races, st.permutations(range(6)))
def test_race_order_and_numbering_change_nothing(races, number):
    renumbered = [
        [tuple(number[boat] for boat in block) for block in blocks(order)]
        for order in reversed(races)
    ]
    plain, shuffled = model.fit(races, 6), model.fit(renumbered, 6).of(number)
    assert shuffled.mean == pytest.approx(plain.mean, abs=1e-6)
    assert shuffled.covariance == pytest.approx(plain.covariance, abs=1e-6)


def test_extreme_seasons_converge():
    assert (np.diff(model.fit([list(range(200))] * 40, 200, prior_sd=10).mean) < 0).all()
    tied = model.fit([[0, tuple(range(1, 299)), 299]] * 3, 300).mean
    assert tied[0] > tied[1] == pytest.approx(tied[298])


def test_non_convergence_raises(monkeypatch):
    monkeypatch.setattr(posterior, "MAX_STEPS", 1)
    with pytest.raises(posterior.NotConvergedError):
        model.fit([[0, 1]], 2)


def test_head_to_head_is_the_integral_over_the_difference():
    fitted = model.Posterior(np.array([1.0, 0.2]), np.array([[1.0, 0.4], [0.4, 0.7]]))
    lead = norm(0.8, np.sqrt(0.9))
    expected = quad(lambda x: expit(x) * lead.pdf(x), -20, 20)[0], *expit(lead.ppf([0.05, 0.95]))
    assert tuple(head_to_head(fitted, 0, 1)) == pytest.approx(expected, abs=1e-8)
