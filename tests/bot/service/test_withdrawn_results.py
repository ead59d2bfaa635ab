"""DNC in place of a result that a series had published is a correction, in every series."""

import pytest

from bot.present.results import differences
from tests.support.club import ENGLISH, weeks
from tests.support.pages import series_page
from tests.support.samples import grid_page
from tests.support.series import table, titled

R1 = {"Auk": 40, "Brant": 41, "Coot": 42, "Diver": 43}
R2 = {"Brant": 30, "Auk": 31, "Coot": 32, "Diver": 33}
WITHOUT_AUK = R1 | {"Auk": "DNC"}


def page(title, *races, timed=True):
    headings = [f"R{week + 1} - 2026-05-{6 + 7 * week:02}" for week in range(len(races))]
    return series_page(title, dict(zip(headings, races, strict=True)), "Bay", timed)


def trophy(timed=False):
    return page("Trophy", {boat: R1[boat] for boat in ("Auk", "Brant", "Coot")}, timed=timed)


@pytest.mark.parametrize("trophy_is_timed", [True, False])
@pytest.mark.parametrize("summer_is_timed", [True, False])
async def test_it_holds_in_a_trophy_with_the_same_race(club, summer_is_timed, trophy_is_timed):
    await club.load(page("Summer", R1, timed=summer_is_timed))
    await club.load(trophy(trophy_is_timed))
    plan = await club.load(page("Summer", WITHOUT_AUK, R2, timed=summer_is_timed))
    changes = (line for race in plan.races if race.before for line in differences(ENGLISH, *race))
    assert any("Auk" in line and "DNC" in line for line in changes)
    assert (await club.orders())[0] == "Brant Coot Diver"
    assert await table(club, "Trophy") == "1 Brant 1, 2 Coot 2, 3 Auk 4"

    await club.load(page("Summer", WITHOUT_AUK, R2, R1, timed=summer_is_timed))
    await club.load(trophy(trophy_is_timed))  # which nobody has corrected
    assert (await club.orders())[0] == "Brant Coot Diver"
    assert await table(club, "Trophy") == "1 Brant 1, 2 Coot 2, 3 Auk 4"


async def test_it_holds_between_tables_too(club):
    for file in (titled("Summer", "A B C"), titled("Cup", "A B C"), titled("Summer", "B C A:DNC")):
        await club.load(file)
    assert await club.orders() == ["B C"]
    assert await table(club, "Cup") == "1 B 1, 2 C 2, 3 A 4"


@pytest.mark.parametrize("way", ["undo", "edition", "table", "edit"])
async def test_the_result_can_be_given_back(club, way):
    for file in (page("Summer", R1), trophy(), page("Summer", WITHOUT_AUK)):
        await club.load(file)
    await {
        "undo": club.undo,
        "edition": lambda: club.load(page("Summer", R1, R2)),
        "table": lambda: club.load(weeks("Auk Brant Coot Diver")),
        "edit": lambda: club.edit("R1", "Auk", place=1),
    }[way]()
    assert (await club.orders())[0] == "Auk Brant Coot Diver"
    assert await table(club, "Trophy") == "1 Auk 1, 2 Brant 2, 3 Coot 3"


async def test_dnc_on_a_page_that_never_gave_a_result_only_says_not_entered(club):
    await club.load(page("Summer", R1, R2))
    for _ in range(2):
        await club.load(page("Trophy", WITHOUT_AUK, R2, timed=False))
    assert (await club.orders())[0] == "Auk Brant Coot Diver"
    assert await table(club, "Summer") == "1 Brant 3, 2 Auk 3, 3 Coot 6, 4 Diver 8"


async def test_last_weeks_page_takes_no_result_from_another_series(club):
    for file in (page("Summer", R1, R2), trophy(), page("Summer", WITHOUT_AUK)):
        await club.load(file)
    assert await table(club, "Trophy") == "1 Auk 1, 2 Brant 2, 3 Coot 3"


async def test_a_trophy_keeps_the_discard_that_only_its_ranks_show(club):
    last = {"Brant": 30, "Coot": 31, "Diver": 32, "Auk": 33}
    await club.load(page("Summer", R1, R1, last))
    rows = ["1,Auk,1,1,4", "2,Brant,2,2,1", "3,Coot,3,3,2", "4,Diver,4,4,3"]
    heading = "Rank,Boat,R1 2026-05-06,R2 2026-05-13,R3 2026-05-20"
    await club.load(grid_page("Trophy", [heading, *rows]), course="Bay")
    await club.load(page("Summer", R1 | {"Diver": "DNC"}, R1, last))
    assert await table(club, "Trophy") == "1 Auk 2, 2 Brant 3, 3 Coot 5, 4 Diver 7"
