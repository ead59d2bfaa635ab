"""The real `fleetodds serve` process, against a stand-in for Discord on loopback."""

import asyncio
import signal

from bot.service.admin import upkeep
from bot.service.demo_club import simulated_results
from storage import backup
from tests.support import faults
from tests.support.club import Club
from tests.support.discord_stand_in import TOKEN, discord_stand_in, until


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
        assert b"A round failed" not in logged


async def test_a_bad_token_says_what_to_do(tmp_path):
    async with (
        discord_stand_in([]) as discord,
        discord.bot(tmp_path / "x.db", wait=False, DISCORD_TOKEN="not.the.token") as bot,
    ):
        _, logged = await bot.communicate()
    assert bot.returncode == 1
    assert b"Reset Token" in logged
    assert b"Traceback" not in logged
    assert b"not.the.token" not in logged


async def test_kills_during_imports_and_posts(tmp_path):
    tally = await faults.fault_run(tmp_path / "x.db", kills=4)
    assert tally["posts"] >= 3
