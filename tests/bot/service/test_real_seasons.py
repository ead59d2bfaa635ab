"""Three clubs' whole seasons, page by page, as their admins would upload them."""

import random
import re
from collections import Counter
from functools import reduce
from operator import or_

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.club import ENGLISH, Club
from tests.support.editions import editions
from tests.support.published_tables import every_table

COURSES = {"killaloe": "Dinghies", "dublin-ilca": None, "lunenburg": None}


def pages(data, club, seed=None):
    found = sorted((data / "seasons" / club).iterdir())
    if seed is not None:
        random.Random(seed).shuffle(found)
    return found


def answer_to(question):
    """What the club's admin knows: divisions became fleets, and one date lost its month."""
    if question.option == "date-is":
        return "2024-08-22"
    assert question.option == "fleet-is", ENGLISH.say(question.text)
    same = {"S Division": "S Fleet", "P Division": "A Fleet"}
    same |= {fleet: division for division, fleet in same.items()}
    offered = [choice.value for choice in question.choices]
    return same[question.subject] if same.get(question.subject) in offered else question.subject


async def upload(club, page, file=None, **options):
    """Returns the questions that had to be answered."""
    options |= {"course": COURSES[page.parent.name], "season": page.name[:4]}
    asked = []
    while blocking := await club.questions(file or page, **options):
        question = blocking[0]
        asked.append((question.option, question.subject))
        option = question.option.replace("-", "_")
        options[option] = [*options.get(option, []), f"{question.subject}={answer_to(question)}"]
    plan = await club.load(file or page, **options)
    assert not plan.removed
    return asked


@pytest.mark.parametrize("seed", [None, 1])
async def test_killaloe(club, data, seed):
    for page in pages(data, "killaloe", seed):
        assert await upload(club, page) == []
    assert Counter(race.season for race in await club.races("Dinghies")) == {2023: 55, 2024: 52}
    assert len(await club.series()) == 17
    (course,) = (await club.context()).results.courses.values()
    assert course.course.rates == "helms"
    assert max(len(boat.sails) for boat in course.boats.values()) == 7


@pytest.mark.parametrize("seed", [None, 1])
async def test_dublin(club, data, seed):
    for page in pages(data, "dublin-ilca", seed):
        assert await upload(club, page) == []
    assert len(await club.races("ILCA 6")) == len(await club.races()) == 47
    series = await club.series()
    assert (len(series), sum(races for _, races in series)) == (8, 3 * 47)
    assert len(await club.boats()) == 28
    assert not any(re.match("no ?name|none", boat, re.I) for boat in await club.boats())


def published_finishes(page):
    """Boat and corrected time of each finisher in the page's race tables."""
    for table in LexborHTMLParser(page.read_text("cp1252")).css("table.racetable"):
        headings, *rows = ([c.text(strip=True) for c in r.css("td, th")] for r in table.css("tr"))
        for row in (dict(zip(headings, cells, strict=True)) for cells in rows):
            if re.fullmatch(r"[\d:]+", row.get("Corrected", "")):
                hours, minutes, seconds = map(int, row["Corrected"].split(":"))
                yield row["Boat"].casefold(), hours * 3600 + minutes * 60 + seconds


@pytest.mark.parametrize("seed", [None, 1, 2])
async def test_lunenburg(club, data, seed):
    asked = []
    for page in pages(data, "lunenburg", seed):
        asked += await upload(club, page)
    assert len(set(asked)) == len(asked) <= 4  # three retitled fleets and one date
    races = await club.races()
    stored = Counter(
        (boat.casefold(), line.seconds)
        for race in races
        for boat, line in race.results.items()
        if line.seconds
    )
    by_page = (Counter(published_finishes(page)) for page in pages(data, "lunenburg"))
    assert stored == reduce(or_, by_page)
    sailed = Counter((race.date, boat) for race in races for boat in race.places)
    assert {str(day) for (day, _), count in sailed.items() if count > 1} == {
        "2024-07-04",
        "2024-07-18",
        "2024-07-25",
    }
    assert (max(sailed.values()), len(races)) == (3, 25 + 36)  # as counted on the pages


async def test_pages_after_their_export_add_no_series(club, service, data):
    """Some of Lunenburg's titles are too long to show whole, and some series share one."""
    for page in pages(data, "lunenburg"):
        await upload(club, page)
    moved = Club(service, 2)
    await moved.load(await club.export())
    for page in pages(data, "lunenburg"):
        await upload(moved, page)
    assert await moved.series() == await club.series()
    assert await nets(moved) == await nets(club)
    assert len(await nets(club)) == len(await club.series())


async def nets(club):
    return sorted(
        sorted((line.name, line.net) for line in standings.lines)
        for standings in every_table(await club.context())
    )


@pytest.mark.parametrize("name", COURSES)
async def test_a_race_or_two_at_a_time_ends_the_same(club, service, data, name):
    weekly = Club(service, 2)
    for page in pages(data, name):
        await upload(club, page)
        for edition in editions(page, step=16 if name == "dublin-ilca" else 2):
            await upload(weekly, page, edition, date_order="dmy")
    assert await weekly.series() == await club.series()
    assert await weekly.export() == await club.export()
