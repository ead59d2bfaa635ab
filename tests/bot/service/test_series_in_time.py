"""A series' season, its length, the day of its latest race, and its discards."""

import pytest

from tests.support.club import doubts, weeks
from tests.support.pages import series_page
from tests.support.series import reply, standings, table

R1 = {"Auk": 50, "Brant": 51, "Coot": 52}
R2 = {"Coot": 40, "Brant": 41, "Auk": 43}


async def test_a_summer_series_after_a_winter_one_stays_whole(club, data):
    for number in "12":
        await club.load(data / f"cases/two-seasons-{number}.csv", course="Bay")
    summer = await standings(club, "Summer")
    assert len(summer.races) == 3
    assert len({race.season for race in summer.races}) == 1
    (forecast,) = await club.forecasts()
    assert forecast.finishes["Curlew"] == 3


async def test_the_season_after_a_prolonged_one_begins_when_the_series_has_ended(club):
    await club.load(series_page("Frost", {"R1 - 2025-11-02": R1}, "Bay"), season_start="7")
    evenings = {"R1 - 2026-06-17": R1, "R2 - 2026-07-15": R2}
    await club.load(series_page("Evenings", evenings, "Bay"))
    await club.load(series_page("Autumn", {"R1 - 2026-09-06": R2 | {"Auk": 9}}, "Bay"))
    assert [race.season for race in await club.races()] == [2025, 2025, 2025, 2026]
    assert len((await club.forecasts(date="2026-07-15"))[0].races) == 3


@pytest.mark.parametrize("own_file", [False, True])
async def test_a_stray_year_that_is_kept_still_gives_a_table(club, data, own_file):
    file = data / "cases/columns-out-of-order.csv"
    if own_file:
        file = "Cup\nPos;Boat;R1 2026-05-06;R2 2026-05-13;R3 2025-05-20\n1;A;1;1;2\n2;B;2;2;1"
    await club.load(file, course="Bay", stray_dates="keep")
    assert (await table(club)).split()[-1] == ("5" if own_file else "8")
    assert len((await standings(club)).races) == 3
    assert "after 3 races" in (await reply(club)).lower()


@pytest.mark.parametrize("own_file", [False, True])
async def test_one_empty_column_ahead_is_no_length(club, data, own_file):
    files = sorted(data.glob("cases/one-week-ahead-*"))
    if own_file:
        files = [
            f"Cup 2026\nBoat;6 May;13 May\nAuk;1;{a}\nCoot;2;{b}" for a, b in (("", ""), (1, 2))
        ]
    for file in files:
        await club.load(file, course="Bay")
    found = await standings(club)
    assert (found.ended, found.champions) == (False, [])


async def test_two_empty_columns_give_the_length_to_the_end(club):
    for row in ("1;;", "1;1;", "1;1;1"):
        file = f"Cup 2026\nBoat;6 May;13 May;20 May\nAuk;{row}\nCoot;{row.replace('1', '2')}"
        await club.load(file, course="Bay")
    assert [line.name for line in (await standings(club)).champions] == ["Auk"]


@pytest.mark.parametrize(
    ("moment", "asked"),
    [("2025-06-11 22:00", True), ("2025-06-12 08:00", True), ("2025-06-13 20:00", False)],
)
async def test_an_undated_latest_race_on_a_race_day_is_asked_about(
    club, clock, data, moment, asked
):
    clock.set(moment)
    page = data / "cases/two-scorings-2-undated.html"
    questions = await club.questions(page)
    assert [each.choices[0].value for each in questions] == ["2025-06-11"] * asked
    await club.load(page, date_is="R2=2025-06-11")
    assert {str(race.date) for race in await club.races()} == {"2025-06-04", "2025-06-11"}
    assert await club.asks(page) == []


async def test_a_day_that_was_given_outlasts_the_next_edition_and_none_is_an_answer(club, clock):
    clock.set("2026-05-06 21:00")
    await club.load(series_page("May 2026", {"R1": R1}, "Bay"), date_is="R1=2026-05-06")
    clock.set("2026-05-13 21:00")
    second = series_page("May 2026", {"R1": R1, "R2": R2}, "Bay")
    assert await club.asks(second) == ["date-is"]
    await club.load(second, date_is="R2=none")
    assert [str(race.date) for race in await club.races()] == ["2026-05-06", "None"]


async def test_the_first_preview_offers_to_set_unknown_discards(club):
    file = weeks("A B C", "A B C", "B C A")
    plan = await club.preview(file)
    assert [(q.option, q.blocking) for q in plan.questions] == [("discards", False)]
    assert not (await club.load(file, discards="3")).questions
    assert await table(club) == "1 A 2, 2 B 3, 3 C 5"
    assert len((await club.preview(weeks("A B C", "A B C", "B C A", "C A B"))).questions) == 0
    await club.undo()
    assert not doubts(await club.load(file))
    assert "before discards" in await reply(club)
