"""Turning web pages on: who may, whose names are shown first, and courses that are left out."""

import io
import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest

from bot.chat.jobs import publishing, site_writer
from bot.service.admin import courses, public_courses
from tests.support.application import as_user, set_application
from tests.support.chat import items_of, last_message, running_chat, text_of
from tests.support.club import weeks
from tests.support.web_pages import files_in, needed, traces_of, write_pages

PUBLISH = "Publish these names"
SENIORS = weeks(*["Ask Embla"] * 3)
JUNIORS = weeks(*["Tove Vilhelm"] * 3, course="Juniors")
JUNIOR_NAMES = ("Tove", "Vilhelm", "Juniors")


@pytest.fixture
def pages(tmp_path, monkeypatch):
    monkeypatch.setenv("FLEETODDS_SITE_DIR", str(tmp_path / "site"))
    monkeypatch.setenv("FLEETODDS_SITE_URL", "https://example.org/odds/")
    monkeypatch.setattr(publishing, "write_in_process", site_writer.write_here)
    return tmp_path / "site/club-1"


@pytest.fixture
async def server(service, clock, pages):
    clock.set("2026-05-20 22:00")
    async with running_chat(service) as chat:
        server = await chat.server()
        for file in (SENIORS, JUNIORS):
            await server.club.load(file)
        yield server


async def publish(server):
    await server.chat.bot.publisher.start_round()
    await server.chat.bot.publisher.finish()


async def is_on(server):
    return (await server.club.context()).settings.site


async def leave_out(server, message, *labels):
    menu = items_of(message)[0]
    values = [option["value"] for option in menu["options"] if option["label"] in labels]
    return last_message(await server.admin.select(message, values, custom_id=menu["custom_id"]))


def has_link(message):
    return any(item.get("url") for item in items_of(message))


def team_with(member, role):
    one = {"user": as_user(member), "membership_state": 2, "team_id": "7", "role": role}
    return {"id": "7", "name": "Board", "icon": None, "owner_user_id": "1", "members": [one]}


async def test_where_anyone_may_invite_the_bot_only_its_owner_turns_pages_on(server):
    refusal = text_of(await server.run("setup", site=True, club_name="Strangers"))
    assert f"fleetodds setup --site --server {server.guild.id}" in refusal
    assert not (await server.club.context()).settings.club_name

    set_application(server.chat, team=team_with(server.admin, "read_only"))
    assert "only its owner" in text_of(await server.run("setup", site=True))
    set_application(server.chat, team=team_with(server.admin, "developer"))
    names = await server.run("setup", site=True)
    set_application(server.chat, team=None)
    assert "only its owner" in text_of(await server.press(names, PUBLISH))
    assert not await is_on(server)

    set_application(server.chat, owner=as_user(server.admin))
    await server.press(names, PUBLISH)
    assert await is_on(server)


async def test_nothing_is_public_until_the_admin_has_seen_the_names(server, pages):
    set_application(server.chat, bot_public=False)
    names = await server.run("setup", site=True)
    assert "Bay, 2 names:\nAsk, Embla\n\nJuniors, 2 names:\nTove, Vilhelm" in text_of(names)
    await publish(server)
    assert not pages.exists()

    await server.club.load(weeks("Odin Thor", course="Cadets"))
    again = await server.press(names, PUBLISH)
    assert "Odin, Thor" in text_of(again)
    assert not await is_on(server)
    assert "https://example.org/odds/club-1/" in text_of(await server.press(again, PUBLISH))


async def test_a_long_list_of_names_comes_whole_as_a_file(server):
    set_application(server.chat, bot_public=False)
    await server.club.load(weeks(" ".join(f"Optimist_sailor_{n}" for n in range(300)), course="C"))
    names = await server.run("setup", site=True)
    assert "The attached file has all the names" in text_of(names)
    (file,) = names.attachments
    assert len(re.findall(r"Optimist sailor \d+", (await file.read()).decode())) == 300


async def test_a_course_that_is_left_out_is_on_no_page_and_gets_no_link(server, pages, tmp_path):
    await server.set_up()
    await server.club.set(site=True)
    await publish(server)
    assert all(traces_of(name, pages) for name in JUNIOR_NAMES)

    names = await leave_out(server, await server.run("setup", site=True), "Juniors")
    assert "Juniors is left out" in text_of(names)
    assert "Left off the web pages: Juniors" in text_of(await server.press(names, "Done"))
    await publish(server)
    assert not any(traces_of(name, pages) for name in JUNIOR_NAMES)

    await server.chat.tick()
    assert {"Tove" in text_of(post): has_link(post) for post in server.posts()} == {
        True: False,
        False: True,
    }
    for course, boat, other in (("Bay", "Ask", "Embla"), ("Juniors", "Tove", "Vilhelm")):
        replies = [
            await server.run("odds", boat=boat),
            await server.run("odds", boat=boat, opponent=other),
            await server.run("boat", boat=boat),
            *[await server.run(each, course=course) for each in ("fleet", "race", "standings")],
        ]
        assert list(map(has_link, replies)) == [course == "Bay"] * 6

    # Pictures cannot be searched, so compare with a club that never had the course.
    await server.club.undo()
    await write_pages(server.club, tmp_path / "without", "https://example.org/odds/club-1/")
    assert files_in(pages) == files_in(tmp_path / "without")


async def test_leaving_out_every_course_leaves_no_name(server, pages):
    await server.club.set(site=True)
    await publish(server)
    await leave_out(server, await server.run("setup", site=True), "Bay", "Juniors")
    await publish(server)
    assert not any(traces_of(name, pages) for name in ("Embla", *JUNIOR_NAMES))
    assert "No current problems" in text_of(await server.run("setup"))


async def test_neither_merging_courses_nor_undoing_it_makes_a_course_public(server):
    async def public():
        return list(public_courses.public_view(await server.club.context()).results.courses)

    await server.club.set(site=True)
    await server.club.load(weeks("Odin Thor", course="Cadets", start="2026-05-02"))
    await leave_out(server, await server.run("setup", site=True), "Juniors")
    await courses.merge(await server.club.context(), "Juniors", "Cadets")
    assert await public() == ["Bay"]
    names = await leave_out(server, await server.run("setup", site=True), "Cadets")
    await server.club.undo()
    assert await public() == ["Bay"]
    await leave_out(server, await server.press(names, "Done"))
    assert await public() == ["Bay", "Cadets", "Juniors"]


def test_the_terminal_shows_the_names_and_asks_whoever_is_there(run, monkeypatch):
    class Keyboard(io.TextIOWrapper):
        def isatty(self):
            return True

    for file in (SENIORS, JUNIORS):
        Path("results.csv").write_text(file)
        run("import", "results.csv", "--yes")
    with monkeypatch.context() as patch:
        patch.setattr(io, "TextIOWrapper", Keyboard)
        run("setup", "--site", "--leave-out", "Bay", typed="n\n", fails=True)
        assert "Web pages: off" in run("setup")
        shown = run("setup", "--site", "--leave-out", "juniors", typed="y\n")
    assert "Ask, Embla" in shown
    assert "Tove" not in shown
    assert "Left off the web pages: Juniors" in shown
    run("site", "pages")
    assert not traces_of("Tove", Path("pages"))
    assert "Tove, Vilhelm" in run("setup", "--site", "--leave-out", "-")  # a script is not asked


@pytest.mark.parametrize("password", ["secret", " -n $HOME \\t 'æ\" ! "])
def test_the_manuals_command_obscures_a_password_typed_in_a_terminal(password):
    needed(shutil.which("rclone"), "rclone")
    manual = (Path(__file__).parents[3] / "docs/guides/web-pages.md").read_text("utf-8")
    (command,) = re.findall(r"^ *(bash .*rclone obscure.*)$", manual, re.MULTILINE)
    keyboard, terminal = pty.openpty()

    def read_until(pattern):
        shown = b""
        while not re.search(pattern, shown):
            assert select.select([keyboard], [], [], 60)[0], shown
            shown += os.read(keyboard, 1000)
        return shown.decode()

    with subprocess.Popen(command, shell=True, stdin=terminal, stdout=terminal, stderr=terminal):
        try:
            read_until(rb"Password: ")
            os.write(keyboard, f"{password}\n".encode())
            (obscured,) = read_until(rb"\S\r\n").split()  # so the password was not shown
        finally:
            os.close(terminal)
            os.close(keyboard)
    revealed = subprocess.check_output(["rclone", "reveal", "--", obscured], encoding="utf-8")
    assert revealed == f"{password}\n"
