import logging

import pytest

from tests.support.following import Follower
from tests.support.sites import stand_in


@pytest.fixture
async def site(clock):
    async with stand_in(clock) as site:
        yield site


@pytest.fixture
def club(service, site, clock, caplog):
    clock.set("2026-05-06 18:00")  # a Wednesday, the day of the weekly post
    yield Follower(service, site)
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
