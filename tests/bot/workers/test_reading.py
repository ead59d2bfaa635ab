import gzip

import psutil
import pytest

from bot.workers import reading
from bot.workers.child import Caps
from bot.workers.processes import Processes
from bot.workers.reading import caps_for, read_safely
from tests.bot.workers import misbehaving
from tests.support.club import refused, weeks


@pytest.fixture(autouse=True)
def own_readers(monkeypatch):
    monkeypatch.setattr(reading, "readers", Processes())
    yield
    reading.readers.stop_idle()


@pytest.mark.parametrize(
    ("reader", "seconds", "message"),
    [
        (misbehaving.abort, 10, "made the reading fail"),
        (misbehaving.fail, 10, "made the reading fail"),
        (misbehaving.ask_for_too_much, 10, "300 MB of memory"),
        (misbehaving.grow, 10, "300 MB of memory"),
        (misbehaving.spin, 0.1, "took longer"),
        (misbehaving.hang, 0.05, "took longer"),
    ],
)
def test_trouble_ends_only_that_reading(monkeypatch, reader, seconds, message):
    with monkeypatch.context() as patch, refused(message):
        patch.setattr(reading, "LEAST", Caps(seconds, reading.LEAST.memory))
        read_safely(reader, b"")
    assert read_safely(misbehaving.chatter, b"next") == b"next"


def test_a_worker_is_used_again_until_it_is_idle_or_gone():
    first = read_safely(misbehaving.own_id, b"")
    assert read_safely(misbehaving.own_id, b"") == first != psutil.Process().pid
    reading.readers.stop_idle(for_seconds=60)
    assert psutil.pid_exists(first)
    reading.readers.stop_idle()
    assert not psutil.pid_exists(first)
    assert read_safely(misbehaving.own_id, b"") != first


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
