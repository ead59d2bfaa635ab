"""A file with only some of a series' races changes neither its discards nor its other points."""

import pytest

from tests.support import series

BAY = {"course": "Bay"}
DAYS = ["04/05/2026", "11/05/2026", "18/05/2026", "25/05/2026"]
FOUR_RACES = [
    "1,Auk,1,1,1,2,(4),8,4",
    "2,Brant,2,2,2,1,(3),8,5",
    "3,Coot,3,3,(4),4,1,12,8",
    "4,Diver,4,(4),3,3,2,12,8",
]
WHOLE = series.series_page("Lantern Series 2026", DAYS, FOUR_RACES, discards=1)
AS_PUBLISHED = "1 Auk 4, 2 Brant 5, 3 Coot 8, 4 Diver 8"


def race_page(number, day, order):
    rows = "".join(
        f"<tr><td>{place}<td>{boat}<td>1:0{place}:00<td>{place}"
        for place, boat in enumerate(order.split(), 1)
    )
    return (
        f"<html><h1>Lantern Series 2026</h1><h1>Race {number}</h1><h2>{day} 2026</h2>"
        f"<table><tr><th>Place<th>Boat<th>Corrected<th>Points{rows}</table></html>"
    )


async def test_a_races_own_page_adds_its_date_and_times_and_no_more(club, data):
    await club.load(data / "layouts/table-then-race-1.html", **BAY)
    await club.load(data / "layouts/table-then-race-2.html", **BAY)
    *_, fourth = races = await club.races()
    assert (len(races), str(fourth.date)) == (4, "2026-05-25")
    assert fourth.results["Coot"].seconds == 3670
    assert await series.table(club) == AS_PUBLISHED


async def test_a_corrected_race_moves_only_its_own_points(club):
    await club.load(WHOLE)
    await club.load(race_page(3, "18 May", "Auk Brant Diver Coot"), **BAY)
    assert await series.table(club) == "1 Auk 3, 2 Brant 6, 3 Coot 8, 4 Diver 8"


async def test_the_next_race_alone_keeps_the_discard(club):
    await club.load(WHOLE)
    await club.load(race_page(5, "1 June", "Auk Brant Coot Diver"), **BAY)
    assert await series.table(club) == "1 Auk 5, 2 Brant 7, 3 Coot 11, 4 Diver 12"


async def test_a_page_of_the_last_races_keeps_the_discard(club):
    await club.load(WHOLE)
    rows = ["1,Coot,3,1,3,4,4", "2,Brant,2,3,2,5,5", "3,Auk,1,4,1,5,5", "4,Diver,4,2,4,6,6"]
    last_two = series.series_page("Lantern Series 2026", [DAYS[3], "01/06/2026"], rows)
    await club.load(last_two.replace("R2 ", "R5 ").replace("R1 ", "R4 "))
    assert await series.table(club) == "1 Auk 5, 2 Brant 7, 3 Coot 11, 4 Diver 12"


async def test_a_race_with_no_points_keeps_a_high_point_series(club):
    head = "series,course,date,race,boat,place,points\n"
    rows = [
        f"Cup,Bay,2026-05-0{day},R{day},{boat},{place},{points}"
        for day in (1, 2)
        for place, (boat, points) in enumerate({"Auk": 10, "Brant": 8, "Coot": 6}.items(), 1)
    ]
    await club.load(head + "\n".join(rows))
    await club.load(head + "\n".join(row.rpartition(",")[0] + "," for row in rows[3:]))
    assert await series.table(club) == "1 Auk 20, 2 Brant 16, 3 Coot 12"


@pytest.mark.parametrize("voided", [False, True])
async def test_a_whole_page_that_lost_a_race_still_gives_its_discards(club, voided):
    await club.load(WHOLE)
    if voided:
        await club.void("R2")
    rows = [
        "1,Auk,1,1,(2),(4),1,8,2",
        "2,Brant,2,(2),1,(3),2,8,3",
        "3,Coot,3,(3),(4),1,3,11,4",
        "4,Diver,4,(4),3,2,(4),13,5",
    ]
    days = [DAYS[0], *DAYS[2:], "01/06/2026"]
    await club.load(series.series_page("Lantern Series 2026", days, rows, discards=2))
    (stored,) = (await club.context()).results.course("Bay").series.values()
    assert stored.discards == {4: 1, 5: 2}


async def test_the_race_keeps_its_series_if_the_table_is_undone(club):
    await club.load(WHOLE)
    await club.load(race_page(4, "25 May", "Coot Diver Brant Auk"), **BAY)
    await club.undo(1)
    assert await club.series() == [("Lantern Series 2026", 1)]
