import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from bot.present.json_shapes import fleet_json, odds_json
from bot.present.site import pages
from bot.present.standings import standings_json
from bot.service.admin import series
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.odds import odds
from bot.service.forecasts.when import When
from bot.service.members.fleet import fleets
from bot.service.series.choosing import to_show
from bot.service.site.addresses import boat_id, boat_page, course_page, race_page, series_page
from tests.bot.site.conftest import COURSE, LATE, REGULARS, URL
from tests.support import real_data
from tests.support.club import ENGLISH, table, weeks
from tests.support.web_pages import files_in, page, rows, traces_of, write_pages


def chance(value):
    return "" if value is None else ENGLISH.show(value, "chance")


def csv_rows(folder):
    with (folder / "odds.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def odds_of(site, boat, season=None):
    return odds_json(odds(site.context, boat, None, When(season=season), Asker()))


def next_race_json(site, **when):
    found = fleet_json(fleets(site.context, When(**when), Asker(), {}))
    return {row["boat"]: row for row in found}


def test_the_table_is_that_of_standings(site):
    lines = standings_json(to_show(site.context, When(), None))
    shown = rows(page(site.folder, site.course_page), ".scores")
    assert len(shown) == 7
    for row, line in zip(shown, lines, strict=True):
        rank, boat, net, racing_for, top_three, *scores, total = row
        assert (int(rank), boat) == (line["rank"], line["boat"])
        assert (float(net), float(total)) == (line["net"], line["total"])
        assert top_three == chance(line["top_three"])
        if (line["title"] or 0) >= 0.001:
            assert racing_for == f"title {chance(line['title'])}"
        assert racing_for
        for cell, score in zip(scores, line["scores"], strict=True):
            points = f"({score['points']:g})" if score["discarded"] else f"{score['points']:g}"
            assert cell == f"{points} {score['code']}".strip()


def test_the_final_places_add_up_to_the_chances_of_standings(site):
    (asked,) = to_show(site.context, When(), None)
    lines = {line["boat"]: line for line in standings_json([asked])}
    shown = rows(page(site.folder, series_page(asked.series, 2026)), ".places")
    assert {boat for boat, *_ in shown} == set(REGULARS)
    for boat, *cells in shown:
        percents = [int(cell or 0) for cell in cells]
        assert percents[0] == round(100 * lines[boat]["title"])
        assert sum(percents[:3]) == pytest.approx(100 * lines[boat]["top_three"], abs=1.5)
        assert sum(percents) == pytest.approx(100, abs=3.5)


def test_the_next_race_is_that_of_fleet(site):
    expected = next_race_json(site)
    *shown, another_boat = rows(page(site.folder, site.course_page), "#next")
    assert sorted(shown) == sorted(
        [boat, chance(expected[boat]["next_race"]), chance(expected[boat]["probability"])]
        for boat in REGULARS
    )
    assert another_boat[1] == chance(1 - sum(expected[boat]["next_race"] for boat in REGULARS))


def test_a_race_shows_the_odds_of_the_week_before(site):
    races = site.context.results.courses[COURSE].races
    before = next_race_json(site, date="2026-05-27")
    shown = rows(page(site.folder, race_page(races[-1])), "")
    assert [(place, boat) for place, boat, _ in shown][2:4] == [("3", "<script>"), ("4", LATE)]
    assert {boat: given for _, boat, given in shown} == {
        boat: chance(row["next_race"]) for boat, row in before.items()
    }
    assert "%" not in page(site.folder, race_page(races[3])).css_first("main").text()


@pytest.mark.parametrize("boat", ["<script>", "Åse"])
def test_a_boats_matchups_are_those_of_odds(site, boat):
    html = page(site.folder, site.boat_page(boat))
    first = odds_json(odds(site.context, boat, None, When(date="2026-05-20"), Asker()))
    at_first = {row["opponent"]: row["probability"] for row in first}
    assert rows(html, "#matchups") == [
        [
            row["opponent"],
            f"{chance(row['probability'])} {chance(row['low'])}–{chance(row['high'])}",
            chance(at_first[row["opponent"]]),
            f"{1 / row['probability']:.2f}",
            f"{row['wins']}–{row['losses']}",
        ]
        for row in odds_of(site, boat)
        if row["probability"]
    ]
    assert len(rows(html, "#results")) == 5
    assert html.css_first("#seasons a").text() == "2025"


def test_the_csv_is_the_json_of_every_boat_and_season(site):
    def as_cell(value):
        return "" if value is None else "'=1+1" if value == "=1+1" else str(value)

    expected = [row for boat in (*REGULARS, LATE) for row in odds_of(site, boat)]
    expected += [row for boat in ("<script>", "Åse") for row in odds_of(site, boat, 2025)]
    written = csv_rows(site.folder)
    assert list(written[0]) == list(expected[0])
    assert sorted(list(row.values()) for row in written) == sorted(
        list(map(as_cell, row.values())) for row in expected
    )


def test_a_boat_with_two_finishes_has_no_chance_anywhere(site):
    own_page = site.boat_page(LATE)
    assert "%" not in page(site.folder, own_page).css_first("main").text()
    for name, content in files_in(site.folder).items():
        if name.endswith(".svg"):
            assert LATE.encode() not in content
        elif name.endswith(".html"):
            for row in rows(page(site.folder, name), ""):
                assert LATE not in row or "%" not in "".join(row), name
        elif "/2026/boats/" in name and name.endswith(".js"):
            boat, answers = json.loads(b"[%s]" % content[content.index(b"(") + 1 : -3])
            for opponent, answer in answers.items():
                assert ("%" in str(answer)) == (boat_id(site.course, LATE) not in (boat, opponent))
    own_rows = [row for row in csv_rows(site.folder) if LATE in (row["boat"], row["opponent"])]
    assert [row["probability"] + row["low"] + row["high"] for row in own_rows] == [""] * 12


def test_names_stay_text_in_pages_charts_and_file_names(site):
    files = files_in(site.folder)
    assert all(re.fullmatch(r"([a-z0-9-]+/)*[a-z0-9-]+\.[a-z]+", name) for name in files)
    for boat in REGULARS:
        html = page(site.folder, site.boat_page(boat))
        assert html.css_first("h1").text() == boat
        assert html.css_first("title").text() == f'{boat} · {COURSE} 2026 · "Tom & Jerry" <b>YC'
    for name in (name for name in files if name.endswith(".html")):
        assert not page(site.folder, name).css("script:not([src]), i, b"), name
    chart = ElementTree.fromstring(files[site.boat_page("<script>")[:-4] + "svg"])
    assert "<script>" in [text.text for text in chart.findall(".//{*}text")]
    assert not chart.findall(".//{*}script")


def test_every_page_is_noindex_and_gives_a_chat_its_own_title_and_picture(site):
    titles = set()
    pictures = set()
    for path in site.folder.rglob("*.html"):
        tags = page(site.folder, path).css("meta[content]")
        meta = {
            tag.attrs.get("property") or tag.attrs["name"]: tag.attrs["content"] for tag in tags
        }
        assert meta["robots"] == "noindex"
        assert meta["og:title"] and meta["og:description"]
        assert meta["og:image"].startswith(URL)
        picture = meta["og:image"].removeprefix(URL).partition("?")[0]
        with Image.open(site.folder / picture) as image:
            assert image.width > image.height > 300
        assert path.parent == site.folder or COURSE in meta["og:title"]
        if path.parent.name != "series":  # a course's only series goes by the course's name
            assert meta["og:title"] not in titles
            titles.add(meta["og:title"])
        assert (site.folder / picture).read_bytes() not in pictures
        pictures.add((site.folder / picture).read_bytes())


async def test_the_first_clubs_published_odds(real_club, tmp_path):
    await write_pages(real_club, tmp_path / "site")
    key = ("season", "course", "boat", "opponent")
    written = {tuple(map(row.get, key)): row for row in csv_rows(tmp_path / "site")}
    published = real_data.rows("club/expected-pairs.csv")
    assert len(published) > 400
    for row in published:
        ours = written[tuple(map(row.get, key))]
        for figure in ("probability", "low", "high", "wins", "losses", "ties"):
            assert float(ours[figure]) == pytest.approx(float(row[figure]), abs=1e-6)
    courses = (await real_club.context()).results.courses
    for row in published[::25]:
        own_page = boat_page(courses[row["course"]], row["season"], row["boat"])
        html = page(tmp_path / "site", own_page)
        shown = {opponent: cell for opponent, cell, *_ in rows(html, "#matchups")}
        assert shown[row["opponent"]].startswith(f"{chance(float(row['probability']))} ")
    assert max(path.stat().st_size for path in tmp_path.rglob("*.html")) < 150_000


async def test_a_page_that_is_too_large_continues_on_others(club, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 7000)
    boats = [f"Boat{letter * 3}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    await club.load(weeks(" ".join(boats)))
    await write_pages(club, tmp_path / "site")
    (folder,) = tmp_path.glob("site/*/2026")
    parts = [link.attrs["href"] for link in page(folder, "index.html").css("nav.chips a")]
    assert len(parts) > 1
    assert [row[1] for part in parts for row in rows(page(folder, part), ".scores")] == boats
    assert max(path.stat().st_size for path in folder.rglob("*.html")) <= 7000


async def test_a_rewritten_site_is_the_same_as_a_new_one(club, tmp_path):
    """After each kind of change. A season that it does not touch is not made again."""
    kept = tmp_path / "kept"
    await club.load(weeks("Ask Embla", start="2025-05-07"))
    await club.load(weeks("Ask Zeppelin", "Zeppelin Ask"))
    await write_pages(club, kept)
    assert traces_of("Zeppelin", kept)
    bay = (await club.context()).results.courses["Bay"].id
    old_page = kept / course_page(bay, 2025)
    old_page.write_text("not made again")

    async def plan_series():
        await series.change(await club.context(), None, When(), 2, "2")

    async def take_out_a_boat():
        await club.void("2026-05-06")
        await club.void("2026-05-13")

    await plan_series()
    await write_pages(club, kept)
    assert old_page.read_text() == "not made again"
    assert "Final" in page(kept, course_page(bay, 2026)).text()
    old_page.unlink()
    changes = [
        lambda: club.set(club_name="YC"),
        lambda: club.load(table(("2026-06-03", "R3", "Ask Idun"))),
        take_out_a_boat,
    ]
    for number, change in enumerate(changes):
        await change()
        await write_pages(club, kept)
        await write_pages(club, tmp_path / str(number))
        assert files_in(kept) == files_in(tmp_path / str(number))
    assert not traces_of("Zeppelin", kept)


def test_the_terminal_writes_beside_other_files_and_never_over_them(run):
    Path("two.csv").write_text(weeks("A B"))
    assert "no results" in run("site", "out", fails=True)
    run("import", "two.csv", "--yes")
    run("setup", "--language", "da")
    Path("www").mkdir()
    Path("www/index.html").write_text("the club's own")
    assert "index.html was not written by fleetodds" in run("site", "www", fails=True)
    assert files_in(Path("www")) == {"index.html": b"the club's own"}

    Path("www/index.html").rename("www/own.html")
    assert "like https://" in run("site", "www", "--url", "example.org", fails=True)
    assert "index.html" in run("site", "www", "--url", "https://example.org")
    home = page(Path("www"), "index.html")
    assert home.css_first("html").attrs["lang"] == "da"
    assert (
        home.css_first("[property='og:image']")
        .attrs["content"]
        .startswith("https://example.org/index.png")
    )
    assert Path("www/own.html").read_text() == "the club's own"

    manifest = Path("www/.fleetodds.json")
    manifest.write_text(manifest.read_text().replace("about.html", "../two.csv"))
    assert "damaged" in run("site", "www", fails=True)
    assert Path("two.csv").exists()
