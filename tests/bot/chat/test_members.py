import datetime as dt
import re

import pytest

from bot.chat import responding
from bot.chat.commands import COMMANDS
from bot.service.demo_club import simulated_results
from tests.support.chat import labels_of, last_message, text_of
from tests.support.club import weeks


@pytest.fixture
async def sailing(server):
    await server.club.load(simulated_results())
    return server


async def offered(server, command, option, typed, **filled):
    return [
        choice["value"]
        for choice in await server.member.autocomplete(
            server.channel, command, option, typed, **filled
        )
    ]


async def test_iam_makes_me_a_boat_and_offers_it_first(sailing):
    assert "which boat is yours" in await sailing.ask("odds", boat="me")
    assert "Your boat is Lars Eider" in await sailing.ask("iam", boat="lars")
    assert (await offered(sailing, "odds", "boat", ""))[0] == "Lars Eider"
    await sailing.run("boats rename", boat="Lars", name="Lars Loon")
    assert "Lars Loon vs Casper Gannet" in await sailing.ask("odds", boat="mig mod Casper")
    chances = [
        float(found)
        for found in re.findall(r"^([\d.]+)% ", await sailing.ask("odds", boat="me"), re.MULTILINE)
    ]
    assert len(chances) == 9
    assert [abs(chance - 50) for chance in chances] == sorted(
        abs(chance - 50) for chance in chances
    )
    await sailing.ask("iam", boat=(await offered(sailing, "iam", "boat", ""))[-1])
    assert "which boat is yours" in await sailing.ask("boat", boat="me")


async def test_autocomplete(sailing):
    assert await offered(sailing, "odds", "boat", "bjoe") == ["Bjørn Heron"]
    assert await offered(sailing, "odds", "boat", "Casper Chr") == [
        "Casper Gannet vs Christian Osprey"
    ]
    assert len(await offered(sailing, "odds", "opponent", "", boat="Tina")) == 7
    assert await offered(sailing, "fleet", "course", "sh") == ["Short Course"]
    assert (await offered(sailing, "fleet", "date", "jun"))[0] == "2025-06-25"
    await sailing.show_admin_commands(sailing.guild.default_role)
    assert await offered(sailing, "setup", "timezone", "copen") == ["Europe/Copenhagen"]


@pytest.mark.parametrize("danish", [False, True])
@pytest.mark.parametrize(
    ("command", "option"),
    [("fleet", "date"), ("results show", "race"), ("results void", "race"), ("iam", "boat")],
)
async def test_a_label_submitted_for_its_value_means_the_same(
    sailing, request, danish, command, option
):
    if danish:
        request.getfixturevalue("in_danish")
    choice = (await sailing.admin.autocomplete(sailing.channel, command, option, ""))[-1]
    assert choice["name"] != choice["value"]
    by_label = text_of(await sailing.run(command, **{option: choice["name"]}))
    if command == "results void":
        await sailing.run(command, race=choice["value"], restore=True)
    assert by_label == text_of(await sailing.run(command, **{option: choice["value"]}))


async def test_the_trend_button_outlives_a_restart(chat, sailing):
    reply = await sailing.run("odds", sailing.member, boat="Casper Christian")
    await chat.restart()
    trend = await sailing.press(reply, "Through the season", sailing.member)
    assert "went from" in text_of(trend)
    assert [file.filename for file in trend.attachments] == ["chart.png"]


async def test_boat(server):
    await server.club.load(weeks("A B C D", "B A C D", "A:DNF B C D", "A C B D", "A:DNC B C D"))
    reply = await server.run("boat", server.member, boat="a")
    for phrase in (
        "3 finishes · 2 wins",
        "Win: ",
        "Top three: ",
        "Likely place: 1 to",
        "% against B",
        "R3: DNF",
        "R2: no. 2 of 4",
    ):
        assert phrase in text_of(reply)
    assert reply.attachments


async def test_fleet_on_an_earlier_day_and_early_in_a_season(sailing):
    await sailing.club.load(simulated_results(dt.date(2026, 5, 13), weeks=2))
    early = await sailing.ask("fleet", course="long")
    assert "%" not in early
    assert "2 of 3 finishes so far" in early
    assert "`season` to 2025" in early
    past = await sailing.run("fleet", sailing.member, course="long", date="20 June 2025")
    assert "top 3: " in text_of(past)
    assert "Results to 18 Jun 2025" in text_of(past)
    assert "Heat map" in past.attachments[0].description
    by_default = await sailing.ask("odds", boat="Casper Christian")
    await sailing.run("setup", model="form")
    reply = await sailing.ask("odds", boat="Casper Christian")
    assert "%" in reply
    assert reply != by_default


async def test_accuracy_says_when_a_fleet_is_too_even_and_nothing_is_proven(server):
    await server.club.load(weeks(*["A B C", "C B A"] * 3))
    assert "not proven" in await server.ask("accuracy")
    await server.club.load(weeks(*["A B C", "C B A"] * 4))
    assert "Bay: This fleet is too even to forecast." in await server.ask("accuracy")


async def test_a_favourite_that_is_ahead_only_half_the_time_is_no_forecast(server, data):
    # This fleet's log loss is just under the line, yet its favourite was ahead in 52 of 100.
    pages = sorted((data / "howth").glob("*pup*.htm"))
    await server.club.load(*pages, fleet_is="Puppeteer Scatch Fleet=Puppeteer Scratch Fleet")
    reply = await server.ask("accuracy")
    assert "Puppeteer HPH Fleet: This fleet is too even to forecast." in reply
    assert "Puppeteer Scratch Fleet: The favourite was ahead in" in reply


async def test_accuracy_opens_with_a_verdict_for_each_course(server):
    # Odds start with the fourth race. Of the 15 matchups since, C beating B is the one upset.
    await server.club.load(
        weeks(*["A B C"] * 7, "A C B"),
        weeks(*["D E F"] * 4, course="Cove"),
        weeks("G H", course="Dock"),
        weeks("J K", course="Old", start="2025-05-07"),
    )
    assert (await server.ask("accuracy")).split("\n\n")[0].splitlines()[1:] == [
        "Bay: The favourite was ahead in 93 of 100 matchups.",
        "Cove: Too few races to judge. So far the favourite was ahead in 3 of 3 matchups.",
        "Dock: No race has had odds yet.",
    ]


async def test_accuracy_needs_no_statistics_and_says_what_was_tuned(sailing):
    reply = await sailing.ask("accuracy")
    assert re.search(r"70 to 80%: \d+ times in \d+", reply)
    assert not re.search("Brier|log loss|model|tuned", reply)
    await sailing.run("setup", prior_sd=1.0)
    assert "tuned on 2025" in await sailing.ask("accuracy")


@pytest.mark.parametrize("slow", [False, True])
async def test_errors_are_private_however_long_they_take(sailing, monkeypatch, slow):
    async def never(work):
        return False

    if slow:
        monkeypatch.setattr(responding, "done_soon", never)
    result = await sailing.member.slash(sailing.channel, "odds", boat="Kasper Christian")
    reply = last_message(result)
    assert bool(result.followups) == slow
    assert reply.ephemeral
    assert "Did you mean Casper Gannet" in text_of(reply)
    assert sailing.channel.history(viewer=sailing.admin) == []
    assert not (await sailing.run("odds", boat="Casper Christian")).ephemeral


async def test_danish(chat, sailing, in_danish):
    reply = await sailing.ask("odds", boat="Casper mod Christian", date="2/7")
    assert all(
        phrase in reply
        for phrase in ("Casper Gannet mod Christian Osprey", "odds 2,93", "2. jul. 2025")
    )
    assert "Ingen båd hedder" in await sailing.ask("boat", boat="Zzyzx")
    assert "Farvetabel" in (await sailing.run("fleet")).attachments[0].description
    assert "`/resultater fortryd`" in text_of(
        await sailing.press(await sailing.run("help"), "For admins")
    )
    assert labels_of(await sailing.preview(weeks("A B")))[1:] == ["Gem", "Skriv svaret", "Afbryd"]


async def test_every_command_and_option_has_a_danish_name_that_discord_accepts(chat):
    def check(siblings):
        names = [each["name_localizations"]["da"] for each in siblings]
        assert len(set(names)) == len(names)
        for each, name in zip(siblings, names, strict=True):
            assert re.fullmatch(r"[-\w]{1,32}", name)
            assert name == name.lower()
            assert all(
                1 < len(text) <= 100
                for text in (each["description"], each["description_localizations"]["da"])
            )
            check(each.get("options", []))

    (synced,) = [request.json for request in chat.env.http_requests if request.method == "PUT"]
    assert len(synced) == len(COMMANDS)
    check(synced)


async def test_a_fleet_of_200_with_long_hostile_names_stays_inside_the_limits(chat, server, clock):
    boats = [f"@everyone $x_{n}$ <#1> 帆⛵".ljust(80, "*") for n in range(200)]
    file = simulated_results(dt.date(2026, 11, 25), weeks=5, courses={"_" * 99 + "x": boats})
    await server.set_up()
    preview = await server.preview(file)
    assert boats[199] in (await preview.attachments[0].read()).decode()
    await server.press(preview, "Save")
    await chat.tick()
    assert "Chance to win the next Wednesday race" in text_of(server.posts()[0])
    assert len(await offered(server, "odds", "boat", "every")) == 25
    (forecast,) = await server.club.forecasts()
    first, second, *_ = forecast.qualified
    reply = await server.run("odds", boat=first, opponent=second)
    await server.press(reply, "Through the season")
    for command, options in (
        ("odds", {"boat": first}),
        ("odds", {"boat": "everyone"}),
        ("boat", {"boat": first}),
        ("fleet", {}),
        ("accuracy", {}),
        ("results show", {"race": "R1"}),
    ):
        assert "@everyone" not in (await server.run(command, **options)).embeds[0].description
    chat.check_limits()
