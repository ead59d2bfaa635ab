"""Whether a series is running, resting or over, and when it races next."""

import datetime as dt
import json

import pytest

from bot.present.json_shapes import fleet_json
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import When
from bot.service.members.fleet import fleets
from tests.support.club import table, weeks
from tests.support.samples import class_payload
from tests.support.series import as_json, reply, set_series, titled
from tests.support.series import table as table_of

FOUR = ["A B C", "A C B", "A B C", "A B C"]  # on the Wednesdays of 6 to 27 May 2026
LAST_DAY = dt.date(2026, 5, 27)


async def state_after(club, days, name=None):
    """The state so many days after the last race. Asking with a date must give the same."""
    day = LAST_DAY + dt.timedelta(days=days)
    club.service.clock.set(f"{day} 12:00")
    leader, *_ = await as_json(club, name)
    assert (leader["title"] is None) == (leader["state"] == "resting") or not leader["races_left"]
    assert leader["has_won"] <= (leader["state"] != "resting")
    if day.year == LAST_DAY.year:
        club.service.clock.set("2030-01-01 12:00")
        assert (await as_json(club, name, date=str(day)))[0]["state"] == leader["state"]
    return leader["state"]


async def next_race(club, **when):
    row = fleet_json(fleets(await club.context(), When(**when), Asker(), {}))[0]
    return row["next_race_series"], row["next_race_weekday"], row["next_race_day"]


@pytest.mark.parametrize(
    ("length", "states"),
    [
        (None, {15: "running", 16: "resting", 218: "resting", 219: "over"}),  # 219 is New Year
        (4, {0: "over"}),
        (9, {70: "running", 71: "resting", 219: "over"}),
        (3, {15: "running", 16: "resting"}),  # it has outrun its length
    ],
)
async def test_the_state_goes_by_the_length_and_the_silence(club, length, states):
    await club.load(weeks(*FOUR[:3]))
    if length:
        await set_series(club, races=length, discards="none")
    await club.load(weeks(*FOUR))
    assert {days: await state_after(club, days) for days in states} == states


async def test_a_series_that_raced_in_november_is_not_over_at_new_year(club, clock):
    await club.load(weeks(*FOUR, start="2026-11-04"))
    for today, state in (("2027-03-24", "resting"), ("2027-03-25", "over")):  # 120 days
        clock.set(f"{today} 12:00")
        assert (await as_json(club))[0]["state"] == state


async def test_last_seasons_later_races_carry_a_series_through_its_break(club):
    await club.load(titled("Evenings 2025", *FOUR * 3, start="2025-05-07"))  # until 23 July
    await club.load(titled("Evenings 2026", *FOUR))
    states = {56: "running", 57: "resting"}
    assert {days: await state_after(club, days) for days in states} == states


async def test_a_listed_race_day_keeps_it_running_and_names_the_day(club):
    days = "R1 2026-05-20,R2 2026-05-27,R3 2026-09-05"
    await club.load(f"Boat,{days}\nAuk,1,1,\nCoot,2,2,", course="Bay")
    for days, state in ((101, "running"), (102, "resting")):
        club.service.clock.set(f"{LAST_DAY + dt.timedelta(days=days)} 12:00")
        assert (await as_json(club))[0]["state"] == state
    assert await next_race(club, date="2026-08-01") == ("Bay", "saturday", "2026-09-05")


async def test_a_race_makes_a_resting_series_run_again(club, clock):
    await club.load(weeks(*FOUR))
    assert "No race since 27 May" in await reply(club)
    assert await next_race(club) == (None, None, None)
    await club.load(table(("2026-11-25", "R5", "B A C")))
    assert (await as_json(club))[0]["state"] == "running"


@pytest.mark.parametrize(("season", "state"), [(2025, "over"), (2026, "running")])
async def test_only_an_undated_race_goes_by_the_day_of_saving(club, season, state):
    await club.load("Boat,R1,R2\nAuk,1,1\nCoot,2,2", course="Bay", season=season)
    assert (await as_json(club))[0]["state"] == state


async def test_a_race_that_was_put_off_does_not_move_the_weekday(club, clock):
    clock.set("2026-06-05 22:00")
    await club.load(weeks(*FOUR), table(("2026-06-05", "R5", "B A C")))
    assert await next_race(club) == ("Bay", "wednesday", None)


@pytest.fixture
async def small_is_late(club, clock):
    """Two classes that each have a file, and only Big's has the race of 20 May."""

    async def load(name, times):
        races = {f"2026-05-{6 + 7 * week:02}": each for week, each in enumerate(times)}
        await club.load(json.dumps(class_payload(name, races)), course="Bay")

    clock.set("2026-05-20 22:00")
    await load("Big", [{"A": 3100, "B": 3300}] * 3)
    await load("Small", [{"C": 3000, "D": 3200}] * 2)
    return load


async def test_a_late_class_has_not_stayed_ashore(club, small_is_late):
    assert await table_of(club) == "1 C 2, 2 A 4, 3 D 6, 4 B 8"
    assert "R3 is left out until Small has its results." in await reply(club)
    assert "After 3 races" in await reply(club, "Big")
    await small_is_late("Small", [{"C": 3000, "D": 3200}] * 3)
    assert await table_of(club) == "1 C 3, 2 A 6, 3 D 9, 4 B 12"
    assert "left out" not in await reply(club)


async def test_no_champion_is_named_until_a_late_class_can_no_longer_come(
    club, clock, small_is_late
):
    await set_series(club, "Bay", races=3, discards="none")
    assert not any(row["has_won"] for row in await as_json(club, "Bay"))
    clock.set("2026-06-05 12:00")
    assert await table_of(club) == "1 A 5, 2 C 7, 3 B 10, 4 D 11"
    assert "A won the series" in await reply(club)


@pytest.mark.parametrize(
    ("day", "state"),
    [("2026-01-02", "running"), ("2026-02-01", "resting"), ("2026-05-01", "over")],
)
async def test_a_date_between_two_seasons_answers_as_on_that_day(club, clock, day, state):
    await club.load(weeks(*FOUR, start="2025-12-07"))
    clock.set(f"{day} 12:00")
    on_the_day = await as_json(club)
    (forecast,) = await club.forecasts()
    clock.set("2026-12-01 12:00")
    await club.load(weeks(*FOUR, start="2026-11-01"))
    assert {row["state"] for row in on_the_day} == {state}
    assert await as_json(club, date=day) == on_the_day
    (looking_back,) = await club.forecasts(date=day)
    assert (looking_back.season, looking_back.finishes) == (2025, forecast.finishes)
