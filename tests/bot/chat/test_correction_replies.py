"""A protest is news: the one line under a post whose top three or leader has changed."""

import pytest

from bot.chat.jobs.board import ChannelBoard
from tests.bot.chat.test_sibling_posts import HPH, IRC, page
from tests.support.chat import text_of
from tests.support.club import table, weeks

AUK_LEADS = ["Brant Auk Coot Diver", "Auk Brant Coot Diver", "Auk Brant Coot Diver"]


@pytest.fixture
async def posted(chat, server, clock):
    clock.set("2026-05-20 22:00")
    await server.set_up()
    await server.club.load(weeks(*AUK_LEADS))
    await chat.tick()
    return server


def replies(server):
    return [text_of(message) for message in server.posts() if message.reference]


async def minutes_later(server, minutes=5):
    server.club.service.clock.advance(minutes=minutes)
    await server.chat.tick()
    return replies(server)


@pytest.mark.parametrize(
    ("boat", "edit", "line"),
    [
        (
            "Auk",
            {"code": "DSQ"},
            "Auk is disqualified from R3. Brant wins the race. Brant now leads the series.",
        ),
        (
            "Coot",
            {"code": "RET"},
            "Coot is scored RET in R3. The first boats in the race are now Auk, Brant and Diver.",
        ),
        ("Diver", {"place": 1}, "Diver wins R3."),
    ],
)
async def test_the_reply_says_what_changed(chat, posted, boat, edit, line):
    await posted.club.edit("R3", boat, **edit)
    assert await minutes_later(posted) == [f"Corrected: {line}"]
    post, reply = posted.posts()
    assert reply.reference.message_id == post.id
    await chat.restart()
    assert len(await minutes_later(posted, 90)) == 1


async def test_several_edits_in_a_few_minutes_give_one_reply(posted):
    await posted.club.edit("R3", "Auk", code="DSQ")
    assert await minutes_later(posted, 4) == []
    await posted.club.edit("R3", "Brant", code="DSQ")
    assert await minutes_later(posted, 4) == []
    (reply,) = await minutes_later(posted, 1)
    assert "Auk is disqualified from R3. Brant is disqualified from R3. Coot wins" in reply


async def test_what_changes_no_headline_gets_no_reply(posted):
    await posted.club.edit("R3", "Diver", code="DSQ")
    await posted.run("boats rename", boat="Auk", name="Great Auk")
    await posted.club.edit("R3", "Brant", code="DSQ")
    await minutes_later(posted, 1)
    await posted.club.undo()
    assert await minutes_later(posted) == []


async def test_a_new_leader_by_new_discards_or_a_new_race_is_no_correction(chat, posted, clock):
    clock.set("2026-05-27 20:00")
    await posted.club.load(table(("2026-05-27", "R4", "Brant Coot Diver Auk")))
    assert await minutes_later(posted) == []
    await chat.tick_at("2026-05-27 22:00")
    assert "1. Brant · 6 pts" in text_of(posted.posts()[-1])
    await posted.run("series set", discards="4")
    assert await minutes_later(posted) == []
    assert "1. Brant · 4 pts" in text_of(posted.posts()[-1])


async def test_last_weeks_protest_is_one_reply_under_last_weeks_post(chat, posted, clock):
    clock.set("2026-05-27 22:00")
    await posted.club.load(table(("2026-05-27", "R4", "Auk Brant Coot Diver")))
    await chat.tick()
    await posted.club.edit("R3", "Auk", code="DSQ")
    (reply,) = await minutes_later(posted)
    assert reply.endswith("Brant wins the race. Brant now leads the series.")
    assert posted.posts()[-1].reference.message_id == posted.posts()[0].id


async def test_a_void_race_is_told(posted):
    await posted.club.void("R3")
    assert await minutes_later(posted) == ["Corrected: The result of R3 no longer counts."]


async def test_siblings_share_a_reply(chat, server, clock):
    clock.set("2026-05-27 22:00")
    await server.set_up()
    await server.club.load(page(IRC=IRC, HPH=HPH))
    await chat.tick()
    await server.club.edit("R4", "A", course="Bay IRC", code="DSQ")
    (reply,) = await minutes_later(server)
    assert reply.count("A is disqualified from R4.") == 1
    assert "Bay IRC: B wins the race." in reply
    assert "Bay HPH: The first boats in the race are now D, C and B." in reply


@pytest.mark.parametrize("sent", [True, False])
async def test_a_stop_while_a_second_reply_is_sent(chat, posted, monkeypatch, sent):
    await posted.club.edit("R3", "Auk", code="DSQ")
    await minutes_later(posted)
    await posted.club.undo()
    send = ChannelBoard.send_reply

    async def interrupted(*arguments):
        if sent:
            await send(*arguments)
        raise ConnectionError

    async def too_old(*_):
        return 1  # Discord does not tell the bot of new messages

    with monkeypatch.context() as patch:
        patch.setattr(ChannelBoard, "send_reply", interrupted)
        patch.setattr(ChannelBoard, "newest_message", too_old)
        await minutes_later(posted)
    await chat.restart()
    await minutes_later(posted)
    assert (await minutes_later(posted, 90))[1:] == [
        "Corrected: Auk wins R3. Auk now leads the series."
    ]


async def test_a_race_that_counts_again_is_told(posted):
    await posted.club.void("R3")
    await minutes_later(posted)
    assert len(await minutes_later(posted, 90)) == 1
    await posted.club.undo()
    await minutes_later(posted)
    assert (await minutes_later(posted, 90))[1:] == ["Corrected: Auk wins R3."]


async def test_a_nights_second_race_is_not_mistaken_for_its_first(chat, posted, clock):
    clock.set("2026-05-27 22:00")
    await posted.club.load(table(("2026-05-27", "R4", "Auk Brant Coot Diver")))
    await posted.club.load(table(("2026-05-27", "R5", "Coot Diver Auk Brant")))
    await chat.tick()
    await posted.club.undo()
    assert await minutes_later(posted) == ["Corrected: The result of R5 no longer counts."]
    await posted.club.load(table(("2026-05-27", "R5", "Diver Coot Auk Brant")))
    assert (await minutes_later(posted))[1:] == ["Corrected: Diver wins R5."]


async def test_undoing_a_merge_of_courses_withdraws_no_race(chat, posted):
    await posted.club.load(weeks(*["X Y Z"] * 3, course="Sound"), accept="new")
    await chat.tick()
    await posted.run("courses merge", course="Sound", into="Bay")
    await minutes_later(posted)
    await posted.club.undo()
    assert "no longer counts" not in str(await minutes_later(posted))
