"""Sail Scoring's pages."""

import pytest

from tests.bot.readers.reading import orders, races, read
from tests.support.sail_scoring import sail_scoring_page
from tests.support.series import table

ONE_FLEET = sail_scoring_page({"Class 1": ["Auk Tern", "Tern Auk"]})


async def test_a_fleet_under_two_handicaps_is_two_sibling_courses(club, data):
    for handicap in ("irc", "echo"):
        await club.load(data / f"layouts/sail-scoring-{handicap}.html")
    irc, echo = (await club.context()).results.courses.values()
    assert irc.family is echo.family
    for course, leader in (("Class 1 IRC", "1 Auk 5,"), ("Class 1 ECHO", "1 Eider 5,")):
        assert await club.boats(course) == ["Auk", "Brant", "Coot", "Dunlin", "Eider"]
        assert len(await club.races(course)) == 4
        assert (await table(club, course=course)).startswith(leader)


async def test_a_combined_page_has_a_course_for_each_fleet(club, data):
    await club.load(data / "layouts/sail-scoring-two-fleets.html")
    assert list((await club.context()).results.courses) == ["Class 1", "Class 2"]
    for course in ("Class 1", "Class 2"):
        assert (len(await club.boats(course)), len(await club.races(course))) == (5, 4)


def test_races_have_their_dates_starts_and_corrected_times():
    first, _ = races(read(ONE_FLEET))
    assert (first.label, first.date, str(first.start)) == ("R1", "06 May 2026", "19:00:00")
    assert [result.seconds for result in first.results] == [3660, 3720]


def test_standings_alone_give_the_races_without_the_ratings():
    source = read(sail_scoring_page({"ECHO": ["Auk Tern", "Tern Auk"]}, with_races=False))
    assert [(race.label, race.date) for race in races(source)] == [
        ("R1", "6 May"),
        ("R2", "13 May"),
    ]
    assert orders(source) == ["Auk Tern", "Tern Auk"]
    assert [result.points for result in races(source)[0].results] == [1, 2]


def test_a_races_own_name_is_no_fleet():
    page = ONE_FLEET.replace("R2&nbsp;", "R2 &mdash; Fleet Captain's Prize&nbsp;")
    (series,) = read(page).series
    assert (series.fleet, [race.label for race in series.races]) == ("Class 1", ["R1", "R2"])


@pytest.mark.parametrize("crewed", ["Auk / Bo Marsh", "Auk<br>Bo Marsh<br>Cy Fenn"])
def test_a_helm_is_read_without_the_crew(crewed):
    page = ONE_FLEET.replace("boatname", "helmname").replace(">Boat<", ">Competitor / Crew<")
    (series,) = read(page.replace("Auk", crewed)).series
    assert [entrant.helm for entrant in series.entrants] == ["Auk", "Tern"]


@pytest.mark.parametrize("cell", ["3.0 SCP(20%)", "3.0 DPI(1pts)"])
def test_a_penalty_keeps_its_points(cell):
    page = ONE_FLEET.replace("<td>2.0<", f"<td>{cell}<", 1)
    auk = next(result for result in races(read(page))[1].results if result.entrant.name == "Auk")
    assert (auk.points, auk.code, auk.finished) == (3, cell[4:7], True)
