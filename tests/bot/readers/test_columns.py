"""Which column holds what, the order of the races, and what a table is ranked on."""

import datetime as dt

import pytest

from bot.text import UserError
from model.records import Placing
from tests.bot.readers.reading import orders, races, read
from tests.support.samples import page_of, sailwave_page, sailwave_table
from tests.support.workbooks import xlsx


@pytest.fixture
def case(data):
    return lambda name: read(data / "cases" / name)


def test_races_are_in_the_order_of_sailing(case):
    source = case("newest-first.html")
    assert [race.label for race in races(source)] == ["Race 1", "Race 2", "Race 3", "Race 4"]
    assert source.series[0].title == "Twilight Series 2025"


@pytest.mark.parametrize(
    "file",
    [
        "Boat,Week 3,Week 2,Week 1 / A,3,2,1 / B,2,1,2 / C,1,3,3",
        "Boat,3,2,1 / A,3,2,1 / B,2,1,2 / C,1,3,3",
        "Boat,R1,R10,R2 / A,1,3,2 / B,2,2,1 / C,3,1,3",
        "Boat,27 May,20 May,13 May / A,3,2,1 / B,2,1,2 / C,1,3,3",
        "Boat,R3 20/5,R2 13/5,R1 13/5 / A,3,2,1 / B,2,1,2 / C,1,3,3",
        "Boat,14 Dec,11 Jan,8 Feb / A,1,2,3 / B,2,1,2 / C,3,3,1",
        "Race 3 / Place,Boat / 1,C / 2,B / 3,A / Race 2 / Place,Boat / 1,B / 2,A / 3,C / "
        "Race 1 / Place,Boat / 1,A / 2,B / 3,C",
        sailwave_page(
            {
                "R3": ["1,C,1,1", "2,B,2,2", "3,A,3,3"],
                "R2": ["1,B,1,1", "2,A,2,2", "3,C,3,3"],
                "R1": ["1,A,1,1", "2,B,2,2", "3,C,3,3"],
            }
        ),
    ],
    ids=range(8),
)
def test_other_orders_of_three_races(file):
    assert orders(read(file)) == ["A B C", "B A C", "C B A"]


def test_empty_columns_on_the_left_may_be_the_races_to_come():
    (series,) = read("Boat,27 May,20 May,13 May / A,,,1 / B,,,2").series
    assert series.race_days == ["20 May", "27 May"]


def test_headings_outrank_column_classes(case):
    sailed = races(case("race-tables-lost.html"))
    assert [race.date for race in sailed] == ["16 March 2024", "23 March 2024"]
    assert [result.seconds for result in sailed[0].results] == [2150, 2370, 2507]


@pytest.mark.parametrize(
    "classes",
    ["rank boat corrected elapsed", "rank sailno elapsed corrected", "boat rank race race"],
)
def test_other_wrong_column_classes(classes):
    rows = ["Rank,Boat,Elapsed,Corrected", "1,Auk,0:50:00,0:40:00", "2,Brant,0:45:00,0:41:00"]
    (race,) = races(read(page_of(sailwave_table("race", "R1", classes, rows))))
    assert [(r.entrant.name, r.seconds) for r in race.results] == [("Auk", 2400), ("Brant", 2460)]


def test_wrong_column_classes_in_a_summary():
    rows = ["Rank,Boat,R1,R2,Nett", "1,A,1,1,2", "2,B,2,2,4"]
    source = read(page_of(sailwave_table("summary", "Overall", "rank boat race total race", rows)))
    assert [race.label for race in races(source)] == ["R1", "R2"]


@pytest.mark.parametrize("wrong", ["total", "rating", "class"])
def test_a_race_that_the_totals_need_is_one_whatever_its_class(wrong):
    rows = ["Rank,Boat,R1,R2,Pursuit,Nett", "1,A,1,1,2,4", "2,B,2,2,1,5", "3,C,3,3,3,9"]
    page = page_of(sailwave_table("summary", "Overall", f"rank boat race race {wrong} nett", rows))
    assert orders(read(page)) == ["A B C", "A B C", "B A C"]


def test_a_column_of_words_is_no_race_whatever_its_class():
    rows = ["Rank,Boat,Club,R1,Pursuit,Nett", "1,A,HYC,1,2,3", "2,B,Mere SC,2,1,3"]
    source = read(
        page_of(sailwave_table("summary", "Overall", "rank boat race race race nett", rows))
    )
    assert [race.label for race in races(source)] == ["R1", "Pursuit"]


def test_first_and_last_are_one_name(case):
    assert orders(case("first-last.csv"))[0] == "Nora Quill Nora Holt Owen Tarn"
    for headings in ("Surname,First", "Helm Last Name,Helm First Name", "Family,Given"):
        assert orders(read(f"Place,Sail,{headings} / 1,7,Oar,Ann")) == ["Ann Oar"]
    assert orders(read("Place,Sail,Last / 1,7,3 / 2,8,1")) == ["7 8"]


def test_a_second_entry_has_its_own_class(case):
    names = [entrant.shown for entrant in case("two-rigs.csv").series[0].table]
    assert (names[2], names[4]) == ("Nora Quill (ILCA 7)", "Nora Quill (ILCA 6)")


def test_a_finisher_with_redress_or_a_penalty_finishes(case):
    assert orders(case("finisher-code.csv")) == ["Avocet Bittern Curlew Dunlin"]
    for code in ("rdf", "XPA", "ARB", "Man"):
        assert orders(read(f"Boat,Code,Place / A,,1 / B,{code},2 / C,,3")) == ["A B C"]
        assert orders(read(f"Boat,Place / A,1 / B,2 {code} / C,3")) == ["A B C"]


@pytest.mark.parametrize(
    "file",
    [
        "cases/serial-dates.csv",
        "Boat,R1 45784,R2 45791,R3 45798 / A,1,2,1 / B,2,1,2",
        "Boat,R1,R2,R3 / Date,45784,45791,45798 / A,1,2,1 / B,2,1,2",
        ",45784,45791,45798 / Boat,R1,R2,R3 / A,1,2,1 / B,2,1,2",
        "Race,Boat,Place / 45784,A,1 / 45791,A,1 / 45798,A,1",
        xlsx(Grid=[["Boat", 45784.75, 45791.75, 45798.75], ["A", 1, 2, 1], ["B", 2, 1, 2]]),
    ],
    ids=range(6),
)
async def test_dates_as_a_spreadsheet_numbers_them(club, request, file):
    if file == "cases/serial-dates.csv":
        file = request.getfixturevalue("data") / file
    await club.load(file.replace(" / ", "\n") if isinstance(file, str) else file, course="Bay")
    assert [race.date for race in await club.races()] == [dt.date(2025, 5, d) for d in (7, 14, 21)]


def test_a_fleet_is_one_in_any_case(case):
    assert [series.fleet for series in case("fleet-case.csv").series] == ["Cruisers"]
    source = read("Class,Boat,Place / RS 200,A,1 / rs200,B,2 / RS 200,C,3 / Solo,D,1 / SOLO,E,2")
    assert [series.fleet for series in source.series] == ["RS 200", "Solo"]
    assert orders(source) == ["A B C", "D E"]


def test_the_shared_tables_that_rank_on_no_sum(case):
    (series,) = case("average.csv").series
    assert series.ranked_on == "Average"
    figures = [1.25, 1.67, 2.2, 3.4, 4.33]
    assert list(series.table.values()) == [Placing(*each) for each in enumerate(figures, 1)]
    (series,) = case("all-dnq.csv").series
    assert [placing[:2] for placing in series.table.values()] == [(0, 6), (0, 7), (0, 8)]


@pytest.mark.parametrize(
    ("lines", "heading", "table"),
    [
        (
            "Rank,Boat,R1,R2,Total,Avg / 1,A,1,2,3,1.5 / 2,B,2,1,3,1.5 / 3,C,3,3,6,3",
            "",
            "1:3 2:3 3:6",
        ),
        (
            "Rank,Boat,R1,R2,Sum,Snit / 1,A,1,2,3,1.5 / 2,B,2,,2,2 / 3,C,3,3,6,3",
            "Snit",
            "1:1.5 2:2 3:3",
        ),
        ("Rank,Boat,Mean,R1,R2 / 1,A,1.5,1,2 / 2,B,2,2, / 3,C,3,3,3", "Mean", "1:1.5 2:2 3:3"),
        ("Boat,R1,R2,Average / A,1,2,1.5 / B,2,,2 / C,3,3,3", "Average", "1:1.5 2:2 3:3"),
        ("Rank,Boat,R1,R2,Points / 1,A,1,2,1.5 / 2,B,2,,2 / 3,C,3,3,3", "Points", "1:1.5 2:2 3:3"),
        ("Rank,Boat,R1,R2,Score / 1,A,1,1,100% / 2,B,2,2,50%", "Score", "1:100 2:50"),
        (
            "Rank,Boat,R1,R2,Index / 1,A,1,2,0.9 / 2,B,2,1,0.8 / 3,C,3,3,0.5 / 4,D,4,,0.2",
            "Index",
            "1:0.9 2:0.8 3:0.5 4:0.2",
        ),
        ("Rank,Boat,R1,R2,Nett / 1,A,2,1,3 / 2,B,3,2,5 / NQ,C,1,,1", "Nett", "1:3 2:5 0:1"),
        ("Rank,Boat,R1,R2,Nett / 1,A,2,1,3 / 2,B,3,2,5 / 3,C,1,,1", "Nett", "1:3 2:5 3:1"),
        ("Rank,Boat,R1,R2,Nett / 1,A,1,1,2 / 2,B,2,2,4 / DNQ,C,3,4 DNC,7", "", "1:2 2:4 0:7"),
    ],
)
def test_what_a_table_is_ranked_on(lines, heading, table):
    source = read(lines)
    (series,) = source.series
    assert series.ranked_on == heading
    assert " ".join(f"{rank}:{net:g}" for rank, net, _ in series.table.values()) == table
    assert [race.label for race in series.races] == ["R1", "R2"]
    assert ("columns", heading) not in source.skipped


def test_a_bare_grid_says_nothing_about_discards():
    assert read("Boat,R1,R2 / A,1,2 / B,2,1").series[0].discards is None
    assert read("Boat,R1,R2,Total / A,1,2,3 / B,2,1,3").series[0].discards == 0


@pytest.mark.parametrize("heading", ["Elapsed", "Sejlet tid"])
def test_elapsed_times_alone_are_refused_for_what_they_are(heading):
    with pytest.raises(UserError) as refusal:
        read(f"Date,Boat,{heading} / 2026-05-06,A,1:00:00 / 2026-05-06,B,1:01:00")
    assert refusal.value.text.key == "file.only_elapsed"
