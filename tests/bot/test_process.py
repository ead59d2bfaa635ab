"""The real `fleetodds serve` process, against a stand-in for Discord on loopback."""

import asyncio
import datetime as dt
import re
import signal

import pytest

from bot.service.admin import upkeep
from bot.service.demo_club import simulated_results
from storage import backup, clubs
from tests.support import faults
from tests.support.club import Club
from tests.support.discord_stand_in import TOKEN, UNKNOWN_ERROR, discord_stand_in, until


async def test_serving_from_start_to_sigterm(service, club):
    path = service.database.path
    await club.load(simulated_results())
    await faults.prepare_club(path, 100)
    async with (
        discord_stand_in([100]) as discord,
        discord.bot(path, TEST_ROUND_SECONDS="0.2") as bot,
    ):
        assert "permissions=117760" in bot.greeting
        assert "Saved" in await discord.upload(100, simulated_results(faults.yesterday()))
        await until(lambda: len(discord.titles(100)) == 2)

        await Club(service, 100).load(simulated_results(courses={"Elsewhere": ["Xenia", "Yrsa"]}))
        reply = await (await discord.slash(100, "odds", boat="Xenia Yrsa", season=2025)).answer
        assert "**Xenia** vs **Yrsa**" in reply["embeds"][0]["description"]

        async with discord.bot(path, wait=False) as second:
            assert await second.wait() == 1
            assert b"already running" in await second.stderr.read()

        first_socket = discord.socket
        await first_socket.close(code=4000)
        await until(lambda: discord.socket is not first_socket)
        await asyncio.sleep(1)
        assert len(discord.titles(100)) == 2
        assert upkeep.is_alive(path)
        assert len(list(backup.folder_of(path).iterdir())) == 1

        bot.send_signal(signal.SIGTERM)
        printed, logged = await asyncio.wait_for(bot.communicate(), 20)
        assert bot.returncode == 0
        assert b"fleetodds clubs attach 100" in printed
        assert TOKEN.encode() not in logged
        assert b"tried again" not in logged


@pytest.mark.parametrize("fault", [503, UNKNOWN_ERROR])
async def test_a_gateway_error_at_the_first_connection_is_retried(tmp_path, fault):
    async with discord_stand_in([100]) as discord:
        discord.gateway_faults = [fault]
        async with discord.bot(tmp_path / "x.db"):
            reply = await (await discord.slash(100, "help")).answer
    assert not discord.gateway_faults
    assert "`/standings`" in reply["embeds"][0]["description"]


async def test_a_server_is_greeted_on_joining_and_not_again_after_a_reconnect(service):
    await Club(service, 100).load(simulated_results())
    async with discord_stand_in([100]) as discord, discord.bot(service.database.path):
        await discord.join(200)
        await until(lambda: discord.titles(200), seconds=15)  # sooner than the next round
        discord.server_ids.append(300)  # this one invites the bot while it is disconnected
        await discord.socket.close(code=4000)
        await until(lambda: discord.titles(300))
        assert [discord.titles(each) for each in (100, 200, 300)] == [[], ["Hello!"], ["Hello!"]]


BAD_NAME = {"0": {"name": {"_errors": [{"code": "X", "message": "Command name is invalid"}]}}}


@pytest.mark.parametrize(
    ("token", "gateway", "sync", "reason"),
    [
        ("not.the.token", [], None, "Reset Token"),
        (TOKEN, [4004], None, "Reset Token"),
        (TOKEN, [4011], None, "refuses the connection: .*4011"),
        (TOKEN, [], ({"message": "Missing Access", "code": 50001}, 403), "commands: .*Missing Acc"),
        (TOKEN, [], ({"code": 50035, "errors": BAD_NAME}, 400), "commands: .*name is invalid"),
        (TOKEN, [], ({}, 503), "having trouble"),
    ],
)
async def test_a_refusal_gives_its_true_reason(tmp_path, token, gateway, sync, reason):
    async with discord_stand_in([]) as discord:
        discord.gateway_faults = list(gateway)
        discord.sync_fault = sync
        async with discord.bot(tmp_path / "x.db", wait=False, DISCORD_TOKEN=token) as bot:
            _, logged = await asyncio.wait_for(bot.communicate(), 60)
    assert bot.returncode == 1
    assert re.search(reason, logged.decode(), re.DOTALL)
    assert b"Traceback" not in logged
    assert token.encode() not in logged


async def test_a_removal_is_noticed_and_an_outage_is_not_one(service):
    present, down, removed_while_off, long_gone = servers = (100, 200, 300, 400)
    long_ago = dt.datetime.now(dt.UTC) - dt.timedelta(days=31)
    async with service.database.write() as sql:
        for server_id in servers:
            club = await clubs.find_or_create(sql, server_id)
            await clubs.set_left_at(
                sql, club.id, None if server_id == removed_while_off else long_ago
            )

    async def until_gone_from(expected):
        async with asyncio.timeout(60):
            while {c.server_id: bool(c.left_at) for c in await service.clubs()} != expected:
                await asyncio.sleep(0.02)

    async with discord_stand_in([present, down]) as discord:
        discord.down = {down}
        async with discord.bot(service.database.path, TEST_ROUND_SECONDS="0.1"):
            expected = {present: False, down: False, removed_while_off: True, -4: False}
            await until_gone_from(expected)
            await discord.dispatch("GUILD_DELETE", {"id": str(present)})
            await until_gone_from(expected | {present: True})
    assert long_gone not in [club.server_id for club in await service.clubs()]


async def test_kills_during_imports_and_posts(tmp_path):
    tally = await faults.fault_run(tmp_path / "x.db", kills=4)
    assert tally["posts"] >= 3


async def test_kills_during_a_finale_and_a_reply_to_a_protest(tmp_path):
    kills = await faults.announcement_run(tmp_path / "x.db", courses=1, seed=2)
    assert kills.total() == 3
