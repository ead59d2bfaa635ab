import io
import re
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from bot.present.json_shapes import fleet_json
from bot.present.picture import PictureBlock, PictureRow, draw_picture, picture_card
from bot.present.standings import standings_json
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import Moment, When
from bot.service.members.fleet import fleets
from bot.service.series.choosing import to_show
from tests.bot.site.conftest import COURSE
from tests.support.chat import running_chat, text_of
from tests.support.club import ENGLISH, weeks


def test_the_picture_has_the_result_the_table_and_the_odds(site):
    context = site.context
    card = picture_card(ENGLISH, context, Moment(context.results.courses[COURSE], 2026, None), {})
    texts = ElementTree.fromstring(card.chart.draw("svg")).findall(".//{*}text")
    words = " | ".join(text.text for text in texts)
    leader = standings_json(to_show(context, When(), None))[0]
    favourite = max(
        fleet_json(fleets(context, When(), Asker(), {})), key=lambda row: row["next_race"] or 0
    )
    assert "Result, 3 Jun 2026 R5 | 1 | ../x | 2 | =1+1 | 3 | <script>" in words
    assert f"1 | {leader['boat']} | {leader['title']:.0%} | {leader['net']:g}" in words
    assert f"next Wednesday race | {favourite['boat']} | {favourite['next_race']:.0%}" in words


def test_a_long_name_stays_clear_of_the_figures():
    def right_end(name):
        picture = draw_picture(
            "Bay", "", [PictureBlock("Table", [PictureRow("1", name, ("1234", "99%"))])], ""
        )
        with Image.open(io.BytesIO(picture)) as image:
            return image.crop((image.width * 66 // 100, 0, *image.size)).tobytes()

    assert right_end("W" * 100) == right_end("Ask")


async def test_share_under_a_post_needs_no_site_and_outlasts_a_restart(service, clock):
    clock.set("2026-05-06 22:00")
    async with running_chat(service) as chat:
        server = await chat.server()
        await server.set_up()
        await server.club.load(weeks("Ask Embla"))
        await chat.tick()
        await chat.restart()
        (post,) = server.posts()
        reply = await server.press(post, "Share", server.member)
        (picture,) = reply.attachments
        assert picture.filename == "chart.png"
        await server.club.void("2026-05-06")
        assert "have changed" in text_of(await server.press(post, "Share", server.member))


def test_the_terminal_saves_a_picture_for_each_course(run):
    run("import", "sim.csv", "--yes")
    command = "fleet", "--weekly", "--date", "2025-05-07", "--picture", "post.png"
    assert re.findall(r"Saved (.*):", run(*command)) == ["post.png", "post-2.png"]
    for name in ("post.png", "post-2.png"):
        with Image.open(Path(name)) as image:
            assert image.width == 1080


def test_the_terminals_picture_is_in_the_clubs_language(run, monkeypatch):
    Path("two.csv").write_text(weeks("A B"))
    run("import", "two.csv", "--yes")
    run("fleet", "--picture", "english.png")
    with monkeypatch.context() as patch:
        patch.setenv("FLEETODDS_LANGUAGE", "da")
        run("fleet", "--picture", "danish.png")
    run("setup", "--language", "da")
    assert run("fleet", "--json", "--picture", "own.png")
    english, danish, own = (Path(f"{n}.png").read_bytes() for n in ("english", "danish", "own"))
    assert own == danish != english
