"""Rare ways in which two sources can speak of one race."""

from tests.support.pages import series_page
from tests.support.samples import grid_page

RACE = {"Auk": 40, "Brant": 41, "Coot": 42, "Diver": 43}


def rows(headings, *lines):
    return "\n".join([f"course,date,race,{headings}", *(f"Bay,2026-05-06,R1,{x}" for x in lines)])


async def test_an_overall_order_overrules_the_classes_that_came_before_it(club):
    timed = [
        "Auk,Big,1,0:40:00",
        "Brant,Big,2,0:41:00",
        "Coot,Small,1,0:42:00",
        "Tern,Small,2,0:43:00",
    ]
    await club.load(rows("boat,class,place,corrected", *timed))
    await club.load(rows("boat,place", "Auk,1", "Coot,2", "Brant,3", "Tern,4"))
    assert await club.orders() == ["Auk Coot Brant Tern"]


async def test_a_penalty_that_a_grid_gives_by_points_alone_leaves_the_finish(club):
    await club.load(series_page("Summer", {"R1 - 2026-05-06": RACE}, "Bay", timed=False))
    grid = ["Rank,Boat,R1 2026-05-06", "1,Auk,1", "2,Coot,3", "3,Brant,3.5 SCP", "4,Diver,4"]
    await club.load(grid_page("Cup", grid), course="Bay")
    (race,) = await club.races()
    assert (race.places["Brant"], race.results["Brant"].code) == (2, "SCP")
