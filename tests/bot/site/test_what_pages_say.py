"""Each page answers what a member opens it for."""

import codecs
import csv
import json
from pathlib import Path

import pytest

from bot.present.boat import profile_card
from bot.present.standings import table_page
from bot.service.admin import series
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import When
from bot.service.members.profile import profiles
from bot.service.series.choosing import to_show
from bot.service.site.addresses import boat_page, course_page, race_page
from tests.bot.service.test_siblings import both
from tests.support.club import ENGLISH, weeks
from tests.support.pages import series_page
from tests.support.samples import class_payload
from tests.support.web_pages import files_in, page, rows, write_pages

CLASSES = """course,date,race,boat,class,corrected
Bay,2026-05-06,R1,Ask,Big,0:50:00
Bay,2026-05-06,R1,Embla,Big,0:51:00
Bay,2026-05-06,R1,Frida,Small,0:52:00
Bay,2026-05-06,R1,Gull,Small,0:53:00
"""


def words(html, selector):
    return [" ".join(node.text(separator=" ").split()) for node in html.css(selector)]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "site"


async def written(club, folder, course="Bay"):
    await write_pages(club, folder)
    return (await club.context()).results.courses[course]


async def test_the_front_page_names_the_winner_the_leader_and_the_favourite(club, clock, folder):
    clock.set("2026-05-28 08:00")
    await club.load(weeks(*["Ask Embla Frida"] * 3, "Frida Ask Embla"))
    bay = await written(club, folder)
    front = page(folder, "index.html")
    assert words(front, ".answer") == ["Winner Frida", "Leads, on 5 points Ask"]
    in_full = rows(page(folder, course_page(bay.id, 2026)), "#next")
    assert rows(front, ".cards") == [row[:2] for row in in_full]
    assert in_full[0][0] == "Ask"


async def test_a_late_class_is_awaited_and_has_not_stayed_ashore(club, clock, folder):
    clock.set("2026-05-28 08:00")
    for name, times, count in (("Big", {"Ask": 3100}, 4), ("Small", {"Frida": 3000}, 3)):
        races = {f"2026-05-{6 + 7 * week:02}": times for week in range(count)}
        await club.load(json.dumps(class_payload(name, races)), course="Bay")
    bay = await written(club, folder)
    waiting = "Waiting for the results of Small"
    race = page(folder, race_page(bay.races[-1]))
    assert waiting in race.body.text()
    assert not race.css("#favourite")
    assert words(page(folder, "index.html"), ".answer")[0] == "First so far Ask"
    outcomes = words(page(folder, course_page(bay.id, 2026)), "#races small")
    assert outcomes[:2] == [waiting, "Won by Frida"]

    clock.set("2027-02-01 08:00")  # they never came, and the season is over
    await written(club, folder)
    race = page(folder, race_page(bay.races[-1]))
    assert waiting not in race.body.text()
    assert "It did not come." in words(race, "#favourite")[0]


async def test_each_class_has_its_winner_its_leader_and_its_places(club, clock, folder):
    clock.set("2026-05-07 08:00")
    await club.load(CLASSES)
    bay = await written(club, folder)
    front = page(folder, "index.html")
    assert words(front, ".answer")[:3] == ["Winner Ask", "Big Ask", "Small Frida"]
    assert [each.split()[-1] for each in words(front, ".answer")[3:]] == ["Ask", "Ask", "Frida"]
    assert [row[:2] for row in rows(page(folder, race_page(bay.races[0])), "")] == [
        ["1", "Ask no. 1 in Big"],
        ["2", "Embla no. 2 in Big"],
        ["3", "Frida no. 1 in Small"],
        ["4", "Gull no. 2 in Small"],
    ]


async def test_a_race_names_its_series_and_a_favourite_that_did_not_come(club, folder):
    await club.load(weeks(*["Ask Embla Frida"] * 3, "Frida Embla"))
    await series.rename(await club.context(), "Bay", "Wednesdays", When())
    race = page(folder, race_page((await written(club, folder)).races[-1]))
    assert words(race, ".lead") == ["Counts in Wednesdays"]
    (favourite, absent) = words(race, "#favourite p")
    assert favourite.startswith("The favourite was Ask") and favourite.endswith("It did not come.")
    assert absent.startswith("Did not come: Ask (")


async def test_a_race_without_odds_has_no_surprises(club, folder):
    """Two boats have three finishes, but most of the fleet has not."""
    await club.load(weeks("Ask Embla", "Ask Embla", "Ask Embla C D E F", "Embla C D E F Ask"))
    text = page(folder, race_page((await written(club, folder)).races[-1])).text()
    assert "There were no odds" in text
    assert "than the odds said" not in text


async def test_the_odds_explain_their_columns_and_name_who_is_away(club, clock, folder):
    clock.set("2026-06-18 08:00")
    await club.load(weeks(*["Ask Embla Frida"] * 3, *["Ask Embla"] * 3, "Ask Embla New"))
    html = page(folder, course_page((await written(club, folder)).id, 2026))
    explanation, away = words(html, "#next .note")
    assert "“If all sail” is the chance if all 2 boats" in explanation
    assert "“Another boat” is" in explanation
    assert away.startswith("Away") and "Frida" in away


async def test_each_row_says_what_standings_says_the_boat_is_racing_for(club, clock, folder):
    clock.set("2026-06-18 08:00")
    await club.load(weeks(*["Ask Embla Frida Gull Hawk", "Embla Ask Gull Frida Hawk"] * 3))
    await series.change(await club.context(), None, When(), 8, "none")
    html = page(folder, course_page((await written(club, folder)).id, 2026))
    (asked,) = to_show(await club.context(), When(), None)
    in_discord = table_page(ENGLISH, asked).card.as_text().replace(":", "")
    goals = [row[3] for row in rows(html, ".scores")]
    assert [goal.split()[0] for goal in goals] == ["title", "title", "no.", "no.", "ends"]
    assert all(goal in in_discord for goal in goals)
    assert html.css_first(".more a").attrs["href"].endswith("#places")


async def test_a_boat_links_to_its_later_seasons_and_says_whether_it_improves(club, folder):
    await club.load(weeks(*["Embla Frida Ask"] * 6, start="2025-05-07"))
    bay = await written(club, folder)
    assert not page(folder, boat_page(bay, 2025, "Ask")).css(".switches a")
    await club.load(weeks(*["Ask Embla Frida"] * 6))
    bay = await written(club, folder)
    later = page(folder, boat_page(bay, 2025, "Ask")).css_first(".switches a")
    assert later.text() == "2026"
    assert later.attrs["href"].endswith(boat_page(bay, 2026, "Ask").removeprefix(bay.id))

    _, *lines = words(page(folder, boat_page(bay, 2026, "Ask")), "#improving p")
    assert lines[1].startswith("Last season 0%, this season 100%: better")
    (profile,) = profiles(await club.context(), "Ask", When(), Asker(), {})
    assert all(line in profile_card(ENGLISH, profile).as_text() for line in lines)


async def test_a_boat_links_to_its_other_scoring(club, folder):
    await club.load(both())
    own_page = boat_page(await written(club, folder, "IRC"), 2026, "Auk")
    links = {a.text(): a.attrs["href"] for a in page(folder, own_page).css(".switches a")}
    other = page((folder / own_page).parent, links["HPH"])
    assert other.css_first("title").text().startswith("Auk · HPH 2026")


def test_the_page_about_the_odds_opens_with_a_verdict(site):
    assert "Too few races to judge" in words(page(site.folder, "about.html"), "main p")[0]


async def test_a_danish_site_offers_a_file_for_danish_excel(club, folder):
    await club.load(weeks(*["Åse Em;bla"] * 3))
    await club.set(language="da")
    await write_pages(club, folder)
    offered = page(folder, "index.html").css_first("footer [download]").attrs["href"]

    def lines(name, separator):
        content = (folder / name).read_bytes()
        assert content.startswith(codecs.BOM_UTF8) and content.count(codecs.BOM_UTF8) == 1
        return list(csv.DictReader(content.decode("utf-8-sig").splitlines(), delimiter=separator))

    danish, plain = lines(offered, ";"), lines("odds.csv", ",")
    assert [row["Båd"] for row in danish] == [row["boat"] for row in plain] == ["Em;bla", "Åse"]
    for ours, theirs in zip(danish, plain, strict=True):
        whole, decimals = ours["Chance"].split(",")
        assert float(f"{whole}.{decimals}") == pytest.approx(float(theirs["probability"]), abs=1e-6)


@pytest.mark.parametrize("name", ["index.html", "about.html", "style.css", "odds.csv"])
def test_a_refused_folder_is_left_untouched(run, name):
    Path("two.csv").write_text(weeks("A B"))
    run("import", "two.csv", "--yes")
    Path("www").mkdir()
    Path("www", name).write_text("the club's own")
    assert f"{name} was not written by fleetodds" in run("site", "www", fails=True)
    assert [path.name for path in Path("www").iterdir()] == [name]


def test_a_club_with_no_results_left_gets_an_empty_front_page(run):
    Path("two.csv").write_text(weeks("Zeppelin B"))
    run("import", "two.csv", "--yes")
    run("site", "www")
    run("results", "undo")
    run("site", "www")
    assert "There are no results yet." in page(Path("www"), "index.html").text()
    files = files_in(Path("www"))
    assert not [name for name, content in files.items() if "/" in name or b"Zeppelin" in content]


async def test_each_running_series_has_a_leader_and_the_next_race_is_named(club, clock, folder):
    clock.set("2026-05-24 08:00")
    for title, first_day, order in (("Tuesdays", 5, "Auk Brant"), ("Saturdays", 9, "Brant Auk")):
        minutes = dict(zip(order.split(), (50, 51), strict=True))
        races = {f"R{week + 1} - 2026-05-{first_day + 7 * week:02}": minutes for week in range(3)}
        await club.load(series_page(title, races, "Bay"))
    bay = await written(club, folder)
    front = page(folder, "index.html")
    _, saturdays, tuesdays, next_race, later = words(front, ".cards h3")
    assert saturdays.startswith("Saturdays") and tuesdays.startswith("Tuesdays")
    assert [each.split()[-1] for each in words(front, ".answer")] == ["Brant", "Brant", "Auk"]
    assert next_race == "Chance to win the next Tuesday race Tuesdays"
    assert later == "Chance to win the next Saturday race Saturdays"
    assert words(page(folder, course_page(bay.id, 2026)), "#next")[0].startswith(next_race)
    assert next_race in words(page(folder, boat_page(bay, 2026, "Auk")), ".facts")[0]
