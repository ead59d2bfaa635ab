"""What waits for slow work, what does not, and what is shown meanwhile."""

import asyncio
import threading
from unittest.mock import AsyncMock, Mock

import pytest
from discord import Locale

from bot.chat import responding
from bot.present.card import note
from bot.service.posting.poster import Poster
from bot.text import UserError
from bot.workers.progress import step
from model.records import Actor
from tests.support.club import table, weeks
from tests.support.discord_stand_in import until

RACES = weeks(*["Anna Bo Cy"] * 4)  # 6 to 27 May


@pytest.mark.parametrize("fails", [False, True])
async def test_slow_work_shows_what_it_is_doing_until_it_ends(service, monkeypatch, fails):
    """With a mock, as simcord's clock stands still while a thread works."""
    monkeypatch.setattr(responding, "PROGRESS_SECONDS", 0.01)
    interaction = AsyncMock(guild_id=1, user=Mock(id=2), locale=Locale.danish)
    interaction.client.resources.service = service
    interaction.response.is_done = lambda: interaction.response.defer.called
    gate = threading.Event()

    def work():
        with step("progress.reading", name="*big*.csv"):
            gate.wait(30)
        if fails:
            raise UserError("file.empty")
        return note("done")

    def shown():
        return [call.kwargs["content"] for call in interaction.edit_original_response.mock_calls]

    answering = asyncio.create_task(
        responding.respond(interaction, lambda request: request.compute(work), in_place=True)
    )
    await until(lambda: r"Læser \*big\*.csv … 0 s" in shown(), seconds=10)
    gate.set()
    await answering
    assert shown()[-1] is None
    assert interaction.followup.send.called == fails


async def test_a_club_at_its_limit_delays_neither_its_autocomplete_nor_another_club(chat, server):
    other = await chat.server("other")
    await server.club.load(RACES)
    await other.club.load(RACES)
    gate = threading.Event()
    busy = []
    for user_id in (server.member.id, *range(1, 20)):
        context = await server.club.service.context(server.guild.id, Actor("", user_id=user_id))
        busy.append(asyncio.create_task(context.compute(gate.wait, 30)))

    choices = await server.member.autocomplete(server.channel, "odds", "boat", "C")
    assert [choice["name"] for choice in choices] == ["Cy"]
    assert "%" in await other.ask("odds", boat="Anna Bo")
    gate.set()
    assert all(await asyncio.gather(*busy))


async def test_rounds_rest_until_a_post_is_due_or_the_results_change(chat, server, monkeypatch):
    await server.set_up()
    await server.club.load(RACES)
    looked_at = []
    deliver = Poster.deliver

    def noting(poster):
        looked_at.append(f"{server.club.service.clock():%M}")
        return deliver(poster)

    monkeypatch.setattr(Poster, "deliver", noting)
    for time in ("21:57", "21:59", "22:00", "22:01"):
        await chat.tick_at(f"2026-05-27 {time}")
    await server.club.load(table(("2026-05-27", "R5", "Cy Bo Anna")))
    for time in ("22:02", "22:03"):
        await chat.tick_at(f"2026-05-27 {time}")
    assert looked_at == ["57", "00", "02"]
    assert len(server.posts()) == 1
