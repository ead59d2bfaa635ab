import datetime as dt

import pytest

from bot.present.fleet import fleet_card
from bot.present.odds import odds_card
from bot.present.post import post_card
from bot.service.admin import boats
from bot.service.demo_club import simulated_results
from bot.service.forecasts import odds
from bot.service.forecasts.fleet import fleet_view
from bot.service.posting.report import as_if_posted_weekly
from model.forecaster import MODEL_NAMES
from tests.support.club import ENGLISH, Club, refused, weeks

BAY = "Casper_Lund Christian_Ørn Christian_Dahl Søren_Åby Mads_Alk Mads_Holm Salt_and_Pepper"


@pytest.fixture
async def fleet(club):
    await club.load(weeks(BAY, BAY, BAY), weeks(*["Christian_Skov Tove"] * 3, course="Sound"))
    return club


@pytest.mark.parametrize(
    ("typed", "opponents"),
    [
        (["Casper Christian"], ["Christian Dahl", "Christian Ørn"]),
        (["casper", "CHRISTIAN"], ["Christian Dahl", "Christian Ørn"]),
        (["Casper vs. Christian Dahl"], ["Christian Dahl"]),
        (["Casper Lund mod oern"], ["Christian Ørn"]),
        (["lund,orn"], ["Christian Ørn"]),
        (["Casper", "mod soeren aaby"], ["Søren Åby"]),
        (["Casper Salt and Pepper"], ["Salt and Pepper"]),
        (["mig Mads Alk"], ["Mads Alk"]),
    ],
)
async def test_names_as_typed(fleet, typed, opponents):
    found = await fleet.odds(*typed, me="Casper Lund")
    assert [(m.boat, m.opponent) for m in found] == [
        ("Casper Lund", opponent) for opponent in opponents
    ]


@pytest.mark.parametrize(
    ("typed", "phrases"),
    [
        ("Mads Christian", ["too many", "Mads Holm"]),
        ("Casper Tove", ["different courses", "Tove (Sound)"]),
        ("Kasper Mads Alk", ["Did you mean Casper Lund"]),
        ("Casper vs Zzyzx", ["Zzyzx"]),
        ("Casper vs Lund", ["Both names"]),
        ("me", ["which boat is yours"]),
    ],
)
async def test_never_a_guess(fleet, typed, phrases):
    with refused(*phrases):
        await fleet.odds(typed)


async def test_one_boat_gets_all_its_matchups_closest_first(fleet):
    found = await fleet.odds("Salt and Pepper")
    assert [m.opponent.replace(" ", "_") for m in found] == BAY.split()[-2::-1]


async def test_one_first_name_twice_is_the_two_boats_that_share_it(fleet):
    assert [(m.boat, m.opponent) for m in await fleet.odds("Mads Mads")] == [
        ("Mads Alk", "Mads Holm")
    ]


async def test_a_nickname_means_one_boat(fleet):
    await boats.nickname(await fleet.context(), "Dahl", "Christian")
    assert [m.opponent for m in await fleet.odds("Casper Christian")] == ["Christian Dahl"]


async def test_the_three_finish_rule_holds_everywhere(club):
    await club.load(weeks("A B C New:DNF", "A B C New", "B A C", "New A B C"))
    context, (forecast,) = await club.context(), await club.forecasts()
    assert [m.chance for m in await club.odds("New")] == [None] * 3
    assert [o.boat for o in fleet_view(forecast).outlooks] == ["A", "B", "C"]
    report = as_if_posted_weekly(context, context.results.course("Bay"), dt.date(2026, 5, 27))
    replies = [
        fleet_card(ENGLISH, fleet_view(forecast)),
        odds_card(ENGLISH, odds.Odds(await club.odds("A New"))),
    ]
    assert all("New: 2 of 3 finishes so far" in card.body() for card in replies)
    for card in (*replies, post_card(ENGLISH, report)):
        assert not any("New" in line and "%" in line for line in card.body().splitlines())
        assert not card.chart or "New" not in card.chart.alt


async def test_until_half_the_fleet_qualifies_there_are_counts_and_no_fleet_odds(club):
    await club.load(weeks("A B", start="2025-05-07"), weeks("A B C", "A B D", "E A B"))
    (forecast,) = await club.forecasts()
    card = fleet_card(ENGLISH, fleet_view(forecast))
    assert "%" not in card.as_text() + card.chart.alt
    assert all(
        phrase in card.body()
        for phrase in ("1. E", "A: 3 finishes", "C: 1 of 3", "--season to 2025")
    )


@pytest.mark.parametrize("model", MODEL_NAMES)
async def test_past_odds_equal_those_from_a_database_that_stops_there(club, service, model):
    last_year, this_year = simulated_results(), simulated_results(dt.date(2026, 7, 1), seed=3)
    header, *lines = this_year.decode().splitlines()
    then = Club(service, 2)
    await club.load(
        last_year, this_year.replace(b"2026-07-01,R10,Ida Fulmar", b"2026-07-01,R10,Newcomer")
    )
    await then.load(
        last_year,
        "\n".join([header, *(line for line in lines if line.split(",")[2] <= "2026-06-03")]),
    )
    for each in (club, then):
        await each.set(model=model)
    for looking_back, at_the_time in zip(
        await club.forecasts(date="5 June 2026"), await then.forecasts(), strict=True
    ):
        assert fleet_view(looking_back).outlooks == fleet_view(at_the_time).outlooks != []
    assert [(m.chance, m.wins) for m in await club.odds("Casper", date="2026-06-03")] == [
        (m.chance, m.wins) for m in await then.odds("Casper")
    ]


async def test_form_has_odds_on_opening_night_and_drops_boats_that_left(club):
    await club.load(weeks(*["A B Gone"] * 3, start="2025-05-07"))
    with refused("no results for 2026"):
        await club.forecasts(season=2026)
    await club.set(model="form")
    assert (await club.forecasts(season=2026))[0].qualified == ["A", "B", "Gone"]
    await club.load(weeks("B A New"))
    (forecast,) = await club.forecasts()
    assert (forecast.qualified, forecast.waiting) == (["A", "B"], ["New"])
    with refused("last on Bay in 2025"):
        await club.odds("A", "Gone")


async def test_a_trend_is_the_odds_as_they_stood(club):
    await club.load(weeks("A B", "A B", "B A", "A B", "B A"))
    (matchup,) = await club.odds("A B", date="2026-05-27")
    _, points = odds.trend(await club.context(), odds.reference(matchup))
    assert [point.chance for point in points] == [
        (await club.odds("A B", date=day))[0].chance for day in ("2026-05-20", "2026-05-27")
    ]


async def test_under_form_a_course_that_is_gone_drops_out(club):
    await club.load(weeks(*["A B"] * 3, start="2025-05-07", course="Old"))
    await club.load(weeks(*["B A"] * 3), fleet_is="Bay=Bay")
    await club.set(model="form")
    assert [m.forecast.course for m in await club.odds("A B")] == ["Bay"]
