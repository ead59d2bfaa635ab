import re
from itertools import combinations
from statistics import fmean

import pytest

from bot.service.members.progress import chance_of_luck
from tests.support.chat import text_of
from tests.support.club import table, weeks
from tests.support.samples import class_file

USUAL = {"A": 3600, "B": 3700, "C": 3800, "D": 3900, "E": 4000}


async def test_race(chat, server):
    days = {f"2026-05-{day:02}": USUAL for day in (6, 13, 20)}
    days["2026-05-27"] = {"D": 3600, "A": 3665, "B": 3665, "C": "DNF", "E": "DNC"}
    await server.club.load(class_file("Bay", days), course="Bay")
    await chat.restart()
    reply = await server.run("race", server.member)
    assert not reply.ephemeral
    assert text_of(reply).startswith(
        "Bay · 27 May 2026 R4\n1. D · 1:00:00\n2. A · 1:01:05 +1:05\n2. B · 1:01:05 +1:05\n\n"
        "DNF C\nDNC E\n\nBetter than the odds said\nD: no. 1, expected about no. 3\n"
    )
    early = await server.ask("race", race="13 May")
    assert "5. E · 1:06:40 +6:40" in early
    assert "odds" not in early
    choice = (await server.member.autocomplete(server.channel, "race", "race", "R2"))[0]
    assert await server.ask("race", race=choice["name"]) == early
    assert "No race fits" in await server.ask("race", race="R9")
    await server.club.void("R4")
    assert "voided" in await server.ask("race", race="R4")
    assert "20 May 2026 R3" in await server.ask("race")


async def test_a_boat_that_improves_and_one_within_the_noise(server):
    await server.club.load(
        weeks(*["B C D A"] * 6, start="2025-05-07"),
        weeks(*["B C D A", "C B A D"] * 3, *["A B C D", "A C B D"] * 3),
    )
    reply = await server.ask("boat", boat="A")
    assert "This spring 17%, since then 100%: better, by more than luck" in reply
    assert "Last season 0%, this season 58%: better" in reply
    reply = await server.ask("boat", boat="D", date="2026-06-10")
    assert "This spring 22%, since then 11%: no clear change" in reply
    assert "Too few finishes yet" in await server.ask("boat", boat="A", date="2025-05-21")


async def test_a_faster_boat_leaving_is_no_improvement(server):
    await server.club.load(weeks(*["Ace A B"] * 5, *["A B"] * 5))
    assert "This spring 100%, since then 100%: no clear change" in await server.ask(
        "boat", boat="A"
    )


def test_the_chance_of_luck_agrees_with_every_way_to_split_the_races():
    before = [0.1, 0.5, 0.3, 0.4, 0.2]
    now = [0.6, 0.35, 0.9, 0.45]
    both = before + now
    gaps = [abs(fmean(part) - (sum(both) - sum(part)) / 5) for part in combinations(both, 4)]
    exact = fmean(gap >= fmean(now) - fmean(before) - 1e-9 for gap in gaps)
    assert chance_of_luck(before, now) == pytest.approx(exact, abs=0.015)


async def test_what_next_week_is_worth(server, clock):
    clock.set("2026-06-20 12:00")
    await server.club.load(weeks("A B C", "B A C", "A B C", "B A C"))
    await server.run("series set", races=5, discards="none")
    reply = await server.ask("boat", boat="A")
    assert "No. 2 of 3, on 6 points" in reply
    assert "If it wins the next race: >99.9%. If it stays ashore: " in reply
    assert "If it wins" not in await server.ask("boat", boat="C")
    await server.club.load(weeks("A B C", "B A C", "A B C", "B A C", "A B C"))
    assert "It has won the series" in await server.ask("boat", boat="A")


async def test_wins_in_the_class_and_on_the_course(server):
    days = ("2026-05-06", "2026-05-13")
    big = class_file("Big", {days[0]: {"A": 10, "B": 30}, days[1]: {"A": 25, "B": 30}})
    small = class_file("Small", {day: {"C": 20, "D": 40} for day in days})
    await server.club.load(big, small, course="Bay")
    assert "2 finishes · 1 win\nIn its class, Big: 2 wins" in await server.ask("boat", boat="A")


async def test_a_chance_against_the_record_is_explained(server, data):
    await server.club.load(data / "club/results.csv")
    races = [race.places for race in await server.club.races("Lille Bane") if race.season == 2026]
    pair = ("Tove SPOVE", "Ejnar RØRHØG")
    tove, ejnar = (
        fmean(p[boat] < p[rival] for p in races if boat in p for rival in p.keys() - set(pair))
        for boat in pair
    )
    why = (
        "Ejnar RØRHØG leads head to head, but Tove SPOVE has done better against the rest of the "
        f"fleet: it has beaten {tove:.0%} of those boats, and Ejnar RØRHØG {ejnar:.0%}."
    )
    reply = await server.ask("odds", boat="Ejnar Tove")
    assert re.search(r"37% Ejnar.*Head to head 8–3", reply, re.DOTALL)
    assert why in reply
    assert why in await server.ask("odds", boat="Tove")
    assert "leads head to head" not in await server.ask("odds", boat="Casper Christian")


async def test_a_race_with_a_bare_number_can_be_asked_for_as_it_is_shown(server):
    await server.club.load(table(("2026-05-06", "1", "A B"), ("2026-05-06", "2", "B A")))
    assert "6 May 2026 R1\n1. A" in await server.ask("race", race="6 May 2026 R1")


@pytest.mark.parametrize(("start", "races"), [("2026-04-01", 8), ("2026-05-27", 16)])
async def test_only_a_spring_that_is_over_is_called_spring(server, start, races):
    await server.club.load(weeks(*["A B"] * races, start=start))
    assert "Early this season 100%" in await server.ask("boat", boat="A")
