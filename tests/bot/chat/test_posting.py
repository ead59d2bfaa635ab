import datetime as dt

import discord
import pytest

from bot.chat.jobs.board import ChannelBoard
from bot.service.posting import schedule
from storage.clubs import Settings
from tests.support.chat import text_of
from tests.support.club import table, weeks
from tests.support.samples import class_file

FOUR = ["A B C D", "A C B D", "B A C D", "D A B C"]  # 6 to 27 May


@pytest.fixture
async def ready(server, clock):
    clock.set("2026-05-27 21:00")
    await server.set_up()
    await server.club.load(weeks(*FOUR))
    return server


def titles(server):
    return [post.embeds[0].title for post in server.posts()]


@pytest.mark.parametrize(
    ("moment", "posted"),
    [
        ("2026-05-27 21:59", 0),
        ("2026-05-27 22:00", 1),
        ("2026-06-10 23:59", 1),
        ("2026-06-11 00:00", 0),
    ],
)
async def test_the_latest_race_day_is_due_from_its_slot_for_14_days(chat, ready, moment, posted):
    await chat.tick_at(moment)
    await chat.restart()
    await chat.tick()
    assert titles(ready) == ["Bay · 27 May 2026"] * posted


async def test_the_slot_follows_the_settings(chat, ready):
    assert "Fri 29 May 2026, 08:30" in text_of(
        await ready.run("setup", weekday=4, time="8.30", timezone="new york", language="da")
    )
    await chat.tick_at("2026-05-29 14:29")
    assert not ready.posts()
    await chat.tick_at("2026-05-29 14:30")
    (post,) = ready.posts()
    assert all(
        phrase in text_of(post)
        for phrase in (
            "27. maj 2026",
            "Top tre onsdag 27. maj",
            "Overraskelse: D slog A",
            "Chance for at vinde næste onsdagssejlads",
        )
    )


def test_clock_changes_give_one_slot():
    sunday_night = Settings(posts_weekly=True, weekday=6, time=dt.time(2, 30))
    assert schedule.first_slot(sunday_night, dt.date(2026, 10, 21)) == dt.datetime(
        2026, 10, 25, 0, 30, tzinfo=dt.UTC
    )
    assert schedule.first_slot(sunday_night, dt.date(2026, 3, 25)) == dt.datetime(
        2026, 3, 29, 1, 30, tzinfo=dt.UTC
    )


async def test_a_clock_set_back_repeats_nothing(chat, ready):
    for moment in ("2026-05-27 22:00", "2026-05-27 21:00", "2026-05-27 22:00"):
        await chat.tick_at(moment)
    assert len(ready.posts()) == 1


async def test_a_redated_race_keeps_its_post_and_frees_its_day(chat, ready):
    await chat.tick_at("2026-05-27 22:00")
    await ready.club.load(table(("2026-05-26", "R4", FOUR[3])), race_is="same")
    await chat.tick()
    assert titles(ready) == ["Bay · 26 May 2026 (corrected)"]
    await ready.club.load(table(("2026-05-27", "R5", FOUR[0])))
    await chat.tick()
    assert titles(ready) == ["Bay · 26 May 2026 (corrected)", "Bay · 27 May 2026"]


async def test_corrections_edit_that_days_post_and_the_latest(chat, ready, clock):
    for more, day in enumerate(("05-27", "06-03", "06-10")):
        clock.set(f"2026-{day} 22:00")
        await ready.club.load(weeks(*FOUR, *FOUR[:more]))
        await chat.tick()
    await ready.club.load(table(("2026-05-27", "R4", "C D A B")))
    await chat.tick()
    assert ["corrected" in title for title in titles(ready)] == [True, False, True]
    assert "1. C" in text_of(ready.posts()[0])
    await ready.club.undo()
    await ready.club.void("R6")
    await chat.tick()
    first, _, last = ready.posts()
    assert "1. D" in text_of(first)
    assert "withdrawn" in text_of(last)
    assert not last.attachments
    await ready.club.undo()
    await chat.tick()
    assert "Chance to win" in text_of(ready.posts()[2])


async def test_posting_now_counts_as_the_days_post(chat, ready):
    assert "Posted Bay" in text_of(await ready.run("results post"))
    assert "already posted" in text_of(await ready.run("results post"))
    await chat.tick_at("2026-05-27 22:00")
    (post,) = ready.posts()
    await chat.bot.get_channel(ready.channel.id).get_partial_message(post.id).delete()
    await chat.tick()
    assert not ready.posts()
    await ready.run("results post")
    await chat.restart()
    assert "top 3" in text_of(await ready.press(ready.posts()[0], "Who beats whom", ready.member))


async def test_a_missing_class_is_waited_for_until_noon(chat, server, clock):
    await server.set_up()
    await server.club.load(
        class_file("Big", {"2026-05-06": {"A": 1}, "2026-05-13": {"A": 1, "B": 2}}),
        class_file("Small", {"2026-05-06": {"C": 2}}),
        course="Bay",
    )
    await chat.tick_at("2026-05-14 11:59")
    assert not server.posts()
    await chat.tick_at("2026-05-14 12:00")
    assert len(server.posts()) == 1


async def test_undated_races_get_no_post(chat, server):
    await server.set_up()
    await server.club.load("Boat,R1\nA,1\nB,2", course="Bay", season=2026)
    await chat.tick_at("2026-12-02 22:00")
    assert "no date" in text_of(await server.run("results post"))
    await server.club.load("Boat,R1\nA,1\nB,2", course="Bay", date="2026-12-02")
    await chat.tick()
    assert len(server.posts()) == 1


@pytest.mark.parametrize("sent", [True, False])
async def test_a_stop_between_sending_and_recording(chat, ready, monkeypatch, sent):
    send = ChannelBoard.send

    async def interrupted(*arguments):
        if sent:
            await send(*arguments)
        raise ConnectionError

    with monkeypatch.context() as patch:
        patch.setattr(ChannelBoard, "send", interrupted)
        await chat.tick_at("2026-05-27 22:00")
    for number in range(120):
        await ready.member.send(ready.channel, f"chatter {number}")
    await chat.restart()
    await chat.tick_at("2026-05-28 08:00")
    await chat.tick()
    assert len(ready.posts()) == 1


@pytest.mark.parametrize("changed", [False, True])
async def test_a_restored_backup_does_not_post_again(chat, ready, service, changed):
    await chat.tick_at("2026-05-27 22:00")
    async with service.database.write() as sql:
        await sql.execute("DELETE FROM posts")
    await ready.club.load(table(("2026-05-27", "R4", FOUR[0 if changed else 3])))
    await chat.tick()
    assert titles(ready) == ["Bay · 27 May 2026" + " (corrected)" * changed]


async def test_setup_names_the_missing_permissions(chat, server):
    denied = discord.PermissionOverwrite(attach_files=False, read_message_history=False)
    locked = server.guild.create_text_channel(
        "locked", overwrites={server.guild.default_role: denied}
    )
    await chat.env.settle()
    assert "Attach Files, Read Message History" in text_of(
        await server.run("setup", channel=locked, time="20:00")
    )
    assert (await server.club.context()).settings == Settings()


async def test_a_lost_channel_is_told_once_and_other_clubs_carry_on(chat, ready):
    other = await chat.server("other")
    await other.set_up()
    await other.club.load(weeks(*FOUR))
    await chat.bot.get_channel(ready.channel.id).delete()
    ready.channel = ready.guild.create_text_channel("new")
    await chat.tick_at("2026-05-27 22:00")
    await chat.restart()
    await chat.tick()
    (told,) = await ready.told()
    assert "is gone" in told
    assert "is gone" in text_of(await ready.run("setup"))
    assert len(other.posts()) == 1
    await ready.set_up()
    await chat.tick()
    assert len(ready.posts()) == 1


async def test_a_rename_is_no_correction(chat, ready):
    await chat.tick_at("2026-05-27 22:00")
    await ready.run("boats rename", boat="A", name="Zed")
    await chat.tick()
    assert titles(ready) == ["Bay · 27 May 2026"]


async def test_under_form_a_change_to_last_season_corrects_the_latest_post(chat, ready):
    await ready.club.load(weeks("D C B A", start="2025-05-07"))
    await ready.club.set(model="form")
    await chat.tick_at("2026-05-27 22:00")
    await ready.club.void("2025-05-07")
    await chat.tick()
    assert titles(ready) == ["Bay · 27 May 2026 (corrected)"]


async def test_a_class_that_has_stopped_racing_is_not_waited_for(chat, server):
    await server.set_up()
    big = {f"2026-05-{day:02}": {"A": day, "B": 9} for day in (1, 2, 3, 4, 6)}
    await server.club.load(
        class_file("Big", big), class_file("Small", {"2026-05-01": {"C": 2}}), course="Bay"
    )
    await chat.tick_at("2026-05-06 22:00")
    assert len(server.posts()) == 1
