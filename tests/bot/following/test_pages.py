"""Pages with no race ids, and often with no dates."""

import pytest

from bot.service.admin import undoing
from tests.support.club import table
from tests.support.pages import series_page
from tests.support.samples import grid_page
from tests.support.sites import PAGE

R1 = {"Auk": 30, "Brant": 31, "Coot": 32, "Dunlin": 33}
R2 = {"Auk": 44, "Brant": 43, "Coot": 42, "Dunlin": 41}
R3 = {"Auk": 52, "Brant": 51, "Coot": 54, "Dunlin": 53}
ORDERS = ["Auk Brant Coot Dunlin", "Dunlin Coot Brant Auk", "Brant Auk Dunlin Coot"]
WEDNESDAYS = ["2026-05-06", "2026-05-13", "2026-05-20"]


def show(site, *races, title="Summer Series", dates=(), timed=True):
    headings = [f"R{n + 1} - {dates[n]}" if dates else f"R{n + 1}" for n in range(len(races))]
    site.pages[PAGE] = series_page(title, dict(zip(headings, races, strict=True)), timed=timed)


async def race_night(club, day, *races, **options):
    await club.at(f"{day} 19:00")
    show(club.site, *races, **options)
    await club.at(f"{day} 21:00")


@pytest.fixture
async def following(club, site):
    site.pages[PAGE] = "<html><body><h1>Summer Series</h1>No races yet</body></html>"
    await club.follow(PAGE, "Bay")
    await race_night(club, WEDNESDAYS[0], R1)
    assert (await club.orders("Bay"), await club.days()) == (ORDERS[:1], WEDNESDAYS[:1])


@pytest.mark.parametrize(
    ("before", "appears", "day"),
    [
        ("2026-05-13 19:00", "2026-05-13 21:00", "2026-05-13"),
        ("2026-05-13 22:00", "2026-05-14 09:00", "2026-05-13"),  # published overnight
        ("2026-05-12 09:00", "2026-05-16 09:00", "2026-05-13"),  # the bot was down
        ("2026-05-15 09:00", "2026-05-16 09:00", None),
        ("2026-05-12 09:00", "2026-05-21 09:00", None),  # down for two race days
        ("2026-05-13 19:00", "2031-05-14 21:00", None),  # a wrong clock
    ],
)
async def test_a_race_is_dated_by_when_it_appeared(club, site, following, before, appears, day):
    await club.at(before)
    show(site, R1, R2)
    await club.at(appears)
    assert (await club.orders(), await club.days()) == (ORDERS[:2], [WEDNESDAYS[0], day])
    assert any("R2 with no date" in told for told in club.told) == (day is None)


async def test_races_that_were_there_already_or_catch_up_get_no_day(club, site):
    show(site, R1)
    await club.follow(PAGE, "Bay")
    await club.at("2026-05-06 21:00")
    assert (await club.days(), club.told) == ([None], [])
    await race_night(club, WEDNESDAYS[1], R1, R2)
    await race_night(club, "2026-05-27", R1, R2, R3, {"Auk": 9, "Coot": 8})
    assert await club.days() == [None, WEDNESDAYS[1], None, None]


async def test_the_next_series_may_take_over_the_page(club, site, following):
    await race_night(club, WEDNESDAYS[1], R1, R2)
    await race_night(club, WEDNESDAYS[2], R3, title="Autumn Cup")
    assert (await club.orders(), await club.days()) == (ORDERS, WEDNESDAYS)
    assert await club.series() == [("Autumn Cup", 1), ("Summer Series", 2)]
    assert club.told == []


async def test_a_page_that_is_still_changing_is_not_taken(club, site, following):
    await club.at("2026-05-13 19:00")
    for entered in (2, 3, 4):
        show(site, R1, dict(list(R2.items())[:entered]))
        await club.ticks(1, minutes=25)
        assert await club.orders() == ORDERS[:1]
    await club.ticks(1, minutes=25)
    assert (await club.orders(), await club.days()) == (ORDERS[:2], WEDNESDAYS[:2])


async def test_an_edit_survives_and_only_a_new_word_on_its_race_is_told(club, site, following):
    await club.edit("R1", "Auk", code="DSQ")
    await race_night(club, WEDNESDAYS[1], R1, R2 | {"Eider": 59})
    assert (await club.orders(), club.told) == (["Brant Coot Dunlin", f"{ORDERS[1]} Eider"], [])
    await race_night(club, WEDNESDAYS[2], R1 | {"Brant": 39}, R2 | {"Eider": 59}, R3)
    assert (await club.orders())[0] == "Coot Dunlin Brant"
    (told,) = club.told
    assert "kept the edit" in told
    await club.load_season(edits="keep")
    await club.ticks(2, days=1)
    assert (await club.orders())[0] == "Coot Dunlin Brant"
    assert await club.problems() == []


async def test_an_upload_is_not_overwritten_and_holds_back_nothing_else(club, site, following):
    await club.load(table((WEDNESDAYS[0], "R1", "Brant Auk Coot Dunlin")))
    await race_night(club, WEDNESDAYS[1], R1, R2)
    assert (await club.orders(), club.told) == (["Brant Auk Coot Dunlin", ORDERS[1]], [])
    await race_night(club, WEDNESDAYS[2], R1 | {"Coot": 39}, R2, R3)
    assert await club.orders() == ["Brant Auk Coot Dunlin", *ORDERS[1:]]
    (told,) = club.told
    assert "differs from what an admin saved for R1" in told
    await club.load_season()
    assert ((await club.orders())[0], await club.problems()) == ("Auk Brant Dunlin Coot", [])
    await club.undo()  # an admin's own load is a change like any other
    await club.ticks(2, hours=1)
    assert (await club.orders())[0] == "Brant Auk Coot Dunlin"


async def test_an_upload_of_the_same_page_is_no_change_of_an_admins(club, site):
    show(site, R1)
    await club.load(site.pages[PAGE], course="Bay", season=2026, date_is="R1=none")
    await club.follow(PAGE, "Bay")
    await club.at("2026-05-06 21:00")
    await race_night(club, WEDNESDAYS[1], R1 | {"Auk": 39}, R2)
    assert (await club.orders(), club.told) == (["Brant Coot Dunlin Auk", ORDERS[1]], [])


async def test_a_race_that_was_typed_in_is_not_doubled(club, site, following):
    await club.at("2026-05-13 20:00")
    await club.load(typed="Dunlin\nCoot\nBrant")
    show(site, R1, R2)
    await club.at("2026-05-13 22:00")
    assert (await club.orders(), await club.days(), club.told) == (ORDERS[:2], WEDNESDAYS[:2], [])


async def undo_the_fetch(club):
    await club.undo((await undoing.history(await club.context()))[0].id)


@pytest.mark.parametrize("timed", [True, False])
async def test_an_undone_race_stays_out_even_when_corrected(club, site, following, timed):
    await race_night(club, WEDNESDAYS[1], R1, R2, timed=timed)
    await undo_the_fetch(club)
    revision = (await club.context()).results.revision
    await club.at("2026-05-14 12:00")
    assert (await club.context()).results.revision == revision
    (told,) = club.told
    assert "R2 were undone" in told
    await race_night(club, WEDNESDAYS[2], R1, R2 | {"Auk": 40}, R3, timed=timed)
    assert (await club.orders(), await club.problems()) == ([ORDERS[0], ORDERS[2]], [told])
    await club.load_season()
    assert (await club.days(), await club.problems()) == (WEDNESDAYS, [])
    assert await club.series() == [("Summer Series", 3)]


async def test_an_undone_correction_stays_undone_until_it_is_redone(club, site, following):
    show(site, R1 | {"Auk": 39})
    await club.at("2026-05-07 09:00")
    await undo_the_fetch(club)
    await club.ticks(2, hours=1)
    assert await club.orders() == ORDERS[:1]
    assert "undone" in club.told[0]
    await club.redo()
    await club.ticks(2, hours=1)
    assert (await club.orders(), await club.problems()) == (["Brant Coot Dunlin Auk"], [])


async def test_a_question_is_asked_once_and_its_answer_holds(club, site, clock):
    dates = ["01/02/2026", "03/04/2026", "04/05/2026"]
    clock.set("2026-06-10 12:00")
    show(site, R1, dates=dates)
    await club.follow(PAGE)
    await club.ticks(3, days=1)
    (told,) = club.told
    assert "do not say which course" in told
    await club.load_season(course="Bay", date_order="mdy")
    show(site, R1, R2, R3, dates=dates)
    await club.ticks(2, days=1)
    assert await club.days("Bay") == ["2026-01-02", "2026-03-04", "2026-04-05"]
    assert club.told == [told]


async def test_an_answer_holds_even_if_there_is_nothing_to_save(club, site, clock):
    dates = ["01/02/2026", "03/04/2026"]
    show(site, R1, dates=dates)
    await club.load(site.pages[PAGE], course="Bay", date_order="dmy")
    await club.follow(PAGE, "Bay")
    await club.load_season(date_order="dmy")
    show(site, R1, R2, dates=dates)
    await club.ticks(2, days=1)
    assert await club.days() == ["2026-02-01", "2026-04-03"]


async def test_a_race_just_sailed_shows_which_way_dates_are_written(club, site):
    show(site, R1, dates=["06/05/2026"])
    await club.follow(PAGE, "Bay")
    await club.at("2026-05-06 21:00")
    assert (await club.days(), club.told) == (WEDNESDAYS[:1], [])


async def test_several_fleets_in_the_clubs_code_page(club, site, clock, data):
    first, second = (data / f"uploads/sailwave-week{week}.html" for week in (1, 2))
    clock.set("2023-05-18 12:00")
    await club.load(table(("2023-05-01", "R1", "Auk Tern")), encoding="cp1257")
    site.pages[PAGE] = first.read_bytes()
    await club.follow(PAGE)
    await club.ticks(2, hours=1)
    site.pages[PAGE] = second.read_bytes()
    await club.at("2023-05-21 12:00")
    for fleet in ("KBK I", "KBK II", "ORC I", "ORC II"):
        assert await club.days(f"{fleet} Klasė") == ["2023-05-13", "2023-05-20"]
    assert ["GiliJoga ≈ Ninja" in told for told in club.told] == [True]


async def test_races_that_are_scored_twice_are_siblings_without_a_question(club, site):
    def show_both(*races):
        numbered = {f"R{n + 1} - {WEDNESDAYS[n]}": race for n, race in enumerate(races)}
        irc, echo = (series_page("Summer", numbered, fleet) for fleet in ("IRC", "ECHO"))
        site.pages[PAGE] = irc.replace("</body></html>", echo.partition("</h1>")[2])

    show_both(R1)
    await club.follow(PAGE)
    await club.at("2026-05-06 21:00")
    show_both(R1, R2)
    await club.at("2026-05-13 21:00")
    assert await club.orders("IRC") == await club.orders("ECHO") == ORDERS[:2]
    assert club.told == []


async def test_a_corrected_year_in_the_heading_doubles_nothing(club, site):
    show(site, R1, title="Summer Series 2025")
    await club.follow(PAGE, "Bay")
    await club.at("2026-05-06 21:00")
    await race_night(club, WEDNESDAYS[1], R1, R2, title="Summer Series 2026")
    assert await club.orders() == ORDERS[:2]


async def test_a_series_that_runs_into_january_is_not_doubled(club, site, clock):
    clock.set("2026-12-16 12:00")
    site.pages[PAGE] = "<html></html>"
    await club.follow(PAGE, "Bay")
    await race_night(club, "2026-12-30", R1)
    await race_night(club, "2027-01-06", R1, R2)
    assert ["through New Year" in told for told in club.told] == [True]
    await club.load_season(season_start=7)
    await race_night(club, "2027-01-13", R1, R2, R3)
    assert await club.orders() == ORDERS
    assert await club.days() == ["2026-12-30", "2027-01-06", "2027-01-13"]
    assert await club.series() == [("Summer Series", 3)]


async def test_an_entry_list_is_a_page_with_no_races_yet(club, site):
    site.pages[PAGE] = grid_page("Entry list", ["Boat,Helm,SailNo", "Auk,Ann,1", "Coot,Bo,2"])
    await club.follow(PAGE, "Bay")
    await race_night(club, WEDNESDAYS[0], R1)
    assert (await club.days(), club.told) == (WEDNESDAYS[:1], [])


async def test_last_years_page_is_asked_about_and_then_overwritten(club, site, clock):
    def stamp(day):
        stamped = f"</h1><h3 class='seriestitle'>Results as of 21:00 on {day}</h3>"
        site.pages[PAGE] = site.pages[PAGE].replace("</h1>", stamped)

    clock.set("2026-03-10 12:00")
    show(site, R2, R3)
    stamp("June 4, 2025")
    await club.follow(PAGE, "Bay")
    await club.ticks(2, hours=1)
    (told,) = club.told
    assert "Which season" in told
    await club.load_season(season=2025)
    await club.at("2026-05-06 19:00")
    show(site, R1)
    stamp("May 6, 2026")
    await club.at("2026-05-06 21:00")
    assert [race.season for race in await club.races()] == [2025, 2025, 2026]
    assert (await club.days(), club.told) == ([None, None, WEDNESDAYS[0]], [told])


async def test_races_that_come_back_after_an_outage_are_not_tonights(club, site):
    show(site, R1, R2)
    await club.follow(PAGE, "Bay")
    await club.at("2026-05-06 19:00")
    site.pages[PAGE] = "<html><body>Down for maintenance</body></html>"
    await club.at("2026-05-13 19:00")
    show(site, R1 | {"Auk": 29}, R2, R3)
    await club.at("2026-05-13 21:00")
    assert (await club.orders(), await club.days()) == (ORDERS, [None, None, WEDNESDAYS[1]])


async def test_a_new_race_keeps_its_day_if_an_older_copy_of_the_page_comes_between(
    club, site, following
):
    await club.at("2026-05-13 19:00")
    for races in ([R1, R2], [R1], [R1, R2], [R1, R2]):
        show(site, *races)
        await club.ticks(1, minutes=25)
    assert await club.days() == WEDNESDAYS[:2]


async def test_a_race_that_is_put_in_before_others_is_the_new_one(club, site, following):
    await race_night(club, WEDNESDAYS[1], R1, R2)
    await race_night(club, WEDNESDAYS[2], R1, R3, R2)
    assert (await club.orders(), await club.days(), club.told) == (ORDERS, WEDNESDAYS, [])


async def test_a_race_that_is_deleted_before_others_stays_and_is_told(club, site, following):
    await race_night(club, WEDNESDAYS[1], R1, R2)
    await race_night(club, WEDNESDAYS[2], R2, R3)
    assert (await club.orders(), await club.days()) == (ORDERS, WEDNESDAYS)
    (told,) = club.told
    assert "vanished from the site: R1 2026-05-06." in told
    await club.void("2026-05-06")
    await club.at("2026-05-21 10:00")
    assert await club.problems() == []


@pytest.mark.parametrize("dated", [True, False])
async def test_a_race_with_few_finishers_and_the_rest_dnc_waits_for_the_morning(club, site, dated):
    dates = WEDNESDAYS if dated else ()
    site.pages[PAGE] = "<html></html>"
    await club.follow(PAGE, "Bay")
    await race_night(club, WEDNESDAYS[0], R1, dates=dates)
    await race_night(club, WEDNESDAYS[1], R1, {"Auk": 44}, dates=dates)
    await club.at("2026-05-13 22:30")
    assert await club.orders() == ORDERS[:1]
    show(site, R1, R2, dates=dates)
    await club.at("2026-05-14 09:00")
    await race_night(club, WEDNESDAYS[2], R1, R2, {"Coot": 50}, dates=dates)
    assert await club.orders() == ORDERS[:2]
    await club.at("2026-05-21 09:00")  # only one boat did come
    assert (await club.orders(), await club.days()) == ([*ORDERS[:2], "Coot"], WEDNESDAYS)
    assert club.told == []


async def test_a_likely_duplicate_is_told_once(club, site, following):
    await race_night(club, WEDNESDAYS[1], R1, {"Auk": 44, "Brant": 43, "Coot": 42, "Dunlinn": 41})
    await club.ticks(3, days=1)
    assert ["Dunlinn ≈ Dunlin" in told for told in club.told] == [True]
    assert await club.problems() == []


async def test_a_trophy_page_that_agrees_does_not_hold_back_the_sites_corrections(club, following):
    cup = series_page("Cup", {"R1 - 2026-05-06": R1}, timed=False)
    await club.load(cup, course="Bay")
    await race_night(club, WEDNESDAYS[1], R1 | {"Auk": "DSQ"}, R2)
    assert (await club.orders())[0] == "Brant Coot Dunlin"


async def test_a_title_with_a_changed_note_waits_for_the_admin(club, site, following):
    await race_night(club, WEDNESDAYS[1], R1, R2, title="Summer Series - Light airs")
    await race_night(club, WEDNESDAYS[2], R1, R2, R3, title="Summer Series - Soup by Anna")
    (told,) = club.told
    assert "Is it the same series?" in told
    assert [races for _, races in await club.series()] == [2]
