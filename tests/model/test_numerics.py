import numpy as np
import pytest
from scipy.optimize import minimize

from model import forecaster_for
from model.form import filters
from model.orders import SeasonOrder, blocks
from tests.model import oracles
from tests.support.simulation import draw_form_history


def test_form_is_a_laplace_step_for_each_race(monkeypatch):
    monkeypatch.setattr(filters, "SPREADS", (1.5,))
    history = [SeasonOrder(2025, [2, 0, 1]), SeasonOrder(2026, [3, (1, 2)])]
    history.append(SeasonOrder(2026, [0, 3, 2]))
    mean = np.zeros(5)
    covariance = 2.25 * np.eye(5)
    for (_, order), seasons_to_next in zip(history, [1, 0, 0], strict=True):
        precision = np.linalg.inv(covariance)

        def loss(s, mean=mean, precision=precision, order=order):
            upward = list(blocks(order))[::-1]
            return (s - mean) @ precision @ (s - mean) / 2 - oracles.log_chance_by_listing(
                upward, -s
            )

        peak = minimize(loss, mean, tol=1e-10).x
        curvature = oracles.differences(lambda s: oracles.differences(loss, s, 1e-4), peak, 1e-4)
        kept = filters.persistence(seasons_to_next)
        mean = kept * peak
        covariance = kept**2 * np.linalg.inv(curvature) + (1 - kept**2) * 2.25 * np.eye(5)
    fitted = forecaster_for("form").fit(history, 5, 2026)
    assert fitted.mean == pytest.approx(mean, abs=1e-4)
    assert fitted.covariance == pytest.approx(covariance, abs=1e-4)


@pytest.mark.parametrize("name", ["season", "form"])
def test_a_large_fleet_turned_upside_down_still_converges(name):
    order = list(range(150))
    races = [order] * 12 + [order[::-1], [0, tuple(order[1:-1]), 149], order[::-1]]
    belief = forecaster_for(name, 10).fit([SeasonOrder(2026, race) for race in races], 150, 2026)
    assert belief.mean[20] > belief.mean[130]


def test_forms_covariance_stays_sound_over_many_seasons():
    seasons = [year for year in range(2020, 2027) for _ in range(30)]
    history, _ = draw_form_history(seasons, 12, 8, np.random.default_rng(1))
    covariance = forecaster_for("form").fit(history, 12, 2026).covariance
    assert covariance == pytest.approx(covariance.T, abs=1e-12)
    assert np.linalg.eigvalsh(covariance).min() > 0
