"""Races that have little to tell them by: none may be doubled, fused or overwritten in silence."""

import pytest

from tests.support.club import table
from tests.support.pages import listed, series_page

BAY = {"course": "Bay", "season": 2026}
ORDERS = [
    "Auk Brant Coot Dunlin Eider Fulmar",
    "Brant Auk Dunlin Coot Fulmar Eider",
    "Coot Auk Brant Eider Dunlin Fulmar",
    "Fulmar Coot Auk Dunlin Brant Eider",
    "Eider Dunlin Auk Coot Brant Fulmar",
]
SWAPPED = "Auk Brant Dunlin Coot Eider Fulmar"


def grid(title, *orders):
    """With neither dates nor times."""
    races = {
        f"R{number}": {boat: at for at, boat in enumerate(order.split())}
        for number, order in enumerate(orders, 1)
    }
    return series_page(title, races, timed=False)


@pytest.mark.parametrize("deleted", range(4))
async def test_races_are_followed_when_the_scorer_deletes_one(club, deleted):
    await club.load(grid("Spring", *ORDERS), **BAY)
    rest = ORDERS[:deleted] + ORDERS[deleted + 1 :]
    plan = await club.load(grid("Spring", *rest), **BAY)
    assert [race.label for race in plan.races_unlisted] == [f"R{deleted + 1}"]
    await club.load(grid("Spring", *rest, SWAPPED), **BAY)
    assert sorted(await club.orders()) == sorted([*ORDERS, SWAPPED])


async def test_races_are_followed_when_the_scorer_puts_one_in(club):
    await club.load(grid("Spring", ORDERS[0], *ORDERS[2:]), **BAY)
    await club.load(grid("Spring", *ORDERS), **BAY)
    assert sorted(await club.orders()) == sorted(ORDERS)


@pytest.mark.parametrize("step", [1, -1])
async def test_a_trophy_on_odd_weeks_with_no_dates_or_times_is_one_question(club, step):
    first, second = [grid("Spring", *ORDERS), grid("Trophy", *ORDERS[::2])][::step]
    await club.load(first, **BAY)
    assert await club.asks(second, **BAY) == ["race-is"]
    await club.load(second, accept=True, **BAY)
    assert sorted(await club.orders()) == sorted(ORDERS)
    assert await club.series() == [("Spring", 5), ("Trophy", 3)]


async def test_a_trophy_for_a_few_boats_is_a_question(club):
    await club.load(grid("Spring", *ORDERS), **BAY)
    veterans = grid("Veterans", "Auk Coot Fulmar Eider", "Eider Auk Coot Fulmar")
    assert await club.asks(veterans, **BAY) == ["race-is"]


async def test_a_shorter_page_that_differs_is_a_question(club):
    await club.load(grid("Club Racing", *ORDERS), **BAY)
    assert await club.asks(grid("Club Racing", SWAPPED), **BAY) == ["race-is"]
    await club.load(grid("Club Racing", SWAPPED), race_is="new", **BAY)
    assert await club.orders() == [*ORDERS, SWAPPED]


async def test_a_small_fleet_may_repeat_its_order_under_one_label(club):
    await club.load(table(("2026-05-13", "R1", "A B C D")))
    next_week = table(("2026-05-20", "R1", "A B C D"))
    assert await club.asks(next_week) == ["race-is"]
    await club.load(next_week, race_is="new")
    assert await club.orders() == ["A B C D", "A B C D"]


async def test_an_undated_page_asks_about_the_race_most_like_a_paste(club):
    await club.load(typed=SWAPPED.replace(" ", "\n"), course="Bay", date="2026-05-13")
    page = grid("Spring", ORDERS[1], ORDERS[0], ORDERS[3])
    assert await club.asks(page, **BAY) == ["race-is"]
    await club.load(page, race_is="same", **BAY)
    assert [race.label for race in await club.races() if race.date] == ["R2"]
    assert len(await club.races()) == 3


async def test_the_official_file_follows_a_paste_of_first_names(club):
    await club.load(typed="Ann\nBo\nCy", course="Bay", date="2026-05-06")
    official = listed("Auk,Ann Oar,1 / Brant,Bo Keel,2 / Coot,Cy Mast,3")
    assert await club.asks(official) == ["race-is"]
    await club.load(official, race_is="same")
    assert await club.orders() == ["Auk Brant Coot"]


async def test_a_code_for_a_boat_that_the_days_race_lacks_adds_her(club):
    await club.load(table(("2026-05-13", "R1", "Auk Brant")))
    assert await club.asks(typed="Gannet DNF", date="2026-05-13") == ["race-is"]
    await club.load(typed="Gannet DNF", date="2026-05-13", race_is="same")
    (race,) = await club.races()
    assert {boat: line.code for boat, line in race.results.items()} == {
        "Auk": "",
        "Brant": "",
        "Gannet": "DNF",
    }


async def test_the_same_order_and_label_under_another_date_is_a_question(club):
    await club.load(table(("2026-05-06", "R1", "A B C D E F G H I")))
    await club.load(table(("2026-05-27", "R2", "D B C A")))
    redated = table(("2026-05-13", "R1", "A B C D E F G H I"), ("2026-05-20", "R2", "D B C A"))
    assert await club.asks(redated) == ["race-is"]
    await club.load(redated, race_is="same")
    assert [str(race.date) for race in await club.races()] == ["2026-05-13", "2026-05-20"]


async def test_races_that_a_longer_series_renumbers_take_over_each_others_labels(club):
    races = [{"Auk": 30 + n, "Brant": 40 + n, "Coot": 50 + n} for n in range(3)]
    saturdays = {"R1 - 16/05/2026": races[1], "R2 - 16/05/2026": races[2]}
    summer = {"R1 - 13/05/2026": races[0], "R2 - 16/05/2026": races[1], "R3 - 16/05/2026": races[2]}
    await club.load(series_page("Saturdays", saturdays), **BAY)
    await club.load(series_page("Summer", summer), **BAY)
    assert [race.label for race in await club.races()] == ["R1", "R2", "R3"]
