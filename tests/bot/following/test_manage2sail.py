"""Events with several classes, as they are during a season."""

import pytest
from aiohttp import web

from bot.service.admin import boats, courses
from bot.service.following import control
from tests.support.club import refused
from tests.support.following import publish
from tests.support.samples import class_payload
from tests.support.sites import EVENT, class_id

BIG = {"2026-05-06": {"Anna": 3000, "Bo": 3200}}
SMALL = {"2026-05-06": {"Carl": 3100, "Dea": 3300}}
BIG_2 = BIG | {"2026-05-13": {"Anna": 3400, "Bo": 3200}}
SMALL_2 = SMALL | {"2026-05-13": {"Carl": 3100, "Dea": 3300}}
FIRST = "Anna Carl Bo Dea"
SECOND = "Carl Bo Dea Anna"


@pytest.fixture
async def following(club, site):
    publish(site, Bay_1=BIG, Bay_2=SMALL)
    await club.follow(EVENT)
    await club.ticks(1, minutes=25)
    assert await club.orders() == []  # one read is not enough
    await club.ticks(1, minutes=25)
    assert await club.orders("Bay") == [FIRST]


def result_of(site, name, boat, race):
    (entry,) = (e for e in site.classes[name]["EntryResults"] if e["TeamName"] == boat)
    return entry["EntryRaceResults"][race]


def not_yet_entered(site, name, boat, race):
    result = result_of(site, name, boat, race)
    del result["Rank"], result["CorrectedTimeMs"]
    result["Points"] = ""


async def test_a_class_without_results_or_entries_or_cancelled_holds_up_nothing(club, site):
    publish(site, Bay_1=BIG, Bay_2={}, Bay_3=SMALL, Bay_4=SMALL)
    site.flags = {"Bay 3": {"HasResults": False}}
    await club.follow(EVENT)
    site.flags["Bay 4"] = {"IsCancelled": True}
    site.requests.clear()
    await club.at("2026-05-06 21:00")
    await club.at("2026-05-07 12:00")
    assert await club.orders("Bay") == ["Anna Bo"]
    asked = {request.path.split("/")[-1] for request in site.requests if "api" in request.path}
    assert asked == {class_id("Bay 1")}
    assert club.told == []


async def test_a_failing_class_stops_no_other_course(club, site):
    async def broken(request):
        return web.Response(text="{oops") if class_id("Bay") in request.path else None

    publish(site, Bay=BIG, Sound=SMALL)
    await club.follow(EVENT)
    site.interfere = broken
    await club.ticks(8, minutes=25)
    assert await club.orders() == ["Carl Dea"]
    (told,) = club.told
    assert "cannot fetch Bay from Manage2Sail" in told
    (left_out,) = await club.load_season()
    assert "Left out: Bay" in left_out
    site.interfere = None
    await club.at("2026-05-07 09:00")
    assert await club.orders("Bay") == ["Anna Bo"]
    assert await club.problems() == []


async def test_a_half_entered_race_waits_and_later_ones_do_not(club, site, following):
    third = {"2026-05-20": {"Anna": 10, "Bo": 20}}
    publish(site, Bay_1=BIG_2, Bay_2=SMALL_2)
    not_yet_entered(site, "Bay 2", "Dea", 2)
    await club.at("2026-05-13 21:00")
    await club.at("2026-05-14 11:00")
    assert (await club.orders(), club.told) == ([FIRST], [])
    await club.at("2026-05-14 12:00")
    (told,) = club.told
    assert "finish Bay 2 R2 2026-05-13" in told
    assert "not entered every boat" in (await club.load_season())[0]

    publish(site, Bay_1=BIG_2 | third, Bay_2=SMALL_2 | {"2026-05-20": {"Carl": 30, "Dea": 40}})
    not_yet_entered(site, "Bay 2", "Dea", 2)
    await club.at("2026-05-20 21:00")
    assert await club.orders() == [FIRST, "Anna Bo Carl Dea"]
    result_of(site, "Bay 2", "Dea", 2)["RaceStatusCode"] = "DNF"
    await club.at("2026-05-21 09:00")
    assert await club.orders() == [FIRST, "Carl Bo Anna", "Anna Bo Carl Dea"]
    assert (await club.problems(), club.told) == ([], [told])


async def test_a_class_that_is_late_is_waited_for_until_an_admin_loads(club, site, following):
    publish(site, Bay_1=BIG_2)
    await club.at("2026-05-13 21:00")
    await club.at("2026-05-14 12:00")
    assert await club.orders() == [FIRST]
    (told,) = club.told
    assert "unscored: Bay 2 R2 2026-05-13" in told
    await club.load_season()
    assert (await club.orders(), await club.problems()) == ([FIRST, "Bo Anna"], [])
    publish(site, Bay_2=SMALL_2)
    await club.at("2026-05-15 09:00")
    assert (await club.orders(), club.told) == ([FIRST, SECOND], [told])


async def test_a_class_that_has_given_up_is_no_longer_waited_for(club, site, following):
    publish(site, Bay_1=BIG | {f"2026-05-{day}": {"Anna": day} for day in (13, 20, 27)})
    await club.at("2026-05-27 21:00")
    assert await club.orders() == [FIRST, "Anna", "Anna", "Anna"]


@pytest.mark.parametrize(
    ("spoil", "phrase"),
    [
        ({"CorrectedTimeMs": "soon"}, "cannot read"),
        ({"CorrectedTimeMs": 0, "Rank": 2}, "could not save R2"),
    ],
)
async def test_one_bad_race_holds_back_no_later_one(club, site, following, spoil, phrase):
    publish(
        site,
        Bay_1=BIG_2 | {"2026-05-20": {"Anna": 10}},
        Bay_2=SMALL_2 | {"2026-05-20": {"Dea": 5}},
    )
    result_of(site, "Bay 2", "Dea", 2).update(spoil)
    await club.at("2026-05-20 21:00")
    await club.ticks(3, days=1)
    assert (await club.orders())[-1] == "Dea Anna"
    (told,) = club.told
    assert phrase in told


async def test_an_unrated_boat_does_not_win(club, site):
    publish(site, Bay={"2026-05-06": {"Guest": 1, "Anna": 3000, "Bo": 3200}})
    result_of(site, "Bay", "Guest", 1).update(CorrectedTimeMs=0, Hdcp=0.0)
    await club.follow(EVENT)
    await club.at("2026-05-06 21:00")
    assert await club.orders() == ["Anna Bo"]


async def test_a_class_name_may_hold_an_equals_sign(club, site):
    odd = "CR 3,4,5,6 & SW>=90"
    site.classes = {odd: class_payload(odd, BIG), "SW>": class_payload("SW>", SMALL)}
    await club.follow(EVENT)
    await club.at("2026-05-06 21:00")
    assert await club.orders(odd) == ["Anna Bo"]
    with refused("should read name = course"):
        await club.follow(EVENT, lines=["SW = Bay"])


@pytest.mark.parametrize(
    ("names", "results", "courses"),
    [
        (["ILCA 6", "ILCA 7"], None, ["ILCA 6", "ILCA 7"]),
        (["ILCA 4", "ILCA 6", "ILCA 7"], "times", ["ILCA 4", "ILCA 6", "ILCA 7"]),
        (["Optimist 1", "Optimist 2"], None, ["Optimist 1", "Optimist 2"]),
        (["Lille bane 1", "Lille bane 2"], "ranks", ["Lille bane 1", "Lille bane 2"]),
        (["Stor bane 1", "Stor bane 2"], None, ["Stor bane", "Stor bane"]),
        (["Bay 1", "Bay 2"], "times", ["Bay", "Bay"]),
    ],
)
async def test_one_designs_are_never_suggested_as_one_course(club, site, names, results, courses):
    for name in names:
        site.classes[name] = class_payload(name, BIG if results else {}, results == "times")
    assert [option.feed.course for option in (await club.offer(EVENT)).options] == courses


async def test_renaming_and_merging_courses(club, site):
    publish(site, Bay=BIG, Sound=SMALL)
    await club.follow(EVENT)
    await club.at("2026-05-06 21:00")
    await courses.rename(await club.context(), "Bay", "Harbour")
    publish(site, Bay=BIG_2)
    await club.at("2026-05-13 21:00")
    assert await club.orders("Harbour") == ["Anna Bo", "Bo Anna"]
    await courses.merge(await club.context(), "Harbour", "Sound")
    publish(site, Bay=BIG_2 | {"2026-05-20": {"Bo": 1}}, Sound=SMALL_2 | {"2026-05-20": {"Dea": 2}})
    await club.at("2026-05-20 21:00")
    assert list((await club.context()).results.courses) == ["Sound"]
    assert (await club.orders())[-2:] == [SECOND, "Bo Dea"]


async def test_a_rename_and_a_void_outlast_a_correction(club, site, following):
    await boats.rename(await club.context(), "Anna", "Anne")
    publish(site, Bay_1={"2026-05-06": {"Anna": 3250, "Bo": 3200}})
    await club.at("2026-05-07 09:00")
    assert await club.orders() == ["Carl Bo Anne Dea"]
    await club.void("R1")
    publish(site, Bay_1=BIG)
    await club.at("2026-05-08 09:00")
    assert await club.orders() == []


@pytest.mark.parametrize(
    ("big", "phrase"),
    [
        ({}, "vanished"),
        ({"2026-05-06": {"Anna": 3000}}, "a boat is gone"),
        ({"2026-05-06": {"Anna": 3000, "Zed": 3200}}, "a boat is gone"),
    ],
)
async def test_doubt_keeps_what_is_stored_and_is_told_once(club, site, following, big, phrase):
    publish(site, Bay_1=big)
    await club.ticks(5, days=1)
    assert await club.orders() == [FIRST]
    assert club.told == await club.problems()
    (told,) = club.told
    assert phrase in told
    await club.load_season(boat_is="Zed=Bo")
    await club.ticks(2, hours=1)
    assert await club.problems() == []


async def test_a_wrong_year_holds_only_its_own_day_and_stays_settled(club, site, following):
    def publish_days(anna):
        small = SMALL | {day: {"Dea": 1} for day in anna}
        publish(site, Bay_1=BIG | {day: {"Anna": n} for day, n in anna.items()}, Bay_2=small)

    publish_days({"2025-05-07": 2, "2026-05-08": 3, "2026-06-09": 4})
    await club.at("2026-05-10 12:00")
    assert await club.days() == ["2026-05-06", "2026-05-08"]
    assert sorted("future" in told for told in club.told) == [False, True]
    assert any("Is the year a mistake?" in told for told in club.told)
    await club.load_season(stray_dates="fix")
    publish_days({"2025-05-07": 0.5, "2026-05-08": 3, "2026-05-09": 4})
    await club.at("2026-05-11 12:00")
    assert await club.days() == [f"2026-05-0{day}" for day in range(6, 10)]
    assert (await club.orders())[1] == "Anna Dea"
    assert await club.problems() == []


async def test_a_date_that_is_changed_and_changed_back(club, site, following):
    for day in ("2026-05-05", "2026-05-06"):
        publish(site, Bay_1={day: BIG["2026-05-06"]}, Bay_2={day: SMALL["2026-05-06"]})
        await club.ticks(2, days=1)
        assert await club.days() == [day]


async def test_stopping_one_course_leaves_the_events_others(club, site):
    publish(site, Big=BIG, Small=SMALL)
    await club.follow(EVENT)
    await club.at("2026-05-06 21:00")
    context = await club.context()
    await control.stop(context, await control.matching(context, club.web, course="big"), "big")
    publish(site, Big=BIG_2, Small=SMALL_2)
    await club.at("2026-05-13 21:00")
    await club.at("2026-05-14 13:00")
    assert (len(await club.races("Big")), len(await club.races("Small"))) == (1, 2)
    assert club.told == []


async def test_a_class_that_missed_the_nights_first_race_holds_back_only_that(club, site):
    publish(site, Bay_1=BIG_2, Bay_2=SMALL_2)
    for payload in site.classes.values():
        for info in payload["RaceInfos"]:
            info["StartDate"] = "2026-05-06T00:00:00"
    for entry in site.classes["Bay 2"]["EntryResults"]:
        entry["EntryRaceResults"][1] = {}
    await club.follow(EVENT)
    await club.at("2026-05-06 21:00")
    await club.at("2026-05-07 13:00")
    assert await club.orders() == [SECOND]
    (told,) = club.told
    assert "Bay 2 R1" in told
