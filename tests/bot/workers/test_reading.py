import gzip

import psutil
import pytest

from bot.workers import reading
from bot.workers.child import Caps
from bot.workers.processes import run_in_process
from bot.workers.reading import caps_for, read_safely
from tests.bot.workers import misbehaving
from tests.support.club import refused, weeks


@pytest.fixture(autouse=True)
def real_processes(monkeypatch):
    monkeypatch.setattr(reading, "run_in_process", run_in_process)


@pytest.mark.parametrize(
    ("reader", "seconds", "message"),
    [
        (misbehaving.abort, 10, "made the reading fail"),
        (misbehaving.fail, 10, "made the reading fail"),
        (misbehaving.ask_for_too_much, 10, "300 MB of memory"),
        (misbehaving.grow, 10, "300 MB of memory"),
        (misbehaving.spin, 0.3, "took longer"),
        (misbehaving.hang, 0.25, "took longer"),
    ],
)
def test_trouble_ends_only_that_reading(monkeypatch, reader, seconds, message):
    with monkeypatch.context() as patch, refused(message):
        patch.setattr(reading, "LEAST", Caps(seconds, reading.LEAST.memory))
        read_safely(reader, b"")
    assert read_safely(misbehaving.chatter, b"next") == b"next"


def test_each_reading_has_a_process_that_ends_with_it():
    ids = [read_safely(misbehaving.own_id, b"") for _ in range(2)]
    assert len({*ids, psutil.Process().pid}) == 3
    assert not any(map(psutil.pid_exists, ids))


def test_large_content_goes_there_and_back():
    content = bytes(range(256)) * 20_000
    assert read_safely(misbehaving.chatter, content) == content


def test_a_worker_is_not_given_the_token(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    assert not read_safely(misbehaving.token, b"")


def test_a_packed_file_is_allowed_what_its_content_would_be():
    content = b"x" * 5_000_000
    assert caps_for(gzip.compress(content)) == caps_for(content) > caps_for(b"x")


async def test_an_upload_is_read_under_the_caps(club, monkeypatch):
    monkeypatch.setattr(reading, "LEAST", Caps(0.001, 10**9))
    with refused("file: Reading this file took longer"):
        await club.load(weeks("A B C"))
    assert not await club.races()


async def test_results_and_refusals_come_back_from_the_process(club):
    await club.load(weeks("A B C"))
    assert await club.orders() == ["A B C"]
    with refused("PDF"):
        await club.load(b"%PDF-1.7")
