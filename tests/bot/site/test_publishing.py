"""The running bot's pages, through the real discord.py client and real rclone."""

import asyncio
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import DTPHandler, FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from bot.chat.jobs import publishing, site_writer
from bot.service.admin import series
from bot.service.admin.clubs import delete_club
from bot.service.forecasts.when import When
from bot.service.site import remote
from bot.service.site.folder import SiteFolder
from tests.support.application import set_application
from tests.support.chat import items_of, running_chat, text_of
from tests.support.club import weeks
from tests.support.web_pages import files_in, needed, page, traces_of

URL = "https://example.org/odds/"


class WebHotel:
    """An FTP server on loopback. While `dropping`, it hangs up in the middle of one page."""

    def __init__(self, folder):
        self.folder = folder
        self.dropping = False
        self.drops = 0
        self.received = []
        hotel = self

        class Transfer(DTPHandler):
            ac_in_buffer_size = 1000

            def handle_read_event(self):
                super().handle_read_event()
                if hotel.dropping and self.tot_bytes_received and "compare" in self.file_obj.name:
                    hotel.drops += 1
                    self.cmd_channel.close()

        class Session(FTPHandler):
            authorizer = DummyAuthorizer()
            dtp_handler = Transfer

            def on_file_received(self, file):
                hotel.received.append(file)

        Session.authorizer.add_user("club", "secret", str(folder), perm="elradfmwMT")
        self.server = FTPServer(("127.0.0.1", 0), Session, ioloop=IOLoop())
        self.stopping = threading.Event()

    def serve(self):
        while not self.stopping.is_set():
            self.server.ioloop.loop(timeout=0.05, blocking=False)
        self.server.close_all()


@pytest.fixture
def hotel(tmp_path, monkeypatch):
    needed(shutil.which("rclone"), "rclone")
    (tmp_path / "hotel").mkdir()
    hotel = WebHotel(tmp_path / "hotel")
    settings = {
        "TYPE": "ftp",
        "HOST": "127.0.0.1",
        "PORT": str(hotel.server.address[1]),
        "USER": "club",
        "PASS": subprocess.check_output(["rclone", "obscure", "secret"], text=True).strip(),
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"RCLONE_CONFIG_HOTEL_{name}", value)
    monkeypatch.setenv("RCLONE_CONFIG", str(tmp_path / "rclone.conf"))
    monkeypatch.setenv("FLEETODDS_SITE_REMOTE", "hotel:www")
    thread = threading.Thread(target=hotel.serve)
    thread.start()
    yield hotel
    hotel.stopping.set()
    thread.join()


@pytest.fixture
def pages(tmp_path, monkeypatch):
    """The first club's folder."""
    monkeypatch.setenv("FLEETODDS_SITE_DIR", str(tmp_path / "site"))
    monkeypatch.setenv("FLEETODDS_SITE_URL", URL)
    return tmp_path / "site/club-1"


@pytest.fixture(autouse=True)
def no_process(monkeypatch):
    """Starting one takes a second or two, so only the tests that ask for `real_process` do."""
    monkeypatch.setattr(publishing, "write_in_process", site_writer.write_here)


@pytest.fixture
def real_process(no_process, monkeypatch):
    monkeypatch.setattr(publishing, "write_in_process", site_writer.write_in_process)


@pytest.fixture
async def server(service, clock):
    clock.set("2026-05-06 22:00")
    async with running_chat(service) as chat:
        server = await chat.server()
        await server.club.load(weeks("Ask Zeppelin"))
        yield server


async def publish(server):
    await server.chat.bot.publisher.start_round()
    await server.chat.bot.publisher.finish()


def links_of(message):
    return [item["url"] for item in items_of(message) if item.get("url")]


async def test_pages_cannot_be_turned_on_without_a_folder(server):
    assert "FLEETODDS_SITE_DIR" in text_of(await server.run("setup", site=True))
    assert "Web pages: off" in text_of(await server.run("setup"))


async def test_pages_follow_the_results_from_being_turned_on_until_turned_off(server, pages):
    await publish(server)
    assert not pages.exists()
    assert not links_of(await server.run("fleet"))
    await server.show_admin_commands(server.guild.default_role)
    assert "for admins" in await server.ask("setup", site=True)

    set_application(server.chat, bot_public=False)
    names = await server.set_up(site=True, club_name="Bay YC")
    assert f"{URL}club-1/" in text_of(await server.press(names, "Publish these names"))
    await publish(server)
    assert page(pages, "index.html").css_first("h1").text() == "Bay YC"
    for private in (server.guild.id, server.channel.id, server.admin.id, "admin-club"):
        assert not traces_of(str(private), pages)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in pages.rglob("*")}
    assert modes.pop(".fleetodds.json") == 0o600
    assert set(modes.values()) == {0o644, 0o755}

    await server.chat.tick()
    replies = [
        *server.posts(),
        await server.run("odds", boat="Ask"),
        await server.run("odds", boat="Ask", opponent="Zeppelin"),
        await server.run("boat", boat="Zeppelin"),
        *[await server.run(command) for command in ("fleet", "race", "standings")],
    ]
    assert len(replies) == 7
    for reply in replies:
        (link,) = links_of(reply)
        assert (pages / link.removeprefix(f"{URL}club-1/").partition("?")[0]).is_file()

    await server.chat.restart()
    await server.run("boats rename", boat="Zeppelin", name="Embla")
    await publish(server)
    assert traces_of("Embla", pages)
    assert not traces_of("Zeppelin", pages)

    (pages / "own.html").write_text("a stranger's")
    await server.run("setup", site=False)
    await publish(server)
    assert [path.name for path in pages.rglob("*")] == ["own.html"]


async def test_a_writer_that_fails_is_reported_with_its_cause(server, pages, real_process, caplog):
    pages.mkdir(parents=True)
    (pages / "index.html").write_text("a stranger's")
    await server.club.set(site=True)
    await publish(server)
    assert "site.not_ours" in caplog.text
    assert "could not be written" in text_of(await server.run("setup"))
    assert files_in(pages) == {"index.html": b"a stranger's"}


async def test_a_writer_stops_once_its_bot_is_gone(server, pages, service, clock):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    order = site_writer.SiteOrder(
        database=service.database.path,
        club_id=1,
        server_id=server.guild.id,
        now=clock(),
        folder=pages,
        url="",
        bot_pid=ended.pid,
    )
    with pytest.raises(ChildProcessError, match=r"status 1\n$"):
        await site_writer.write_in_process(order)
    assert not (pages / "index.html").exists()


async def test_a_write_that_is_cut_off_leaves_no_file_unaccounted_for(server, pages, monkeypatch):
    put = SiteFolder._put

    def fill_the_disk(folder, name, *rest):
        if name.endswith("compare.html"):
            raise OSError("No space left on device")
        put(folder, name, *rest)

    await server.club.set(site=True)
    with monkeypatch.context() as patch:
        patch.setattr(SiteFolder, "_put", fill_the_disk)
        await publish(server)
    assert traces_of("Zeppelin", pages)
    assert "could not be written" in text_of(await server.run("setup"))
    await server.run("boats rename", boat="Zeppelin", name="Embla")
    await publish(server)
    assert not traces_of("Zeppelin", pages)
    assert "No current problems" in text_of(await server.run("setup"))


async def test_a_hosting_that_hangs_delays_no_post_and_no_removal(server, pages, monkeypatch):
    hanging = asyncio.Event()

    async def hang(folder, host):
        if not hanging.is_set():
            hanging.set()
            await asyncio.Future()

    monkeypatch.setenv("FLEETODDS_SITE_REMOTE", "hotel:www")
    monkeypatch.setattr(remote, "send", hang)
    await server.set_up()
    await server.club.set(site=True)
    await server.chat.bot.publisher.start_round()
    await hanging.wait()
    await server.chat.bot.rounds.post()
    assert len(server.posts()) == 1
    await server.club.set(site=False)
    for _ in range(2):
        await publish(server)
    assert not pages.exists()


async def test_the_web_hotel_gets_whole_pages_and_keeps_its_own(server, pages, hotel, clock):
    there = hotel.folder / "www/club-1"
    there.mkdir(parents=True)
    strangers = {"own.html": b"a stranger's"}
    (there / "own.html").write_bytes(strangers["own.html"])
    await server.club.set(site=True, contact_id=server.admin.id)
    await publish(server)
    before = files_in(there)
    assert before == files_in(pages) | strangers

    await server.run("boats rename", boat="Zeppelin", name="Embla")
    hotel.dropping = True
    for _ in range(2):
        await publish(server)
        await server.chat.tick()
    assert hotel.drops >= 2
    assert files_in(there) == before
    (told,) = await server.told()
    assert "web hosting could not be updated" in told

    hotel.dropping = False
    hotel.received.clear()
    await server.chat.restart()
    await publish(server)
    assert files_in(there) == files_in(pages) | strangers
    assert not traces_of("Zeppelin", hotel.folder)
    assert hotel.received and not any(name.endswith(".css") for name in hotel.received)
    assert all("/club-1-incoming/" in name for name in hotel.received)  # none is written in place
    assert "No current problems" in text_of(await server.run("setup"))

    context = await server.club.context()
    await delete_club(context.database, context.club.id)
    await publish(server)
    assert not pages.exists()
    assert sorted(hotel.folder.rglob("*")) == [there.parent, there, there / "own.html"]


async def test_an_erased_boat_is_gone_from_every_season_here_and_there(
    server, pages, hotel, real_process, clock
):
    clock.set("2026-06-03 22:00")
    await server.club.load(weeks("Ask Zeppelin", *["Zeppelin Ask"] * 4))  # enough for a chart
    last_year = weeks("Zeppelin Ask", "Ask Zeppelin", *["Zeppelin Ask"] * 2, start="2025-05-07")
    await server.club.load(last_year)
    await server.club.set(site=True)
    await publish(server)
    there = hotel.folder / "www/club-1"
    assert {path.suffix for path in traces_of("Zeppelin", there)} == {
        ".html",
        ".js",
        ".svg",
        ".csv",
    }
    pictures = {path: path.read_bytes() for path in there.glob("*/*/index.png")}

    await server.press(await server.run("boats erase", boat="Zeppelin"), "Erase for good")
    await publish(server)
    assert not traces_of("Zeppelin", pages)
    assert not traces_of("Zeppelin", hotel.folder)
    assert traces_of("Boat 1", there)
    assert [path.read_bytes() != before for path, before in pictures.items()] == [True, True]


async def test_a_failing_hosting_is_tried_less_and_less_often(server, pages, monkeypatch, clock):
    tries = []

    async def refuse(folder, host):
        tries.append(clock.now)
        raise remote.RemoteError("wrong password")

    monkeypatch.setenv("FLEETODDS_SITE_REMOTE", "hotel:www")
    monkeypatch.setattr(remote, "send", refuse)
    await server.club.set(site=True)
    for _ in range(20):
        await publish(server)
        clock.advance(seconds=20)
    assert [(each - tries[0]).seconds for each in tries] == [0, 20, 60, 160, 380]


def test_deleting_a_club_in_the_terminal_takes_its_pages_down(run, pages):
    Path("two.csv").write_text(weeks("A B"))
    run("import", "two.csv", "--yes")
    run("site", pages)
    run("clubs", "delete", "local", "--yes")
    assert not pages.exists()


async def test_a_series_rests_and_then_ends_by_time_alone(server, pages, clock):
    def shown():
        """The front page, and the pages of the course, the series and the boats."""
        names = [name for name in files_in(pages) if name.endswith(".html") and "race" not in name]
        kept = (name for name in names if name not in ("about.html", "seasons.html"))
        return {name: page(pages, name).css_first("main").text() for name in kept}

    clock.set("2026-05-20 22:00")
    await server.club.load(weeks(*["Ask Zeppelin"] * 3))
    await series.change(await server.club.context(), None, When(), 5, "none")
    await server.club.set(site=True)
    clock.set("2026-07-29 23:50")  # ten weeks on, with two stated races left
    await publish(server)
    assert "next Wednesday race" in shown()["index.html"]
    assert sum("Racing for" in text for text in shown().values()) == 2

    clock.set("2026-07-30 00:01")
    await publish(server)
    assert sum("No race since 20 May" in text for text in shown().values()) == 3
    for words in ("Racing for", "title ", "next Wednesday", "won the series"):
        assert not [name for name, text in shown().items() if words in text], words

    clock.set("2027-01-01 00:01")
    await publish(server)
    assert "Ask won the series" in shown()["index.html"]
