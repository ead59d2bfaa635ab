"""Twelve boats race on Tuesdays, and three of them also on Saturdays."""

import datetime as dt
import re
from itertools import pairwise

import pytest

from bot.present.picture import picture_card
from bot.present.site.sections import write_pages
from bot.service.forecasts.when import Moment
from bot.service.site.addresses import boat_page, course_page
from tests.support import web_pages
from tests.support.chat import labels_of, text_of
from tests.support.club import ENGLISH

BOATS = [letter * 3 for letter in "ABCDEFGHIJKL"]
SATURDAY_BOATS = BOATS[5:8]  # no match for the Tuesday stars
FIRST_TUESDAY = dt.date(2026, 5, 5)


def race_of(week, is_saturday, titled):
    day = FIRST_TUESDAY + dt.timedelta(weeks=week, days=4 * is_saturday)
    order = list(SATURDAY_BOATS if is_saturday else BOATS)
    at = week % (len(order) - 1)
    order[at : at + 2] = order[at + 1], order[at]
    series = f"{day:%A}s" if titled else ""
    rows = (f"Bay,{series},{day},R{week + 1},{boat},{n}" for n, boat in enumerate(order, 1))
    return day, "\n".join(["course,series,date,race,boat,place", *rows])


@pytest.fixture
async def sail(server, clock):
    async def sail(week, is_saturday, titled=True):
        day, file = race_of(week, is_saturday, titled)
        clock.set(f"{day} 22:00")
        await server.club.load(file, race_is="new")

    return sail


async def four_weeks(server, sail, titled=True):
    """Up to the fifth Tuesday, whose post goes out."""
    for week in range(4):
        await sail(week, False, titled)
        await sail(week, True, titled)
    await sail(4, False, titled)
    await server.set_up()
    await server.chat.tick()


def chances(text):
    return {boat: int(p) for p, boat in re.findall(r"^(\d+)% (\w{3})\b", text, re.MULTILINE)}


@pytest.mark.parametrize("titled", [True, False])
async def test_tuesdays_post_is_about_tuesday_and_fleet_about_saturday(server, sail, titled):
    await four_weeks(server, sail, titled)
    post = text_of(server.posts()[-1])
    assert "Chance to win the next Tuesday race" in post
    assert set(chances(post)) < set(BOATS[:5])
    fleet = await server.ask("fleet")
    assert "Chance to win the next Saturday race" + "\nSaturdays" * titled in fleet
    assert sum(chances(fleet)[boat] for boat in SATURDAY_BOATS) >= 85


async def test_the_post_fleet_the_picture_and_the_race_page_agree(
    chat, server, sail, clock, tmp_path
):
    await four_weeks(server, sail)
    await sail(4, True)
    await chat.tick()
    favourite, figure = next(iter(chances(text_of(server.posts()[-1])).items()))
    context = await server.club.context()
    saturday = Moment(context.results.course("Bay"), 2026, context.today)
    picture = picture_card(ENGLISH, context, saturday, {}).chart.draw("svg").decode()
    words = " | ".join(re.findall(r"<text[^>]*>([^<]+)", picture))
    assert f"next Saturday race | {favourite} | {figure}%" in words

    clock.set("2026-06-12 12:00")  # Tuesday had no wind
    fleet = await server.ask("fleet")
    assert "next Saturday race" in fleet
    assert chances(fleet)[favourite] == figure

    await sail(5, True)
    write_pages(ENGLISH, await server.club.context(), tmp_path / "site")
    pages = (page.read_text("utf-8") for page in (tmp_path / "site").rglob("*.html"))
    (page,) = (text for text in pages if re.search(r"<title>[^<]*13 Jun 2026", text))
    row = next(row for row in page.split("<tr") if f">{favourite}<" in row and "%" in row)
    assert f">{figure}%<" in row


@pytest.mark.parametrize("titled", [True, False])
async def test_the_pages_have_tuesdays_favourite_too_when_saturday_is_next(
    server, sail, tmp_path, titled
):
    await four_weeks(server, sail, titled)
    favourite, figure = next(iter(chances(text_of(server.posts()[-1])).items()))
    folder = tmp_path / "site"
    await web_pages.write_pages(server.club, folder)
    bay = (await server.club.context()).results.course("Bay")

    front = web_pages.rows(web_pages.page(folder, "index.html"), ".cards")
    assert sorted(boat for boat, _ in front[:3]) == SATURDAY_BOATS
    assert front[3] == [favourite, f"{figure}%"]
    in_full = web_pages.rows(web_pages.page(folder, course_page(bay.id, 2026)), "#later")
    assert in_full[0][:2] == front[3]
    facts = web_pages.page(folder, boat_page(bay, 2026, favourite)).css_first(".facts").text()
    assert f"{figure}%Chance to win the next Tuesday race" in facts


async def test_duels_belong_to_their_series_and_change_each_week(chat, server, sail):
    await four_weeks(server, sail)
    tuesdays = await server.press(server.posts()[-1], "Picks", server.member)
    await server.press(tuesdays, labels_of(tuesdays)[0], server.member)
    pairs = []
    for week in range(4, 7):
        saturdays = await server.run("picks", server.member)
        pair = {label[3:] for label in labels_of(saturdays)[:-1]}
        assert pair < set(SATURDAY_BOATS)
        pairs.append(pair)
        await sail(week, True)
        if week == 4:
            assert "No pick has scored" in text_of(
                await server.press(saturdays, "Table of pickers", server.member)
            )
        await sail(week + 1, False)
    assert all(earlier != later for earlier, later in pairwise(pairs))
    assert " of 1 right" in text_of(await server.press(tuesdays, "Table of pickers", server.member))


async def test_a_word_under_tuesdays_post_is_about_tuesday(chat, server, sail):
    await four_weeks(server, sail)
    await server.run("iam", server.member, boat="FFF")
    await server.answer_under(server.posts()[-1], "Not this week", server.member)
    assert "Not this week" not in await server.ask("fleet")
    await sail(4, True)
    assert re.search("Not this week.*FFF", await server.ask("fleet"))
