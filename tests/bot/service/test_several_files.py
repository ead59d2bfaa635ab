"""A later file of one upload sees the course, the races and the names that an earlier settled."""

from tests.support.club import Club, weeks
from tests.support.pages import series_page

SEASON = """course,date,race,boat,helm,sail,corrected
Bay,2026-05-13,R2,Auk,Ann Oar,1,0:41:00
Bay,2026-05-13,R2,Old Bird,Bo Keel,2,0:42:00
Bay,2026-05-13,R2,Coot,Cy Mast,3,0:43:00
Bay,2026-05-20,R3,Coot,Cy Mast,3,0:51:00
Bay,2026-05-20,R3,Old Bird,Bo Keel,2,0:52:00
Bay,2026-05-20,R3,Auk,Ann Oar,1,0:53:00"""
# The same two races with no course, year or dates, and with the boats by their helms' names.
TROPHY = series_page(
    "Trophy 2026",
    {
        "R1": {"Ann Oar": 41, "Bo Keel": 42, "Cy Mast": 43},
        "R2": {"Cy Mast": 51, "Bo Keel": 52, "Ann Oar": 53},
    },
)
RENAMED = "Old Bird=Brant"


async def test_the_second_file_depends_on_the_races_and_names_of_the_first(club, service):
    await club.load(weeks("Auk Brant Coot"))
    plan = await club.load(SEASON, TROPHY, boat_is=RENAMED)
    assert plan.read_as == {"Old Bird": "Brant"}
    assert [change.before for change in plan.races] == [None, None]
    assert await club.orders() == ["Auk Brant Coot", "Auk Brant Coot", "Coot Brant Auk"]
    assert await club.boats() == ["Auk", "Brant", "Coot"]
    assert await club.series() == [("Trophy 2026", 2)]

    one_by_one = Club(service, 2)
    await one_by_one.load(weeks("Auk Brant Coot"))
    await one_by_one.load(SEASON, boat_is=RENAMED)
    await one_by_one.load(TROPHY)
    assert await club.export() == await one_by_one.export()


async def test_the_second_file_alone_would_not_be_understood(club):
    await club.load(weeks("Auk Brant Coot"))
    assert await club.asks(TROPHY) == ["course"]
