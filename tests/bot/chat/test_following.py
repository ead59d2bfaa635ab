import asyncio
import copy
import datetime as dt
import json
import random
from collections import Counter
from itertools import pairwise

import pytest
from aiohttp import web

from bot.service.admin import boats
from bot.service.following.web import Web, event_alias
from tests.bot.service.test_published_figures import RENAMED, assert_expected_fleet
from tests.support.chat import running_chat, text_of
from tests.support.club import refused, table
from tests.support.manage2sail import LINK, manage2sail
from tests.support.samples import class_payload


@pytest.fixture
async def site(clock):
    async with manage2sail(clock) as site:
        yield site


@pytest.fixture
async def chat(service, site):
    async with running_chat(service, site.origins) as chat:
        yield chat


def publish(site, big, small):
    site.classes = {"Bay 1": class_payload("Bay 1", big), "Bay 2": class_payload("Bay 2", small)}


BIG, SMALL = {"2026-05-06": {"Anna": 3000, "Bo": 3200}}, {"2026-05-06": {"Carl": 3100, "Dea": 3300}}


async def checks(chat, clock, count=2, **gap):
    for _ in range(count):
        clock.advance(**gap or {"days": 1})
        await chat.tick()


@pytest.fixture
async def following(chat, server, site, clock):
    clock.set("2026-05-06 19:00")
    publish(site, BIG, SMALL)
    await server.set_up()
    await server.press(await server.run("results follow", link=LINK), "Follow like this")
    await checks(chat, clock, 1, minutes=25)
    assert await server.club.orders() == []  # one read is not enough
    await checks(chat, clock, 1, minutes=25)
    assert await server.club.orders("Bay") == ["Anna Carl Bo Dea"]
    return server


async def test_grouping_loading_and_stopping(chat, server, site, clock):
    publish(site, BIG, SMALL)
    await server.set_up()
    await checks(chat, clock)
    assert site.requests == []
    listed = await server.run("results follow", link=LINK)
    assert "Bay 2 = Bay" in text_of(listed)
    await chat.restart()
    form = await server.admin.click(listed, label="Change the grouping")
    started = await server.admin.submit_modal(form, {"text": "bay 1 = Long\nBay 2 = Short"})
    preview = await server.press(started.response, "Load the season so far")
    await server.press(preview, "Save")
    assert (await server.club.orders("Long"), await server.club.orders("Short")) == (
        ["Anna Bo"],
        ["Carl Dea"],
    )
    assert "Last check" in text_of(await server.run("setup"))
    assert all(agent.startswith("fleetodds/") for _, _, agent in site.requests)
    await server.run("results follow", stop=True)
    site.requests.clear()
    await checks(chat, clock)
    assert site.requests == []


@pytest.mark.parametrize("change", ["undo", "upload"])
async def test_an_admins_change_is_never_overwritten_without_asking(
    chat, following, site, clock, change
):
    await (
        following.club.undo(1)
        if change == "undo"
        else following.club.load(table(("2026-05-06", "R1", "Dea Bo Carl Anna")))
    )
    theirs = await following.club.orders()
    await checks(chat, clock)
    assert await following.told() == []
    publish(
        site,
        {"2026-05-06": {"Anna": 3250, "Bo": 3200}, "2026-05-07": {"Anna": 1}},
        SMALL | {"2026-05-07": {"Dea": 2}},
    )
    await checks(chat, clock, 4)
    assert await following.club.orders() == [*theirs, "Anna Dea"]
    (told,) = await following.told()
    assert "differs" in told
    await following.press(
        await following.press(await following.run("results follow"), "Load the season so far"),
        "Save",
    )
    assert await following.club.orders() == ["Carl Bo Anna Dea", "Anna Dea"]
    assert "No current problems" in text_of(await following.run("setup"))


async def test_a_rename_and_a_void_outlast_a_correction(chat, following, site, clock):
    await boats.rename(await following.club.context(), "Anna", "Anne")
    publish(site, {"2026-05-06": {"Anna": 3250, "Bo": 3200}}, SMALL)
    await checks(chat, clock)
    assert await following.club.orders() == ["Carl Bo Anne Dea"]
    await following.club.void("R1")
    publish(site, BIG, SMALL)
    await checks(chat, clock)
    assert await following.club.orders() == []


@pytest.mark.parametrize(
    ("big", "phrase"),
    [
        ({}, "vanished"),
        ({"2026-05-06": {"Anna": 3000}}, "differs"),
        ({"2026-05-06": {"Anna": 3000, "Zed": 3200}}, "in doubt"),
        (BIG | {"2026-05-07": {"Anna": 1}}, "unscored"),
    ],
)
async def test_doubt_keeps_what_is_stored_and_tells_an_admin_once(
    chat, following, site, clock, big, phrase
):
    publish(site, big, SMALL)
    await checks(chat, clock, 6)
    assert await following.club.orders() == ["Anna Carl Bo Dea"]
    (told,) = await following.told()
    assert phrase in told
    assert phrase in text_of(await following.run("setup"))


async def test_failures_back_off_and_are_told_once(chat, following, site, clock):
    async def down(request):
        return web.Response(status=503)

    site.interfere, site.requests = down, []
    await checks(chat, clock, 6 * 60, minutes=10)
    gaps = [later[0] - earlier[0] for earlier, later in pairwise(site.requests)]
    assert gaps == sorted(gaps)
    assert gaps[0] >= dt.timedelta(minutes=50) < dt.timedelta(hours=12) < gaps[-1]
    assert len(await following.told()) == 1
    site.interfere = None
    await checks(chat, clock, 1)
    assert "No current problems" in text_of(await following.run("setup"))


async def test_checks_are_daily_then_stop_and_the_new_link_is_asked_for_once(
    chat, following, site, clock
):
    clock.set("2026-05-07 00:00")
    site.requests.clear()
    await checks(chat, clock, 48, hours=1)
    assert len(site.requests) == 2 * 2
    await checks(chat, clock, 70)
    assert site.requests[-1][0].date() == dt.date(2026, 7, 5)
    await chat.tick_at("2027-04-21 12:00")
    assert await following.told() == []
    await checks(chat, clock, 5)
    (told,) = await following.told()
    assert "new season" in told


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/en-US/event/x",
        "https://manage2sail.com.example.org/event/x",
        "https://manage2sail.com@example.org/event/x",
        "manage2sail.com/en-US/event/../x",
        "x",
    ],
)
def test_only_a_manage2sail_link_is_taken(link):
    with refused("not a Manage2Sail event link"):
        event_alias(link)


async def test_redirects_size_and_time_are_limited(site, clock):
    publish(site, BIG, SMALL)
    async with manage2sail(clock) as elsewhere:

        async def odd(request):
            if request.path.endswith("slow"):
                await asyncio.sleep(1)
            if request.path.endswith("huge"):
                return web.Response(body=bytes(10_000_001))
            target = {
                "away": elsewhere.origins[0],
                "moved": "/en-US/event/Onsdag2026",
                "loop": request.path,
            }.get(request.path.split("/")[-1])
            return web.Response(status=302, headers={"Location": target}) if target else None

        site.interfere = odd
        assert len((await Web(site.origins).event("moved"))[1]) == 2
        for alias, phrase in {
            "away": "302",
            "loop": "302",
            "huge": "10 MB",
            "slow": "Timeout",
        }.items():
            with refused(phrase):
                await Web(site.origins, timeout_seconds=0.2 if alias == "slow" else 30).event(alias)
        assert elsewhere.requests == []


def revealed(payload, races):
    shown = copy.deepcopy(payload)
    for entry in shown["EntryResults"]:
        entry["EntryRaceResults"] = [
            r if r.get("OverallRaceIndex", 0) <= races else {} for r in entry["EntryRaceResults"]
        ]
    return shown


async def test_the_clubs_2026_with_nobody_touching_it(chat, server, site, clock, data):
    payloads = {
        p["RegattaName"]: p
        for p in (json.loads(f.read_text("utf-8")) for f in sorted(data.glob("club/manage2sail/*")))
    }
    days = sorted(
        dt.date.fromisoformat(info["StartDate"][:10])
        for info in payloads["Stor bane 1"]["RaceInfos"]
    )
    dice, seen_at = random.Random(6), {}

    def update_site():
        for name, payload in payloads.items():
            # Each race appears at 20:45; one class is once scored the next morning.
            times = [
                f"{day} 18:45"
                if (name, n) != ("Lille bane 2", 5)
                else f"{day + dt.timedelta(1)} 06:00"
                for n, day in enumerate(days)
            ]
            site.classes[name] = revealed(
                payload, sum(time <= f"{clock():%F %R}" for time in times)
            )
        if (
            f"{days[6]} 18:45" <= f"{clock():%F %R}" < str(days[8])
        ):  # race 7 has a wrong time until two weeks later
            site.classes["Stor bane 1"]["EntryResults"][0]["EntryRaceResults"][6][
                "CorrectedTimeMs"
            ] = 9_999_000

    async def flaky(request):
        return web.Response(status=500) if dice.random() < 0.03 else None

    clock.set("2026-04-20 12:00")
    update_site()
    await server.set_up()
    await server.press(await server.run("results follow", link=LINK), "Follow like this")
    site.interfere, site.requests = flaky, []
    while clock().date() < dt.date(2026, 10, 10):
        busy = clock().weekday() == 2 and clock().hour >= 16
        clock.advance(minutes=30 if busy else 360)
        update_site()
        if dice.random() < 0.03:
            await chat.restart()
        if dice.random() < 0.01:
            chat.env.inject_error("POST", "/channels/*/messages", status=500)
        await chat.tick()
        for post in server.channel.history()[len(seen_at) :]:
            seen_at[post.id] = clock()

    titles = [post.embeds[0].title for post in server.posts()]
    assert len(titles) == 34
    assert set(Counter(title.removesuffix(" (corrected)") for title in titles).values()) == {1}
    assert not any(moment.month == 7 for moment in seen_at.values())
    assert [title for title in titles if "corrected" in title] == [
        "Stor bane · 10 Jun 2026 (corrected)",
        "Stor bane · 17 Jun 2026 (corrected)",
    ]
    late = seen_at[server.posts()[titles.index("Lille bane · 3 Jun 2026")].id]
    assert late.date() == dt.date(2026, 6, 4)
    starts = [moment for moment, path, _ in site.requests if path == site.requests[0][1]]
    assert min(later - earlier for earlier, later in pairwise(starts)) >= dt.timedelta(minutes=25)
    assert await server.told() == []
    await assert_expected_fleet(server.club, [2026], renamed=RENAMED)


async def test_a_wrong_year_holds_only_its_own_day_and_stays_settled(chat, following, site, clock):
    clock.set("2026-05-10 12:00")
    days = {"2025-05-07": 2, "2026-05-08": 3, "2027-05-09": 4}
    publish(
        site, BIG | {d: {"Anna": n} for d, n in days.items()}, SMALL | {d: {"Dea": 1} for d in days}
    )
    await checks(chat, clock, 4)
    assert [race.date.day for race in await following.club.races()] == [6, 8]
    (told,) = await following.told()
    assert "2025-05-07" in told
    preview = await following.press(await following.run("results follow"), "Load the season so far")
    await following.press((await following.admin.select(preview, ["0"])).response, "Save")
    days = {"2025-05-07": 0.5, "2026-05-08": 3, "2026-05-09": 4}
    publish(
        site, BIG | {d: {"Anna": n} for d, n in days.items()}, SMALL | {d: {"Dea": 1} for d in days}
    )
    await checks(chat, clock)
    assert [str(race.date) for race in await following.club.races()] == [
        f"2026-05-0{day}" for day in range(6, 10)
    ]
    assert (await following.club.orders())[1] == "Anna Dea"
    assert "No current problems" in text_of(await following.run("setup"))


async def test_a_date_that_is_changed_and_changed_back(chat, following, site, clock):
    for day in ("2026-05-05", "2026-05-06"):
        publish(site, {day: BIG["2026-05-06"]}, {day: SMALL["2026-05-06"]})
        await checks(chat, clock)
        assert [str(race.date) for race in await following.club.races()] == [day]
