"""Every series table that three clubs published in their seasons, and those on the other pages."""

from collections import Counter

import pytest

from tests.bot.service.test_real_seasons import COURSES, upload
from tests.support.club import Club
from tests.support.published_tables import every_table, pages, verdicts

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
    print(Counter(verdict for _, verdict in found)); print([e for e in found if e[1]!="scored"])
    assert [each for each in found if each[1] != "scored"] == []


@pytest.mark.parametrize("name", COURSES)
async def test_all_of_a_clubs_pages_together(club, data, name):
    own = [page for page in pages(data) if page.parent.name == name]
    for page in own:
        await upload(club, page)
    tables = every_table(await club.context())
    found = [(page.name, verdict) for page in own for verdict in verdicts(page, tables)]
    print(Counter(verdict for _, verdict in found)); print([e for e in found if e[1]!="scored"])
    assert [each for each in found if each[1] != "scored"] == []
