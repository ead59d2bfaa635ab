from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import model
from model import forecaster_for
from model.evaluation import walk_forward
from model.forecaster import MODEL_NAMES
from model.form import filters
from model.memory import OVERHEAD, Memory, forget_everything
from model.orders import SeasonOrder, blocks
from model.season import fitting
from tests.support.simulation import draw_form_history

HISTORY, _ = draw_form_history([2025] * 7 + [2026] * 8, 8, 6, np.random.default_rng(5))
HISTORY[3] = SeasonOrder(2025, [4, (1, 0), 2])
HISTORY[9] = SeasonOrder(2026, [])
HISTORY[10] = SeasonOrder(2026, [3])
# A new boat whose name sorts first moves every other boat's number.
RELOADED = [
    *(
        SeasonOrder(season, [tuple(boat + 1 for boat in block) for block in blocks(order)])
        for season, order in HISTORY
    ),
    SeasonOrder(2026, [3, 0, 5, 1]),
]


def assert_same(belief, other):
    assert belief.mean == pytest.approx(other.mean, abs=1e-9)
    assert belief.covariance == pytest.approx(other.covariance, abs=1e-9)


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_a_walk_equals_a_cold_fit_after_each_race(name):
    forecaster = forecaster_for(name)
    forecaster.fit(HISTORY, 8, 2026)
    walked = list(forecaster.walk(RELOADED, 9, 2026))
    assert len(walked) == 10
    for sailed, belief in enumerate(walked):
        forget_everything()
        assert_same(belief, forecaster.fit(RELOADED[: 7 + sailed], 9, 2026))


def test_the_season_forecaster_equals_the_plain_fit():
    plain = model.fit([order for season, order in RELOADED if season == 2025], 9)
    remembered = forecaster_for().fit(RELOADED, 9, 2025)
    assert remembered.mean == pytest.approx(plain.mean, abs=1e-6)
    assert remembered.covariance == pytest.approx(plain.covariance, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "module", "step"), [("season", fitting, "laplace"), ("form", filters, "observe")]
)
def test_a_new_race_with_a_new_boat_costs_one_step(name, module, step, monkeypatch):
    def ask(history, boats):
        list(walk_forward(history, boats, forecaster_for(name), {2025, 2026}))
        forecaster_for(name).fit(history, boats, 2026)

    def counted(*arguments):
        steps.append(arguments)
        return uncounted(*arguments)

    ask(HISTORY, 8)
    steps = []
    uncounted = getattr(module, step)
    monkeypatch.setattr(module, step, counted)
    ask(RELOADED, 9)
    assert len(steps) == 1


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_a_corrected_race_is_noticed(name):
    corrected = [*HISTORY[:8], SeasonOrder(2026, HISTORY[8].order[::-1]), *HISTORY[9:]]
    before = forecaster_for(name).fit(HISTORY, 8, 2026)
    after = forecaster_for(name).fit(corrected, 8, 2026)
    forget_everything()
    assert_same(after, forecaster_for(name).fit(corrected, 8, 2026))
    assert after.mean != pytest.approx(before.mean, abs=1e-3)


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_threads_get_the_same_answers(name):
    def fit(races):
        return forecaster_for(name).fit(HISTORY[:races], 8, 2026)

    questions = list(range(len(HISTORY))) * 3
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(fit, questions))
    for races, answer in zip(questions, answers, strict=True):
        forget_everything()
        assert_same(answer, fit(races))


def test_memory_forgets_what_was_used_longest_ago():
    memory = Memory(2 * (OVERHEAD + 1), len)
    memory.remember(b"a", "A")
    memory.remember(b"b", "B")
    memory.recall(b"a")
    memory.remember(b"c", "C")
    memory.remember(b"d", "too large" * OVERHEAD)
    assert [memory.recall(key) for key in (b"a", b"b", b"c", b"d")] == ["A", None, "C", None]
