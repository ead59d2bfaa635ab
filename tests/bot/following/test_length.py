"""What the races that a site lists as still to come say of the series' length."""

import pytest

from tests.support.following import publish
from tests.support.series import standings
from tests.support.sites import EVENT

DAYS = ["2026-05-06", "2026-05-13", "2026-05-20", "2026-05-27"]
RESULT = {"Auk": 30, "Brant": 31}


def show(site, sailed, listed):
    publish(site, Bay={day: RESULT if n < sailed else {} for n, day in enumerate(DAYS[:listed])})
    for entry in site.classes["Bay"]["EntryResults"]:
        for result in entry["EntryRaceResults"]:
            result.pop("Points", None)


@pytest.mark.parametrize("added", ["2026-05-12 09:00", "2026-05-13 19:00"])
async def test_a_race_that_is_added_as_its_day_comes_is_not_the_last(club, site, added):
    show(site, sailed=1, listed=1)
    await club.follow(EVENT)
    await club.at("2026-05-06 21:00")
    show(site, sailed=1, listed=2)
    await club.at(added)
    assert (await standings(club)).races_left is None
    show(site, sailed=2, listed=2)
    await club.at("2026-05-13 21:00")
    found = await standings(club)
    assert (len(found.races), found.races_left, found.champions) == (2, None, [])


async def test_a_programme_gives_the_length_to_the_end(club, site):
    show(site, sailed=0, listed=4)
    await club.follow(EVENT)
    for sailed, day in enumerate(DAYS, start=1):
        show(site, sailed, listed=4)
        await club.at(f"{day} 21:00")
        assert (await standings(club)).races_left == 4 - sailed
    assert [line.name for line in (await standings(club)).champions] == ["Auk"]


async def test_a_half_entered_race_does_not_shorten_the_series(club, site):
    show(site, sailed=2, listed=4)
    unscored = site.classes["Bay"]["EntryResults"][0]["EntryRaceResults"][2]
    del unscored["Rank"], unscored["CorrectedTimeMs"]
    await club.follow(EVENT)
    await club.at("2026-05-13 21:00")
    found = await standings(club)
    assert (len(found.races), found.races_left) == (1, 3)
