"""**My boat** under a post, and the private card behind it."""

import re

import discord
import pytest

from tests.support.chat import items_of, labels_of, last_message, text_of
from tests.support.club import table, weeks

FOUR_WEEKS = ["Al Bo Cy Di", "Bo Al Cy Di", "Al Cy Bo Di", "Al Bo Di Cy:DNF"]


@pytest.fixture
async def post(chat, server, clock):
    clock.set("2026-05-27 22:00")
    await server.set_up()
    await server.club.load(weeks(*FOUR_WEEKS))
    await server.run("series set", races=8, discards="none")
    await chat.tick()
    return server.posts()[0]


def offered(message):
    return {each["label"]: (menu, each) for menu in items_of(message) for each in menu["options"]}


async def choose(server, message, boat):
    menu, option = offered(message)[boat]
    chosen = await server.member.select(message, [option["value"]], custom_id=menu["custom_id"])
    return last_message(chosen)


async def card_of(server, post, boat):
    await server.ask("iam", boat=boat)
    return await server.press(post, "My boat", server.member)


def chance_in(card):
    return re.search(r"race\n([\d.]+%), ", text_of(card))[1]


async def test_a_member_chooses_a_boat_there_and_then_and_gets_its_card(chat, server, post):
    assert "Sailing" not in labels_of(post)
    menu = await server.press(post, "My boat", server.member)
    assert menu.ephemeral
    assert list(offered(menu)) == ["Al", "Bo", "Cy", "Di"]
    await chat.restart()
    card = await choose(server, menu, "Bo")
    assert labels_of(card) == ["Sailing", "Not this week", "Change boat"]
    text = text_of(card)
    assert text.startswith("Bo\n27 May 2026 R4: no. 2 of 3\n")
    assert "No. 2 of 4, on 8 points\n3 points behind Al\nRacing for the title: " in text
    assert re.search(r"Nearest rival\n\d+% against (Al|Cy)", text)
    assert f"{chance_in(card)} Bo" in text_of(post)
    assert re.search(r"title: ([\d.]+%)", text)[1] in text_of(post)
    assert (await server.ask("boat")).startswith("Bo\n")
    assert text_of(await server.press(post, "My boat", server.member)) == text


async def test_a_wrong_choice_can_be_changed(server, post):
    menu = await server.press(await card_of(server, post, "Bo"), "Change boat", server.member)
    assert text_of(await choose(server, menu, "Cy")).startswith("Cy\n27 May 2026 R4: DNF")


async def test_the_cards_buttons_move_its_chance(server, post):
    card = await card_of(server, post, "Cy")
    usual = chance_in(card)
    card = await server.press(card, "Sailing", server.member)
    assert float(chance_in(card)[:-1]) > float(usual[:-1])
    card = await server.press(card, "Not this week", server.member)
    assert "You are not sailing" in text_of(card)


async def test_a_member_of_another_course_is_asked_and_keeps_their_boat(server, post):
    await server.club.load(weeks("Ed Fay", course="Sound"))
    menu = await card_of(server, post, "Ed")
    assert "I have you down for Ed (Sound)" in text_of(menu)
    assert "Ed" not in offered(menu)
    assert (await server.ask("boat")).startswith("Ed\n")


async def test_under_an_old_post_the_result_is_its_own_and_the_table_is_todays(server, post, clock):
    clock.set("2026-07-01 12:00")
    await server.club.load(weeks(*FOUR_WEEKS, *["Bo Cy Di Al"] * 4))
    card = await card_of(server, post, "Bo")
    assert "27 May 2026 R4: no. 2 of 3" in text_of(card)
    assert "No. 1 of 4, on 12 points\n🏆 You have won the series." in text_of(card)
    assert "Chance to win" not in text_of(card)
    assert labels_of(card) == ["Change boat"]


async def test_tuesdays_card_is_about_tuesday_also_after_a_saturday_race(chat, server, clock):
    tuesdays = [(f"2026-05-{day:02}", "", "Al Bo Cy Di") for day in (5, 12, 19, 26)]
    saturdays = [(f"2026-05-{day:02}", "", "Bo Al") for day in (2, 9, 16, 23, 30)]
    clock.set("2026-05-26 22:00")
    await server.set_up()
    await server.club.load(table(*sorted(tuesdays + saturdays[:-1])))
    await chat.tick()
    (post,) = server.posts()
    assert f"{chance_in(await card_of(server, post, 'Bo'))} Bo" in text_of(post)
    clock.set("2026-05-31 12:00")
    await server.club.load(table(*sorted(tuesdays + saturdays)))
    card = await server.press(await card_of(server, post, "Bo"), "Not this week", server.member)
    assert "next Tuesday race\nYou are not sailing" in text_of(card)


async def test_a_large_fleet_gets_several_menus_and_no_odds_yet(chat, server, clock):
    clock.set("2026-05-06 22:00")
    await server.set_up()
    boats = [f"{first}{second}" for first in "BDFGHK" for second in ("al", "em", "ir", "ox", "ut")]
    await server.club.load(weeks(" ".join(boats)))
    await chat.tick()
    menu = await server.press(server.posts()[0], "My boat", server.member)
    assert [each["placeholder"] for each in items_of(menu)] == [
        "From Bal to Hut",
        "From Kal to Kut",
    ]
    card = text_of(await choose(server, menu, "Kut"))
    assert "no. 30 of 30" in card
    assert "1 of 3 finishes" in card
    assert "%" not in card


async def test_the_sailing_button_under_a_post_from_an_earlier_release_works(chat, server, post):
    course = (await server.club.context()).results.course("Bay")
    view = discord.ui.View(timeout=None)
    view.add_item(discord.ui.Button(label="Not this week", custom_id=f"sailing:{course.id}:no"))
    view.stop()
    old = await chat.bot.get_channel(server.channel.id).send("An old post", view=view)
    assert "`/iam`" in text_of(await server.press(old, "Not this week", server.member))
    await server.club.load(weeks("Ed Fay", course="Sound"))
    await server.ask("iam", boat="Ed")
    assert "Ed (Sound)" in text_of(await server.press(old, "Not this week", server.member))
    await server.ask("iam", boat="Al")
    assert "Al is not sailing" in text_of(await server.press(old, "Not this week", server.member))
    assert "Not this week, and left out: Al" in await server.ask("fleet", course="Bay")
