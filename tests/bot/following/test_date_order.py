from tests.support.club import table
from tests.support.pages import series_page
from tests.support.sites import PAGE


async def test_a_page_is_read_in_the_order_that_the_clubs_files_have_shown(club, site, clock):
    clock.set("2026-06-07 12:00")  # so that 5 June would pass for a race just sailed
    await club.load(table(("29/04/2026", "R9", "Brant Coot Auk")))
    site.pages[PAGE] = series_page("May", {"R1 - 06/05/2026": {"Auk": 30, "Brant": 31, "Coot": 32}})
    await club.follow(PAGE, "Bay")
    await club.ticks(2, days=1)
    assert await club.days() == ["2026-04-29", "2026-05-06"]
