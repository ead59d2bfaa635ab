import numpy as np
import pytest
from scipy.special import expit

import model
from model import forecaster_for
from model.evaluation import block_bootstrap, calibration, walk_forward
from model.forecaster import MODEL_NAMES
from model.form import filters
from model.orders import SeasonOrder
from model.pairs import head_to_head
from tests.support.simulation import coverage, draw_form_history


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_changing_a_later_race_never_changes_an_earlier_forecast(name):
    history, _ = draw_form_history([2025] * 6 + [2026] * 9, 8, 7, np.random.default_rng(3))
    # Race 11 is reversed, and a boat that nobody has seen wins the last.
    changed = [
        *history[:11],
        SeasonOrder(2026, history[11].order[::-1]),
        *history[12:14],
        SeasonOrder(2026, [8, *history[14].order]),
    ]
    first, second = (
        {
            s.index: s.forecast
            for s in walk_forward(races, boats, forecaster_for(name), {2025, 2026})
        }
        for races, boats in ((history, 8), (changed, 9))
    )
    assert {3, 10} <= first.keys()
    for index in (index for index in first if index < 11):
        assert second[index] == pytest.approx(first[index], abs=1e-12)
    assert sorted(1 - second[11]) == pytest.approx(sorted(first[11]), abs=1e-12)
    assert second[12] != pytest.approx(first[12], abs=1e-3)


@pytest.mark.parametrize("name", MODEL_NAMES)
@pytest.mark.parametrize("races", [4, 17])
def test_90_percent_intervals_cover_on_data_from_the_model(name, races):
    assert 0.85 <= coverage(name, races, fleets=80) <= 0.94


def test_form_with_one_spread_and_one_race_is_the_season_fit_from_last_place(monkeypatch):
    monkeypatch.setattr(filters, "SPREADS", (1.5,))
    monkeypatch.setattr(filters, "DRIFT", 0.0)
    mirrored = model.fit([[1, (0, 3), 2]], 5, prior_sd=1.5)
    fitted = forecaster_for("form").fit([SeasonOrder(2026, [2, (0, 3), 1])], 5, 2026)
    assert fitted.mean == pytest.approx(-mirrored.mean, abs=1e-7)
    assert fitted.covariance == pytest.approx(mirrored.covariance, abs=1e-7)


def test_form_fades_between_seasons_and_learns_that_a_fleet_is_even():
    steady = [SeasonOrder(2025, [0, 1, 2, 3])] * 8
    chances = [
        head_to_head(forecaster_for("form").fit(steady, 4, year), 0, 3).probability
        for year in (2025, 2026, 2036)
    ]
    assert chances[0] > chances[1] > chances[2] > 0.5
    random = np.random.default_rng(0)
    lottery = [random.permutation(10).tolist() for _ in range(15)]
    even = forecaster_for("form").fit([SeasonOrder(2025, order) for order in lottery], 10, 2025)
    assert expit(np.ptp(even.mean)) < 0.7
    assert np.ptp(even.mean) < np.ptp(model.fit(lottery, 10).mean)


def test_the_bootstrap_keeps_a_day_together():
    assert block_bootstrap([1, -1, 3, -3], list("aabb")) == (0, 0)
    assert block_bootstrap([1, -1, 3, -3], list("abcd"))[1] > 1


def test_calibration_counts_favourites():
    assert [band[3:] for band in calibration(np.array([0.75, 0.25, 0.71, 0.95]))] == [
        (2, 3),
        (1, 1),
    ]
