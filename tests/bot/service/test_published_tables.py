"""Every series table that three clubs published in their seasons, and those on the other pages."""

import pytest

from bot.service.forecasts.when import When
from bot.service.series.choosing import fitting
from tests.bot.service.test_real_seasons import COURSES, upload
from tests.support.club import Club
from tests.support.published_tables import every_table, pages, verdicts

EARLIER_EDITIONS = {"2024_june_tns-overall.htm": When(date="2024-06-20")}
ANSWERS = {
    "course": "Bay",
    "season": "2024",
    "date-order": "dmy",
    "stray-dates": "fix",
    "season-start": "1",
    "scoring": "all",
}


async def upload_alone(club, page):
    if page.parent.name in COURSES:
        await upload(club, page)
        return
    options = {"encoding": "cp1252"} if "week" in page.name else {}
    while asked := await club.asks(page, **options):
        options[asked[0]] = ANSWERS[asked[0]]
    await club.load(page, **options)


async def test_each_page_in_a_club_of_its_own(service, data):
    found = []
    for number, page in enumerate(pages(data), start=1):
        club = Club(service, number)
        await upload_alone(club, page)
        tables = every_table(await club.context())
        found += [(page.name, verdict) for verdict in verdicts(page, tables)]
    assert [each for each in found if each[1] != "scored"] == []
    assert len(found) == 80


@pytest.mark.parametrize(
    ("name", "count"), [("killaloe", 17), ("dublin-ilca", 8), ("lunenburg", 32)]
)
async def test_all_of_a_clubs_pages_together(club, data, name, count):
    own = [page for page in pages(data) if page.parent.name == name]
    for page in own:
        await upload(club, page)
    context = await club.context()
    found = []
    for page in own:
        tables = every_table(context)
        if page.name in EARLIER_EDITIONS:
            tables = [each.standings for each in fitting(context, EARLIER_EDITIONS[page.name])]
        found += [(page.name, verdict) for verdict in verdicts(page, tables)]
    assert len(found) == count
    assert [each for each in found if each[1] != "scored"] == []
