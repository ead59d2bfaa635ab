"""Sheets and pages that a scorer made by hand, and that would be easy to misread in silence."""

import pytest

from tests.bot.readers.reading import orders, read
from tests.support.club import refused

TWO_RACES = ["A B C", "B A C"]


@pytest.mark.parametrize(
    "lines",
    [
        "Boat,R1,R2,R3,Total / A,2,1,3,6 / B,4,3,4,11 / C,1,0 DNF,1,2 / D,3,2,2,7",
        "Boat,R1,R2,R3,Total / A,2,1,3,6 / B,4,3,4,11 / C,1,,1,2 / D,3,2,2,7",
        "Boat,R1,R2,R3 / A,4,3,4 / B,3,2,2 / C,2,1,3 / D,1,,1",
        "High Point Series / Boat,R1,R2 / A,2,1 / B,3,3 / C,1,2",
        "Boat,R1,R2 / C,0.50,0.25 / A,1.00,1.00 / D,0.25,0.50 / B,0.75,0.75",
        "<table class=racetable><tr><th>Boat<th>Points<tr><td>A<td>3<tr><td>B<td>2"
        "<tr><td>C<td>1</table>",
    ],
)
def test_points_that_may_be_high_points_are_a_question(lines):
    assert read(lines).points_unsettled


@pytest.mark.parametrize(
    "lines",
    [
        "Standing,Boat,R1,R2,Total / 3,C,1,1,2 / 1,A,3,2,5 / 1,B,2,3,5",
        "Boat,R1,R2,Total,Overall / A,3,2,5,1st / C,1,1,2,3rd / B,2,3,5,2nd",
        "Pos,Boat,R1,R2 / 1,A,100%,75% / 2,B,66.7%,100% / 3,C,33.3%,(25%)",
        'Pos,Boat,R1,R2,Total / 1,A,"1,000",950,"1,950" / 2,B,900,"1,000","1,900" / 3,C,80,700,780',
        "Boat,R1,R2,Total / A,1†,2,3 / C,3,3,6 / B,2,¾,2.75",
        "Boat,R1 Pos,R1 Pts,R2 Pos,R2 Pts,Total / A,1,1,2,2,3 / B,2,2,1,1,3 / C,3,3,3,3,6",
        "Boat,Points R1,Place R1,Points R2,Place R2 / A,9,1,7,2 / B,7,2,9,1 / C,5,3,5,3",
        "Rank,Boat,B/F,R4,R5,Total / 1,A,1,1,2,4 / 2,B,2,2,1,5 / 3,C,3,3,3,9",
        "Rank,Boat,Carried forward,R4,R5,Total / 1,A,1,1,2,4 / 2,B,2,2,1,5 / 3,C,3,3,3,9",
        "Race,Boat,Pos,Corr Pos / 1,A,3,1 / 1,B,2,2 / 1,C,1,3 / 2,A,1,2 / 2,B,2,1 / 2,C,3,3",
        "Race,Boat,Score / 1,A,1 / 1,B,2 / 1,C,3 / 2,B,1 / 2,A,2 / 2,C,3",
        "Race,Fleet,Boat,Place / 1,Gold,A,1 / 1,Silver,B,2 / 1,Gold,C,3 / "
        "2,Silver,B,1 / 2,Gold,A,2 / 2,Gold,C,3",
    ],
)
def test_what_the_file_settles(lines):
    source = read(lines)
    assert orders(source) == TWO_RACES
    assert not source.points_unsettled


def test_a_subtotal_is_no_race():
    source = read("Boat,R1,R2,Day 1,R3 / A,1,1,2,2 / B,2,3,5,1 / C,3,2,5,3")
    assert orders(source) == ["A B C", "A C B", "B A C"]


def test_fleets_with_a_winner_each_stay_apart():
    source = read("Race,Fleet,Boat,Place / 1,Gold,A,1 / 1,Silver,B,1 / 1,Gold,C,2 / 1,Silver,D,2")
    assert orders(source) == ["A C", "B D"]


@pytest.mark.parametrize("headings", ["First Name,Last Name", "Fornavn,Efternavn"])
def test_a_name_in_two_columns(headings):
    assert orders(read(f"Place,{headings} / 1,Ann,Oar / 2,Bo,Oar")) == ["Ann Oar Bo Oar"]


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("A<sup>1</sup>", "1<sup>2</sup>"),
        ("A", "1<sup>a</sup>"),
        ("A", "1<sup>st</sup>"),
        ("<span hidden>zz</span>A", "<span style='display: none'><span hidden>0</span>9</span>1"),
        ("A<script>flag()</script>", "<div>1st</div><div>1.0</div>"),
    ],
)
def test_a_cell_is_read_as_it_is_displayed(name, place):
    page = (
        f"<table><tr><th>Boat<th>R1<th>R2<tr><td>{name}<td>{place}<td>2"
        "<tr><td>B<td>2<td>1<tr><td>C<td>3<td>3</table>"
    )
    assert orders(read(page)) == TWO_RACES


@pytest.mark.parametrize(
    ("routes", "races", "fleets"),
    [
        (["W2", "T3"], "12", [""]),
        (["Triangle", "Sausage", "Islands"], "123", [""]),
        (["A", "B"], "11", ["A", "B"]),
        (["Bay", "Sound"], "12", ["Bay", "Sound"]),
    ],
)
def test_a_course_may_be_the_route_that_was_sailed(routes, races, fleets):
    rows = [
        f"2026-05-1{day},{race},{route},{boat},{place}"
        for day, (race, route) in enumerate(zip(races, routes, strict=True))
        for place, boat in enumerate(["Auk", "Brant", "Coot"], 1)
    ]
    source = read(" / ".join(["Date,Race,Course,Boat,Place", *rows]))
    assert [series.fleet for series in source.series] == fleets


@pytest.mark.parametrize(
    ("places", "order"), [("1 2 999", "A B"), ("1 99 99", "A"), ("40 70 99", "A B C")]
)
def test_a_place_of_nines_far_behind_the_fleet_is_no_finish(places, order):
    rows = [f"{boat},{place}" for boat, place in zip("ABC", places.split(), strict=True)]
    assert orders(read(" / ".join(["Boat,Place", *rows]))) == [order]


@pytest.mark.parametrize(
    ("headings", "marks"),
    [
        ("DNF,DSQ", [",", ",x", ",", "X,"]),
        ("Retired,Disqualified?", ["no,no", "no,yes", "no,no", "yes,no"]),
        ("Udgået,DSQ,Status", ["0,0,", "0,1,", "0,0,", "1,0,"]),
        ("DNF,DNS/DSQ", ["-,-", "-,✓", "-,-", "✔,-"]),
    ],
)
def test_a_tick_under_a_code_gives_that_code(headings, marks):
    rows = [f"{boat},{n},{marks[n - 1]}" for n, boat in enumerate("ABCD", 1)]
    assert orders(read(" / ".join([f"Boat,Place,{headings}", *rows]))) == ["A C"]


def test_other_text_under_a_code_is_for_the_admin_to_name():
    lines = "Boat,Place,DSQ / A,1, / B,2,rule 10 / C,3,"
    with refused("“DSQ”", "DSQ=status"):
        read(lines)
    assert orders(read(lines, dsq="status")) == ["A C"]
    assert orders(read(lines, dsq="ignore")) == ["A B C"]
