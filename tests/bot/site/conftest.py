import asyncio
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from bot.service.admin import series
from bot.service.context import Context, Service
from bot.service.forecasts.when import When
from bot.service.site import addresses
from storage.database import Database
from tests.support.club import Clock, Club, weeks
from tests.support.web_pages import needed, write_pages

COURSE = "<i>Bay"
URL = "https://example.org/odds/"
LONG = "Kronprinsessemargrethesvedvarendemedvindsmaskine"
REGULARS = ["<script>", "../x", "=1+1", "Åse", "Ase", LONG]
LATE = "Latecomer"  # it has two finishes
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


class Site(NamedTuple):
    folder: Path
    context: Context

    @property
    def course(self):
        return self.context.results.courses[COURSE]

    @property
    def course_page(self):
        return addresses.course_page(self.course.id, 2026)

    def boat_page(self, boat):
        return addresses.boat_page(self.course, 2026, boat)

    def chooser_page(self, *boats):
        return addresses.chooser_page(self.course, 2026, *boats)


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


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    """One Chromium for all tests. Those that use it run in the session's event loop."""
    chromium = needed(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="session")
async def tab(browser):
    """A new visitor's. Its pages must log no error."""
    tab = await browser.new_page()
    errors = []
    tab.on("console", lambda message: errors.append(message.text))
    tab.on("pageerror", errors.append)
    yield tab
    await tab.close()
    assert errors == []


@pytest_asyncio.fixture(loop_scope="session")
async def own_club(tmp_path):
    """Like `club`, for a test that uses the browser. It is 4 June 2026."""
    async with Database.open(tmp_path / "own.db") as database:
        yield Club(Service(database, Clock("2026-06-04 12:00")))
