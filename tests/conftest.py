import os
import pickle

import pytest
from hypothesis import HealthCheck, Phase, settings
from threadpoolctl import threadpool_limits

from bot.service.context import Service
from bot.text import UserError
from bot.workers import reading
from bot.workers.child import Outcome
from storage.database import Database
from tests.support import real_data
from tests.support.club import Clock, Club

threadpool_limits(1)
settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """Real results, which are not part of the repository."""
    if not real_data.FOLDER.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {real_data.FOLDER}")
    return real_data.FOLDER


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("FLEETODDS_DB", str(tmp_path / "club.db"))
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.delenv("FLEETODDS_LANGUAGE", raising=False)


def run_here(work, caps):
    """What `run_in_process` does, pickling included, but with no process and so no caps."""
    try:
        outcome = Outcome("answered", pickle.loads(pickle.dumps(work))())
    except UserError as error:
        outcome = Outcome("refused", error.text)
    return pickle.loads(pickle.dumps(outcome))


@pytest.fixture(scope="session", autouse=True)
def reading_here():
    """The suite reads thousands of files, and a process for each would take 0.3 s.

    tests/bot/workers and the tests of the real program read in processes.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "run_in_process", run_here)
        yield


@pytest.fixture
def clock():
    return Clock("2026-12-01 12:00")


@pytest.fixture
async def service(tmp_path, clock):
    async with Database.open(tmp_path / "club.db") as database:
        yield Service(database, clock)


@pytest.fixture
def club(service):
    return Club(service)


@pytest.fixture
async def real_club(club, data):
    await club.load(data / "club/results.csv")
    return club
