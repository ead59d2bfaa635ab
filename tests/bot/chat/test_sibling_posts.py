"""Courses that score the same starts share one post."""

import pytest

from tests.support.chat import labels_of, text_of
from tests.support.club import table
from tests.support.samples import page_of, sailwave_table

DAYS = ["06/05/2026", "13/05/2026", "20/05/2026", "27/05/2026"]
IRC = ["A B C D", "A C B D", "B A C D", "A B D C"]
HPH = ["D C B A", "C D A B", "D B C A", "D A C B"]


def page(**fleets):
    """From each fleet's finishing orders."""
    tables = []
    for fleet, orders in fleets.items():
        for number, (day, order) in enumerate(zip(DAYS, orders, strict=False), start=1):
            rows = ["Rank,Boat,Corrected,Points"]
            for place, boat in enumerate(order.split(), start=1):
                time = f"{1 + place // 60}:{place % 60:02}:00"
                rows.append(f"{place},{boat},{time},{place}")
            title = f"R{number} - Bay {fleet} - {day}"
            tables.append(sailwave_table("race", title, "rank boat corrected points", rows))
    return page_of(*tables)


@pytest.fixture
async def shared(chat, server, clock):
    clock.set("2026-05-27 22:00")
    await server.set_up()
    await server.club.load(page(IRC=IRC, HPH=HPH))
    return server


async def test_one_post_has_both_scorings_and_a_correction_to_either(chat, shared):
    for _ in range(2):
        await chat.tick()
        await chat.restart()
    (post,) = shared.posts()
    text = text_of(post).replace("\xa0", " ")
    assert text.startswith(
        "Bay IRC and Bay HPH · 27 May 2026\n▸ Bay IRC\nTonight's top three\n1. A"
    )
    assert "▸ Bay HPH\nTop three: D, A, C\nTo win the next race: D " in text
    assert "\nSummer 2026: D (5), C (9), A (13)" in text
    assert "Bay HPH" in text_of(await shared.press(post, "Standings HPH"))
    results = await shared.member.click(post, label="Full result")
    assert [text_of(each)[:7] for each in (results.response, *results.followups)] == [
        "Bay IRC",
        "Bay HPH",
    ]
    assert text_of(await shared.run("results post")).count("already posted") == 1

    await shared.club.edit("R4", "B", course="Bay HPH", time="0:30:00")
    await chat.tick()
    (post,) = shared.posts()
    assert "(corrected)" in text_of(post)
    assert "Top three: B, D, A" in text_of(post)


async def test_a_scoring_that_comes_later_is_added_to_the_post(chat, server, clock):
    clock.set("2026-05-27 22:00")
    await server.set_up()
    await server.club.load(page(IRC=IRC[:3], HPH=HPH[:3]))
    await chat.tick()
    for files in (page(IRC=IRC[:3], HPH=HPH), page(IRC=IRC, HPH=HPH)):
        await server.club.load(files)
        await chat.tick()
    _, latest = server.posts()
    assert "▸ Bay IRC" in text_of(latest)
    assert "▸ Bay HPH" in text_of(latest)


async def test_siblings_share_a_channel_and_their_picks(chat, shared):
    own = shared.guild.create_text_channel("bay")
    await chat.env.settle()
    await shared.run("courses set", course="Bay HPH", channel=own)
    await chat.tick()
    assert not shared.posts()
    (post,) = own.history()
    slate = await shared.press(post, "Picks", shared.member)
    await shared.press(slate, labels_of(slate)[0], shared.member)
    for options in ({}, {"course": "Bay HPH"}):
        result = await shared.member.slash(shared.channel, "picks", **options)
        (duels,) = map(text_of, result.followups)
        assert duels.startswith("Picks · Bay IRC")
        assert "✅" in duels


@pytest.mark.parametrize("language", ["en", "da"])
async def test_200_long_names_in_four_classes_and_two_scorings_fit(chat, shared, clock, language):
    clock.set("2026-06-17 22:00")
    await shared.set_up(language=language)
    lines = ["course,date,race,class,boat,corrected_seconds"]
    for step, course in ((1, "Bay IRC"), (3, "Bay HPH")):
        for race, day in enumerate(("03", "10", "17"), start=5):
            for n in range(200):
                boat = f"@everyone _{n}_ ".ljust(76, "*") + str(n)
                seconds = 3600 + (n * step + race) % 200
                lines.append(
                    f"{course},2026-06-{day},R{race},{'_' * 40}Class {n % 4},{boat},{seconds}"
                )
    await shared.club.load("\n".join(lines), accept="new")
    await chat.tick()
    (post,) = shared.posts()
    assert [text_of(post).count(f"Class {n}") for n in range(4)] == [2] * 4
    assert "\n… " not in text_of(post)
    labels = labels_of(post)
    assert len(set(labels)) == len(labels)
    for label in labels:
        await shared.press(post, label, shared.member)
    chat.check_limits()


async def test_namesakes_get_odds_on_each_scoring(server):
    def named(orders):
        return [order.replace("A", "Sea-Auk").replace("B", "Sea-Brant") for order in orders]

    await server.club.load(page(IRC=named(IRC), HPH=named(HPH)))
    reply = await server.run("odds", server.member, boat="Sea C")
    assert text_of(reply).count(" vs C") == len(set(labels_of(reply))) == 4


async def test_a_day_that_one_scoring_had_alone_is_not_told_again(chat, shared, clock):
    await chat.tick()
    for day, courses in (("2026-05-30", ["Bay HPH"]), ("2026-06-03", ["Bay IRC", "Bay HPH"])):
        clock.set(f"{day} 22:00")
        for course in courses:
            await shared.club.load(table((day, f"R{day[-2:]}", "C A B D"), course=course))
        await chat.tick()
    assert len(shared.posts()) == 3
    assert "▸ Bay HPH\nTop three: C, A, B\n" in text_of(shared.posts()[-1])
