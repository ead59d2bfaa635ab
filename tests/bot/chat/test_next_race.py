"""The chance of winning the next race, its day, the end of a season, and a class as a course."""

import random
import re
from itertools import product

import pytest

from bot.present.fleet import fleet_card
from bot.present.json_shapes import fleet_json
from bot.present.score_shapes import evaluation_json
from bot.service.forecasts.accuracy import evaluate
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.fleet import Lineup
from bot.service.forecasts.forecast import NextRaceOdds
from bot.service.forecasts.next_race_scores import winner_score
from bot.service.forecasts.when import When
from bot.service.members.fleet import fleets
from model import forecaster_for
from model.forecaster import MODEL_NAMES
from tests.support.club import ENGLISH, refused, weeks

# Al wins whenever it comes, which is every other week. Ed has two finishes.
SPRING = ["Al Bo Cy Di", "Bo Cy Di", "Al Cy Bo Di", "Ed Bo Di Cy", "Al Bo Ed Cy Di", "Cy Bo Di"]
WEDNESDAY = 2


def chances(text):
    """In percent, by boat: the figures that a reply leads with."""
    return {boat: float(p) for p, boat in re.findall(r"^<?([\d.]+)% ([\w ]+)$", text, re.MULTILINE)}


async def rows(club, lineup=None, **when):
    lineups = {("Bay", WEDNESDAY): lineup} if lineup else {}
    found = fleets(await club.context(), When(**when), Asker(), lineups)
    return {row["boat"]: row for row in fleet_json(found)}


@pytest.fixture
async def spring(chat, server, clock):
    clock.set("2026-06-10 22:00")
    await server.set_up()
    await server.club.load(weeks(*SPRING))
    await chat.tick()
    return server


async def test_fleet_and_boat_lead_with_the_next_race(spring):
    reply = await spring.ask("fleet")
    shown = chances(reply)
    assert list(shown) == ["Al", "Bo", "Cy", "Di", "another boat"]
    assert sum(shown.values()) == pytest.approx(100, abs=2)
    if_all_sail = float(re.search(r"% Al\n  if all sail: ([\d.]+)%", reply)[1])
    assert shown["Al"] < 0.6 * if_all_sail
    assert f"next Wednesday race\n{shown['Al']:g}%" in await spring.ask("boat", boat="Al")
    assert "Chance to win" not in await spring.ask("boat", boat="Ed")


async def test_a_boat_short_of_finishes_has_no_chance_of_its_own(spring):
    found = await rows(spring.club)
    assert found.pop("Ed")["next_race"] is None
    assert 0.6 < sum(row["next_race"] for row in found.values()) < 0.95


async def test_sailing_and_not_this_week_move_it(spring):
    usual = chances(await spring.ask("fleet"))
    await spring.ask("iam", boat="Al")
    await spring.answer_under(spring.posts()[0], "Sailing", spring.member)
    sailing = chances(await spring.ask("fleet"))
    assert "It has said that it is sailing" in await spring.ask("boat")
    await spring.answer_under(spring.posts()[0], "Not this week", spring.member)
    ashore = chances(await spring.ask("fleet"))
    assert sailing["Al"] > 1.5 * usual["Al"]
    assert "Al" not in ashore
    assert sailing["Bo"] < usual["Bo"] < ashore["Bo"]


@pytest.mark.parametrize("model", ["season", "form"])
async def test_once_every_boat_has_spoken_the_two_figures_agree(spring, model):
    await spring.club.set(model=model)
    found = await rows(spring.club, Lineup(frozenset(["Al", "Bo", "Cy"]), frozenset(["Di", "Ed"])))
    assert found["Di"]["next_race"] == 0
    for boat in ("Al", "Bo", "Cy"):
        assert found[boat]["next_race"] == pytest.approx(found[boat]["probability"], abs=0.005)


@pytest.mark.parametrize("seed", range(8))
async def test_any_history_and_lineup_keeps_the_three_finish_rule(club, clock, seed):
    dice = random.Random(seed)
    boats = ["Al", "Bo", "Cy", "Di", "Ed"]
    finishing = seed / 7  # from no finisher at all to every starter

    def race():
        starters = dice.sample(boats, dice.randint(2, 5))
        return " ".join(b if dice.random() < finishing else f"{b}:DNF" for b in starters)

    for start in ("2025-05-07", "2026-05-06"):
        await club.load(weeks(*(race() for _ in range(dice.randint(2, 7))), start=start))
    clock.set("2026-05-20 22:00")
    for model, complete in product(MODEL_NAMES, [False, True]):
        await club.set(model=model)
        dice.shuffle(boats)
        lineup = Lineup(frozenset(boats[:2]), frozenset(boats[2:3]), complete)
        (fleet,) = fleets(await club.context(), When(), Asker(), {("Bay", WEDNESDAY): lineup})
        chances, another_boat = fleet.provisional_next_race
        assert sum(chances.values()) + another_boat == pytest.approx(1)
        for row in fleet_json([fleet]):
            assert (row["next_race"] is None) == (row["finishes"] < 3)
        assert fleet_card(ENGLISH, fleet).body()


async def test_a_fleet_that_all_stays_ashore_has_no_odds(spring):
    nobody = Lineup(ashore=frozenset(["Al", "Bo", "Cy", "Di", "Ed"]))
    (fleet,) = fleets(await spring.club.context(), When(), Asker(), {("Bay", WEDNESDAY): nobody})
    assert fleet.next_race is None
    assert fleet_json([fleet])[0]["next_race"] == 0


@pytest.mark.parametrize("model", ["season", "form"])
async def test_a_later_race_never_changes_an_earlier_days_chances(spring, model):
    await spring.club.set(model=model)
    before = await rows(spring.club, date="2026-06-03")
    await spring.club.load(weeks("Aa Di Al", start="2026-06-08"))
    after = await rows(spring.club, date="2026-06-03")
    for boat, row in before.items():
        assert after[boat]["next_race"] == pytest.approx(row["next_race"], abs=1e-9)


async def test_on_opening_night_form_goes_by_last_seasons_turnout(club):
    await club.load(weeks(*SPRING, start="2025-05-07"))
    await club.set(model="form")
    found = await rows(club, date="2026-05-01")
    assert 0 < found["Al"]["next_race"] < 0.7 * found["Al"]["probability"]


async def test_a_weekend_boat_is_likelier_to_win_when_saturday_comes_next(club):
    await club.load(weeks(*["Bo Cy Di"] * 4), weeks(*["Al Cy Bo Di"] * 4, start="2026-05-09"))
    before_wednesday = await rows(club, date="2026-06-02")
    before_saturday = await rows(club, date="2026-06-04")
    assert before_saturday["Al"]["next_race"] > 1.5 * before_wednesday["Al"]["next_race"]
    assert before_saturday["Al"]["probability"] == before_wednesday["Al"]["probability"]


def test_a_winners_score_by_hand():
    odds = NextRaceOdds({"Al": 0.5, "Bo": 0.3}, another_boat=0.2)
    assert winner_score(odds, ["Al"]) == pytest.approx((0.25 + 0.09 + 0.04, 0.5, 1))
    assert winner_score(odds, ["Ed"]) == pytest.approx((0.25 + 0.09 + 0.64, 0.5, 0))
    assert winner_score(odds, ["Al", "Bo"]) == pytest.approx((0 + 0.04 + 0.04, 0.5, 0.5))


async def test_accuracy_scores_the_chances_that_were_shown(spring):
    given = []
    for day in ("2026-05-26", "2026-06-02", "2026-06-09"):
        found = await rows(spring.club, date=day)
        given.append(max(row["next_race"] or 0 for row in found.values()))
    result = evaluate(await spring.club.context(), [], None, forecaster_for())
    scores = evaluation_json(result)["next_race"]
    assert scores["races"] == 3
    assert scores["favourite_chance"] == pytest.approx(sum(given) / 3, abs=0.005)
    assert "The next race's winner, on 3 race days" in await spring.ask("accuracy")


async def test_a_schedule_names_the_day(server, clock):
    clock.set("2026-05-21 12:00")
    grid = [
        "Boat,R1 2026-05-06,R2 2026-05-13,R3 2026-05-20,R4 2026-06-03,R5 2026-06-10",
        *("Al,1,1,2,,", "Bo,2,3,1,,", "Cy,3,2,3,,"),
    ]
    await server.club.load("\n".join(grid), course="Bay")
    assert "Chance to win on 3 Jun 2026" in await server.ask("fleet")
    assert (await rows(server.club))["Al"]["next_race_day"] == "2026-06-03"
    clock.set("2026-06-04 12:00")
    assert "Chance to win on 10 Jun 2026" in await server.ask("boat", boat="Al")
    clock.set("2026-06-11 12:00")
    assert "Chance to win the next Wednesday race" in await server.ask("fleet")


@pytest.mark.parametrize(
    ("last_season_began", "length", "today", "is_over"),
    [
        (None, None, "2026-06-25", False),
        (None, None, "2026-06-26", True),  # nothing says that this is only a summer break
        (None, None, "2026-12-01", True),
        (None, 6, "2026-06-11", True),
        (None, 7, "2026-06-11", False),
        ("2025-05-07", None, "2026-06-17", False),
        ("2025-05-07", None, "2026-07-01", True),
        ("2025-08-06", None, "2026-07-01", False),  # last year, racing went on
    ],
)
async def test_no_next_race_is_promised_once_a_season_is_over(
    server, clock, last_season_began, length, today, is_over
):
    clock.set(f"{today} 12:00")
    await server.club.load(weeks(*SPRING))
    if last_season_began:
        await server.club.load(weeks(*SPRING[::-1], start=last_season_began))
    if length:
        await server.run("series set", races=length)
    for reply in (await server.ask("fleet"), await server.ask("boat", boat="Bo")):
        assert ("No more racing is in sight" in reply) == is_over
        assert ("Chance to win the next Wednesday race" in reply) != is_over
        assert "if all sail" in reply.casefold()
    assert (await rows(server.club))["Bo"]["season_over"] == is_over


@pytest.mark.parametrize("has_later_season_elsewhere", [True, False])
async def test_nobody_is_away_in_a_past_season_that_was_the_courses_last(
    club, has_later_season_elsewhere
):
    await club.load(weeks(*["Al Bo Cy"] * 3, *["Bo Cy"] * 4, start="2025-05-07"))
    if has_later_season_elsewhere:
        await club.load(weeks("Ed Fay", course="Sound"))
        assert not (await rows(club, course="Bay"))["Al"]["away"]
    in_review = (await rows(club, season=2025))["Al"]
    assert not in_review["away"]
    assert in_review["probability"] > 0.5
    assert (await rows(club, date="2025-06-20"))["Al"]["away"]


def with_classes(course, classes):
    """Four timed races, in which the boats finish in the order given."""
    return "\n".join(
        [
            "course,date,race,boat,class,corrected_seconds",
            *(
                f"{course},2026-05-{6 + 7 * week:02},R{week + 1},{boat},{name},{3600 + 60 * place}"
                for week in range(4)
                for place, (boat, name) in enumerate(classes.items())
            ),
        ]
    )


@pytest.fixture
async def combined(server, clock):
    clock.set("2026-05-28 12:00")
    await server.club.load(
        with_classes("Bay", {"Al": "Big", "Bo": "Small", "Cy": "Big", "Di": "Small"})
    )
    return server


@pytest.mark.parametrize("typed", ["Small", "bay small", "Bay, Small"])
async def test_a_class_can_be_given_as_a_course(combined, typed):
    fleet = await combined.ask("fleet", course=typed)
    assert "Bay, Small 2026" in fleet
    assert list(chances(fleet)) == ["Bo", "Di"]
    (pair,) = await combined.club.odds("Bo", "Di")
    in_class = (await rows(combined.club, course=typed))["Bo"]
    assert in_class["probability"] == pytest.approx(pair.chance.probability, abs=0.001)
    assert re.findall(r"against (\w+)", await combined.ask("odds", boat="Bo", course=typed)) == [
        "Di"
    ]
    assert "in its class, Small" in await combined.ask("boat", boat="Bo", course=typed)
    for options in ({}, {"race": "R2"}):
        race = await combined.ask("race", course=typed, **options)
        assert "Bay, Small" in race
        assert re.findall(r"(\d)\. (\w+) ·", race) == [("1", "Bo"), ("2", "Di")]


async def test_a_class_of_two_courses_is_asked_about_and_offered_with_each(combined):
    await combined.club.load(with_classes("Sound", {"Ed": "Small", "Fay": "Tiny"}))
    with refused("Bay, Small or Sound, Small"):
        await rows(combined.club, course="small")
    offers = await combined.member.autocomplete(combined.channel, "fleet", "course", "sma")
    assert [offer["value"] for offer in offers] == ["Bay, Small", "Sound, Small"]
    assert len(chances(await combined.ask("fleet", course="Bay"))) == 4
