import datetime as dt

import choix
import numpy as np
import pytest

from bot.readers.matches import read_matches
from model.matches import Match, exchange, plain, rating, scoring
from model.scored_pairs import log_loss
from tests.model.oracles import differences
from tests.support import real_data

DAY = dt.date(2020, 1, 1)


@pytest.fixture(scope="module")
def rugby(data):
    return read_matches((data / "rugby/matches.csv").read_bytes())


def test_plain_strengths_agree_with_choix(rugby):
    strengths = plain.plain_strengths(rugby)
    sides = list(strengths)
    pairs = [
        (sides.index(w), sides.index(v))
        for w, v in plain.decided(rugby)
        if w in sides and v in sides
    ]
    assert list(strengths.values()) == pytest.approx(
        choix.ilsr_pairwise(len(sides), pairs, tol=1e-12, max_iter=1000), abs=1e-6
    )


def test_sides_outside_the_main_group_have_no_plain_strength():
    wins = ["AB", "BC", "CA", "DA", "CE", "EF", "FE"]
    assert set(plain.plain_strengths([Match(None, *pair, 1) for pair in wins])) == set("ABC")


def test_the_exchange_reproduces_world_rugby(data):
    examples = real_data.rows("rugby/exchange-examples.csv")
    assert len(examples) > 100
    for row in examples:
        match = Match(
            None,
            "H",
            "A",
            int(row["home_score"]) - int(row["away_score"]),
            row["neutral"] == "1",
            row["world_cup"] == "1",
        )
        after = exchange.final_ratings(
            [match], {"H": float(row["home_before"]), "A": float(row["away_before"])}
        )
        assert after == pytest.approx(
            {"H": float(row["home_after"]), "A": float(row["away_after"])}, abs=0.0131
        )


def test_walk_forward_log_loss_from_2012(rugby):
    default, prior_alone = (
        scoring.rating_forecasts(rugby, dt.date(2012, 1, 1), s)
        for s in (rating.DEFAULT, rating.PRIOR_ALONE)
    )
    assert len(default) == 297
    assert log_loss(prior_alone) == pytest.approx(0.460, abs=0.0005)
    assert log_loss(default) <= 0.445


def test_draw_and_home_derivatives_match_finite_differences():
    matches = [
        Match(DAY, "A", "B", 3),
        Match(DAY, "B", "C", 0),
        Match(DAY, "C", "A", -1, neutral=True),
    ]
    terms = rating.MatchLikelihood(matches, {"A": 0, "B": 1, "C": 2}, np.array([1, 0.5, 0.2]))
    point = np.array([0.4, -0.2, 1.0, 0.3, -1.0])
    assert terms(point).gradient == pytest.approx(
        differences(lambda p: terms(p).value, point), abs=1e-8
    )
    assert terms(point).hessian == pytest.approx(
        differences(lambda p: terms(p).gradient, point), abs=1e-8
    )


def test_fixture_chances_recover_home_advantage_and_draws():
    margins = [1] * 6 + [0] + [-1] * 3
    matches = [Match(DAY, *sides, margin) for sides in ("AB", "BA") for margin in margins] * 50
    fitted = rating.rate(matches, "AB", DAY)
    assert fitted.chances("A", "B") == pytest.approx((0.6, 0.1, 0.3), abs=0.005)
    win, _, loss = fitted.chances("A", "B", neutral=True)
    assert win == pytest.approx(loss)


def test_old_matches_weigh_less():
    matches = [Match(dt.date(2005, 1, 1), "A", "B", 1, True)] * 6 + [
        Match(DAY, "B", "A", 1, True)
    ] * 3
    assert (
        rating.rate(matches, "AB", DAY).strength("B")[0]
        > 0
        > rating.rate(matches, "AB", DAY, rating.PRIOR_ALONE).strength("B")[0]
    )
