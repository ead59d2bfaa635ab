import asyncio
from pathlib import Path
from typing import NamedTuple

import pytest

from bot.service.admin import series
from bot.service.context import Context, Service
from bot.service.forecasts.when import When
from storage.database import Database
from tests.support.club import Clock, Club, weeks
from tests.support.web_pages import write_pages

COURSE = "<i>Bay"
URL = "https://example.org/odds/"
LONG = "Kronprinsessemargrethesvedvarendemedvindsmaskine"
REGULARS = ["<script>", "../x", "=1+1", "Åse", "Ase", LONG]
LATE = "Latecomer"  # it has two finishes


class Site(NamedTuple):
    folder: Path
    context: Context


async def awkward_club(scratch):
    def order(*numbers):
        """To `weeks`, an equals sign is a tie."""
        return " ".join(REGULARS[number] for number in numbers).replace("=1+1", "FORMULA")

    this_year = [
        order(0, 1, 2, 3, 4, 5),
        order(1, 0, 3, 2, 5, 4),
        order(0, 2, 1, 4, 3, 5),
        f"{LATE} {order(2, 0, 1, 3, 4)} {LONG}:DNF",
        f"{order(1, 2, 0)} {LATE} {order(5, 3, 4)}",
    ]
    async with Database.open(scratch / "club.db") as database:
        club = Club(Service(database, Clock("2026-06-04 12:00")))
        last_year = weeks(order(3, 0), start="2025-05-07", course=COURSE)
        await club.load(last_year)
        await club.load(weeks(*this_year, course=COURSE).replace("FORMULA", "=1+1"))
        await series.change(await club.context(), None, When(), 8, "4")
        await club.set(club_name='"Tom & Jerry" <b>YC')
        await write_pages(club, scratch / "site", URL)
        return Site(scratch / "site", await club.context())


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The pages of a club with awkward names, five races into a series of eight."""
    return asyncio.run(awkward_club(tmp_path_factory.mktemp("awkward")))
