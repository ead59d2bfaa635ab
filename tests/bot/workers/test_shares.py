import asyncio
import io
import operator
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.cli import progress as progress_line
from bot.workers.once import kept, once
from bot.workers.progress import step
from bot.workers.shares import Owner, Shares
from tests.support.club import ENGLISH
from tests.support.discord_stand_in import until


class Yard:
    """Work that goes on until it is let go."""

    def __init__(self, shares):
        self.shares = shares
        self.started = []
        self.gates = {}
        self.tasks = {}

    def ask(self, name, club, member):
        self.gates[name] = threading.Event()
        self.tasks[name] = asyncio.create_task(
            self.shares.run(Owner(club, member), lambda: self._work(name))
        )

    def _work(self, name):
        self.started.append(name)
        assert self.gates[name].wait(30)

    async def have_started(self, *names):
        await until(lambda: len(self.started) >= len(names))
        await asyncio.sleep(0.02)
        assert sorted(self.started) == sorted(names)


@pytest.fixture
async def yard():
    yard = Yard(Shares(threads=4, for_one_club=2))
    yield yard
    for gate in yard.gates.values():
        gate.set()
    await asyncio.gather(*yard.tasks.values(), return_exceptions=True)


async def test_a_member_has_one_thread_a_club_two_and_the_last_is_for_a_club_with_none(yard):
    for name, club, member in [
        ("ann", 1, 1), ("ann again", 1, 1), ("bo", 1, 2), ("cy", 1, 3), ("di", 2, 4), ("ed", 2, 5),
    ]:  # fmt: skip
        yard.ask(name, club, member)
    await yard.have_started("ann", "bo", "di")
    yard.ask("flo", 3, 6)
    await yard.have_started("ann", "bo", "di", "flo")


async def test_slow_work_lets_more_begin(yard):
    for club in range(5):
        yard.ask(club, club, 1)
    await yard.have_started(0, 1, 2, 3)


async def test_clubs_that_wait_take_turns():
    shares = Shares(threads=1, for_one_club=1)
    done = []
    asked = [1, 1, 1, 2, 2, 3]
    await asyncio.gather(*(shares.run(Owner(c), lambda c=c: done.append(c)) for c in asked))
    assert done == [1, 2, 3, 1, 2, 1]


async def test_work_that_is_given_up_keeps_its_turn_only_if_it_has_begun(yard):
    for name in ("first", "second", "third"):
        yard.ask(name, 1, 1)
    await yard.have_started("first")
    yard.tasks["first"].cancel()
    yard.tasks["second"].cancel()
    await yard.have_started("first")
    yard.gates["first"].set()
    await yard.have_started("first", "third")


def test_equal_questions_share_one_computation_and_others_do_not_wait():
    answer_of = kept(operator.call, 2)
    gate = threading.Event()
    done = []

    def slow():
        done.append("slow")
        assert gate.wait(30)
        return object()

    with ThreadPoolExecutor(4) as threads:
        answers = [threads.submit(answer_of, slow) for _ in range(4)]
        assert answer_of(lambda: 1) == 1
        gate.set()
    assert len({answer.result() for answer in answers}) == len(done) == 1


def test_only_the_latest_answers_are_kept_and_no_failure():
    divisors = iter([0, 1, 2, 3, 4])
    answer = kept(lambda key: 12 / next(divisors), 2)
    with pytest.raises(ZeroDivisionError):
        answer("a")
    assert [answer(key) for key in "abacab"] == [12, 6, 12, 4, 12, 3]


def test_one_instance_does_not_wait_for_another():
    both_are_in = threading.Barrier(2, timeout=30)

    class Course:
        @once
        def fit(self):
            return both_are_in.wait()

    courses = [Course(), Course()]
    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(lambda course: course.fit, courses * 2)) == [0, 0, 1, 1]


@pytest.mark.parametrize("is_terminal", [True, False])
async def test_progress_is_shown_only_on_a_terminal_and_then_wiped(monkeypatch, is_terminal):
    monkeypatch.setattr(progress_line, "TICK_SECONDS", 0.001)
    with io.StringIO() as screen:
        screen.isatty = lambda: is_terminal
        progress_line.ProgressLine(screen, lambda: ENGLISH).start()
        with step("progress.reading", name="big.csv"):
            await (until(screen.getvalue) if is_terminal else asyncio.sleep(0.05))
        shown = screen.getvalue()
    assert ("Reading big.csv… 0 s" in shown) == shown.endswith(" \r") == bool(shown) == is_terminal
