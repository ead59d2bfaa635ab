"""A choice among courses is a menu, which then runs the command."""

import pytest

from tests.support.chat import last_message, text_of
from tests.support.club import weeks

COURSES = ["Bay", "Bay 2", "Cove", "*Lake*: @everyone", "Pond"]


def results_on(courses):
    rows = [
        f"{course},2026-05-{day},{boat},{place}"
        for course in courses
        for day in ("06", "13")
        for place, boat in enumerate(["Auk", "Brant: 7", "Coot"], 1)
    ]
    return "\n".join(["Course,Date,Boat,Place", *rows])


@pytest.fixture
async def ready(server, clock):
    clock.set("2026-05-14 12:00")
    await server.club.load(results_on(COURSES))
    return server


def offered(message):
    menus = (row["components"][0] for row in message.components)
    return {each["label"]: (menu, each["value"]) for menu in menus for each in menu["options"]}


async def choose(who, question, course):
    menu, value = offered(question)[course]
    return last_message(await who.select(question, [value], custom_id=menu["custom_id"]))


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("fleet", {}),
        ("fleet", {"boats": "Auk, Brant: 7", "season": 2026}),
        ("odds", {"boat": "Auk", "opponent": "Brant: 7", "date": "2026-05-06"}),
        ("boat", {"boat": "Auk"}),
        ("standings", {}),
        ("race", {"race": "2026-05-06"}),
        ("fleet", {"course": "no such water"}),
    ],
)
async def test_a_choice_gives_what_naming_the_course_would(chat, ready, command, options):
    question = await ready.run(command, ready.member, **options)
    assert question.ephemeral
    assert sorted(offered(question)) == sorted(COURSES)
    await chat.restart()
    for course in ("Bay", "*Lake*: @everyone"):
        answer = await choose(ready.member, question, course)
        assert not answer.ephemeral
        assert text_of(answer) == await ready.ask(command, **options | {"course": course})


async def test_an_admins_choice_changes_only_that_course(chat, ready, in_danish):
    question = await ready.run("results edit", race="2026-05-13", boat="Auk", remove=True)
    assert "båd: Auk" in text_of(question)
    await chat.restart()
    assert (await choose(ready.admin, question, "Cove")).ephemeral
    assert (await ready.club.orders("Cove"))[-1] == "Brant: 7 Coot"
    assert (await ready.club.orders("Bay"))[-1] == "Auk Brant: 7 Coot"


async def test_a_boat_on_several_courses(ready):
    await choose(ready.admin, await ready.run("boats rename", boat="Auk", name="Eider"), "Pond")
    assert (await ready.club.orders("Pond"))[0].startswith("Eider")
    assert (await ready.club.orders("Bay"))[0].startswith("Auk")


async def test_the_menu_fills_the_option_that_was_wrong(ready):
    question = await ready.run("courses merge", course="Bay 2", into="no such water")
    await choose(ready.admin, question, "Cove")
    assert set(COURSES) - set((await ready.club.context()).results.courses) == {"Bay 2"}


async def test_rights_are_checked_again_when_the_choice_is_made(chat, ready):
    role = ready.guild.create_role("Scorers")
    scorer = ready.guild.add_member(chat.env.create_user("scorer"), roles=[role])
    await ready.run("setup", role=role)
    await ready.show_admin_commands(role)
    question = await ready.run("courses set", scorer, season_start="October")
    await ready.run("setup", role=ready.guild.create_role("Others"))
    assert "That is for admins" in text_of(await choose(scorer, question, "Bay"))


@pytest.mark.parametrize("command", ["fleet", "standings"])
async def test_from_three_courses_a_member_with_no_boat_gets_the_menu(server, command):
    await server.club.load(results_on(["Bay", "Cove"]))
    both = await server.member.slash(server.channel, command)
    assert len(both.followups) == 1
    assert not both.response.ephemeral
    await server.club.load(weeks("Eider Fulmar", course="Pond"))
    assert sorted(offered(await server.run(command, server.member))) == ["Bay", "Cove", "Pond"]
    await server.ask("iam", boat="Eider")
    assert "Pond" in await server.ask(command)


async def test_more_courses_than_one_menu_holds(server):
    courses = [f"Fleet {number}" for number in range(30)]
    await server.club.load(results_on(courses))
    question = await server.run("fleet", server.member)
    assert sorted(offered(question)) == sorted(courses)
    assert "Fleet 9" in text_of(await choose(server.member, question, "Fleet 9"))
