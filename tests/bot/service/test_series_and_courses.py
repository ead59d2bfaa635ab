"""Which race, series, course and season an upload is about."""

import pytest

from bot.service.admin import courses, series
from bot.service.forecasts.when import When
from model.records import SeriesRules
from tests.support.club import Club, doubts, refused, table, weeks
from tests.support.pages import series_page

R1 = {"Auk": 50, "Brant": 51, "Coot": 52, "Dunlin": 53}
R2 = {"Coot": 40, "Brant": 41, "Dunlin": 42, "Auk": 43}
R3 = {"Dunlin": 30, "Auk": 31, "Coot": 32, "Brant": 33}
BAY = {"course": "Bay", "season": 2026}


def numbered(data, name):
    return sorted((data / "faults").glob(f"{name}-?.*"))


def times(race):
    return [race.results[boat].seconds for boat in race.places]


@pytest.mark.parametrize("name", ["subset", "division"])
@pytest.mark.parametrize("step", [1, -1])
async def test_the_full_race_and_its_times_stay(club, data, name, step):
    for file in numbered(data, name)[::step]:
        assert not (await club.load(file, course="Bay")).removed
    (race,) = await club.races()
    assert len(times(race)) == 4
    assert all(times(race))
    assert [count for _, count in await club.series()] == [1, 1]


async def test_a_trophy_under_the_same_title_takes_nothing_away(club):
    full = {"R1 - 2026-05-06": R1, "R2 - 2026-05-13": R2}
    await club.load(series_page("May", full), **BAY)
    before = await club.orders()
    members = {
        heading: {b: t for b, t in race.items() if b != "Brant"} for heading, race in full.items()
    }
    members["R1 - 2026-05-06"]["Auk"] = "DNC"
    plan = await club.load(series_page("May", members, timed=False), **BAY)
    assert (await club.orders(), plan.removed) == (before, [])
    assert await club.series() == [("May", 2), ("May (2)", 2)]


async def test_a_table_that_lists_some_boats_moves_only_those(club):
    await club.load(weeks("A B C D E"))
    plan = await club.load(weeks("D B"))
    assert await club.orders() == ["A D C B E"]
    assert sorted(boat for boat, _ in plan.unlisted) == ["A", "C", "E"]


async def test_a_new_edition_may_drop_a_boat_and_says_so(club):
    await club.load(series_page("May", {"R1": R1}), **BAY)
    without = {boat: time for boat, time in R1.items() if boat != "Brant"}
    plan = await club.load(series_page("May", {"R1": without, "R2": without | {"Auk": 59}}), **BAY)
    assert [boat for boat, _ in plan.removed] == ["Brant"]
    assert await club.orders() == ["Auk Coot Dunlin", "Coot Dunlin Auk"]


async def test_undated_series_need_no_question(club, data):
    for file in numbered(data, "undated-series"):
        assert not doubts(await club.load(file, course="Bay"))
    assert len(await club.races()) == 4
    assert await club.series() == [("Spring Series 2025", 2), ("Summer Series 2025", 2)]


@pytest.mark.parametrize("timed", [True, False])
async def test_an_undated_series_grows_is_corrected_retyped_and_followed(club, timed):
    async def load(title, races, **answers):
        await club.load(series_page(title, races, timed=timed), **BAY, **answers)

    await load("Sprng Series", {"R1": R1})
    too_little_to_go_by = {} if timed else {"race_is": "same"}  # one order of four boats
    await load("Spring Series", {"R1": R1, "R2": R2}, **too_little_to_go_by)
    await load("Spring Series", {"R1": R1, "R2": R2 | {"Coot": "DSQ"}, "R3": R3})
    await load("Spring Series", {"R1": {"Eider": 20, "Auk": 21}})  # a stale title
    await load("Autumn", {"R1": {"Brant": 10, "Auk": 11, "Dunlin": 12, "Coot": 13}})
    assert await club.series() == [("Autumn", 1), ("Spring Series", 3), ("Spring Series (2)", 1)]
    assert (await club.orders())[1:4] == ["Brant Dunlin Auk", "Dunlin Auk Coot Brant", "Eider Auk"]
    assert len(await club.races()) == 5


async def test_an_older_edition_leaves_the_table_alone(club):
    await club.load(series_page("May", {"R1": R1, "R2": R2}), **BAY)
    assert not (await club.preview(series_page("May", {"R1": R1}), **BAY)).records


async def test_one_race_in_two_series(club, data):
    for file in numbered(data, "sub-series"):
        assert not doubts(await club.load(file))
    assert len(await club.races()) == 2
    assert await club.series() == [("June", 2), ("Season", 2)]


async def test_an_undated_overall_series_holds_the_same_races(club):
    await club.load(
        series_page("May", {"R1": R1}), series_page("June", {"R1": R2, "R2": R3}), **BAY
    )
    await club.load(series_page("Overall Cup", {"R1": R1, "R2": R2, "R3": R3}), **BAY)
    assert len(await club.races()) == 3
    assert await club.series() == [("June", 2), ("May", 1), ("Overall Cup", 3)]


async def test_morning_and_afternoon_series_are_not_one(club):
    await club.load(series_page("Morning", {"R1 - 2026-05-06": R1}), **BAY)
    await club.load(series_page("Afternoon", {"R1 - 2026-05-06": R2}), **BAY)
    assert len(await club.races()) == 2


async def test_a_days_second_race_in_the_same_order_is_a_race(club):
    await club.load(table(("2026-05-06", "R1", "A B C")))
    await club.load(table(("2026-05-06", "R2", "A B C")))
    assert len(await club.races()) == 2


async def test_races_in_doubt_are_one_question(club):
    await club.load("Boat,R1,R2,R3\nA,1,2,1\nB,2,1,3\nC,3,3,2", **BAY)
    other = "Boat,R1,R2,R3\nC,1,1,1\nB,2,2,2\nA,3,3,3"
    assert await club.asks(other, **BAY) == ["race-is"]
    await club.load(other, race_is="new", **BAY)
    assert len(await club.races()) == 6


async def test_a_retitled_fleet_is_asked_about_once(club, data):
    first, second = numbered(data, "retitled-fleet")
    await club.load(first)
    assert await club.asks(second) == ["fleet-is"]
    await club.load(second, fleet_is="Skiff Scratch Fleet=Skiff Scr Fleet")
    assert len(await club.races("Skiff Scr Fleet")) == 2
    assert not (await club.preview(second)).records


@pytest.mark.parametrize(
    ("name", "boats", "asked"),
    [
        ("Keelboats", "A B C", True),
        ("Clas A", "X Y", True),
        ("Class B", "X Y", False),
        ("Keelboats", "A X Y", False),
    ],
)
async def test_what_makes_a_new_course_doubtful(club, name, boats, asked):
    await club.load(weeks("A B C", course="Class A"))
    assert await club.asks(weeks(boats, start="2026-06-03", course=name)) == ["fleet-is"] * asked


async def test_a_winter_is_one_season(club, data):
    assert await club.asks(data / "faults/winter.csv") == ["season-start"]
    await club.load(data / "faults/winter.csv", season_start=7)
    (forecast,) = await club.forecasts()
    assert (forecast.season_name, len(forecast.races)) == ("2025/26", 7)
    assert len((await club.forecasts(date="4 Jan"))[0].races) == 7
    assert len((await club.forecasts(date="1 Dec"))[0].races) == 2


async def test_a_season_written_as_a_winter_needs_no_question(club, service, data):
    await club.load(data / "faults/winter-labelled.csv")
    assert [race.season for race in await club.races()] == [2025, 2025]
    await (fresh := Club(service, 2)).load(await club.export())
    assert await fresh.export() == await club.export()


@pytest.mark.parametrize(("month", "seasons"), [(7, {2025}), (1, {2025, 2026})])
async def test_new_year_is_asked_about_once_when_the_first_january_race_comes(club, month, seasons):
    await club.load(weeks("A B", "B A", start="2025-12-14"))
    january = table(("2026-01-04", "R3", "A B"))
    assert await club.asks(january) == ["season-start"]
    await club.load(january, season_start=month)
    await club.load(table(("2026-01-11", "R4", "A B")))
    assert {race.season for race in await club.races()} == seasons


async def test_a_frostbite_is_titled_by_either_year(club):
    await club.load("Frostbite 2025-26\nBoat,14 Dec,11 Jan\nA,1,2\nB,2,1", course="Bay")
    await club.load(weeks("C D", course="Summer"))
    assert [str(race.date) for race in await club.races("Bay")] == ["2025-12-14", "2026-01-11"]
    assert [forecast.season_name for forecast in await club.forecasts()] == ["2025/26", "2026"]


async def test_flights_are_two_starts(club, data):
    await club.load(data / "faults/flights.csv", course="Bay")
    assert await club.orders("Bay") == ["Auk Coot Eider", "Brant Dunlin Fulmar"]
    assert not (await club.preview(data / "faults/flights.csv", course="Bay")).records


async def test_a_race_cannot_follow_its_pages_date(club, data):
    await club.load(data / "faults/date-order.html", course="Bay")
    assert [str(race.date) for race in await club.races()] == ["2025-05-01", "2025-05-08"]
    await club.load(
        "Results as of 21:00 on May 9, 2026\nBoat;05/02/26;05/09/26\nX;1;2\nY;2;1", course="US"
    )
    assert [str(race.date) for race in await club.races("US")] == ["2026-05-02", "2026-05-09"]


async def test_what_a_file_does_not_say_is_asked(club, data):
    assert await club.asks(data / "faults/year-of-publishing.html", course="Bay") == ["season"]
    assert await club.asks("Printed 3 May 2026\nBoat,R1\nA,1\nB,2", course="Bay") == ["season"]
    assert await club.asks(data / "faults/high-point-long.csv", course="Bay") == ["points"]
    await club.load(data / "faults/high-point-long.csv", course="Bay", points="high")
    assert await club.orders() == ["Auk Brant Coot Dunlin"]


async def test_places_stand_where_times_disagree(club, data):
    await club.load(data / "faults/lapped-boat.csv", course="Bay")
    await club.load("Date,Boat,Pos,Corrected\n13 May 2026,Coot,1,50:00\n13 May 2026,Auk,2,40:00")
    assert await club.orders() == ["Auk Brant Coot Dunlin", "Coot Auk"]


async def test_a_renamed_course_takes_uploads_under_either_name(club):
    await club.load(weeks("A B"), weeks("X Y", course="Sound"))
    with refused("already means Sound"):
        await courses.rename(await club.context(), "Bay", "sound")
    await courses.rename(await club.context(), "Bay", "Harbour")
    await club.load(weeks("A B", "B A"))
    assert await club.orders("Harbour") == ["A B", "B A"]


async def test_merging_courses_joins_their_boats_and_counts_each_race_once(club):
    await club.load(weeks("A B C", "B A C"))
    await club.load(weeks("A B C D", "B A C", "C B A", course="Wed"), fleet_is="Wed=Wed")
    before = await club.export()
    await courses.merge(await club.context(), "Wed", "Bay")
    assert await club.orders() == await club.orders("Bay") == ["A B C D", "B A C", "C B A"]
    assert await club.boats() == ["A", "B", "C", "D"]
    await club.undo()
    assert await club.export() == before


@pytest.mark.parametrize("name", [None, "Summer"])
async def test_merged_courses_keep_the_series_rules_that_either_had(club, name):
    await club.load(weeks("A B"), weeks("X Y", "Y X", course="Wed"))
    await series.change(await club.context(), None, When("Bay"), discards="4")
    await series.change(await club.context(), None, When("Wed"), races=9, discards="3")
    if name:
        await series.rename(await club.context(), "Wed", name, When("Wed"))
    await courses.merge(await club.context(), "Wed", "Bay")
    merged = (await series.change(await club.context(), None, When("Bay")))[0].series
    assert len(merged.races) == 3
    assert merged.record.chosen == SeriesRules(races=9, discards_from=(4,))


async def test_a_season_with_no_finisher_does_not_hide_the_last(club):
    await club.load(weeks("A B", start="2025-05-07"), weeks("A:DNF B:DNC"))
    assert [forecast.season for forecast in await club.forecasts()] == [2025]
