"""`/results follow`, with its buttons and menus."""

import pytest

from tests.support.chat import running_chat, text_of
from tests.support.following import publish
from tests.support.pages import series_page
from tests.support.sites import EVENT, PAGE, halsail_link


@pytest.fixture
async def server(service, site, clock):
    clock.set("2026-05-06 21:00")
    async with running_chat(service, site.origin) as chat:
        yield await chat.server()


async def pick(server, message, row, *labels):
    (menu,) = message.components[row]["components"]
    values = [option["value"] for option in menu["options"] if option["label"] in labels]
    assert len(values) == len(labels)
    return (await server.admin.select(message, values, custom_id=menu["custom_id"])).response


def page(title, winner):
    return series_page(title, {"R1 - 6 May 2026": {winner: 30, f"{winner} II": 31}})


async def test_grouping_loading_and_stopping(server, site):
    chat = server.chat
    publish(site, Bay_1={"2026-05-06": {"Anna": 30}}, Bay_2={"2026-05-06": {"Carl": 31}})
    await server.set_up()
    await chat.tick()
    assert site.requests == []
    listed = await server.run("results follow", link=EVENT)
    assert "Bay 2 = Bay" in text_of(listed)
    await chat.restart()
    form = await server.admin.click(listed, label="Change the courses")
    started = await server.admin.submit_modal(form, {"text": "bay 1 = Long\nBay 2 = Short"})
    await server.press(await server.press(started.response, "Load the season so far"), "Save")
    assert await server.club.orders("Long") == ["Anna"]
    assert await server.club.orders("Short") == ["Carl"]
    assert "Bay 2 → Short\nLast check" in text_of(await server.run("setup"))
    assert "Not following" in text_of(await server.run("results follow", stop=True))
    site.requests.clear()
    await chat.tick_at("2026-05-06 21:30")
    assert site.requests == []


async def test_a_halsail_link_offers_the_rest_and_one_link_can_be_stopped(server, site):
    site.series = {n: (f"Fleet {n}", "Sunday", None) for n in range(100, 140)}
    site.series[1] = ("ILCA 6", "Tuesday", page("Tuesday", "Auk"))
    site.series[2] = ("ILCA 6", "Saturday", page("Saturday", "Auk"))
    site.series[3] = ("ILCA 7", "Tuesday", page("Tuesday", "Tern"))
    site.pages[PAGE] = page("June", "Gull")
    offered = await server.run("results follow", link=halsail_link(1))
    assert "ILCA 6, Tuesday = ILCA 6" in text_of(offered)
    assert "ILCA 7, Tuesday" in text_of(offered)
    offered = await pick(server, offered, 1, "ILCA 7")
    offered = await pick(server, offered, 2, "ILCA 7, Tuesday")
    await server.press(offered, "Follow like this")
    offered = await server.run("results follow", link=PAGE, course="Pond")
    following = await server.press(offered, "Follow like this")
    await server.press(await pick(server, following, 0, "June"), "Save")
    assert await server.club.orders("Pond") == ["Gull Gull II"]

    assert "ILCA 6" not in text_of(await pick(server, following, 1, "ILCA 6, Tuesday"))
    for moment in ("2026-05-06 21:25", "2026-05-06 21:50"):
        await server.chat.tick_at(moment)
    assert list((await server.club.context()).results.courses) == ["ILCA 7", "Pond"]
    left = text_of(await server.run("results follow", link=PAGE, stop=True))
    assert "ILCA 7" in left
    assert "Pond" not in left


async def test_setup_says_what_is_waited_for_and_the_admin_is_told_once(server, site):
    publish(site, Bay={"2026-05-06": {"Anna": 30, "Bo": 31, "Carl": 32, "Dea": 33}})
    for entry in site.classes["Bay"]["EntryResults"][2:]:
        entry["EntryRaceResults"][1] = {"OverallRaceIndex": 1, "RaceId": "Bay-1", "Points": ""}
    await server.set_up()
    await server.press(await server.run("results follow", link=EVENT), "Follow like this")
    for moment in ("06 21:30", "06 22:00", "07 09:00", "07 12:00", "08 12:00"):
        await server.chat.tick_at(f"2026-05-{moment}")
        await server.chat.restart()
    assert (server.posts(), await server.club.orders()) == ([], [])
    (told,) = await server.told()
    assert "waiting for the scorer to finish Bay R1 2026-05-06" in told
    assert told.partition("\n")[2] in text_of(await server.run("setup"))
