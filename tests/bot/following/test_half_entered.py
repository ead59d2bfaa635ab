"""A Sailwave race that the scorer is still typing in."""

import pytest

from tests.support.pages import series_page
from tests.support.sites import PAGE

FLEET = ["Auk", "Brant", "Coot", "Diver", "Eider", "Fulmar", "Gull", "Heron"]
WHOLE = {boat: 30 + at for at, boat in enumerate(FLEET)}


async def second_race_night(club, site, race):
    first = {"R1 - 2026-05-06": WHOLE}
    site.pages[PAGE] = series_page("Summer", first)
    await club.follow(PAGE, "Bay")
    await club.at("2026-05-06 21:00")
    await club.at("2026-05-13 19:00")
    site.pages[PAGE] = series_page("Summer", first | {"R2 - 2026-05-13": race})
    await club.at("2026-05-13 21:00")


@pytest.mark.parametrize("codes", [["OOD"], ["RET"], ["OOD", "RET", "DSQ", "DNF"]])
async def test_it_waits_for_the_morning_whatever_codes_it_has(club, site, codes):
    await second_race_night(club, site, {"Heron": 45, **dict(zip(FLEET, codes, strict=False))})
    assert len(await club.races()) == 1
    await club.at("2026-05-14 10:00")
    assert (await club.orders())[1] == "Heron"


async def test_a_race_in_which_the_rest_retired_does_not_wait(club, site):
    await second_race_night(club, site, dict.fromkeys(FLEET, "RET") | {"Heron": 45})
    assert (await club.orders())[1] == "Heron"
