"""A line of the title that changes from night to night starts no new series."""

import pytest

from tests.support.replays import upload
from tests.support.samples import grid_page, page_of, sailwave_table
from tests.support.series import reply, table, titled
from tests.support.weekly_pages import weekly_pages

ORDERS = ["Auk Brant Coot Diver", "Auk Coot Brant Diver", "Brant Auk Diver Coot"]
ORDERS += ["Coot Diver Auk Brant", "Diver Brant Coot Auk"]
NOTES = ["Thanks to Gannet", "Light airs", "Heron laid the marks", "Soup by Anna"]
TABLE = "1 Auk 7, 2 Coot 10, 3 Brant 10, 4 Diver 13"


def rows(night):
    return [f"{place},{boat}" for place, boat in enumerate(ORDERS[night].split(), 1)]


def day(night):
    return f"{1 + 7 * night} May 2026"


def one_night(title, note, night):
    """A page of no known program, with one night's race."""
    above = f"<h2>{note}</h2><h3>Class A</h3><p>{day(night)}</p>"
    return grid_page(title, ["Place,Boat", *rows(night)], above)


def in_one_line(title, note, night):
    return one_night(f"{title} - {note}", "", night)


def after_a_colon(title, note, night):
    return one_night(f"{title}: {note}", "", night)


def so_far(title, note, night, first=0, dated=True):
    """A Sailwave page with every race up to that night, and the note as its venue."""
    races = (
        sailwave_table(
            "race",
            f"R{n - first + 1} - Class A Fleet" + f" - {day(n)}" * dated,
            "rank boat",
            ["Rank,Boat", *rows(n)],
        )
        for n in range(first, night + 1)
    )
    return page_of(*races, head=f"<h1>{title}</h1><h2>{note}</h2>")


@pytest.fixture(autouse=True)
def _late_in_may(clock):
    clock.set("2026-05-29 22:00")


@pytest.mark.parametrize("page", [one_night, in_one_line, after_a_colon, so_far])
async def test_with_no_word_to_go_by_the_admin_is_asked_once(club, page):
    pages = [page("Torsdagskappsegling", note, night) for night, note in enumerate(NOTES)]
    await club.load(pages[0])
    assert await club.asks(pages[1]) == ["series-is"]
    await club.load(pages[1], series_is="same")
    for later in [*pages[2:], pages[0], pages[3]]:
        await club.load(later)
    assert await club.series() == [("Torsdagskappsegling", 4)]
    assert await table(club) == TABLE
    assert "🏆" not in await reply(club)


async def test_one_answer_settles_several_nights_in_one_upload(club):
    pages = [one_night("Fridays afloat", note, night) for night, note in enumerate(NOTES)]
    assert await club.asks(*pages) == ["series-is"]
    await club.load(*pages, series_is="same")
    assert await club.series() == [("Fridays afloat", 4)]


@pytest.mark.parametrize("dated", [True, False])
async def test_a_note_in_sailwaves_venue_under_a_named_series_needs_no_question(club, dated):
    for night, note in enumerate(NOTES):
        await club.load(so_far("Lantern Series 2026", note, night, dated=dated), accept=night == 1)
    assert await club.series() == [("Lantern Series 2026", 4)]
    assert await table(club) == TABLE


@pytest.mark.parametrize(
    "notes", [["", "", "Light airs", "Soup by Anna"], [f"Round {n}" for n in range(1, 5)]]
)
async def test_a_note_may_begin_late_or_look_like_a_name(club, notes):
    asked = 0
    for night, note in enumerate(notes):
        page = one_night("Fridays afloat", note, night)
        asked += len(await club.asks(page))
        await club.load(page, series_is="same")
    assert (asked, await club.series()) == (1, [("Fridays afloat", 4)])


async def test_a_club_whose_second_line_names_its_events_is_asked_once_too(club):
    await club.load(one_night("Bay Club", "Pursuit", 0))
    await club.load(one_night("Bay Club", "Round the island", 1), series_is="new")
    await club.load(one_night("Bay Club", "Ladies at the helm", 2))
    assert [races for _, races in await club.series()] == [1, 1, 1]


async def test_a_series_that_shows_itself_to_be_new_needs_no_question(club):
    await club.load(so_far("Bay Club", "Twilights", 1))
    await club.load(so_far("Bay Club", "Sundowners", 2, first=2))
    assert [races for _, races in await club.series()] == [1, 2]


async def test_a_named_part_after_several_nights_of_another_is_new(club):
    for night, part in enumerate(["Spring", "Spring", "Summer"]):
        await club.load(one_night("Fridays afloat", part, night))
    assert [races for _, races in await club.series()] == [2, 1]


async def test_an_overall_table_does_not_swallow_a_month_unasked(club):
    for night in (0, 1):
        await club.load(so_far("Friday Series", "Sponsor May", night))
    overall = so_far("Friday Series", "Whole season", 2)
    assert await club.asks(overall) == ["series-is"]
    await club.load(overall, series_is="new")
    await club.load(so_far("Friday Series", "Whole season", 3))
    assert [races for _, races in await club.series()] == [2, 4]


async def test_a_later_series_keeps_its_name_after_a_second_line_was_reworded(club):
    await club.load(so_far("Bay Club", "Twilights", 0))
    await club.load(so_far("Bay Club", "Evening racing", 1), series_is="same")
    for night in (2, 3):
        await club.load(so_far("Bay Club", "Sundowners", night, first=2))
    assert await club.series() == [("Bay Club", 2), ("Bay Club / Sundowners", 2)]


async def test_a_real_clubs_overall_pages_beside_its_divisions_bring_no_question(club, data):
    pages = [page for page in weekly_pages(data / "seasons/lunenburg") if page.day.month == 6]
    for day, _, content in pages:
        options = {"season": day.year, "date_order": "dmy"}
        questions = await club.questions(content, **options)
        assert "series-is" not in [question.option for question in questions]
        await upload(club, content, **options)


@pytest.mark.parametrize(
    "names",
    [("Tuesdays - Series 1", "Saturdays - Series 1"), ("Bay / Twilights", "Bay / Pursuits")],
)
async def test_a_series_on_another_weekday_is_another_series(club, names):
    for name, start in zip(names, ("2026-05-05", "2026-05-09"), strict=True):
        await club.load(titled(name, ORDERS[0], start=start))
    assert await club.series() == sorted((name, 1) for name in names)
