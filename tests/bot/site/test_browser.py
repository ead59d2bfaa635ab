"""The pages in real Chromium, served from a subfolder on loopback."""

import shutil
import sys
from pathlib import Path
from urllib.parse import urldefrag

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import async_playwright, expect

from bot.service.forecasts.finder import Asker
from bot.service.forecasts.odds import odds
from bot.service.forecasts.when import When
from bot.service.site.addresses import boat_page, chooser_page, course_page, slug
from tests.bot.site.conftest import COURSE, LATE
from tests.support.club import ENGLISH
from tests.support.web_pages import needed

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")  # from `make axe`
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
WIDTHS = (390, 1280)
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
CLASSES_USED = """[...new Set(Array.from(document.all, each => each.tagName + each.className))]
    .sort().join()"""
SERIOUS_FAULTS = """async () => (await axe.run()).violations
    .filter(fault => ["serious", "critical"].includes(fault.impact))
    .map(fault => [fault.id, fault.nodes[0].html])"""


@pytest.fixture
async def top(site):
    app = web.Application()
    app.router.add_static("/odds", site.folder)
    async with TestServer(app) as server:
        yield str(server.make_url("/odds/"))


@pytest.fixture
async def browser():
    chromium = needed(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        await browser.close()


@pytest.fixture
async def tab(browser, top):
    """It must log no error, and ask for nothing outside the site."""
    tab = await browser.new_page()
    errors = []
    requests = []
    tab.on("console", lambda message: errors.append(message.text))
    tab.on("pageerror", errors.append)
    tab.on("request", lambda request: requests.append(request.url))
    yield tab
    assert errors == []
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


async def test_the_chooser_remembers_a_boat_and_a_link_overrides_that(site, top, tab):
    def chances(boat, opponent):
        (pair,) = odds(site.context, boat, opponent, When(), Asker()).pairs
        ahead = pair.chance.probability
        return [ENGLISH.show(ahead, "chance"), ENGLISH.show(1 - ahead, "chance")]

    chooser = top + chooser_page(COURSE, 2026)
    boat = tab.get_by_label("Your boat")
    opponent = tab.get_by_label("Opponent")
    async for _ in at_each_width(tab):
        await tab.goto(chooser)
        await boat.select_option(label="<script>")
        await opponent.select_option(label="Åse")
        await expect(tab.locator(".side strong")).to_have_text(chances("<script>", "Åse"))
        await expect(tab.locator(".side a")).to_have_text(["<script>", "Åse"])
        assert tab.url == top + chooser_page(COURSE, 2026, "<script>", "Åse")
        await opponent.select_option(label=LATE)
        await expect(tab.locator("#answer")).to_contain_text("2 of 3 finishes")
        await opponent.select_option(label="<script>")
        await expect(tab.locator("#answer")).to_have_text("Choose two different boats.")

    await tab.goto(top + chooser_page(COURSE, 2026, "../x", "=1+1"))
    await expect(tab.locator(".side strong")).to_have_text(chances("../x", "=1+1"))
    await tab.goto(f"{chooser}?boat=gone&opponent=gone")
    await expect(boat).to_have_value("")
    await tab.goto(chooser)
    await expect(boat).to_have_value(slug("<script>"))
    await tab.goto(top + course_page(COURSE, 2026))
    await expect(tab.locator(".scores .mine th")).to_have_text("<script>")


async def test_from_a_disk_without_javascript_and_on_paper(site, browser):
    top = f"{site.folder.as_uri()}/"
    tab = await browser.new_page()
    await tab.goto(top + chooser_page(COURSE, 2026, "Åse", "Ase"))
    await expect(tab.locator(".side")).to_have_count(2)

    tab = await browser.new_page(java_script_enabled=False, viewport={"width": 390, "height": 800})
    await tab.goto(top + chooser_page(COURSE, 2026))
    await tab.locator("main").get_by_role("link", name="Boats").click()
    await tab.locator("#boats").get_by_role("link", name="Åse").click()
    assert tab.url == top + boat_page(COURSE, 2026, "Åse")
    await expect(tab.locator("#matchups tbody tr")).to_have_count(5)

    await tab.goto(top + course_page(COURSE, 2026))
    await tab.emulate_media(media="print")
    await tab.set_viewport_size({"width": 703, "height": 1000})  # A4, inside its margins
    table = await tab.locator(".scores").bounding_box()
    assert table["x"] + table["width"] <= 703
