from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import beta, ndtr

from model import forecaster_for
from model.forecaster import MODEL_NAMES
from model.form import FormBelief
from model.memory import forget_everything
from model.orders import SeasonOrder
from model.records import SeriesRules
from model.season import SeasonBelief
from model.series import (
    PastForecast,
    RaceToScore,
    SeriesSoFar,
    Supposition,
    TitleChance,
    certainties,
    score_title_forecasts,
    standings,
    title_chances,
)
from model.series.evaluation import GAP_SCALE
from model.series.sheet import PointsSheet, final_ranks
from tests.model import oracles
from tests.support import dublin

SAILED = [RaceToScore([0, 1, 2]), RaceToScore([1, 2], {0: "DNF"}), RaceToScore([2, 0])]
ORDERS = [race.order for race in SAILED]
MEAN = np.array([0.6, 0.0, -0.4])
COVARIANCE = np.array([[0.8, 0.2, 0], [0.2, 0.5, 0.1], [0, 0.1, 0.6]])


def every_race(boats):
    return [order for size in range(boats + 1) for order in permutations(range(boats), size)]


def with_retirements(order):
    """Each way for the missing boats to be DNF or DNC."""
    missing = [boat for boat in range(3) if boat not in order]
    for size in range(len(missing) + 1):
        for retired in combinations(missing, size):
            yield RaceToScore(order, dict.fromkeys(retired, "DNF"))


def turnout_chance(boat, one, two):
    """From Beta moments, with streaks. Half of the misses in SAILED were DNF."""
    recency = 0.5 ** (np.array([2, 1, 0]) / 8)
    finishes = 0.5 + recency @ [boat in order for order in ORDERS]
    misses = 1 + recency.sum() - finishes

    def moment(*races):
        home = sum(boat in race.order for race in races)
        away = len(races) - home
        return beta(finishes + home, misses + away) / beta(finishes, misses) * 0.5**away

    alike = (boat in one.order, boat in one.codes) == (boat in two.order, boat in two.codes)
    return 0.35 * alike * moment(one) + 0.65 * moment(one, two)


def places_by_listing(series, belief, supposed=None):
    """Every ending of two races, with quadrature over the strengths and their drift."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(9)
    spread = np.linalg.cholesky(belief.covariance + 0.5**2 * np.eye(3))
    strengths = belief.mean + np.array(list(product(nodes, repeat=3))) @ spread.T
    weights = np.prod(list(product(weights, repeat=3)), axis=1)

    def drawn_in_turn(logs):
        worth = np.exp(logs)
        return (worth / worth[:, ::-1].cumsum(axis=1)[:, ::-1]).prod(axis=1)

    def order_chance(order):
        from_first = drawn_in_turn(strengths[:, order])
        if isinstance(belief, SeasonBelief):
            return from_first
        return (from_first + drawn_in_turn(-strengths[:, order[::-1]])) / 2

    places = np.zeros((3, 3))
    for first, second in product(every_race(3), repeat=2):
        if supposed and not supposed(first):
            continue
        chance = (weights * order_chance(first) * order_chance(second)).sum()
        for one, two in product(*map(with_retirements, (first, second))):
            turnout = np.prod([turnout_chance(boat, one, two) for boat in range(3)])
            for row in standings(replace(series, races=[*SAILED, one, two])):
                places[row.boat, row.rank - 1] += chance * turnout
    return places / places.sum(axis=1, keepdims=True)


def places_of(chances):
    return np.array([chances[boat].places for boat in sorted(chances)])


@pytest.mark.parametrize("non_finishers", ["entries", "starters"])
@pytest.mark.parametrize("kind", [SeasonBelief, FormBelief])
def test_two_races_left_agree_with_exact_enumeration(kind, non_finishers):
    series = SeriesSoFar(SAILED, SeriesRules(5, (5,), non_finishers))
    belief = kind(MEAN, COVARIANCE)
    found = places_of(title_chances(series, belief, ORDERS, draws=200_000))
    assert found == pytest.approx(places_by_listing(series, belief), abs=0.004)


@pytest.mark.parametrize("kind", [SeasonBelief, FormBelief])
def test_supposing_the_next_race_agrees_with_exact_enumeration(kind):
    series = SeriesSoFar(SAILED, SeriesRules(5, (5,)))
    belief = kind(MEAN, COVARIANCE)
    ashore = title_chances(series, belief, ORDERS, Supposition(ashore={1}))
    expected = places_by_listing(series, belief, lambda order: 1 not in order)
    assert places_of(ashore) == pytest.approx(expected, abs=0.01)

    said = title_chances(series, belief, ORDERS, Supposition(sailing={0}, ashore={2}))
    expected = places_by_listing(series, belief, lambda order: 0 in order and 2 not in order)
    assert places_of(said) == pytest.approx(expected, abs=0.01)

    # What a win says about strengths and turnout is matched in the mean alone.
    wins = title_chances(series, belief, ORDERS, Supposition(winner=1))
    expected = places_by_listing(series, belief, lambda order: order[:1] == (1,))
    assert wins[1].title == pytest.approx(expected[1, 0], abs=0.03)
    assert wins[1].title > title_chances(series, belief, ORDERS)[1].title > ashore[1].title


def test_an_unknown_length_mixes_the_chances_of_each_length():
    def chances(races, usual=None):
        series = SeriesSoFar(SAILED, SeriesRules(races, (5,)), usual_length=usual)
        return places_of(title_chances(series, SeasonBelief(MEAN, COVARIANCE), ORDERS))

    # Around 4 races: at most 4, since one more is always sailed, then 5, 6, and 7 at two SDs.
    at_most = ndtr(np.log(np.array([4.5, 5.5, 6.5]) / 4) / 0.25)
    shares = np.diff([0, *at_most, 1])
    expected = sum(share * chances(races) for races, share in enumerate(shares, start=4))
    assert chances(None, usual=4) == pytest.approx(expected, abs=0.01)
    assert chances(None, usual=4) != pytest.approx(chances(4), abs=0.02)


@pytest.mark.parametrize(("published", "most"), [(None, 2), (0, 1)])
def test_unknown_discards_mix_the_chances_of_each_number(published, most):
    everyone = [[0, 1, 2]] * 200  # so that no race is lost for want of a finisher

    def chances(steps):
        series = SeriesSoFar(SAILED, SeriesRules(6, steps), published)
        return places_of(title_chances(series, SeasonBelief(MEAN, COVARIANCE), everyone))

    expected = np.mean([chances((4,) * count) for count in range(most + 1)], axis=0)
    assert chances(None) == pytest.approx(expected, abs=0.01)
    assert chances(None) != pytest.approx(chances(()), abs=0.02)


def test_with_no_races_left_the_chances_are_the_table():
    series = SeriesSoFar([RaceToScore([2, 0, 1]), RaceToScore([0, 2, 1])], SeriesRules(2))
    chances = title_chances(series, SeasonBelief(MEAN, COVARIANCE), [])
    assert places_of(chances).tolist() == [[1, 0, 0], [0, 0, 1], [0, 1, 0]]
    assert (chances[2].top_three, chances[2].likely_places) == (1, (2, 2))
    assert certainties(series) == ({0}, {1, 2})


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_the_answer_is_the_same_each_time_and_under_any_numbering(name):
    def chances(number):
        forget_everything()
        orders = [[number[boat] for boat in order] for order in ORDERS]
        absent = {number[3]: "DNC", number[4]: "DNC"}
        series = SeriesSoFar([RaceToScore(order, absent) for order in orders], SeriesRules(9, (4,)))
        belief = forecaster_for(name).fit([SeasonOrder(2026, order) for order in orders], 6, 2026)
        found = title_chances(series, belief, orders, draws=2000)
        return [found[boat].places.tolist() for boat in number]

    assert chances([0, 1, 2, 3, 4]) == chances([0, 1, 2, 3, 4]) == chances([5, 2, 0, 4, 1])


@pytest.mark.parametrize(
    ("series", "supposed", "reason"),
    [
        (SeriesSoFar(SAILED), Supposition(), "length"),
        (SeriesSoFar(SAILED, SeriesRules(5), high_points=True), Supposition(), "high-point"),
        (SeriesSoFar(SAILED, SeriesRules(5)), Supposition(winner=7), "not entered"),
    ],
)
def test_questions_with_no_answer_are_refused(series, supposed, reason):
    with pytest.raises(ValueError, match=reason):
        title_chances(series, SeasonBelief(MEAN, COVARIANCE), ORDERS, supposed)


@st.composite
def awkward_series(draw, boats, left):
    """With ties, codes, averages, blanks and published points."""
    everyone = st.integers(0, boats - 1)
    races = [RaceToScore(list(range(boats)))]
    for order in draw(st.lists(oracles.orders(boats), max_size=6)):
        codes = st.sampled_from(["DNF", "DNE", "RDG", "SCP"])
        points = st.sampled_from([None, 0.75, 1.1, 2, 2.2, 9])
        codes = draw(st.dictionaries(everyone, codes, max_size=2))
        races.append(RaceToScore(order, codes, draw(st.dictionaries(everyone, points, max_size=1))))
    thresholds = tuple(draw(st.lists(st.integers(2, 8), max_size=3)))
    non_finishers = draw(st.sampled_from(["entries", "starters"]))
    return SeriesSoFar(races, SeriesRules(len(races) + left, thresholds, non_finishers))


@settings(max_examples=150)
@given(awkward_series(boats=4, left=2), st.randoms(use_true_random=True))
def test_scoring_many_endings_at_once_equals_the_table(series, random):
    endings = [random.choices(every_race(4), k=2) for _ in range(12)]
    tables = [
        sorted(standings(replace(series, races=[*series.races, *map(RaceToScore, ending)])))
        for ending in endings
    ]
    to_come = [[[s.points or 0 for s in row.scores[-2:]] for row in rows] for rows in tables]
    discards = [series.discards_after(sum(map(bool, ending))) for ending in endings]
    ranks = final_ranks(PointsSheet.of(series), np.array(to_come, dtype=float), np.array(discards))
    assert ranks.tolist() == [[row.rank for row in rows] for rows in tables]


@settings(max_examples=100)
@given(awkward_series(boats=3, left=1))
def test_no_ending_contradicts_a_certainty(series):
    has_won, cannot_win = certainties(series)
    for order in every_race(4):  # a late entry may come, and the race may be abandoned
        rows = standings(replace(series, races=[*series.races, RaceToScore(order)]))
        champions = {row.boat for row in rows if row.rank == 1}
        assert has_won <= champions
        assert not cannot_win & champions


@given(awkward_series(boats=3, left=1))
def test_with_discards_in_doubt_only_what_holds_for_each_number_is_certain(series):
    each = [
        certainties(
            replace(series, discards=None, rules=replace(series.rules, discards_from=steps))
        )
        for steps in ((), (0,), (0, 0))
    ]
    common = [frozenset.intersection(*claims) for claims in zip(*each, strict=True)]
    assert list(certainties(series, range(3))) == common


def test_a_title_is_certain_only_once_the_leader_can_stay_ashore():
    def after(races):
        return certainties(SeriesSoFar([RaceToScore([0, 1, 2])] * races, SeriesRules(8, (4, 8))))

    assert after(2) == (set(), set())
    assert after(5).has_won == set()
    assert after(6) == ({0}, {1, 2})


@pytest.mark.parametrize(
    ("races", "titles"),
    [([], []), ([RaceToScore([1])], [1]), ([RaceToScore([], {0: "DNF", 2: "DNF"})], [0.5, 0.5])],
)
def test_a_series_that_has_barely_begun(races, titles):
    series = SeriesSoFar(races, SeriesRules(12, (1, 4)))
    chances = title_chances(series, SeasonBelief(np.zeros(3), np.eye(3)), [], draws=4000)
    assert [chance.title for chance in chances.values()] == pytest.approx(titles, abs=0.03)
    assert certainties(series) == (set(), set())


def test_title_forecasts_are_scored_as_worked_by_hand():
    chances = {0: TitleChance(np.array([0.95, 0.05])), 1: TitleChance(np.array([0.05, 0.95]))}
    then = standings(SeriesSoFar([RaceToScore([0, 1])]))
    late_entry_won = standings(SeriesSoFar([RaceToScore([2, 1, 0])]))
    scores = score_title_forecasts(
        [PastForecast(chances, then, then), PastForecast(chances, then, late_entry_won)]
    )
    brier = (2 * 0.05**2 + (0.95**2 + 0.05**2 + 1)) / 2
    second = 1 / (1 + np.exp(1 / GAP_SCALE))  # one point behind
    gap_brier = (2 * second**2 + ((1 - second) ** 2 + second**2 + 1)) / 2
    assert scores == pytest.approx((2, brier, 1, gap_brier, 0.95, 0.5, 0.75))


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_title_chances_beat_the_leader_wins_on_dublin(data, name):
    past = [forecast for _, forecast in dublin.title_forecasts(forecaster_for(name), draws=500)]
    scores = score_title_forecasts(past)
    assert (scores.forecasts, round(scores.leader_brier, 3)) == (243, 0.626)
    assert scores.brier <= scores.leader_brier * 2 / 3
    assert abs(scores.favourite_chance - scores.favourite_won) <= 0.07
    assert scores.places_covered >= 0.8
