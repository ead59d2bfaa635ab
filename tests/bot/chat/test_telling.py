"""Reaching an admin unasked, whatever Discord answers."""

import pytest

from bot.service import notices
from tests.support.chat import text_of


async def report_two_problems(server):
    await server.set_up()
    context = await server.club.context()
    await notices.report(context, "backup", "notice.backup_failed")
    await notices.report(context, "season", "notice.new_season")


async def untold(server):
    return [each for each in await notices.current(await server.club.context()) if not each.told]


@pytest.mark.parametrize("status", [400, 403])
async def test_a_refused_direct_message_goes_to_the_server_instead(chat, server, status):
    await report_two_problems(server)
    await chat.bot.get_guild(server.guild.id).edit(system_channel=server.channel)
    await chat.env.settle()
    chat.env.inject_error("POST", "/users/@me/channels", status=status, code=50007, times=None)
    await chat.tick()
    await chat.tick()
    assert len(server.posts()) == 2
    assert "backup failed" in text_of(server.posts()[0])


async def test_notices_that_can_reach_nobody_are_not_tried_for_ever(chat, server):
    await report_two_problems(server)
    chat.env.inject_error("POST", "/users/@me/channels", status=400, code=50007, times=None)
    await chat.tick()
    assert await untold(server) == []
    assert "backup failed" in text_of(await server.run("setup"))


async def test_a_notice_waits_out_an_outage(chat, server):
    await report_two_problems(server)
    chat.env.inject_error("POST", "/users/@me/channels", status=503)
    await chat.tick()
    await chat.tick()
    assert len(await server.told()) == 2
