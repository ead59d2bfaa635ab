"""When posts go out, and in which channel."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.service.admin.clubs import attach_club
from bot.service.posting.poster import Poster
from storage import erasure
from tests.storage.test_formats import opened, written
from tests.support.chat import text_of
from tests.support.club import Club, table, weeks

SATURDAY = table(("2026-05-09", "R1", "P Q R"), course="Sea")


def titles(channel):
    posts = (each for each in channel.history() if not each.interaction_metadata)
    return [post.embeds[0].title for post in posts]


@pytest.fixture
async def sea(chat, server, clock):
    """The channel of one of two courses."""
    clock.set("2026-05-09 18:00")
    channel = server.guild.create_text_channel("sea")
    await chat.env.settle()
    await server.club.load(weeks("A B C"), SATURDAY)
    assert f"<#{channel.id}>" in text_of(
        await server.run("courses set", course="Sea", channel=channel)
    )
    return channel


async def test_a_new_club_posts_on_the_evening_of_each_race_day(chat, server, clock):
    clock.set("2026-05-09 18:00")
    assert "On each race day at 22:00" in text_of(await server.set_up())
    await server.club.load(SATURDAY)
    await chat.tick_at("2026-05-09 21:59")
    assert not server.posts()
    await chat.tick_at("2026-05-09 22:00")
    assert titles(server.channel) == ["Sea · 9 May 2026"]


async def test_a_weekday_holds_until_each_race_day_is_chosen(chat, server, clock):
    clock.set("2026-05-09 18:00")
    assert "Every Wednesday" in text_of(await server.set_up(weekday=2))
    await server.club.load(SATURDAY)
    await chat.tick_at("2026-05-12 22:00")
    assert not server.posts()
    await chat.restart()
    assert "On each race day" in text_of(await server.run("setup", weekday=7))
    await chat.tick()
    assert len(server.posts()) == 1


def test_the_terminal_sets_both(run):
    run("import", "sim.csv", "--yes")
    assert "Every Friday" in run("setup", "--weekday", "fri")
    assert "On each race day" in run("setup", "--weekday", "each-race-day")
    course = run("fleet", "--json")[0]["course"]
    assert "Posts in 77" in run("courses", "set", course, "--channel", 77)
    assert f"{course}: in 77" in run("setup")
    run("courses", "set", course, "--channel", 0)
    assert "77" not in run("setup")


async def test_a_released_club_keeps_its_default_weekday_and_its_posts(tmp_path, clock):
    clock.set("2026-06-06 23:00")
    async with opened(written(tmp_path / "old.db", "1-every-change.sql"), clock) as club:
        await Poster(await club.context(), board=None).deliver()  # any use of the board would fail
        await club.load(table(("2026-06-06", "R9", "Anna Carl Dea")))
        (due,) = await Poster(await club.context(), board=None).deliver()
        assert f"{due:%A}" == "Wednesday"
        async with club.service.database.read() as sql:
            rows = await sql.execute_fetchall("SELECT body FROM posts")
    assert all(json.loads(body)["day_digest"] for (body,) in rows)


async def test_an_attached_club_brings_its_weekday(service):
    await Club(service).load(SATURDAY)
    await Club(service).set(weekday=4)
    await Club(service, 7).set(channel_id=70)
    await attach_club(await service.context(7))
    settings = (await service.context(7)).settings
    assert (settings.posts_weekly, settings.weekday) == (True, 4)


async def test_a_course_has_its_own_channel_until_the_clubs_is_chosen(chat, server, sea):
    await chat.restart()
    await chat.tick_at("2026-05-09 22:00")
    assert (titles(server.channel), titles(sea)) == ([], ["Sea · 9 May 2026"])
    assert f"Sea: in <#{sea.id}>" in text_of(await server.set_up())
    await server.club.edit("R1", "P", course="Sea", place=3)
    await chat.tick()
    assert titles(server.channel) == ["Bay · 6 May 2026"]
    assert titles(sea) == ["Sea · 9 May 2026 (corrected)"]
    await server.run("courses set", course="Sea", channel=server.channel)
    assert "Posted Sea" in text_of(await server.run("results post", course="Sea"))
    assert titles(server.channel) == ["Bay · 6 May 2026", "Sea · 9 May 2026"]


async def test_a_lost_channel_holds_up_no_other_and_is_told_once(chat, server, sea):
    await server.set_up()
    await chat.bot.get_channel(sea.id).delete()
    for _ in range(2):
        await chat.tick_at("2026-05-09 22:00")
    assert titles(server.channel) == ["Bay · 6 May 2026"]
    (told,) = await server.told()
    assert "cannot post in the channel for Sea" in told
    await server.run("courses set", course="Sea", channel=server.channel)
    await chat.tick()
    assert len(server.posts()) == 2
    assert "No current problems" in text_of(await server.run("setup"))


async def test_a_courses_channel_is_erased_with_the_other_ids(server, sea, service):
    async with service.database.write() as sql:
        await erasure.erase_discord(sql, (await server.club.context()).club)
    with closing(sqlite3.connect(service.database.path)) as sql:
        assert str(sea.id) not in "\n".join(sql.iterdump())
