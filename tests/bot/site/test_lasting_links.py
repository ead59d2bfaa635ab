"""A link that was sent keeps working, whatever admins do afterwards."""

import posixpath

import pytest
from playwright.async_api import expect

from bot.service.admin import boats, courses, erasing, series
from bot.service.forecasts.when import When
from bot.service.site import addresses
from tests.support.club import table, weeks
from tests.support.pages import series_page
from tests.support.web_pages import files_in, page, traces_of, write_pages

pytestmark = pytest.mark.asyncio(loop_scope="session")


def title_at(folder, address):
    """The title of the page that an address leads to, by one forward at most."""
    html = page(folder, address)
    if forward := html.css_first("link[rel=canonical]"):
        target = posixpath.join(posixpath.dirname(address), forward.attrs["href"])
        html = page(folder, posixpath.normpath(target))
    return html.css_first("[property='og:title']").attrs["content"]


class SentLinks:
    """Every address that a club's site has had, with the title that it should lead to."""

    def __init__(self, club, folder):
        self.club = club
        self.folder = folder
        self.titles = {}

    async def after(self, change, *retitled):
        """`retitled` are pairs of old and new words, in the titles that the change affects."""
        await change
        await write_pages(self.club, self.folder)
        for old, new in retitled:
            self.titles = {name: title.replace(old, new) for name, title in self.titles.items()}
        assert {name: title_at(self.folder, name) for name in self.titles} == self.titles
        for name in files_in(self.folder):
            if name.endswith(".html") and not page(self.folder, name).css("[rel=canonical]"):
                self.titles.setdefault(name, title_at(self.folder, name))

    async def open_each(self, tab):
        for name, title in self.titles.items():
            await tab.goto((self.folder / name).as_uri(), wait_until="commit")
            await expect(tab.locator("[property='og:title']")).to_have_attribute("content", title)


@pytest.fixture
def links(own_club, tmp_path):
    return SentLinks(own_club, tmp_path / "site")


async def test_renames_merges_splits_and_new_dates(own_club, links, tab):
    club = own_club
    races = weeks("Ask Embla Frida", "Embla Ask Fridda", "Ask Frida Embla")
    await links.after(club.load(races, accept="new"))
    await links.after(club.load(weeks("Gull Hawk", course="Sound", start="2026-05-07")))

    async def do(action, *given):
        await action(await club.context(), *given)

    await links.after(do(boats.rename, "Ask", "Yggdrasil"), ("Ask ·", "Yggdrasil ·"))
    await links.after(club.load(table(("2026-05-27", "R4", "Yggdrasil Embla Frida"))))
    await links.after(do(boats.rename, "Embla", "Idun"), ("Embla ·", "Idun ·"))
    await links.after(do(courses.rename, "Bay", "Fjord"), ("Bay", "Fjord"))

    before = dict(links.titles)
    await links.after(do(boats.merge, "Fridda", "Frida"), ("Fridda ·", "Frida ·"))
    links.titles = before
    await links.after(do(boats.split, "Frida", "Fridda"))
    await links.after(do(boats.merge, "Frida", "Fridda"), ("Frida ·", "Fridda ·"))

    await links.after(club.edit("R4", course="Fjord", date="2026-06-03"), ("27 May", "3 Jun"))
    await links.after(do(courses.merge, "Sound", "Fjord"), ("Sound", "Fjord"))
    await links.after(
        club.edit("2026-05-07", date="2025-05-07"),
        ("7 May 2026", "7 May 2025"),
        *((f"{boat} · Fjord 2026", f"{boat} · Fjord 2025") for boat in ("Gull", "Hawk")),
    )
    await links.open_each(tab)


async def test_a_reused_name_does_not_take_over_a_link(own_club, links):
    await links.after(own_club.load(weeks("Ask Embla")))
    await links.after(boats.rename(await own_club.context(), "Ask", "Old"), ("Ask ·", "Old ·"))
    await links.after(boats.rename(await own_club.context(), "Embla", "New"), ("Embla ·", "New ·"))
    namesake = (
        "course,date,race,boat,sail,place\nBay,2026-05-13,R2,Old,7,1\nBay,2026-05-13,R2,Old,8,2"
    )
    await own_club.load(namesake, accept="new")
    await write_pages(own_club, links.folder)
    course = (await own_club.context()).results.courses["Bay"]
    (old_page,) = (name for name, title in links.titles.items() if title.startswith("Old ·"))
    winner_of_the_first_race = course.races[0].order[0][0]
    assert title_at(links.folder, old_page) == f"{winner_of_the_first_race} · Bay 2026"


async def test_series_that_are_published_renamed_and_merged(own_club, links):
    club = own_club
    await links.after(club.load(weeks("Auk Brant")))
    may = series_page("May", {"R1 - 2026-05-06": {"Auk": 50, "Brant": 51}}, "Bay")
    await links.after(club.load(may), ("Bay · 2026", "May · Bay · 2026"))
    await links.after(
        club.load(series_page("June", {"R1 - 2026-06-03": {"Brant": 40, "Auk": 41}}, "Bay"))
    )
    renamed = series.rename(await club.context(), "May", "Spring", When())
    await links.after(renamed, ("May · Bay", "Spring · Bay"))
    merged = series.merge(await club.context(), "June", "Spring", When())
    await links.after(merged, ("June · Bay", "Spring · Bay"))


async def test_a_pair_and_my_boat_outlast_merges_and_a_move_to_a_new_folder(
    own_club, tab, tmp_path
):
    club = own_club
    await club.load(weeks(*["Ask Frida"] * 3, start="2026-05-13"))
    await club.load(weeks("Frieda Gull", course="Sound"), accept="new")
    await write_pages(club, tmp_path / "site")
    sound = (await club.context()).results.courses["Sound"]
    top = f"{(tmp_path / 'site').as_uri()}/"
    await tab.goto(top + addresses.boat_page(sound, 2026, "Frieda"))
    await tab.get_by_role("button", name="This is my boat").click()

    await courses.merge(await club.context(), "Sound", "Bay")
    await boats.merge(await club.context(), "Frieda", "Frida")
    await boats.merge(await club.context(), "Gull", "Ask")
    (tmp_path / "site").rename(tmp_path / "lost")
    await write_pages(club, tmp_path / "site")
    await tab.goto(top + addresses.chooser_page(sound, 2026, "Gull", "Frieda"), wait_until="commit")
    await expect(tab.locator(".side a")).to_have_text(["Ask", "Frida"])
    await tab.goto(top + addresses.course_page(sound.id, 2026), wait_until="commit")
    await expect(tab.locator(".scores .mine th")).to_have_text(["Frida"])


async def test_an_erased_boats_old_address_is_gone_too(own_club, links):
    club = own_club
    await links.after(club.load(weeks("Zeppelin Ask", "Ask Zepelin"), accept="new"))
    ids = (await club.context()).results.boat("Zeppelin").entry_ids
    ids += (await club.context()).results.boat("Zepelin").entry_ids
    merged = boats.merge(await club.context(), "Zepelin", "Zeppelin")
    await links.after(merged, ("Zepelin ·", "Zeppelin ·"))
    assert all(traces_of(each, links.folder) for each in ids)

    context = await club.context()
    await erasing.erase(context, await erasing.plan_erasure(context, "Zeppelin"))
    await write_pages(club, links.folder)
    assert not [path for each in ("Zepp", "Zepe", *ids) for path in traces_of(each, links.folder)]
