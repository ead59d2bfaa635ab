"""The pages in real Chromium, served from a subfolder on loopback."""

import re
import sys
from pathlib import Path
from urllib.parse import urldefrag

import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from bot.service.forecasts.finder import Asker
from bot.service.forecasts.odds import odds
from bot.service.forecasts.when import When
from tests.bot.site.conftest import LATE
from tests.support.club import ENGLISH, weeks
from tests.support.web_pages import needed, write_pages

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")  # from `make axe`
WIDTHS = (390, 1280)
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
CLASSES_USED = """[...new Set(Array.from(document.all, each => each.tagName + each.className))]
    .sort().join()"""
SERIOUS_FAULTS = """async () => (await axe.run()).violations
    .filter(fault => ["serious", "critical"].includes(fault.impact))
    .map(fault => [fault.id, fault.nodes[0].html])"""


pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def top(site, tab):
    """The site's address. The tab must ask for nothing outside it."""
    app = web.Application()
    app.router.add_static("/odds", site.folder)
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    async with TestServer(app) as server:
        top = str(server.make_url("/odds/"))
        yield top
    assert all(url.startswith(top) for url in requests)


async def at_each_width(tab):
    for width in WIDTHS:
        await tab.set_viewport_size({"width": width, "height": 800})
        yield width


async def test_every_link_leads_to_a_page_that_fits_and_can_be_read(site, top, tab):
    needed(AXE.exists(), AXE)
    waiting = [f"{top}index.html"]
    seen = set(waiting)
    anchors = {}
    kinds_checked = set()
    while waiting:
        url = waiting.pop()
        assert url.startswith(top)
        if url.endswith(".csv"):
            assert (await tab.request.get(url)).ok
            continue
        assert (await tab.goto(url)).ok
        if "opponent=" in url:
            await expect(tab.locator(".side")).to_have_count(2)
        kind = await tab.evaluate(CLASSES_USED)
        if kind not in kinds_checked:
            await tab.add_script_tag(path=AXE)
        async for width in at_each_width(tab):
            assert await tab.evaluate(OVERFLOW) == 0, (url, width)
            if kind not in kinds_checked:
                assert await tab.evaluate(SERIOUS_FAULTS) == [], (url, width)
        kinds_checked.add(kind)
        anchors[url] = await tab.locator("[id]").evaluate_all("all => all.map(each => each.id)")
        links = await tab.locator("a").evaluate_all("all => all.map(each => each.href)")
        waiting += {urldefrag(link).url for link in links} - {urldefrag(s).url for s in seen}
        seen.update(links)

    for url, anchor in map(urldefrag, seen):
        assert not anchor or anchor in anchors[url]
    written = {f"{top}{path.relative_to(site.folder)}" for path in site.folder.rglob("*.html")}
    assert written == {url.partition("?")[0] for url in anchors}


async def test_the_chooser_gives_a_pairs_odds_and_an_address_to_send(site, top, tab):
    def chances(boat, opponent):
        (pair,) = odds(site.context, boat, opponent, When(), Asker()).pairs
        ahead = pair.chance.probability
        return [ENGLISH.show(ahead, "chance"), ENGLISH.show(1 - ahead, "chance")]

    chooser = top + site.chooser_page()
    boat = tab.locator("[name=boat]")
    opponent = tab.get_by_label("Opponent")
    async for _ in at_each_width(tab):
        await tab.goto(chooser)
        await boat.select_option(label="<script>")
        await opponent.select_option(label="Åse")
        await expect(tab.locator(".side strong")).to_have_text(chances("<script>", "Åse"))
        await expect(tab.locator(".side a")).to_have_text(["<script>", "Åse"])
        assert tab.url == top + site.chooser_page("<script>", "Åse")
        await opponent.select_option(label=LATE)
        await expect(tab.locator("#answer")).to_contain_text("2 of 3 finishes")
        await opponent.select_option(label="<script>")
        await expect(tab.locator("#answer")).to_have_text("Choose two different boats.")

    await tab.goto(top + site.chooser_page("../x", "=1+1"))
    await expect(tab.locator(".side strong")).to_have_text(chances("../x", "=1+1"))
    await tab.goto(f"{chooser}?boat=gone&opponent=gone")
    await expect(boat).to_have_value("")


async def test_from_a_disk_and_without_javascript(site, browser, tab):
    top = f"{site.folder.as_uri()}/"
    await tab.goto(top + site.chooser_page("Åse", "Ase"))
    await expect(tab.locator(".side")).to_have_count(2)

    tab = await browser.new_page(java_script_enabled=False, viewport={"width": 390, "height": 800})
    await tab.goto(top + site.chooser_page())
    await tab.locator("main").get_by_role("link", name="Boats").click()
    await tab.locator("#boats").get_by_role("link", name="Åse").click()
    assert tab.url == top + site.boat_page("Åse")
    await expect(tab.locator("#matchups tbody tr")).to_have_count(5)
    await tab.close()


async def test_only_the_button_chooses_my_boat_and_only_on_its_course(own_club, tab, tmp_path):
    await own_club.load(weeks(*["Ask Embla Frida"] * 3, "Embla Frida Ask", start="2026-05-13"))
    await own_club.load(weeks("Frida Gull", course="Sound"), accept=True)
    await write_pages(own_club, tmp_path / "site")
    front = (tmp_path / "site/index.html").as_uri()
    button = tab.get_by_role("button", name="This is my boat")

    async def open_course(name):
        await tab.goto(front)
        await tab.get_by_role("link", name=f"{name} 2026").click()

    async def marked_on(course):
        await open_course(course)
        await tab.wait_for_load_state()
        return await tab.locator(".scores .mine th").all_inner_texts()

    async def press_for(course, boat):
        await open_course(course)
        await tab.locator("#boats").get_by_role("link", name=boat).click()
        await button.click()

    await tab.goto(front)
    await expect(tab.locator("#no-boat")).to_be_visible()
    await press_for("Bay", "Frida")
    await expect(button).to_have_attribute("aria-pressed", "true")
    await tab.get_by_role("link", name="Compare").click()
    await expect(tab.locator("[name=boat] :checked")).to_have_text("Frida")
    await tab.locator("[name=boat]").select_option(label="Ask")
    await tab.locator("[name=opponent]").select_option(label="Embla")
    assert (await marked_on("Bay"), await marked_on("Sound")) == (["Frida"], [])

    await tab.goto(front)
    mine = tab.locator(".my-boat:visible")
    await expect(mine.locator("h2")).to_have_text(["Frida"])
    await expect(mine.locator("strong")).to_have_text(["No. 2 of 3", "No. 3 of 3", re.compile("%")])
    await expect(tab.locator("#no-boat")).to_be_hidden()

    await press_for("Sound", "Gull")
    await press_for("Bay", "Ask")
    assert (await marked_on("Bay"), await marked_on("Sound")) == (["Ask"], ["Gull"])
    await press_for("Bay", "Ask")
    assert (await marked_on("Bay"), await marked_on("Sound")) == ([], ["Gull"])
