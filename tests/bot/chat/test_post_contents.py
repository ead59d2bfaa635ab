"""What the weekly post says, read as a member would read it."""

import datetime as dt
import re
from decimal import Decimal
from itertools import pairwise

import discord
import pytest

from bot.chat.buttons.post import PostButton
from bot.service.demo_club import simulated_results
from tests.support.chat import labels_of, text_of
from tests.support.club import table, weeks
from tests.support.samples import class_file

FOUR = ["A B C D", "A C B D", "B A C D", "A B D C"]  # Wednesdays, 6 to 27 May
FIGURE = re.compile(
    r"^(?:(?P<win>[\d.]+)% (?P<favourite>.+?)|\d+\. (?P<leader>.+?) · .+ · (?P<title>[\d.]+)%)"
    r"(?: (?P<arrow>[▲▼][\d.]+))?$",
    re.MULTILINE,
)


@pytest.fixture
async def club(server):
    await server.set_up()
    return server.club


@pytest.fixture
def post_on(chat, server, club, clock):
    """Loads the files, and gives the text of the newest post at that moment."""

    async def post_on(moment, *files, **options):
        clock.set(moment)
        for file in files:
            await club.load(file, **options)
        await chat.tick()
        return text_of(server.posts()[-1])

    return post_on


def figures(text):
    """By kind and boat: the percentage, and its arrow."""
    return {
        (bool(found["win"]), found["favourite"] or found["leader"]): (
            Decimal(found["win"] or found["title"]),
            Decimal((found["arrow"] or "0").replace("▲", "").replace("▼", "-")),
        )
        for found in FIGURE.finditer(text)
        if found["favourite"] != "another boat"
    }


def arrows_that_agree(*texts):
    count = 0
    for earlier, later in pairwise(map(figures, texts)):
        for key, (figure, arrow) in later.items():
            move = figure - earlier[key][0] if key in earlier else 0
            assert arrow == (move if abs(move) >= 2 else 0), key
            count += bool(arrow)
    return count


async def test_every_arrow_of_a_real_season_is_the_difference_of_two_posts(chat, post_on, data):
    header, *lines = (data / "club/results.csv").read_text("utf-8").splitlines()
    lines = [line for line in lines if "Lille" in line]
    days = sorted({line.split(",")[2] for line in lines if line.startswith("2026")})
    texts = []
    for day in days:
        so_far = "\n".join([header, *(line for line in lines if line.split(",")[2] <= day)])
        texts.append(await post_on(f"{day} 22:00", so_far, accept="new"))
        if day == "2026-06-10":
            await chat.restart()
    assert arrows_that_agree(*texts) > 30
    assert ["%" in text for text in texts] == [False] * 3 + [True] * 14
    assert 0 < sum("Upset" in text for text in texts) < 6
    assert "wins the series" not in texts[-1]  # nothing says that this was the last race


async def test_arrows_outlast_a_rename_a_change_of_model_and_a_missed_week(server, club, post_on):
    first = await post_on("2026-05-27 22:00", weeks(*FOUR))
    await server.run("boats rename", boat="A", name="Zed")
    await club.set(model="form")
    second = await post_on("2026-06-10 22:00", weeks(*FOUR, "B C A D", "C B D A"))
    assert arrows_that_agree(first.replace("% A", "% Zed"), second) >= 2
    assert "▲▼ since 27 May" in second
    assert "Top three on Wednesday 3 Jun\n1. B" in second


async def test_arrows_follow_a_correction_to_the_post_before(server, post_on):
    await post_on("2026-05-27 22:00", weeks(*FOUR))
    await post_on("2026-06-03 22:00", weeks(*FOUR, "B A C D"))
    await post_on("2026-06-03 23:00", table(("2026-05-27", "R4", "C B A D")))
    earlier, latest = map(text_of, server.posts())
    assert arrows_that_agree(earlier, latest) >= 2
    assert "Top three on Wednesday 27 May\n1. C" in earlier
    assert "Tonight" not in earlier
    assert "Tonight's top three" in latest


async def test_the_opening_weeks_have_the_result(server, post_on):
    file = class_file("Bay", {"2026-05-06": {"A": 3600, "B": 3642, "C": 7300, "D": "DNF"}})
    text = await post_on("2026-05-06 22:00", file, course="Bay")
    assert "Tonight's top three\n1. A\n2. B +0:42\n3. C +1:01:40" in text
    assert "After 1 race" not in text  # the table would only repeat the result
    assert text.endswith("Odds begin when half the fleet has finished three races.")
    assert "%" not in text + server.posts()[0].attachments[0].description
    assert "of 3" not in text


@pytest.mark.parametrize("moment", ["2026-05-28 00:01", "2026-06-02 22:00"])
async def test_a_late_post_names_the_day(post_on, moment):
    text = await post_on(moment, weeks(*FOUR))
    assert "Top three on Wednesday 27 May" in text
    assert "onight" not in text


async def test_a_sunday_race_is_not_tonights(club, post_on):
    await club.set(weekday=6)
    text = await post_on("2026-05-10 22:00", table(("2026-05-10", "R1", "A B")))
    assert "Top three on Sunday 10 May" in text


async def test_two_race_days_in_a_week_share_a_post(chat, server, club, post_on):
    await club.set(weekday=2)
    await post_on("2026-05-27 22:00", weeks(*FOUR))
    await post_on("2026-05-31 18:00", table(("2026-05-31", "R5", "C A B D")))
    text = await post_on("2026-06-03 22:00", table(("2026-06-03", "R6", "B A C D")))
    assert "Top three on Sunday 31 May\n1. C\n2. A\n3. B\n\nTonight's top three\n1. B" in text
    assert "27 May\n1." not in text
    assert len(server.posts()) == 2
    await chat.restart()
    pressed = await server.member.click(server.posts()[1], label="Full result")
    assert "R6\n1. B\n2. A\n3. C\n4. D" in text_of(pressed.followups[-1])
    assert "R5\n1. C" in text_of(pressed.response)
    assert "After 4 races" in text_of(await server.press(server.posts()[0], "Standings"))
    await post_on("2026-06-10 22:00", table(("2026-06-10", "R7", "A B C D")))
    await post_on("2026-06-11 09:00", table(("2026-05-31", "R5", "D A B C")))
    assert "Sunday 31 May\n1. D" in text_of(server.posts()[1])


async def test_after_many_missed_weeks_each_day_has_its_winner(post_on):
    await post_on("2026-05-06 22:00", weeks("A B C D"))
    text = await post_on("2026-06-10 22:00", weeks("A B C D", "B A C D", "C A B D", *FOUR[:3]))
    assert "Earlier winners\n13 May: B\n20 May: C\n" in text


async def test_the_last_race_names_the_champion_and_promises_no_more(server, club, clock, post_on):
    clock.set("2026-05-27 21:00")
    await club.load(weeks("B A C D", "B A C D", "A C B D", "A C D B"))
    await server.run("series set", races=5, discards="none")
    text = await post_on("2026-05-27 22:00")
    assert re.search(r"After 4 of 5 races.*\n1\. A · 6 pts · [\d.]+%", text)
    text = await post_on("2026-06-03 22:00", table(("2026-06-03", "R5", "A B C D:DNF")))
    assert re.search(
        "🏆 A wins the series\nFinal, after 5 races.*\n1. A · 7 pts\n2. B · 11 pts", text
    )
    assert "A won 3 races and led from R4 on.\n2 of 4 boats won at least one race." in text
    assert "Most finishes (5): A, B and C." in text
    last = server.posts()[-2]
    assert "next" not in text_of(last) + last.attachments[0].description
    assert "Picks" not in labels_of(last)


@pytest.mark.parametrize(("races", "lead"), [(20, "from start to finish"), (21, "for at least")])
async def test_a_long_lead(server, club, post_on, races, lead):
    first = dt.date(2026, 9, 23) - dt.timedelta(weeks=races - 1)
    await club.load(weeks(*["A B"] * races, start=str(first)))
    await server.run("series set", races=races)
    assert f"A won {races} races and led {lead}" in await post_on("2026-09-23 22:00")


async def test_setting_the_length_after_the_last_race_brings_the_champion(server, post_on):
    assert "next Wednesday race" in await post_on("2026-05-27 22:00", weeks(*FOUR))
    await server.run("series set", races=4)
    assert "A wins the series" in await post_on("2026-05-27 22:30")


async def test_undated_series_get_posts_and_a_new_one_closes_the_last(server, post_on):
    def series(name, *orders):
        rows = (
            f"{name},R{n},{boat},{place}"
            for n, order in enumerate(orders, 1)
            for place, boat in enumerate(order.split(), 1)
        )
        return "\n".join(["series,race,boat,place", *rows])

    spring = series("Spring", "A B C", "A C B")
    text = await post_on("2026-05-06 22:00", spring, course="Bay", date="2026-05-06")
    assert "Tonight, R1\n1. A\n2. B\n3. C\n\nTonight, R2\n1. A\n2. C" in text
    text = await post_on(
        "2026-05-13 22:00", series("June", "C B A"), course="Bay", date="2026-05-13"
    )
    assert "June, with title chances\nAfter 1 " in text_of(server.posts()[-2])
    assert "🏆 A wins Spring\n" in text
    summer = series("June", "C B A", "B C A")
    assert "Spring" not in await post_on(
        "2026-05-20 22:00", summer, course="Bay", date="2026-05-20"
    )


async def test_a_season_through_new_year_keeps_its_arrows(server, club, clock, post_on):
    clock.set("2026-01-01 12:00")
    await club.load(weeks(*FOUR, start="2025-12-10"))
    await server.run("courses set", season_start="10")
    first = await post_on("2026-01-01 12:01")
    second = await post_on("2026-01-07 22:00", weeks(*FOUR, "C B A D", start="2025-12-10"))
    assert "After 5 races" in second
    assert arrows_that_agree(first, second) >= 2


@pytest.mark.parametrize(("last", "is_upset"), [("B A C D", False), ("D B C A", True)])
async def test_only_a_long_shot_is_an_upset(club, post_on, last, is_upset):
    text = await post_on("2026-06-03 22:00", weeks(*FOUR, last))
    (before,) = await club.odds("D A", date="2026-05-27")
    story = f"D beat A, though the chance was only {before.chance[0]:.0%}."
    assert (story in text, "Upset" in text) == (is_upset, is_upset)


async def test_a_corrected_time_corrects_the_gap(club, post_on):
    file = class_file("Bay", {"2026-05-06": {"A": 3600, "B": 3642}})
    await post_on("2026-05-06 22:00", file, course="Bay")
    await club.edit("R1", "B", time="1:01:00")
    assert "(corrected)\nTonight's top three\n1. A\n2. B +1:00" in await post_on("2026-05-06 23:00")


async def test_a_post_of_format_1_is_left_alone_and_its_button_works(chat, server, club, post_on):
    await club.load(weeks(*FOUR))
    course = (await club.context()).results.course("Bay")
    view = discord.ui.View()
    view.add_item(PostButton(f"post:{course.id}:2026-05-27", "Who beats whom"))
    channel = chat.bot.get_channel(server.channel.id)
    embed = discord.Embed(title="Bay · 27 May 2026", description="68% A")
    await channel.send(embed=embed, view=view)
    await chat.restart()
    assert await post_on("2026-05-27 22:00") == "Bay · 27 May 2026\n68% A"
    assert "top 3" in text_of(await server.press(server.posts()[0], "Who beats whom"))
    text = await post_on("2026-06-03 22:00", weeks(*FOUR, "D C B A"))
    assert "%" in text
    assert not re.search("[▲▼]", text)


@pytest.mark.parametrize("language", ["en", "da"])
async def test_a_fleet_of_200_with_long_names_fits_whole(chat, server, club, post_on, language):
    boats = [f"@everyone _{n}_ ".ljust(76, "*") + str(n) for n in range(200)]
    await club.set(language=language)
    courses = {"_" * 99 + "x": boats}
    await post_on("2026-11-25 22:00", simulated_results(dt.date(2026, 11, 25), 5, courses))
    (post,) = server.posts()
    assert "\n… " not in text_of(post)
    for label in labels_of(post):
        await server.press(post, label, server.member)
    await server.ask("fleet", boats=", ".join(boats[:20]))
    await server.ask("race")
    chat.check_limits()


async def test_a_last_race_that_nobody_finished_brings_the_champion(chat, server, post_on):
    await post_on("2026-05-27 22:00", weeks(*FOUR))
    await server.run("series set", races=6, discards="none")
    await post_on("2026-06-03 22:00", weeks(*FOUR, "A:DNF B:DNF"))
    assert len(server.posts()) == 1
    text = await post_on("2026-06-10 22:00", weeks(*FOUR, "A:DNF B:DNF", "A:DNF C:DNF"))
    assert "A wins the series" in text
    assert "Chance to win" not in text
    await chat.restart()
    await chat.tick()
    assert len(server.posts()) == 2


async def test_a_nights_unfinished_race_is_named_and_a_number_reads_as_a_race(post_on):
    night = table(("2026-05-06", "1", "A B C"), ("2026-05-06", "2", "A:DNF B:DNF"))
    text = await post_on("2026-05-06 22:00", night)
    assert "Tonight, R1\n1. A" in text
    assert "No boat finished R2." in text


async def test_a_restored_day_is_in_one_post(chat, server, club, post_on):
    await post_on("2026-05-20 22:00", weeks(*FOUR[:3]))
    await post_on("2026-05-27 22:00", weeks(*FOUR))
    await club.void("R4")
    await chat.tick()
    await post_on("2026-06-03 22:00", table(("2026-06-03", "R5", "B A C D")))
    await server.run("results void", race="R4", restore=True)
    await chat.tick()
    told = ["Top three on Wednesday 27 May" in text_of(post) for post in server.posts()]
    assert told == [False, True, False]


@pytest.mark.parametrize("a_later_post", [False, True])
async def test_a_post_keeps_its_other_days_when_its_last_is_voided(
    chat, server, club, post_on, a_later_post
):
    await post_on("2026-05-20 22:00", weeks(*FOUR[:3]))
    week = table(("2026-05-23", "R4", "D C B A"), ("2026-05-27", "R5", "C D A B"))
    await post_on("2026-05-27 22:00", week)
    if a_later_post:
        await post_on("2026-06-03 22:00", table(("2026-06-03", "R6", "B A C D")))
    await club.void("R5")
    await chat.tick()
    await chat.tick()
    texts = [text_of(post) for post in server.posts()]
    assert len(texts) == 2 + a_later_post
    assert "Saturday 23 May\n1. D" in texts[1]
    assert "27 May" not in texts[1]


async def test_a_shared_title_favours_neither_boat(server, club, clock, post_on):
    clock.set("2026-05-13 21:00")
    await club.load(weeks("A=B C", "A=B C"))
    await server.run("series set", races=2, discards="none")
    text = await post_on("2026-05-13 22:00")
    assert "A and B share the series" in text
    assert "led from" not in text
    assert "shares first place" in await server.ask("boat", boat="B")


async def test_half_of_a_two_boat_fleet_is_not_enough_for_odds(post_on):
    text = await post_on("2026-05-20 22:00", weeks("A B", "A B:DNF", "A B"))
    assert "Odds begin when two boats have finished three races." in text


async def test_a_tie_too_wide_for_the_podium_says_so(post_on):
    text = await post_on("2026-05-06 22:00", weeks("A B=C=D=E=F=G H"))
    assert "2. E\n… and 2 more" in text


async def test_a_day_that_nobody_finished_uses_up_a_members_word(server, post_on):
    await post_on("2026-05-27 22:00", weeks(*FOUR))
    await server.run("iam", server.member, boat="D")
    await server.answer_under(server.posts()[-1], "Not this week", server.member)
    assert "Not this week" in await server.ask("fleet")
    await post_on("2026-06-03 22:00", weeks(*FOUR, "A:DNF B:DNF C:DNF"))
    assert "Not this week" not in await server.ask("fleet")


async def test_races_of_two_series_on_one_night_are_told_apart(server, post_on):
    rows = ["Cup,1,A,1", "Cup,1,B,2", "Cup,1,C,3", "Summer,1,C,1", "Summer,1,A,2", "Summer,1,D,3"]
    lines = ["course,date,series,race,boat,place", *(f"Bay,2026-05-06,{row}" for row in rows)]
    text = await post_on("2026-05-06 22:00", "\n".join(lines))
    assert "Tonight, Cup R1\n1. A" in text
    assert "Tonight, Summer R1\n1. C" in text


async def test_a_boat_back_from_last_season_is_told_why_it_has_no_odds(server, post_on):
    last_season = weeks("A B C D E", start="2025-05-07")
    await post_on("2026-05-27 22:00", last_season, weeks(*FOUR))
    await server.run("iam", server.member, boat="E")
    await server.answer_under(server.posts()[-1], "Sailing", server.member)
    assert "so not in the odds: E" in await server.ask("fleet")


async def test_a_series_that_nobody_finished_gets_no_post(chat, server, club, clock):
    clock.set("2026-05-06 22:00")
    await club.load(weeks("A:DNF B:DNF"))
    await server.run("series set", races=1)
    await chat.tick()
    assert not server.posts()
