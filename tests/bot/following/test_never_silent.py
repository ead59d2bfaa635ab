"""When the site is looked at, and what an admin is told when nothing comes."""

import datetime as dt
from itertools import pairwise

import pytest
from aiohttp import web

from bot.service.following import control, courses, taking
from tests.support.club import table
from tests.support.following import publish
from tests.support.sites import EVENT, halsail_link

FIRST = {"2026-05-06": {"Anna": 3000, "Bo": 3200}}
SECOND = FIRST | {"2026-05-13": {"Anna": 3400, "Bo": 3200}}


@pytest.fixture
async def following(club, site):
    publish(site, Bay=FIRST)
    await club.follow(EVENT)
    await club.at("2026-05-06 21:00")
    site.requests.clear()


def checks(site):
    return [request.at for request in site.requests if "api" not in request.path]


async def state(club):
    (link,) = await courses.links(await club.context())
    return link.follow.state


async def down(request):
    return web.Response(status=503)


async def test_checks_are_daily_and_close_together_only_on_race_evenings(club, site, following):
    await club.at("2026-05-11 09:00")
    site.requests.clear()
    club.clock.set("2026-05-12 00:00")
    await club.ticks(2 * 24 * 3, minutes=20)
    zone = (await club.context()).settings.zone
    times = " ".join(f"{moment.astimezone(zone):%d/%H:%M}" for moment in checks(site))
    assert times == "12/09:00 13/09:00 13/19:00 13/19:40 13/20:20 13/21:00 13/21:40 13/22:20"


async def test_missing_results_are_told_at_noon_and_once(club, site, following):
    await club.at("2026-05-14 11:00")
    assert club.told == []
    await club.at("2026-05-14 12:00")
    await club.ticks(2, days=1)
    (told,) = club.told
    assert "Bay: I am still waiting for the results of 2026-05-13" in told
    assert await club.problems() == [told]
    publish(site, Bay=SECOND)
    await club.ticks(2, days=1)
    assert await club.problems() == []


@pytest.mark.parametrize("by", ["the site", "an admin"])
async def test_results_that_come_just_before_noon_are_not_missing(club, site, following, by):
    await club.at("2026-05-14 09:00")
    if by == "the site":
        publish(site, Bay=SECOND)
    else:
        await club.load(table(("2026-05-13", "R2", "Bo Anna")))
    await club.at("2026-05-14 12:00")
    assert (await club.orders(), club.told) == (["Anna Bo", "Bo Anna"], [])


async def test_the_sites_calendar_says_which_nights_are_race_nights(club, site, clock, data):
    page = (data / "uploads/halsail-live.html").read_bytes()  # sailed to 23 June; 30 June is next
    site.series[7] = ("Glen", "Tuesday Overall", page)
    clock.set("2026-06-29 12:00")
    await club.follow(halsail_link(7))
    await club.at("2026-06-29 13:00")
    assert len(await club.races("Glen")) == 2
    await club.at("2026-07-01 12:00")
    (told,) = club.told
    assert "results of 2026-06-30" in told


async def test_late_results_are_blamed_on_failed_requests_if_those_are_why(club, site, following):
    site.interfere = down
    await club.at("2026-05-14 12:00")
    (told,) = club.told
    assert "HTTP 503" in told


async def test_failures_back_off_and_are_told_once(club, site, following):
    club.clock.set("2026-05-07 09:00")
    site.interfere = down
    await club.ticks(6 * 20, minutes=30)
    gaps = [later - earlier for earlier, later in pairwise(checks(site))]
    assert gaps == sorted(gaps)
    assert gaps[0] >= dt.timedelta(minutes=50)
    assert gaps[-1] > dt.timedelta(hours=12)
    (told,) = club.told
    assert "www.manage2sail.com did not answer properly (HTTP 503)" in told
    site.interfere = None
    await club.ticks(1, days=1)
    assert await club.problems() == []


async def test_a_cancelled_event_is_told(club, site, following):
    site.flags["Bay"] = {"IsCancelled": True}
    await club.ticks(5, days=1)
    assert ["cancelled" in told for told in club.told] == [True]


async def test_a_fault_in_the_bot_is_not_blamed_on_the_site(club, following, monkeypatch, caplog):
    monkeypatch.setattr(taking, "note_read", None)
    await club.ticks(5, days=1)
    assert ["fault is in the bot" in told for told in club.told] == [True]
    caplog.clear()


async def test_the_end_is_told_and_so_is_the_new_season(club, site, following):
    await club.ticks(70, days=1)
    assert checks(site)[-1].date() == dt.date(2026, 7, 5)
    _missing, ended = club.told
    assert "stopped following Onsdag2026 on Manage2Sail. No new race has come for 60 days" in ended
    assert await club.problems() == [ended]
    await club.at("2027-04-21 12:00")
    assert len(club.told) == 2
    await club.ticks(5, days=1)
    assert ["new season" in told for told in club.told[2:]] == [True]
    await club.follow(EVENT)
    assert (await state(club), await club.problems()) == ("on", [])


async def test_a_stop_by_another_admin_is_told(club, following):
    await club.set(contact_id=42)
    context = await club.context()
    await control.stop(context, await control.matching(context, club.web))
    await club.ticks(3, minutes=1)
    (told,) = club.told
    assert "stopped me following Onsdag2026" in told
    assert await club.problems() == []


async def test_a_link_may_rest_while_its_course_races_on(club, site, following):
    await club.ticks(50, days=1)
    await club.load(table(("2026-06-23", "T1", "Bo Anna")))
    await club.ticks(15, days=1)
    assert await state(club) == "on"


async def test_following_from_march_lasts_until_the_first_race(club, site, clock):
    clock.set("2026-03-01 12:00")
    publish(site, Bay={})
    await club.follow(EVENT)
    await club.ticks(66, days=1)
    publish(site, Bay=FIRST)
    await club.at("2026-05-06 21:00")
    assert (await club.orders(), club.told) == (["Anna Bo"], [])


@pytest.mark.parametrize("wrong", ["2036-05-07 12:00", "1970-01-01 12:00"])
async def test_a_wrong_clock_does_not_end_it(club, site, following, wrong):
    await club.at(wrong)
    await club.ticks(3, days=1)
    publish(site, Bay=SECOND)
    await club.at("2026-05-13 21:00")
    assert (await club.orders(), await state(club)) == (["Anna Bo", "Bo Anna"], "on")
    assert await club.problems() == []
