import os
import subprocess
import sys
from functools import partial

import psutil
import pytest

from bot.present import charts
from bot.workers import drawing
from bot.workers.drawing import Charts
from bot.workers.shares import Owner
from tests.support.discord_stand_in import until

OWNER = Owner(1)


def process_id():
    return str(os.getpid()).encode()


async def test_the_process_draws_what_the_caller_would():
    chart = partial(charts.counts, charts.Titles("Bay", "Finishes"), (("Ærø", 2), ("B", 4)), 3)
    assert await Charts().draw(OWNER, chart) == chart()


async def test_an_equal_chart_is_drawn_once():
    drawn = Charts()
    first, again, other = [await drawn.draw(OWNER, partial(os.urandom, n)) for n in (9, 9, 8)]
    assert first == again
    assert len(other) == 8


async def test_a_chart_that_fails_names_its_cause_and_spoils_no_other():
    before = await Charts().draw(OWNER, process_id)
    with pytest.raises(ChildProcessError, match="ZeroDivisionError"):
        await Charts().draw(OWNER, partial(divmod, 1, 0))
    assert await Charts().draw(OWNER, process_id) == before != process_id()


async def test_a_process_that_has_died_is_replaced():
    first = psutil.Process(int(await Charts().draw(OWNER, process_id)))
    first.kill()
    first.wait(10)
    assert int(await Charts().draw(OWNER, process_id)) != first.pid


async def test_an_idle_process_ends_and_the_next_chart_starts_another(monkeypatch):
    monkeypatch.setattr(drawing, "IDLE_SECONDS", 0.01)
    first = int(await Charts().draw(OWNER, process_id))
    await until(lambda: not psutil.pid_exists(first))
    monkeypatch.undo()
    assert int(await Charts().draw(OWNER, process_id)) != first


def test_the_process_ends_when_the_bot_is_killed():
    script = (
        "import asyncio, os; from bot.workers import drawing, shares;"
        "asyncio.run(drawing.Charts().draw(shares.Owner(1), os.getcwdb)); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", script], **pipes) as bot:
        bot.stdout.readline()
        children = psutil.Process(bot.pid).children()
        bot.kill()
    _, left = psutil.wait_procs(children, 10)
    assert children
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)
