"""The post has the main series' leaders, and a line for every other table."""

import re

import pytest

from tests.support.chat import labels_of, text_of
from tests.support.club import weeks

FOUR = ["A B C D", "A C B D", "B A C D", "A B D C"]  # Wednesdays, 6 to 27 May


@pytest.fixture
async def post_on(chat, server, clock):
    """Loads the files, and gives the text of that evening's post."""
    await server.set_up()

    async def post_on(day, *files, **options):
        clock.set(f"{day} 22:00")
        if files:
            await server.club.load(*files, **options)
        await chat.tick()
        return text_of(server.posts()[-1]).replace("\xa0", " ")

    return post_on


def in_series(*races):
    """A results file from (series, date, label, "A B C") tuples."""
    rows = (
        f"Bay,{series},{day},{label},{boat},{place}"
        for series, day, label, order in races
        for place, boat in enumerate(order.split(), start=1)
    )
    return "\n".join(["course,series,date,race,boat,place", *rows])


async def test_each_class_has_its_leaders(post_on):
    rows = ["Big,A,10", "Big,B,20", "Small,C,40", "Small,D,30"]
    lines = [
        "course,date,race,class,boat,corrected_seconds",
        *(f"Bay,2026-05-06,R1,{r}" for r in rows),
    ]
    text = await post_on("2026-05-06", "\n".join(lines))
    assert "Big: A (1), B (2)\nSmall: D (1), C (2)" in text


async def test_each_series_that_raced_has_its_table_and_each_champion_is_named(server, post_on):
    await server.run("setup", weekday=2)
    first_week = in_series(
        ("Saturdays", "2026-05-02", "R1", "C B A"), ("Evenings", "2026-05-06", "R1", "A B C")
    )
    text = await post_on("2026-05-06", first_week)
    assert "Top three on Saturday 2 May\n1. C" in text
    second_week = in_series(
        ("Summer Cup", "2026-05-09", "R1", "B C A"), ("Evenings", "2026-05-13", "R2", "A C B")
    )
    assert "🏆 C wins Saturdays" in await post_on("2026-05-13", second_week)
    third_week = in_series(
        ("Summer Cup", "2026-05-16", "R2", "B A C"), ("Evenings", "2026-05-20", "R3", "B A C")
    )
    text = await post_on("2026-05-20", third_week)
    assert "\nSummer Cup: B (2), A (5), C (5)\n" in text
    assert "Saturdays" not in text


async def test_a_settled_title_gives_way_to_the_places_below(server, clock, post_on):
    clock.set("2026-06-24 21:00")
    await server.club.load(weeks(*["A B C D E", "A C B D E"] * 4))
    await server.run("series set", races=9, discards="none")
    text = await post_on("2026-06-24")
    assert text.count("racing for no. 2") == 2
    assert "A can no longer be caught." in text
    assert "<0.1%" not in text


async def test_the_order_of_a_post(server, post_on):
    last_season = weeks(*FOUR * 2, start="2025-05-07")
    text = await post_on("2026-06-03", last_season, weeks(*FOUR, "A B C D"))
    assert [section.split("\n")[0] for section in text.split("\n", 1)[1].split("\n\n")] == [
        "Tonight's top three",
        "Chance to win the next Wednesday race",
        "The series, with title chances",
    ]
    assert "about" not in text  # what was assumed is in /standings
    assert server.posts()[-1].embeds[0].footer.text == "Odds allow for turnout"


async def test_the_next_race_allows_for_turnout_and_another_boat_takes_the_rest(server, post_on):
    text = await post_on("2026-06-10", weeks(*FOUR[:3], "B C D E", "C B E D", "B D C E"))
    lines = re.findall(r"^([\d.]+)% (.+)$", text, re.MULTILINE)
    fleet = await server.ask("fleet")
    assert all(f"{figure}% {boat}\n" in fleet for figure, boat in lines[:3])
    assert lines[3][1] == "another boat"
    assert sum(float(figure) for figure, _ in lines) == pytest.approx(100, abs=2)


async def test_what_members_have_said_is_in_the_post_and_in_the_reply(server, clock, post_on):
    await post_on("2026-05-27", weeks(*FOUR))
    clock.set("2026-06-03 21:00")
    await server.club.load(weeks(*FOUR, "A B C D"))
    await server.run("iam", boat="A")
    await server.run("iam", server.member, boat="D")
    await server.answer_under(server.posts()[0], "Not this week")
    reply = text_of(await server.answer_under(server.posts()[0], "Sailing", server.member))
    assert "Have said they are sailing: D\nNot this week, and left out: A" in reply
    text = await post_on("2026-06-03")
    assert "Sailing: D\nNot this week: A" in text
    assert not re.search(r"% A\b", text)


async def test_buttons_for_namesakes_on_two_courses_name_the_course(server):
    await server.club.load(
        weeks(*FOUR), weeks(*FOUR, course="Sea", start="2026-05-09"), fleet_is="Sea=Sea"
    )
    labels = labels_of(await server.run("odds", boat="A B"))
    assert labels == ["Bay · Season: A – B", "Sea · Season: A – B"]


async def test_buttons_that_are_cut_to_the_same_label_are_numbered(server):
    names = [f"{'Club Racing ' * 3}{middle} Evening Series" for middle in ("One", "Two", "Three")]
    races = ((name, f"2026-05-0{n}", "R1", "A B C") for n, name in enumerate(names, start=1))
    await server.club.load(in_series(*races), accept=True)
    _, first, second = labels_of(await server.run("standings"))
    assert (first[:3], second[:3]) == ("1. ", "2. ")
