"""`/standings`, `/series` and their buttons, through the real client."""

import datetime as dt
import re

import pytest

from bot.service.demo_club import load_demo, simulated_results
from bot.service.members import intentions
from tests.bot.service.test_series_tables import CLASSES
from tests.support.chat import labels_of, text_of
from tests.support.club import weeks
from tests.support.series import series_page


@pytest.fixture
async def sailing(chat, server, clock):
    clock.set("2025-07-03 12:00")
    await load_demo(chat.bot.resources.service, server.guild.id)
    return server


async def test_the_table_has_chances_a_chart_and_each_race_one_press_away(chat, sailing):
    reply = await sailing.run("standings", sailing.member, course="Long", date="2025-06-25")
    assert "Wednesday Series · Long Course · 2025\nAfter 9 of 16 races" in text_of(reply)
    assert len(re.findall(r"ends\sno\.\s\d", text_of(reply))) == 10
    assert re.search(r"\n1 .*\n\stitle\s\d+%", text_of(reply))
    assert (await reply.attachments[0].read()).startswith(b"\x89PNG")
    await chat.restart()
    assert await sailing.ask("standings", course="Long", date="2025-06-25") == text_of(reply)
    scores = text_of(await sailing.press(reply, "Each race", sailing.member))
    assert len(re.findall(r"R\d\s\(", scores)) == 2 * 10
    assert "R9" in scores
    assert "R10" not in scores


async def test_after_iam_no_course_is_needed(sailing):
    both = await sailing.member.slash(sailing.channel, "standings")
    assert len(both.followups) == 1
    await sailing.ask("iam", boat="Casper")
    own = await sailing.member.slash(sailing.channel, "standings")
    assert not own.followups
    assert "Long Course" in text_of(own.response)


async def test_each_class_is_one_press_away(chat, server):
    await server.club.load(CLASSES)
    reply = await server.run("standings")
    assert labels_of(reply) == ["Each race", "Big", "Small"]
    await chat.restart()
    assert "1 C · 2\n2 D · 4" in text_of(await server.press(reply, "Small", server.member))
    offered = await server.member.autocomplete(server.channel, "standings", "series", "sm")
    assert [choice["value"] for choice in offered] == ["Small"]
    await server.club.undo()
    assert "no longer works" in text_of(await server.press(reply, "Small"))


async def test_an_admin_sets_renames_and_merges(chat, server, clock):
    clock.set("2026-06-10 22:00")
    await server.club.load(weeks(*["Auk Brant"] * 3, "Brant Auk"))
    assert "`/series set`" in await server.ask("standings")
    done = await server.run("series set", races=12, discards="4, 8", non_finishers="starters")
    assert "Races: 12, with 4 sailed\nScoring: one more discard after 4 and 8 races" in text_of(
        done
    )
    first = await server.run("standings")
    await chat.restart()
    await server.run("series rename", series="Bay", name="The *Jug*")
    assert r"The \*Jug\*" in text_of(await server.press(first, "Each race"))
    await server.club.load("date,boat,place,series\n2026-06-10,Auk,1,Cup\n2026-06-10,Brant,2,Cup")
    assert "with 5 races" in text_of(await server.run("series merge", series="cup", into="jug"))
    assert "After 5 of 12 races" in await server.ask("standings")
    await server.press(await server.run("results undo"), "Take it back")
    assert "After 4 of 12 races" in await server.ask("standings", series="jug")


async def test_accuracy_scores_a_series_that_has_ended(sailing):
    assert "Title chances" not in await sailing.ask("accuracy")
    await sailing.run("series set", course="Long", races=10)
    assert "7 forecasts in 1 series that has ended" in await sailing.ask("accuracy")


async def test_in_danish(sailing, in_danish):
    reply = await sailing.run("standings", course="Long")
    assert "Efter 10 af 16 sejladser · 2. jul. 2025 · 2\xa0fratrækkere" in text_of(reply)
    assert "Point i parentes" in text_of(await sailing.press(reply, "Hver sejlads"))
    assert "ingen fratrækkere" in text_of(
        await sailing.run("series set", course="Long", discards="ingen")
    )


async def test_a_fleet_of_200_with_long_hostile_names_can_be_read_to_the_end(chat, server):
    boats = [f"@everyone $x_{n}$ <#1> 帆⛵".ljust(80, "*") for n in range(200)]
    file = simulated_results(dt.date(2026, 11, 25), weeks=4, courses={"_" * 99 + "x": boats})
    await server.club.load(file)
    await server.run("series set", races=6)
    table = await server.run("standings")
    scores = await server.press(table, "Each race")
    await chat.restart()
    chart = await server.press(table, "Title race")
    assert (await chart.attachments[0].read()).startswith(b"\x89PNG")
    for page in (table, scores):
        shown = text_of(page)
        while "Next boats" in labels_of(page):
            page = await server.press(page, "Next boats")
            shown += text_of(page)
        assert sorted(map(int, re.findall(r"x\\_(\d+)", shown))) == list(range(200))
        assert "@everyone" not in shown
    chat.check_limits()


async def test_a_title_chance_too_small_to_show_gives_way_to_a_place(server, clock):
    clock.set("2026-06-24 22:00")
    await server.club.load(weeks(*["A B C D E F G H"] * 8))
    await server.run("series set", races=20, discards="none")
    lines = (await server.ask("standings")).replace("\N{NO-BREAK SPACE}", " ").splitlines()
    prospects = [line.strip() for line in lines if "ends no." in line]
    assert len(prospects) == 8
    assert prospects[0].startswith("title ")
    assert prospects[5].startswith("racing for no. ")
    assert not any("<0.1%" in line for line in prospects)


async def test_not_this_week_moves_the_title_chances_but_not_an_earlier_days(server, clock):
    clock.set("2026-04-30 12:00")
    await server.club.load(weeks(*["Auk Brant Coot", "Brant Auk Coot"] * 2, start="2026-04-08"))
    await server.run("series set", races=5, discards="none")
    before = await server.ask("standings", date="2026-04-29")
    await server.ask("iam", boat="Auk")
    context = await server.club.context()
    await intentions.declare(context, server.member.id, context.results.course("Bay").id, False)
    assert re.search(r"Auk · 6\n\sracing\sfor\sno\.\s2", await server.ask("standings"))
    assert re.search(r"Auk · 6\n\stitle\s\d\d%", before)
    assert await server.ask("standings", date="2026-04-29") == before


async def test_setting_a_series_on_several_courses_says_where_published_discards_stand(server):
    for course, (a, b) in {"Bay": "AB", "Sound": "CD"}.items():
        rows = [f"1,{a},{a}1,1,1,(2),4,2", f"2,{b},{b}2,(2),2,1,5,3"]
        page = series_page("Spring 2026", ["6 May", "13 May", "20 May"], rows, discards=1)
        await server.club.load(page.replace("Bay", course))
    reply = text_of(await server.run("series set", series="Spring", discards="none"))
    assert reply.count("The published table has 1") == 2
