"""The lottery safeguard as members see it, and the one offer to remember last season."""

import discord
import pytest

from bot.service.forecasts import accuracy
from model import forecaster_for
from tests.support.chat import labels_of, last_message, text_of
from tests.support.club import weeks

ECHO = "Cruisers 3 ECHO"
ORDER = "A B C D E F"


async def test_only_the_lottery_is_narrowed_and_only_by_default(server, data):
    club = server.club
    await club.load(data / "dublin/results.csv")
    context = await club.context()
    default, fixed = (
        accuracy.evaluate(context, [2023, 2024, 2025], None, forecaster).by_course
        for forecaster in (context.settings.forecaster, forecaster_for("season", 2))
    )
    assert default.pop(ECHO) <= 0.71 < fixed.pop(ECHO)
    assert default == fixed
    assert [each.course for each in await club.forecasts() if each.is_lottery] == [ECHO]
    assert "close to a lottery" in await server.ask("fleet", course=ECHO)
    await server.run("setup", prior_sd=2.0)
    assert "lottery" not in await server.ask("fleet", course=ECHO)


async def advise(chat):
    await chat.bot.rounds.advise()
    await chat.env.settle()


@pytest.fixture
async def spring(server, clock):
    """A club with last season's results, on the opening night of the new one."""
    clock.set("2026-05-06 22:30")
    await server.set_up()
    await server.club.load(weeks(*[ORDER] * 4, start="2025-05-07"))
    return server


@pytest.fixture
async def offer(chat, spring):
    await spring.club.load(weeks(ORDER))
    await advise(chat)
    channel = await chat.bot.create_dm(discord.Object(spring.admin.id))
    (message,) = [message async for message in channel.history()]
    return message


async def test_the_offer_comes_once_and_gives_the_opening_night_odds(chat, spring, offer):
    assert "Shall I remember last season?" in text_of(offer)
    await chat.tick()
    assert "% A" not in text_of(spring.posts()[0])
    await chat.restart()
    await advise(chat)
    assert len(await spring.told()) == 1
    assert "Too early" in await spring.ask("fleet")
    await spring.admin.user.click(offer, label="Remember last season")
    assert "% A" in await spring.ask("fleet")
    assert "Results to 6 May 2026, with earlier seasons" in await spring.ask("fleet")
    await chat.tick()
    (post,) = spring.posts()
    assert "% A" in text_of(post)


@pytest.mark.parametrize(
    ("answer", "model"), [("Remember last season", "form"), ("Start afresh", "season")]
)
async def test_an_admin_who_uploads_gets_the_offer_there_and_then(chat, spring, answer, model):
    reply = await spring.press(await spring.upload(weeks(ORDER)), answer)
    assert labels_of(reply) == ["Send the post now"]
    assert (await spring.club.context()).settings.model == model
    await advise(chat)
    assert await spring.told() == []


async def test_an_admin_who_has_chosen_to_start_afresh_is_not_asked(spring):
    await spring.run("setup", model="season")
    assert "Remember last season" not in labels_of(await spring.upload(weeks(ORDER)))


async def test_one_who_is_no_longer_an_admin_cannot_switch(chat, server, offer):
    member = await chat.bot.get_guild(server.guild.id).fetch_member(server.admin.id)
    await member.edit(roles=[])
    pressed = await server.admin.user.click(offer, label="Remember last season")
    assert "for admins" in text_of(last_message(pressed))
    assert "Too early" in await server.ask("fleet")


@pytest.mark.parametrize(
    "this_season",
    [
        pytest.param([], id="not begun"),
        pytest.param([weeks(*[ORDER] * 3, start="2026-04-22")], id="has odds"),
        pytest.param([weeks("K L M")], id="all boats are new"),
    ],
)
async def test_no_offer_where_it_would_give_no_new_odds(chat, spring, this_season):
    for file in this_season:
        await spring.club.load(file)
    await advise(chat)
    assert await spring.told() == []
