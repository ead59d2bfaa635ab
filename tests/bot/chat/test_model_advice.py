"""The lottery safeguard as members see it, and the one-time advice to use `form`."""

import discord
import pytest

from bot.service.admin import model_advice
from bot.service.forecasts import accuracy
from model import forecaster_for
from tests.support.chat import text_of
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


async def an_hour_on(chat, clock):
    clock.advance(hours=1)
    await chat.bot.rounds.advise()
    await chat.env.settle()


@pytest.fixture
async def advice(chat, server, clock):
    """The same order every week: `form` knows that from last season, and `season` must learn it."""
    await server.set_up()
    await server.club.load(weeks(*[ORDER] * 12, start="2025-05-07"), weeks(*[ORDER] * 10))
    await an_hour_on(chat, clock)
    channel = await chat.bot.create_dm(discord.Object(server.admin.id))
    (message,) = [message async for message in channel.history()]
    return message


async def test_an_admin_is_told_once_and_the_button_switches(chat, server, clock, advice):
    assert "Over 7 races in 2026" in text_of(advice)
    await chat.restart()
    await server.club.load(weeks(*[ORDER] * 11))
    await an_hour_on(chat, clock)
    assert len(await server.told()) == 1
    assert "season model" in await server.ask("fleet")
    await server.admin.user.click(advice, label="Switch to form")
    assert "form model" in await server.ask("fleet")


async def test_one_who_is_no_longer_an_admin_cannot_switch(chat, server, advice):
    member = await chat.bot.get_guild(server.guild.id).fetch_member(server.admin.id)
    await member.edit(roles=[])
    pressed = await server.admin.user.click(advice, label="Switch to form")
    assert "for admins" in text_of(pressed.followups[-1])
    assert "season model" in await server.ask("fleet")


async def test_no_advice_without_proof_and_no_scoring_without_a_new_race(
    chat, server, clock, monkeypatch
):
    scored = []
    form_advice = model_advice.form_advice
    monkeypatch.setattr(model_advice, "form_advice", lambda c: scored.append(c) or form_advice(c))
    await server.set_up()
    await server.club.load(weeks(*[ORDER] * 6))
    await chat.bot.rounds.advise()
    assert not scored
    await an_hour_on(chat, clock)
    await an_hour_on(chat, clock)
    assert len(scored) == 1
    assert await server.told() == []
