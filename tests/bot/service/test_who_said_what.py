"""Corrections that give the right tables only if each source's word is kept apart."""

import json

import pytest

from bot.service.admin import boats, courses, series
from bot.service.forecasts.when import When
from tests.support.club import Club, table, weeks
from tests.support.histories import tables_of
from tests.support.pages import listed, series_page
from tests.support.samples import class_payload
from tests.support.series import set_series, standings
from tests.support.series import table as series_table

R1 = {"Auk": 50, "Brant": 51, "Coot": 52, "Dunlin": 53}
R2 = {"Coot": 40, "Brant": 41, "Dunlin": 42, "Auk": 43}


@pytest.fixture
def cases(data):
    return data / "cases"


@pytest.fixture
async def summer(club, cases):
    await club.load(cases / "summer.html")


async def test_undoing_one_edit_leaves_the_other_in_the_table(club, summer):
    await club.edit("R1", "Auk", code="DNF")
    await club.edit("R2", "Frida", code="DSQ")
    await club.undo(2)
    assert await series_table(club) == "1 Brant 5, 2 Frida 7, 3 Coot 8, 4 Auk 11"


async def test_an_edit_holds_in_a_trophy_that_comes_later(club, summer, cases):
    await club.edit("R2", "Frida", code="DSQ")
    plan = await club.load(cases / "cup.html")
    assert [race.label for race in plan.edits_kept] == ["R2"]
    assert await series_table(club, "Cup") == "1 Brant 3, 2 Coot 5, 3 Frida 6, 4 Auk 7"


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("how", ["rate", "split"])
async def test_a_page_of_boat_names_follows_each_days_helm(club, cases, how, step):
    for name in ["summer-helms.csv", "summer.html"][::step]:
        await club.load(cases / name)
    if how == "rate":
        await courses.change(await club.context(), None, "helms", None)
    else:
        await boats.split(await club.context(), "Frida", "Zed New")
    lines = (await standings(club, "Summer")).lines
    points = [[score.points for score in line.scores if not score.code] for line in lines]
    assert sorted(points) == [[1], [1, 1], [2, 2, 2], [3, 3, 3], [4, 4, 4]]
    assert len(await club.boats()) == 5


async def test_this_weeks_upload_keeps_its_races_when_last_weeks_is_undone(club):
    await club.load(weeks("A B", "B A"))
    await club.load(weeks("A B", "B A", "A B"))
    await club.undo(1)
    assert await club.orders() == ["A B", "B A", "A B"]


@pytest.mark.parametrize("timed", [True, False])
async def test_one_undated_page_on_two_courses_is_counted_once_when_they_merge(club, timed):
    small = [{boat: race[boat] for boat in ("Auk", "Brant", "Coot")} for race in (R1, R2)]
    page = series_page("May", {"R1": small[0], "R2": small[1]}, timed=timed)
    await club.load(page, course="Bay", season=2026)
    await club.load(page, course="Sound", season=2026, fleet_is="Sound=Sound")
    before = await tables_of(club)
    await courses.merge(await club.context(), "Sound", "Bay")
    assert await club.orders() == ["Auk Brant Coot", "Coot Brant Auk"]
    assert await tables_of(club) == {"Bay 2026 May": before["Bay 2026 May"]}
    await club.undo()
    assert await tables_of(club) == before


async def test_the_clubs_own_export_changes_nothing_after_a_rename(club, summer):
    await series.rename(await club.context(), "Summer", "Evening Cup", When())
    assert not (await club.load(await club.export())).records
    assert await club.series() == [("Evening Cup", 3)]


@pytest.mark.parametrize(
    "rules", [{"discards": "3"}, {"discards": "none"}, {"non_finishers": "starters"}]
)
async def test_an_export_carries_the_rules_of_races_in_no_series(club, service, rules):
    await club.load(weeks("A B C D:DNC", "B C A:DNF D:DNC", "A C B D"))
    await set_series(club, **rules)
    await (fresh := Club(service, 2)).load(await club.export())
    assert await tables_of(fresh) == await tables_of(club)
    assert (await standings(fresh)).rules.for_scoring == (await standings(club)).rules.for_scoring


async def test_names_and_merges_come_back_when_boats_are_rated_again(club):
    await club.load(listed("Auk,Ann,1 / Coot,Cy,3", "Tern,Bo,2 / Coot,Cy,3"))
    await boats.rename(await club.context(), "Coot", "Blishøne")
    await boats.merge(await club.context(), "Tern", "Auk")
    await courses.change(await club.context(), None, "helms", None)
    assert await club.boats() == ["Ann", "Bo", "Cy"]
    await courses.change(await club.context(), None, "boats", None)
    assert await club.orders() == ["Auk Blishøne", "Auk Blishøne"]


@pytest.mark.parametrize("order", ["12", "21"])
async def test_what_is_rated_does_not_depend_on_which_file_came_first(club, cases, order):
    for number in order:
        await club.load(cases / f"helms-then-boats-{number}.csv")
    assert await club.orders() == ["Swift Tern Gull", "Swift Tern Gull", "Swift Gull Tern"]


async def test_a_trophy_keeps_its_own_boats_when_the_whole_fleets_results_follow(club):
    members = {boat: R1[boat] for boat in ("Brant", "Dunlin")}
    await club.load(series_page("Trophy", {"R1 - 2026-05-06": members}, "Bay", timed=False))
    await club.load(weeks("Auk Brant Coot Dunlin"))
    assert await series_table(club, "Trophy") == "1 Brant 1, 2 Dunlin 2"


async def test_a_table_with_no_points_corrects_a_series(club):
    await club.load(series_page("May", {"R1 - 2026-05-06": R1}, "Bay"))
    await club.load(table(("2026-05-06", "R1", "Brant Auk Coot Dunlin")))
    assert await series_table(club) == "1 Brant 1, 2 Auk 2, 3 Coot 3, 4 Dunlin 4"


async def test_an_edit_moves_each_series_by_its_own_order(club):
    other_handicaps = {"Dunlin": 44, "Coot": 45, "Brant": 46, "Auk": 47}
    page = series_page("Mini", {"R1 - 2026-05-06 at 19:00": other_handicaps}, "Bay")
    await club.load(series_page("May", {"R1 - 2026-05-06 at 19:00": R1}, "Bay"))
    await club.load(page)
    await club.edit("R1", "Coot", code="DSQ")
    assert await series_table(club, "May") == "1 Auk 1, 2 Brant 2, 3 Dunlin 3, 4 Coot 5"
    assert await series_table(club, "Mini") == "1 Dunlin 1, 2 Brant 2, 3 Auk 3, 4 Coot 5"


@pytest.mark.parametrize("wanted", [{"code": "RDG", "points": 1.5}, {"points": 1.5}])
async def test_redress_moves_no_other_boat_and_leaves_the_finish(club, summer, wanted):
    await club.edit("R2", "Brant", **wanted)
    assert await series_table(club) == "1 Frida 3, 2 Brant 5.5, 3 Coot 9, 4 Auk 12"
    assert (await club.orders())[1] == "Frida Brant Coot Auk"


async def test_redress_moves_no_other_boat_where_points_are_worked_out(club):
    await club.load(weeks("A B C", "A B C"))
    await club.edit("R2", "B", code="rdg", points=1)
    assert await series_table(club) == "1 A 2, 2 B 3, 3 C 6"


async def test_a_stale_trophy_page_does_not_bring_back_a_disqualified_boat(club):
    cup = series_page("Cup", {"R1 - 2026-05-06": R1}, timed=False)
    await club.load(series_page("May", {"R1 - 2026-05-06": R1 | {"Auk": "DSQ"}}), course="Bay")
    await club.load(cup, course="Bay")
    assert await club.orders() == ["Brant Coot Dunlin"]


async def test_a_race_in_two_series_is_known_by_its_label_in_each(club):
    day, later = " - 2026-05-13", {boat: minutes + 2 for boat, minutes in R2.items()}
    await club.load(series_page("Mini", {"R1" + day: R2}, "Bay"))
    may = series_page("May", {"R1 - 2026-05-06": R1, "R2" + day: later}, "Bay")
    await club.load(may, race_is="same")
    await club.load(series_page("Mini", {"R1" + day: R2, "R2 - 2026-05-20": R1}, "Bay"))
    assert len(await club.races()) == 3


async def test_other_results_under_a_void_races_label_are_asked_about(club):
    await club.load(series_page("May 2026", {"R1": R1, "R2": R2, "R3": R2 | {"Auk": 39}}, "Bay"))
    await club.void("R3")
    again = series_page("May 2026", {"R1": R1, "R2": R2, "R3": R2 | {"Coot": 49}}, "Bay")
    assert await club.asks(again) == ["race-is"]
    await club.load(again, race_is="new")
    assert (await club.orders())[-1] == "Brant Dunlin Auk Coot"


async def test_an_edit_that_lay_dormant_is_asked_about(club):
    await club.load(weeks("A B C"))
    await club.edit("R1", "A", code="DSQ")
    await club.undo(1)
    assert await club.asks(weeks("A B C")) == ["edits"]


async def test_an_edit_outlasts_the_undoing_of_a_merge_of_courses(club):
    await club.load(weeks("A B C", "B A C"))
    await club.load(weeks("A B C", "B A C", course="Lake"), fleet_is="Lake=Lake")
    await courses.merge(await club.context(), "Lake", "Bay")
    await club.edit("R1", "A", code="DSQ")
    await club.undo(3)
    assert await club.orders("Bay") == ["B C", "B A C"]


@pytest.mark.parametrize("edited", ["Bay", "Lake"])
@pytest.mark.parametrize("uploaded", ["Bay", "Lake"])
async def test_undoing_a_merge_of_courses_leaves_each_its_edits_and_later_races(
    club, edited, uploaded
):
    races = {"R1 - 2026-05-06": R1, "R2 - 2026-05-13": R2}
    for fleet in ("Bay", "Lake"):
        await club.load(series_page("May", races, fleet), fleet_is=f"{fleet}={fleet}")
    await club.edit("R1", "Auk", edited, code="DSQ")
    await courses.merge(await club.context(), "Bay", "Lake")
    await club.load(series_page("May", races | {"R3 - 2026-05-20": R1}, uploaded), edits="keep")
    await club.undo(4)
    for fleet in ("Bay", "Lake"):
        orders = await club.orders(fleet)
        assert ("Auk" not in orders[0]) == (fleet == edited)
        assert len(orders) == (3 if fleet == uploaded else 2)
    assert await club.series() == [("May", 2), ("May", 3)]


async def test_a_class_takes_its_corrections_and_names_to_another_course(club):
    times = {
        "2026-05-06": {"Auk": 30, "Brant": 31, "Coot": 32},
        "2026-05-13": {"Auk": 9, "Coot": 8},
    }
    file = json.dumps(class_payload("Keelboats", times))
    await club.load(file, course="Bay")
    await club.edit("R1", "Auk", code="DSQ")
    await club.void("R2")
    await boats.rename(await club.context(), "Coot", "Blishøne")
    await club.load(file, course="Lake", fleet_is="Lake=Lake", edits="keep")
    assert await club.orders() == await club.orders("Lake") == ["Brant Blishøne"]


async def test_an_export_whose_seconds_got_a_thousands_separator_reads_the_same(club):
    await club.load(series_page("May", {"R1 - 2026-05-06": R1}, "Bay"))
    export = await club.export()
    assert ",3000," in export
    assert not (await club.preview(export.replace(",3000,", ',"3,000",'))).records


@pytest.mark.parametrize("step", [1, -1])
async def test_a_race_starts_with_its_first_class(club, step):
    def starting(name, time, seconds):
        return json.dumps(class_payload(name, {"2026-05-06": seconds})).replace("T00:00", time)

    files = starting("Small", "T18:30", R1), starting("Big", "T18:40", {"Eider": 49, "Gull": 54})
    for file in files[::step]:
        await club.load(file, course="Bay")
    (sheet,) = await club.races()
    assert f"{sheet.race.start}".startswith("18:30")
