"""Boats that are away, named starters, and "Sailing" or "Not this week"."""

import re

import pytest

from tests.support.chat import text_of
from tests.support.club import table, weeks

STAYS = "Bo Cy Di_Ng"
SUMMER = [f"Al {STAYS}"] * 3 + [STAYS, "Cy Bo Di_Ng Al:DNC", "Di_Ng Bo Cy Al:DNF", STAYS]


def with_odds(text):
    """The boats that are expected to start, and so have odds as if all sail."""
    ending = "\n  if all sail" if "if all sail: " in text else "(?: ·|$)"
    return set(re.findall(rf"^[\d.]+% ([\w ]+?){ending}", text, re.MULTILINE))


@pytest.fixture
async def summer(chat, server, clock):
    clock.set("2026-06-17 22:00")
    await server.set_up()
    await server.club.load(weeks(*SUMMER), weeks("Ed Fay", course="Sound"))
    await chat.tick()
    return server


async def test_a_boat_is_away_after_four_race_days_without_a_finish(summer):
    assert "Al" in with_odds(await summer.ask("fleet", course="Bay", date="2026-06-10"))
    reply = await summer.ask("fleet", course="Bay")
    assert with_odds(reply) == {"Bo", "Cy", "Di Ng"}
    assert "last four race days: Al" in reply
    assert "Away: with no finish lately" in await summer.ask("boat", boat="Al")
    assert "%" in await summer.ask("odds", boat="Al Bo")


async def test_races_on_one_day_are_one_race_day(server):
    regatta = [("2026-05-23", f"R{number}", STAYS) for number in range(4, 10)]
    await server.club.load(weeks(*SUMMER[:3]), table(*regatta))
    assert "Al" in with_odds(await server.ask("fleet"))


async def test_nobody_is_away_from_a_season_in_review(summer):
    await summer.club.load(weeks(*SUMMER, start="2025-05-07"))
    assert "Al" in with_odds(await summer.ask("fleet", season=2025))
    assert "Al" not in with_odds(await summer.ask("fleet", date="2025-09-01"))


@pytest.mark.parametrize("typed", ["Al, Di Ng", "di ng al", "Al and Di;", "Al,,Ng"])
async def test_two_named_starters_have_their_head_to_head_odds(chat, summer, typed):
    await chat.restart()
    (pair,) = await summer.club.odds("Al", "Di")
    reply = await summer.ask("fleet", boats=typed)
    assert with_odds(reply) == {"Al", "Di Ng"}
    shown = float(re.search(r"([\d.]+)% Al", reply)[1])
    assert shown == pytest.approx(100 * pair.chance.probability, abs=0.6)
    assert "among these 2 boats" in reply


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("Al", "at least two"),
        ("Al, al", "at least two"),
        (",", "at least two"),
        ("Al, Zzyzx Q", "No boat is called “Zzyzx Q”"),
        ("Al, Ed", "different courses"),
        ("Ed, Fay", "Ed: 1 of 3 finishes"),
    ],
)
async def test_lists_that_give_no_odds(summer, typed, answer):
    reply = await summer.ask("fleet", boats=typed)
    assert answer in reply
    assert "%" not in reply


async def test_a_name_that_fits_two_starters_is_asked_about(server):
    await server.club.load(weeks(*["Al Bo_Ek Bo_Ry"] * 3))
    assert "Bo Ek or Bo Ry" in await server.ask("fleet", boats="Al, Bo")
    offers = await server.member.autocomplete(server.channel, "fleet", "boats", "Bo Ek, b")
    assert [offer["value"] for offer in offers] == ["Bo Ek, Bo Ry"]


async def test_a_members_word_holds_for_the_next_race_day(chat, summer, clock):
    (post,) = summer.posts()
    await summer.ask("iam", boat="Al")
    await summer.run("iam", boat="Cy")
    await chat.restart()
    noted = await summer.answer_under(post, "Sailing", summer.member)
    assert noted.ephemeral
    assert "Have said they are sailing: Al" in text_of(noted)
    await summer.answer_under(post, "Not this week")
    await chat.restart()
    reply = await summer.ask("fleet")
    assert with_odds(reply) == {"Al", "Bo", "Di Ng"}
    assert "Have said they are sailing: Al\nNot this week, and left out: Cy" in reply
    assert "Away" not in reply
    assert "Win: " in await summer.ask("boat")
    assert with_odds(await summer.ask("fleet", date="2026-06-17")) == {"Bo", "Cy", "Di Ng"}
    clock.set("2026-06-24 22:00")
    await summer.club.load(weeks(*SUMMER, STAYS))
    assert with_odds(await summer.ask("fleet")) == {"Bo", "Cy", "Di Ng"}


async def test_late_results_do_not_use_up_what_was_said_after_the_race(summer, clock):
    await summer.ask("iam", boat="Cy")
    clock.set("2026-06-25 08:00")
    await summer.answer_under(summer.posts()[0], "Not this week", summer.member)
    await summer.club.load(weeks(*SUMMER, STAYS))
    assert with_odds(await summer.ask("fleet")) == {"Bo", "Di Ng"}


async def test_the_last_word_counts_and_forgetting_the_boat_forgets_it(summer):
    (post,) = summer.posts()
    await summer.ask("iam", boat="Cy")
    await summer.run("iam", boat="Cy")
    await summer.answer_under(post, "Not this week", summer.member)
    await summer.answer_under(post, "Sailing")
    assert "Cy" in with_odds(await summer.ask("fleet"))
    await summer.answer_under(post, "Not this week", summer.member)
    assert "Cy" not in with_odds(await summer.ask("fleet"))
    await summer.ask("iam", boat="none")
    assert "Cy" in with_odds(await summer.ask("fleet", course="Bay"))


@pytest.mark.parametrize("command", ["boat", "fleet", "race", "standings"])
async def test_after_iam_no_name_or_course_is_needed(chat, summer, command):
    await summer.ask("iam", boat="Cy")
    await chat.restart()
    result = await summer.member.slash(summer.channel, command)
    assert not result.followups
    assert "Cy" in text_of(result.response)


@pytest.mark.parametrize(
    ("command", "options"),
    [("boats split", {"boat": "Bris", "other": "Carl"}), ("courses set", {"rate": "helms"})],
)
async def test_a_member_who_named_a_helm_stays_that_helm(server, command, options):
    rows = ["06,Alk,Ann,1", "06,Bris,Bo,2", "13,Alk,Ann,1", "13,Bris,Carl,2"]
    lines = ["course,date,boat,helm,place", *(f"Bay,2026-05-{row}" for row in rows)]
    await server.club.load("\n".join(lines))
    await server.run("iam", server.member, boat="Carl")
    await server.run(command, **options)
    assert "Carl" in (await server.ask("boat")).splitlines()[0]
