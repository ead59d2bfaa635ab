"""Layouts from real clubs that are easy to misread, each with other forms of the same trap."""

import pytest

from tests.bot.readers.reading import listed, orders, races, read
from tests.support.samples import grid_page
from tests.support.series import reply, table


async def test_a_race_with_columns_for_place_and_points_is_one_race(club, data):
    await club.load(data / "layouts/two-columns-a-race.csv", course="See", season=2026)
    assert len(await club.races()) == 3
    expected = "1 Möwe, Anke 2, 2 Reiher, Bernd 3, 3 Kranich, Cora 4, 4 Taucher, Dirk 7"
    assert await table(club) == expected


@pytest.mark.parametrize(
    ("rows", "points"),
    [
        ("A,1,0,2,3 / B,2,3,1,0 / C,3,5.7,DNF,10", [0, 3, 5.7]),  # bonus points
        ("A,10,1,8,2 / B,8,2,10,1 / C,6,3,0,DNF", [10, 8, 6]),  # high points, before the places
    ],
)
def test_the_places_give_the_order_and_the_points_are_kept(rows, points):
    source = read(f"Boat,R1,R1,R2,R2 / {rows}")
    assert orders(source) == ["A B C", "B A"]
    assert [result.points for result in races(source)[0].results] == points


def test_all_the_places_may_come_before_all_the_points():
    assert orders(read("Boat,R1,R2,R1,R2 / A,1,2,0,3 / B,2,1,3,0")) == ["A B", "B A"]


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ("Boat,R1,R1,R2,R2 / A,1,,2, / B,3,,1, / C,2,,4,DNF", ["A C B", "B A"]),
        ("Boat,R1,R1,R2,R2 / A,,1,,2 / B,,3,,1 / C,,2,DNF,4", ["A C B", "B A"]),
        ("Boat,6/5/26,6/5/26,13/5/26,13/5/26 / A,1,,2, / B,2,,1,", ["A B", "B A"]),
    ],
)
def test_a_races_other_column_may_be_empty_or_hold_only_codes(grid, expected):
    assert orders(read(grid)) == expected


def test_two_races_under_one_date_stay_two():
    grid = "Boat,6/5/26,6/5/26,13/5/26,13/5/26 / A,1,1,1,3 / B,2,2,2,2 / C,3,3,3,1"
    assert orders(read(grid)) == ["A B C", "A B C", "A B C", "C B A"]


async def test_ranks_with_no_heading_are_the_published_ranks(club, data):
    await club.load(data / "layouts/unheaded-rank.html", course="Bay")
    assert await table(club) == "1 Brant 5, 2 Auk 5, 3 Coot 8, 4 Diver 12"


@pytest.mark.parametrize(
    ("rows", "ranks"),
    [
        ("1st,B,2,1 / 2nd,A,1,2 / 3rd,C,3,3", [1, 2, 3]),
        ("1,A,1,2 / 2,B,3,3 / 3,C,2,1", [None] * 3),  # entries numbered in alphabetical order
    ],
)
def test_a_first_column_is_a_rank_only_if_it_follows_the_points(rows, ranks):
    (series,) = read(f"Sij,Boat,R1,R2 / {rows}").series
    assert [placing.rank for placing in series.table.values()] == ranks


async def test_a_winner_whose_place_is_blank_wins_on_her_time(club, data):
    await club.load(data / "layouts/place-missing.csv")
    assert await club.orders() == ["Auk Brant Coot Diver"]


@pytest.mark.parametrize(
    ("places", "order", "left_out"),
    [("1,,3", "A B C", 0), ("1,2,", "A B C", 0), (",1,2", "B C", 1), ("1,,2", "A C", 1)],
)
def test_a_blank_place_is_filled_only_where_the_others_leave_room(places, order, left_out):
    rows = zip("ABC", ("1:01:00", "1:02:00", "1:03:00"), places.split(","), strict=True)
    source = read(" / ".join(["Boat,Corrected,Place", *map(",".join, rows)]))
    assert (orders(source), len(listed(source, "no_result"))) == ([order], left_out)


@pytest.mark.parametrize(
    ("rows", "order"),
    [("A,,1 / B,2,2 / C,3,3", "A B C"), ("A,1,1 / B,2,2 / C,,3", "A B"), ("A,,2 / B,2,2", "B")],
)
def test_points_fill_a_blank_place_only_in_a_gap(rows, order):
    assert orders(read(f"Boat,Place,Points / {rows}")) == [order]


async def test_a_note_on_the_night_starts_no_new_series(club, clock, data):
    clock.set("2026-05-25 22:00")
    for night in range(1, 5):
        await club.load(data / f"layouts/night-note-{night}.html")
    assert await club.series() == [("2026 Lantern Series", 4)]
    assert await table(club) == "1 Auk 7, 2 Coot 10, 3 Brant 10, 4 Diver 13"
    assert "🏆" not in await reply(club)


@pytest.mark.parametrize(
    ("heading", "above"),
    [
        ("Lantern Series", "<h2>Thanks to the crew of Gannet</h2>"),
        ("Lantern Series<br>Cook: Anna", ""),
        ("Lantern Series - Cook: Anna", ""),
        ("Lantern Series (on duty: Gannet)", ""),
        ("A wet night", "<h3>Lantern Series</h3>"),
        ("Lantern Series", "<h2>Last race of the series</h2>"),
        ("Bay Club", "<h3>Lantern Series</h3><p>Race 3 - Gannet Trophy</p>"),
        ("", "<table><tr><td><b>Lantern Series</b><br>Cook: Anna</td></tr></table>"),
    ],
)
def test_a_series_is_named_by_its_title_alone(heading, above):
    page = grid_page(heading, ["Place,Boat", "1,Auk", "2,Coot"], f"{above}<p>4 May 2026</p>")
    assert [series.title for series in read(page).series] == ["Lantern Series"]


@pytest.mark.parametrize(
    ("heading", "second", "title"),
    [
        ("Lantern Series", "Part 2", "Lantern Series / Part 2"),
        ("Lantern Series", "Autumn 2026", "Lantern Series / Autumn 2026"),
        ("Monday Nights", "Signal boat tonight: Gannet", "Monday Nights"),
    ],
)
def test_a_second_heading_is_kept_if_it_tells_series_apart(heading, second, title):
    page = grid_page(heading, ["Place,Boat", "1,Auk", "2,Coot"], f"<h2>{second}</h2>")
    assert [series.title for series in read(page).series] == [title]


async def test_a_series_that_was_saved_with_its_clubs_name_goes_on(club):
    rows = "Series,Fleet,Date,Boat,Place\n" + "\n".join(
        f"Lantern Series / Bay Club,Class A,2026-05-04,{boat}" for boat in ("Auk,1", "Coot,2")
    )
    await club.load(rows)
    above = "<h2>Bay Club</h2><h3>Class A</h3><p>11 May 2026</p>"
    await club.load(grid_page("Lantern Series", ["Place,Boat", "1,Coot", "2,Auk"], above))
    assert [count for _, count in await club.series()] == [2]


async def test_a_race_without_times_counts_in_each_class(club, data):
    await club.load(data / "layouts/untimed-class.csv", course="Bay")
    assert await table(club, "Blue") == "1 Brant 2, 2 Diver 4"
    assert await table(club, "Red") == "1 Auk 2, 2 Coot 4"


TIMED = """Date,Class,Boat,Corrected
2026-05-09,Red,Auk,1:02:00
2026-05-09,Blue,Brant,1:01:00
2026-05-09,Blue,Diver,1:03:00"""


async def test_a_boat_that_sailed_only_the_untimed_race_is_in_its_class(club):
    rows = ["Blue,Eider,1", "Red,Auk,2", "Blue,Brant,3", "Blue,Diver,4"]
    untimed = "\n".join(["Date,Class,Boat,Place", *(f"2026-05-02,{row}" for row in rows)])
    await club.load(untimed, course="Bay")
    await club.load(TIMED, course="Bay")
    assert await table(club, "Blue") == "1 Brant 3, 2 Eider 5, 3 Diver 5"
    await club.edit("2026-05-02", "Eider", code="DSQ")
    assert (await club.orders())[0] == "Auk Brant Diver"
    assert await table(club, "Blue") == "1 Brant 2, 2 Diver 4, 3 Eider 8"


async def test_a_pasted_race_counts_in_the_classes_that_its_boats_have(club):
    await club.load(TIMED, course="Bay")
    await club.load(typed="Diver\nAuk\nBrant", course="Bay", date="2026-05-16")
    assert await table(club, "Blue") == "1 Diver 3, 2 Brant 3"
