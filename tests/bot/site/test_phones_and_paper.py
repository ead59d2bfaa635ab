"""Real clubs' pages on a narrow phone with large text, and printed."""

import io
import random
import re

import pdfplumber
import pytest
from playwright.async_api import expect

from bot.service.admin import series
from bot.service.forecasts.when import When
from bot.service.site.addresses import race_page
from bot.service.site.seasons import seasons_of
from tests.support.club import weeks
from tests.support.web_pages import write_pages

pytestmark = pytest.mark.asyncio(loop_scope="session")

PHONE = {"width": 320, "height": 640}
LARGE_TEXT = "document.documentElement.style.fontSize = 1.3 * 112.5 + '%'"
SCROLLING_SIDEWAYS = """() => Array.from(document.all)
    .filter(each => each.matches("html") || getComputedStyle(each).overflowX !== "visible")
    .filter(each => each.scrollWidth > each.clientWidth && !each.matches(".wide, select"))
    .map(each => each.tagName + "." + each.className)"""
BROKEN_WORDS = """() => {
    const broken = [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/[\\p{L}\\d]+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            const lines = new Set(Array.from(range.getClientRects(), box => box.top));
            if (lines.size > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""
SCROLL_TO_THE_LAST_SCORE = """table => {
    table.querySelector("tbody tr:last-child td:last-child").scrollIntoView(false);
}"""
A4 = [595, 842]  # in points


def since(file, first_day, last_day):
    """The results between two days, from a file that has the date in its third column."""
    headings, *lines = file.read_text("utf-8").splitlines()
    return "\n".join([headings, *(x for x in lines if first_day <= x.split(",")[2] <= last_day)])


async def first_club(club, data):
    club.service.clock.set("2026-08-27 09:00")
    await club.load(since(data / "club/results.csv", "2026", "2026-08-26"))
    await club.set(language="da")


async def howth(club, data):
    club.service.clock.set("2024-07-31 09:00")
    await club.load(data / "howth/2024_series2_tue_pup.htm")


async def dublin(club, data):
    club.service.clock.set("2025-05-25 09:00")
    await club.load(since(data / "dublin/results.csv", "2025", "2025-05-24"), accept=True)


def longest_word(name):
    return max(map(len, name.split()))


def pages_to_check(season):
    """One of each kind, with the names that are hardest to fit."""
    boat, opponent, *_ = sorted(season.boats, key=lambda name: (-longest_word(name), name))
    return [
        season.page,
        season.boat_page(boat),
        season.chooser_page(boat, opponent),
        race_page(season.latest_race),
        season.series_page(season.series[0].series),
    ]


async def printed_sheets(tab, course_page):
    """Follows the first Print link, and returns the text of each sheet."""
    await tab.add_init_script("window.print = () => { window.hasPrinted = true; }")
    await tab.goto(course_page.as_uri())
    await tab.locator("a[href$='?print']").first.click()
    await tab.wait_for_function("window.hasPrinted")
    with pdfplumber.open(io.BytesIO(await tab.pdf(prefer_css_page_size=True))) as pdf:
        for sheet in pdf.pages:
            assert sorted(map(round, (sheet.width, sheet.height))) == A4
            assert min(letter["size"] for letter in sheet.chars) > 5
        return [sheet.extract_text(use_text_flow=True) for sheet in pdf.pages]


@pytest.mark.parametrize("load", [first_club, howth, dublin])
async def test_a_real_club_fits_a_phone_and_one_sheet(load, own_club, data, tab, tmp_path):
    await load(own_club, data)
    await own_club.set(club_name="Kaløvig Bådelaug")
    folder = tmp_path / "site"
    await write_pages(own_club, folder)
    season = max(seasons_of(await own_club.context()), key=lambda each: len(each.boats))

    await tab.set_viewport_size(PHONE)
    for name in ("index.html", "about.html", "seasons.html", *pages_to_check(season)):
        await tab.goto(f"{folder.as_uri()}/{name}")
        for _ in ("usual text", "large text"):
            assert await tab.evaluate(SCROLLING_SIDEWAYS) == [], name
            assert await tab.evaluate(BROKEN_WORDS) == [], name
            await tab.evaluate(LARGE_TEXT)

    await tab.locator(".scores").evaluate(SCROLL_TO_THE_LAST_SCORE)
    for heading in (".scores thead th:last-child", ".scores tbody tr:last-child .name"):
        await expect(tab.locator(heading)).to_be_in_viewport(ratio=0.9)

    (sheet,) = await printed_sheets(tab, folder / season.page)
    standings = season.series[0]
    last_day = standings.races[-1].date
    assert all(name in sheet for name in ("Kaløvig Bådelaug", season.course.name, standings.name))
    assert re.search(rf"{last_day.day}\.? \S+ {last_day.year}", sheet)
    assert all(line.name in sheet for line in standings.lines)


@pytest.mark.parametrize("races", [8, 25])
async def test_25_boats_with_long_names_fit_one_sheet(races, own_club, tab, tmp_path):
    dice = random.Random(1)
    fleet = [f"{chr(65 + n) * 3}_Marie_Christoffersen-Østergaard_{n}" for n in range(25)]
    orders = [
        " ".join(f"{boat}:DNC" if dice.random() < 0.3 else boat for boat in dice.sample(fleet, 25))
        for _ in range(races)
    ]
    own_club.service.clock.set("2026-10-22 09:00")
    start = "2026-05-06" if races == 25 else "2026-09-02"
    await own_club.load(weeks(*orders, start=start, course="Onsdagskapsejlads på store bane"))
    await series.change(await own_club.context(), None, When(), 28, "4,8,12,16,20")
    await own_club.set(club_name="Sejlklubben for Kaløvig, Egå og Omegn af 1879", language="da")
    await write_pages(own_club, tmp_path / "site")
    (course_page,) = tmp_path.glob("site/*/2026/index.html")
    (sheet,) = await printed_sheets(tab, course_page)
    assert f"R{races}" in sheet and "Udskrevet" in sheet
    assert all(boat[:3] in sheet for boat in fleet)
