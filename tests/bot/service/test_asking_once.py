"""What a club has once shown or answered is not asked again, and a far year is never just saved."""

import pytest

from tests.support.club import table, weeks
from tests.support.pages import series_page

ORDERS = ["Auk Brant Coot Diver", "Brant Auk Diver Coot", "Coot Diver Auk Brant"]


def race_on(written, order=ORDERS[0]):
    return table((written, "", order))


def undated_page(*orders, title="Lantern Series"):
    """It names no year and no fleet."""
    races = {
        f"R{number}": {boat: at for at, boat in enumerate(order.split())}
        for number, order in enumerate(orders, 1)
    }
    return series_page(title, races, timed=False)


async def days(club):
    return [str(race.date) for race in await club.races()]


async def test_month_first_is_shown_once(club, data):
    await club.load(data / "layouts/month-first-1.csv")
    await club.load(data / "layouts/month-first-2.csv")
    assert await days(club) == ["2026-05-25", "2026-06-01"]


@pytest.mark.parametrize(
    ("first", "answer", "second"),
    [
        ("25/5/2026", None, "1/6/2026"),
        ("25.5.2026", None, "1/6/2026"),
        ("5/25/26", None, "6/1/26"),
        ("5/4/2026", "mdy", "6/1/2026"),
        ("4/5/2026", "dmy", "1/6/2026"),
        ("26-05-25", "ymd", "26-06-01"),
    ],
)
async def test_the_order_of_dates_is_remembered(club, first, answer, second):
    await club.load(race_on(first), date_order=answer)
    await club.load(race_on(second, ORDERS[1]))
    assert (await days(club))[-1] == "2026-06-01"


async def test_an_earlier_file_of_one_upload_shows_the_order(club):
    await club.load(race_on("5/25/2026"), race_on("6/1/2026", ORDERS[1]))
    assert await days(club) == ["2026-05-25", "2026-06-01"]


@pytest.mark.parametrize("written", ["2026-05-25", "25 May 2026", "5/5/2026"])
async def test_a_date_that_shows_no_order_teaches_none(club, written):
    await club.load(race_on(written))
    assert await club.asks(race_on("6/1/2026", ORDERS[1])) == ["date-order"]


async def test_a_files_own_order_wins_and_a_club_with_two_is_asked(club):
    await club.load(race_on("5/18/2026"))
    await club.load(race_on("25/5/2026", ORDERS[1]))
    assert await days(club) == ["2026-05-18", "2026-05-25"]
    assert await club.asks(race_on("6/1/2026", ORDERS[2])) == ["date-order"]


async def test_the_usual_order_is_not_used_for_a_day_that_is_yet_to_come(club, clock):
    clock.set("2026-06-12 21:00")
    await club.load(race_on("25/5/2026"))
    assert await club.asks(race_on("6/12/2026", ORDERS[1])) == ["date-order"]


async def test_a_wrong_answer_is_forgotten_with_its_upload(club):
    await club.load(race_on("6/1/2026"), date_order="dmy")
    await club.undo()
    assert await club.asks(race_on("6/1/2026")) == ["date-order"]


async def test_a_pages_year_and_course_are_asked_for_once(club):
    await club.load(weeks("Skua Tern", course="Sound"))
    await club.load(undated_page(*ORDERS[:2]), course="Bay", season=2025)
    await club.load(undated_page(*ORDERS))
    assert await club.orders("Bay") == ORDERS
    assert {race.season for race in await club.races("Bay")} == {2025}


async def test_next_years_page_of_the_same_title_is_asked_about(club):
    await club.load(undated_page(*ORDERS), course="Bay", season=2025)
    assert await club.asks(undated_page(ORDERS[0], ORDERS[2], ORDERS[1])) == ["season"]


def in_points(day, fleet="Bay", **points):
    rows = [f"{fleet},{day},{boat},{worth}" for boat, worth in points.items()]
    return "\n".join(["course,date,boat,points", *rows])


async def test_which_points_win_is_asked_once_for_a_fleet(club):
    first = in_points("2026-05-06", Auk=3, Brant=2, Coot=1)
    assert await club.asks(first) == ["points"]
    await club.load(first, points="high")
    await club.load(in_points("2026-05-13", Auk=2, Brant=1, Coot=3))
    assert await club.orders() == ["Auk Brant Coot", "Coot Auk Brant"]
    assert await club.asks(in_points("2026-05-13", "Sound", Skua=2, Tern=1, Wren=3)) == ["points"]


async def test_a_start_time_after_the_date_is_no_year(club, data):
    await club.load(weeks(ORDERS[0]))
    file = data / "layouts/start-after-date.csv"
    assert await club.asks(file) == ["season"]
    await club.load(file, season=2026)
    race = (await club.races())[-1]
    assert (str(race.date), str(race.race.start)) == ("2026-05-13", "19:00:00")


def titled(title):
    return f"{title}\nPlace,Boat\n1,Brant\n2,Auk\n3,Coot"


@pytest.mark.parametrize("year", [1900, 1930, 2000, 2016])
async def test_a_far_year_in_a_date_is_a_question(club, year):
    await club.load(weeks(ORDERS[0]))
    for file in (titled(f"Race 2 - Wed 13 May {year}"), race_on(f"{year}-05-13")):
        assert await club.asks(file) == ["stray-dates"]
    await club.load(titled(f"Race 2 - Wed 13 May {year}"), stray_dates="fix")
    assert await days(club) == ["2026-05-06", "2026-05-13"]


async def test_a_far_year_in_a_title_is_a_question(club):
    await club.load(weeks(ORDERS[0]))
    page = undated_page(*ORDERS[1:], title="Laser 2000 Series")
    (question,) = await club.questions(page)
    assert question.option == "season"
    assert {"2026", "2000"} <= {choice.value for choice in question.choices}


async def test_one_far_date_among_others_is_moved_to_their_season(club):
    await club.load(weeks(ORDERS[0]))
    file = table(("2025-05-07", "R1", ORDERS[1]), ("2015-05-14", "R2", ORDERS[2]))
    assert await club.asks(file) == ["stray-dates"]
    await club.load(file, stray_dates="fix")
    await club.load(file)
    assert await days(club) == ["2025-05-07", "2025-05-14", "2026-05-06"]


async def test_an_old_season_is_asked_about_once(club):
    await club.load(weeks(ORDERS[0]))
    same_day_of_the_year = race_on("2012-05-06", ORDERS[1])
    assert await club.asks(same_day_of_the_year) == ["stray-dates"]
    await club.load(same_day_of_the_year, stray_dates="keep")
    await club.load(race_on("2011-05-04", ORDERS[2]))
    assert await days(club) == ["2011-05-04", "2012-05-06", "2026-05-06"]


async def test_a_clubs_history_needs_no_question(club):
    await club.load(weeks(ORDERS[0]))
    await club.load(table(*((f"{year}-06-01", "R1", ORDERS[1]) for year in range(2006, 2026, 4))))
    assert len(await club.races()) == 6


async def test_a_new_club_may_begin_with_an_old_season_but_not_with_1900(club):
    assert await club.asks(race_on("2009-05-13")) == []
    assert await club.asks(race_on("1900-05-13")) == ["stray-dates"]


@pytest.mark.parametrize(
    ("points", "order"), [("high", "Coot Brant Auk"), ("low", "Auk Brant Coot")]
)
async def test_rising_points_in_a_high_point_series_are_asked_about(club, points, order):
    await club.load(in_points("2026-05-06", Auk=3, Brant=2, Coot=1), points="high")
    rising = in_points("2026-05-13", Auk=1, Brant=2, Coot=3)
    assert await club.asks(rising) == ["points"]
    await club.load(rising, points=points)
    assert await club.orders() == ["Auk Brant Coot", order]
