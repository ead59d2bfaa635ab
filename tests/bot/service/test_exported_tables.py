"""An export gives the same tables, and merged courses have one table for each series."""

import random

import pytest

from bot.service.admin import boats, courses
from tests.support.club import Club
from tests.support.histories import DAYS, tables_of
from tests.support.pages import series_page
from tests.support.scored_pages import scored_page
from tests.support.series import reply, standings, table, titled

FLEET = ["Auk", "Brant", "Coot", "Diver"]


def races(*orders, first=0):
    return {
        f"R{week + 1} - {DAYS[week]}": {boat: 30 + at for at, boat in enumerate(order.split())}
        for week, order in enumerate(orders, start=first)
    }


async def copy_of(club):
    await (copy := Club(club.service, 2)).load(await club.export())
    return copy


@pytest.mark.parametrize("earlier_edition", [True, False])
async def test_an_export_with_a_void_race_has_the_same_leader(club, earlier_edition):
    orders = ["A B C D", "A B C D", "B C D A", "C A B D"]
    if earlier_edition:
        await club.load(scored_page("Summer", {"Bay": races(*orders[:3])}))
    await club.load(scored_page("Summer", {"Bay": races(*orders)}, discards=1))
    await club.void("R4")
    assert await table(club) == "1 B 5, 2 A 6, 3 C 8, 4 D 11"
    assert await tables_of(await copy_of(club)) == await tables_of(club)


async def test_an_export_keeps_discards_that_only_the_published_ranks_show(club, data):
    await club.load(*(data / "club/manage2sail").glob("stor-*.json"), course="Stor Bane")
    await club.void("R3")
    assert (await standings(club)).table.discards > 0
    assert await tables_of(await copy_of(club)) == await tables_of(club)


async def test_an_export_keeps_a_boat_whose_only_points_were_in_a_void_race(club):
    await club.load(scored_page("Summer", {"Bay": races("A B C", "B A C")}))
    await club.void("R1")
    await club.edit("R2", "B", code="DSQ")
    assert await table(await copy_of(club)) == "1 A 1, 2 C 2, 3 B 4"


SUMMER = """course,date,race,series,boat,sail,status,place,points
Bay,2026-05-06,R1,Summer,Auk,1,,1,1
Bay,2026-05-06,R1,Summer,Brant,2,,2,2
Bay,2026-05-06,R1,Summer,Razorbill,7,DNC,,4
Bay,2026-05-13,R2,Summer,Razorbill,7,,1,1
Bay,2026-05-13,R2,Summer,Brant,2,,2,2
Bay,2026-05-13,R2,Summer,Auk,1,DNC,,4
"""


async def test_an_export_keeps_the_second_line_of_a_merged_boat(club):
    await club.load(SUMMER)
    await boats.merge(await club.context(), "Razorbill", "Auk", "Bay")
    assert await table(club) == "1 Brant 4, 2 Auk (7) 5, 3 Auk 5"
    copy = await copy_of(club)
    assert await table(copy) == await table(club)
    assert await copy.orders() == ["Auk Brant", "Auk Brant"]
    assert not (await club.preview(await club.export())).records


async def test_an_export_that_is_mended_and_uploaded_makes_no_boat_of_a_second_line(club):
    await club.load(SUMMER)
    await boats.merge(await club.context(), "Razorbill", "Auk", "Bay")
    await club.load((await club.export()).replace("Brant,,2,,,Summer,2,", "Brant,DSQ,,,,Summer,4,"))
    assert await table(club) == "1 Auk (7) 5, 2 Auk 5, 3 Brant 8"
    assert await club.boats() == ["Auk", "Brant"]


async def test_an_export_keeps_an_absent_boats_points_where_the_only_dnc_finished_elsewhere(club):
    await club.load(SUMMER)
    trophy = """course,date,race,series,boat,sail,status,place,points
Bay,2026-05-06,R1,Trophy,Auk,1,,1,1
Bay,2026-05-06,R1,Trophy,Brant,2,DNC,,10
Bay,2026-05-13,R2,Trophy,Razorbill,7,,1,1
Bay,2026-05-13,R2,Trophy,Brant,2,,2,2
Bay,2026-05-13,R2,Trophy,Auk,1,DNC,,10
"""
    await club.load(trophy)
    expected = ["1 Razorbill 11 11", "2 Auk 11 11", "3 Brant 12 12"]
    assert (await tables_of(club))["Bay 2026 Trophy"] == expected
    assert await tables_of(await copy_of(club)) == await tables_of(club)
    assert not (await club.preview(await club.export())).records


async def test_a_series_of_a_retitled_fleet_is_one_once_the_courses_are_merged(club):
    await club.load(scored_page("Summer", {"Bay": races("A B C")}))
    later = scored_page("Summer", {"Bugt": races("B C A E", "B A C E", first=1)})
    await club.load(later, fleet_is="Bugt=Bugt")
    await courses.merge(await club.context(), "Bugt", "Bay")
    assert await club.series() == [("Summer", 3)]
    assert await table(club) == "1 B 4, 2 A 6, 3 C 8, 4 E 13"
    assert "after 1 race" not in await reply(club)
    await club.undo()
    assert await club.series() == [("Summer", 1), ("Summer", 2)]


async def test_series_of_other_seasons_or_titles_stay_apart_in_a_merge(club):
    await club.load(titled("Summer", "A B C"))
    for title, start in (("Summer", "2025-05-07"), ("Autumn", "2026-09-02")):
        await club.load(titled(title, "B A C", start=start), course="Bugt")
    await courses.merge(await club.context(), "Bugt", "Bay")
    assert await club.series() == [("Autumn", 1), ("Summer", 1), ("Summer", 1)]


async def test_a_redone_merge_joins_series_that_came_while_it_was_undone(club):
    await club.load(titled("Spring", "A B C"))
    await club.load(titled("Summer", "B A C", start="2026-06-03"), course="Bugt")
    await courses.merge(await club.context(), "Bugt", "Bay")
    merge = await club.undo()
    await club.load(titled("Summer", "C A B", start="2026-06-10"), course="Bay")
    await club.redo(merge.id)
    assert await club.series() == [("Spring", 1), ("Summer", 2)]


@pytest.mark.parametrize("seed", range(12))
async def test_any_two_parts_of_a_series_are_one_after_a_merge(club, seed):
    dice = random.Random(seed)
    cut = dice.randint(1, 3)
    parts = {"Bay": range(cut), "Bugt": range(cut - dice.randint(0, 1), 5)}
    for fleet, weeks in parts.items():
        boats = [*FLEET, *dice.sample(["Eider", "Fulmar", "Gull"], dice.randint(0, 3))]
        orders = [" ".join(sorted(boats, key=lambda b: b[week % 3])) for week in weeks]
        page = series_page("Summer", races(*orders, first=weeks[0]), fleet, dice.random() < 0.5)
        await club.load(page, fleet_is=f"{fleet}={fleet}")
    await courses.merge(await club.context(), *dice.sample(list(parts), 2))
    assert await club.series() == [("Summer", 5)]


@pytest.mark.parametrize("typed", ["2026,BAY,2026-05-06,r1,A,", ",Bay,2026-05-06,R1,A,"])
async def test_a_row_of_an_export_that_was_typed_again_stays_in_its_race(club, typed):
    await club.load(scored_page("Summer", {"Bay": races("A B C", "B A C")}))
    export = await club.export()
    assert "2026,Bay,2026-05-06,R1,A," in export
    await (copy := Club(club.service, 2)).load(export.replace("2026,Bay,2026-05-06,R1,A,", typed))
    assert await table(copy) == await table(club)


ON_AVERAGE = """Summer 2026
Rank,Boat,R1,R2,R3,R4,Average
1,Auk,1,DNC,DNC,1,1
2,Brant,2,1,1,2,1.5
3,Coot,3,2,2,3,2.5
4,Diver,4,3,3,4,3.5
"""


async def test_an_export_keeps_a_table_that_is_ranked_on_an_average(club):
    await club.load(ON_AVERAGE, course="Bay")
    copy = await copy_of(club)
    assert await table(copy) == "1 Auk 1, 2 Brant 1.5, 3 Coot 2.5, 4 Diver 3.5"
    assert (await standings(copy)).table.ranked_on == "Average"
    assert await copy.export() == await club.export()
    assert not (await club.preview(await club.export())).records


@pytest.mark.parametrize(
    ("exported", "saved"),
    [
        ("Summer 2026,1,,,Auk,", "Summer 2026,1,,,Great Auk,"),
        ("corrected_seconds,class,series,points,helm,sail,boat_name",
         "Corrected Seconds,Class,Series,Points,Helm,Sail,Boat Name"),
    ],
)  # fmt: skip
async def test_exported_ranks_hold_with_another_spelling(club, exported, saved):
    await club.load(ON_AVERAGE, course="Bay")
    export = await club.export()
    assert exported in export
    await (copy := Club(club.service, 2)).load(export.replace(exported, saved, 1))
    assert await table(copy) == "1 Auk 1, 2 Brant 1.5, 3 Coot 2.5, 4 Diver 3.5"


async def test_an_export_keeps_a_tie_that_the_club_broke_its_own_way(club):
    page = "Rank,Boat,R1,R2,Total\n1,Auk,1,2,3\n2,Brant,2,1,3\n3,Coot,3,3,6\n"
    await club.load(page, course="Bay", season=2026)  # rule A8 would put Brant first
    assert await table(await copy_of(club)) == "1 Auk 3, 2 Brant 3, 3 Coot 6"


async def test_exported_ranks_do_not_outlast_points_that_were_mended_in_the_file(club):
    page = "Rank,Boat,R1,R2,Total\n1,Auk,1,2,3\n2,Brant,2,1,3\n3,Coot,3,3,6\n"
    await club.load(page, course="Bay", season=2026)
    export = await club.export()
    assert "R2,Auk,,2,,,,2," in export
    mended = export.replace("R2,Auk,,2,,,,2,", "R2,Auk,DSQ,,,,,4,")
    await (copy := Club(club.service, 2)).load(mended)
    assert await table(copy) == "1 Brant 3, 2 Auk 5, 3 Coot 6"


async def test_an_export_keeps_the_published_ranks_of_a_page(club, data):
    await club.load(data / "layouts/unheaded-rank.html", course="Bay", season=2025)
    assert await tables_of(await copy_of(club)) == await tables_of(club)
