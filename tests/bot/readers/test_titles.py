"""A title or date holds for everything under it, until another replaces it."""

import datetime as dt
import random

import pytest

from bot.readers.source import Season
from bot.service.importing.days.dating import FileDates
from bot.service.importing.questions import Answers
from model.records import Course
from storage.decisions import FileHabits
from tests.bot.readers.reading import listed, order, orders, races, read
from tests.support.samples import sailwave_page
from tests.support.workbooks import xlsx

FAST = "Place,Helm / 1,A / 2,B"
SLOW = "Place,Helm / 1,C / 2,D"


def outline(source):
    """Each race as `fleet|series|label|date|order`."""
    return [
        "|".join([series.fleet, series.title, race.label, race.date, order(race)])
        for series in source.series
        for race in series.races
    ]


def as_page(lines, tag="p"):
    """The lines with a comma as tables' rows, and the others as lines of text."""
    parts = []
    for line in lines.split(" / "):
        if "," not in line:
            parts.append(f"</table><{tag}>{line}</{tag}>")
        else:
            opening = "</table><table>" if line.startswith(("Place", "Rank", "Boat")) else ""
            parts.append(f"{opening}<tr><td>{line.replace(',', '<td>')}")
    return f"<html><body>{''.join(parts)}</table></body></html>"


def test_the_shared_cases(data):
    def case(name):
        return read(data / "cases" / name)

    assert outline(case("fleet-date-1.csv")) == [
        "Fast Fleet|||Monday 21 April 2025|Nora Quill Owen Tarn Pia Holt",
        "Slow Fleet|||Monday 21 April 2025|Rui Sand Sia Moss Tom Reed",
    ]
    assert outline(case("class-heading.html")) == [
        "Class 1 - White Sails|Harbour Cup 2025||Apr 14, 2025|Avocet Bittern Curlew",
        "Class 2 - Spinnaker|Harbour Cup 2025||Apr 14, 2025|Dunlin Egret Fulmar",
    ]
    (series,) = case("repeated-heading.csv").series
    assert (series.fleet, series.title, len(series.table)) == ("", "Summer Series 2025", 6)
    assert order(series.races[0]) == "Nora Quill Owen Tarn Rui Sand Sia Moss Pia Holt Tom Reed"
    titles = [case(f"series-title-{number}.html").series[0].title for number in (1, 2)]
    assert titles == ["Twilight Series Div 1", "Summer Series Div 1"]


@pytest.mark.parametrize("form", ["sheet", "p", "h3", "div", "br"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            f"13 May / Lasers / {FAST} / Toppers / {SLOW} / 20 May / Toppers / {SLOW} / Lasers / "
            + FAST,
            [
                "Lasers|||13 May|A B",
                "Lasers|||20 May|A B",
                "Toppers|||13 May|C D",
                "Toppers|||20 May|C D",
            ],
        ),
        (
            f"Lasers / Race 1 / {FAST} / Race 2 / {FAST} / Toppers / Race 1 / {SLOW}",
            ["Lasers||Race 1||A B", "Lasers||Race 2||A B", "Toppers||Race 1||C D"],
        ),
        (
            f"13 May / Race 1 / {FAST} / Wind 10-12 knots / Race 2 / {FAST}",
            ["||Race 1|13 May|A B", "||Race 2|13 May|A B"],
        ),
        (f"Race 1 / 13 May / {FAST} / Race 2 / {FAST}", ["||Race 1|13 May|A B", "||Race 2||A B"]),
        (f"Race 1 - 13 May / {FAST} / 20 May / {FAST}", ["||Race 1|13 May|A B", "|||20 May|A B"]),
        (
            f"Regatta 12-13 July 2025 / Race 1 / {FAST} / Race 2 / {FAST}",
            [f"|Regatta 12-13 July 2025|Race {number}||A B" for number in (1, 2)],
        ),
        (
            f"Fast Fleet 13 May 2025 / {FAST} / Next race 20 May / Toppers / {SLOW}",
            ["Fast Fleet|||13 May 2025|A B", "Toppers|||13 May 2025|C D"],
        ),
        (
            f"Dato: 13.5.2025 / Klasse: Stor - Start: 18.15 - Distance: 5.12 / {FAST} / "
            f"Klasse: Lille / {SLOW}",
            ["Stor|||13.5.2025|A B", "Lille|||13.5.2025|C D"],
        ),
        (
            f"Spring Series / Race 1 - 13 May / {FAST} / Race 2 / {FAST} / "
            f"Autumn Cup Race 1 (2 Sep) / {FAST}",
            [
                "|Spring Series|Race 1|13 May|A B",
                "|Spring Series|Race 2||A B",
                "|Autumn Cup|Race 1|2 Sep|A B",
            ],
        ),
        (
            f"Harbour SC / Frostbite League Division 2 / Race 4 / {FAST}",
            ["Division 2|Frostbite League Division 2|Race 4||A B"],
        ),
        (
            f"Summer Series / Race 1 / {FAST} / Ladies Cup 20 May / {FAST} / Race 3 / {FAST}",
            [
                "|Summer Series|Race 1||A B",
                "|Summer Series||20 May|A B",
                "|Summer Series|Race 3||A B",
            ],
        ),
        (
            "Spring Series after 2 races / Lasers / Boat,R1,R2 / A,1,2 / B,2,1 / "
            "Toppers / Boat,R1,R2 / C,1,1 / D,2,2",
            [
                "Lasers|Spring Series|R1||A B",
                "Lasers|Spring Series|R2||B A",
                "Toppers|Spring Series|R1||C D",
                "Toppers|Spring Series|R2||C D",
            ],
        ),
        (
            "13 May / Boat,Race,Place / A,1,1 / B,1,2 / 20 May / Boat,Race,Place / B,1,1 / A,1,2",
            ["||1|13 May|A B", "||1|20 May|B A"],
        ),
        (
            f"Date: 45784 / Start: 18:30 Class: IRC Course: 4 / {FAST} / Class: PY / {SLOW}",
            ["IRC|||45784|A B", "PY|||45784|C D"],
        ),
        (f"Twilights 2025 / Posted 9 May / Race 1 / {FAST}", ["|Twilights 2025|Race 1||A B"]),
        (
            f"Week 1 / Lasers / {FAST} / Toppers / {SLOW} / Week 2 / Lasers / {FAST}",
            ["Lasers||Week 1||A B", "Lasers||Week 2||A B", "Toppers||Week 1||C D"],
        ),
    ],
    ids=range(16),
)
def test_what_holds_for_each_table(lines, expected, form):
    assert outline(read(lines if form == "sheet" else as_page(lines, form))) == expected


def test_a_sheets_name_holds_for_its_own_tables_only():
    def rows(lines):
        return [line.split(",") for line in lines.split(" / ")]

    book = xlsx(
        Lasers=rows(f"13 May / Race 1 / {FAST} / Race 2 / {FAST}"), Toppers=rows(f"Race 1 / {SLOW}")
    )
    assert outline(read(book)) == [
        "Lasers||Race 1|13 May|A B",
        "Lasers||Race 2|13 May|A B",
        "Toppers||Race 1||C D",
    ]


def test_a_sites_menu_is_no_title():
    menu = "<nav><p>Laser Fleet</p></nav><div><a href='/cup'>Autumn Series</a></div>"
    page = as_page(f"13 May / {FAST}").replace("<body>", f"<body>{menu}")
    assert outline(read(page)) == ["|||13 May|A B"]


def test_standings_under_the_races_are_no_race():
    source = read(f"Race 1 / {FAST} / Race 2 / {FAST} / Standings after race 2 / {FAST}")
    assert len(races(source)) == 2
    assert listed(source, "scorings") == ["Standings after race 2"]


@pytest.mark.parametrize("ranked", [True, False])
@pytest.mark.parametrize("between", [[], ["Page 2 of 3"], ["Summer Series"], ["(continued)"]])
def test_a_table_is_the_same_wherever_the_pages_break(ranked, between):
    for seed in range(15):
        dice = random.Random(seed)
        boats = [f"Gull {letter}" for letter in "ABCDEFGHI"]
        sailed = [dice.sample(boats, len(boats)) for _ in range(3)]
        boats.sort(key=lambda boat: sum(race.index(boat) for race in sailed))
        table = [["Rank", "Boat", "R1", "R2", "R3"]]
        for rank, boat in enumerate(boats, 1):
            table.append([rank, boat, *(race.index(boat) + 1 for race in sailed)])
        top, *rows = (",".join(map(str, row if ranked else row[1:])) for row in table)
        for at in sorted(dice.sample(range(1, 9), 2), reverse=True):
            rows[at:at] = [*between, top]
        source = read(" / ".join(["Summer Series", top, *rows]))
        assert orders(source) == [" ".join(race) for race in sailed], seed


def test_ranks_that_run_on_are_one_fleet_unless_each_part_has_its_winners():
    gold = "Gold Fleet / Rank,Boat,R1,R2 / 1,A,1,2 / 2,B,2,1"
    silver = "Silver Fleet / Rank,Boat,R1,R2 / 3,C,{0},{0} / 4,D,{1},{1}"
    assert orders(read(f"{gold} / {silver.format(3, 4)}")) == ["A B C D", "B A C D"]
    assert orders(read(f"{gold} / {silver.format(1, 2)}")) == ["A B", "B A", "C D", "C D"]
    assert orders(read(f"{FAST} / Protest pending / 3,C / 4,D")) == ["A B C D"]


def test_a_title_may_have_a_cell_beside_it():
    source = read(f"Fast Fleet,Start 18:15 / {FAST} / Slow Fleet,Start 18:20 / {SLOW}")
    assert [series.fleet for series in source.series] == ["Fast Fleet", "Slow Fleet"]


def test_a_dash_in_a_title_may_be_long():
    page = sailwave_page({"R1 – Fast Fleet – 13/05": ["1,A,1,1"], "R1 – Solo": ["1,C,1,1"]})
    assert outline(read(page)) == ["Fast Fleet|Summer 2026|R1|13/05|A", "Solo|Summer 2026|R1||C"]


def test_titles_inside_a_page_that_is_laid_out_in_a_table():
    inner = as_page(f"13 May / Lasers / {FAST} / Toppers / {SLOW}", "b").replace("</b>", "</b><br>")
    inner = inner.removeprefix("<html><body>").replace("</table>", "", 3)
    page = f"<html><table><tr><td><a href='/'>Home</a><td>{inner}</table></html>"
    assert outline(read(page)) == ["Lasers|||13 May|A B", "Toppers|||13 May|C D"]


async def test_a_stale_year_in_one_title_is_a_question(club, data):
    assert await club.asks(data / "cases/stale-year.html") == ["season"]


def test_a_season_runs_through_new_year_only_if_one_title_says_so():
    def season(titles):
        return read(f"{titles} / Boat,R1,R2 / A,1,2 / B,2,1").heading_season

    assert season("Spring Series 2026 / Harbour SC 2025") is None
    assert season("Winter 2025 to 2026 / Harbour SC 2025") == Season(2025, through_new_year=True)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            "Place,Helm / Race 1 - 19 April / 1,A / 2,B / Race 2 - 26 April / 1,B / 2,A",
            ["|Spring Series|Race 1|19 April|A B", "|Spring Series|Race 2|26 April|B A"],
        ),
        (
            "Race 1 / Place,Helm / Fast Fleet / 1,A / 2,B / Slow Fleet / 1,C / 2,D",
            ["Fast Fleet|Spring Series|Race 1||A B", "Slow Fleet|Spring Series|Race 1||C D"],
        ),
        (
            "Rank,Boat,R1 / Lasers / 1,A,1 / 2,B,2 / Solos / 1,C,1 / 2,D,2",
            ["Lasers|Spring Series|R1||A B", "Solos|Spring Series|R1||C D"],
        ),
    ],
)
def test_the_first_title_under_one_header_counts_like_the_later_ones(lines, expected):
    assert outline(read(f"Spring Series / {lines}")) == expected


@pytest.mark.parametrize("form", ["sheet", "h3"])
@pytest.mark.parametrize("names", [("Spring 2026", "Summer 2026"), ("Early Bird", "Midsummer")])
def test_a_series_needs_no_such_word_where_the_numbers_start_again(names, form):
    lines = (
        f"{names[0]} / Race 1 - 5 April / {FAST} / Race 2 - 12 April / {FAST} / "
        f"{names[1]} / Race 1 - 7 June / {FAST}"
    )
    source = read(lines if form == "sheet" else as_page(lines, form))
    assert [(each.title, len(each.races)) for each in source.series] == list(
        zip(names, (2, 1), strict=True)
    )


def test_a_name_over_each_days_race_1_is_no_series():
    lines = f"Opening day / Race 1 - 5 April / {FAST} / Ladies day / Race 1 - 12 April / {FAST}"
    assert len(read(f"Sunday Series / {lines}").series) == 1


def test_grids_named_for_the_time_of_year_are_series_and_no_fleets():
    grid = [["Boat", "R1", "R2"], ["A", 1, 2], ["B", 2, 1]]
    source = read(xlsx(Forår=grid, Efterår=grid))
    assert [(each.fleet, each.title) for each in source.series] == [("", "Forår"), ("", "Efterår")]


@pytest.mark.parametrize("form", ["sheet", "h3"])
@pytest.mark.parametrize("last_day", ["18 April", "19 April"])
def test_names_over_other_boats_are_fleets_even_on_other_days(last_day, form):
    lines = (
        f"Spring Series / Cruisers / 11 April / {FAST} / 18 April / {FAST} / "
        f"Dinghies / 12 April / {SLOW} / {last_day} / {SLOW}"
    )
    assert outline(read(lines if form == "sheet" else as_page(lines, form))) == [
        "Cruisers|Spring Series||11 April|A B",
        "Cruisers|Spring Series||18 April|A B",
        "Dinghies|Spring Series||12 April|C D",
        f"Dinghies|Spring Series||{last_day}|C D",
    ]


@pytest.mark.parametrize("form", ["sheet", "p"])
def test_remarks_under_races_with_other_boats_name_no_fleets(form):
    lines = (
        f"Spring Series / Race 1 - 5 April / Light airs / {FAST} / "
        f"Race 2 - 12 April / Very windy / {SLOW} / 3,A"
    )
    assert outline(read(lines if form == "sheet" else as_page(lines, form))) == [
        "|Spring Series|Race 1|5 April|A B",
        "|Spring Series|Race 2|12 April|C D A",
    ]


def test_a_remark_under_a_fleets_name_does_not_replace_it():
    source = read(
        f"Race 1 - 5 April / Lasers / {FAST} / Solos / {SLOW} / "
        f"Race 2 - 12 April / Lasers / Well done, all / {FAST} / Solos / {SLOW}"
    )
    assert [(each.fleet, len(each.races)) for each in source.series] == [
        ("Lasers", 2),
        ("Solos", 2),
    ]


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        ("Race 2 - 13 May / Postponed from 10 May", "Race 2|13 May"),
        ("Sejlads 2 (udsat fra 10. maj) - 13. maj", "Sejlads 2|13. maj"),
        ("Race 2 - 13 May / Abandoned / Race 3", "Race 3|"),
        ("13 May / Race 2 / Abandoned / Race 3", "Race 3|13 May"),
        ("Week 3 - 13 May / Race 1", "Race 1|13 May"),
    ],
)
def test_a_race_takes_no_date_on_which_it_was_not_sailed(titles, expected):
    assert outline(read(f"Spring Series / {titles} / {FAST}")) == [f"|Spring Series|{expected}|A B"]


def long_race(day, boats):
    return " / ".join(f"2026-{day},{boat},{place}" for place, boat in enumerate(boats, 1))


@pytest.mark.parametrize("names", [("Spring 2026", "Summer 2026"), ("Forår", "Efterår")])
def test_a_time_of_year_between_a_long_tables_rows_names_a_series(names):
    source = read(
        f"Date,Boat,Place / {names[0]} / {long_race('05-06', 'ABCDE')} / "
        f"{names[1]} / {long_race('08-05', 'BA')}"
    )
    assert [(each.fleet, each.title) for each in source.series] == [("", name) for name in names]


def test_a_name_over_other_boats_in_a_long_table_is_a_fleet():
    days = [
        f"Lasers / {long_race(day, 'AB')} / Solos / {long_race(day, 'CD')}"
        for day in ("05-06", "05-13")
    ]
    source = read(" / ".join(["Date,Boat,Place", *days]))
    assert [(each.fleet, len(each.races)) for each in source.series] == [
        ("Lasers", 2),
        ("Solos", 2),
    ]


def test_a_note_in_a_long_table_splits_neither_a_race_nor_its_series():
    source = read(
        f"Mere SC / Date,Boat,Place / {long_race('05-06', 'AB')} / Protest pending / "
        f"2026-05-06,C,3 / 2026-05-06,D,4 / Very windy / {long_race('05-13', 'BE')}"
    )
    assert [(each.fleet, each.title) for each in source.series] == [("", "")]
    assert orders(source) == ["A B C D", "B E"]


def test_grids_of_the_same_boats_on_other_days_are_series_and_no_fleets():
    def named(**days):
        sheets = {name: [["Boat", *own], ["A", 1, 2], ["B", 2, 1]] for name, own in days.items()}
        return [(each.fleet, each.title) for each in read(xlsx(**sheets)).series]

    may = ["6 May", "13 May"]
    assert named(Maj=may, Juni=["3 June", "10 June"]) == [("", "Maj"), ("", "Juni")]
    assert named(IRC=may, ECHO=may) == [("IRC", ""), ("ECHO", "")]


@pytest.mark.parametrize(
    ("days", "years"),
    [
        ("18 Jan,4 Jan,14 Dec,30 Nov", [2024, 2024, 2023, 2023]),
        ("19 Oct,26 Oct,15 Feb,1 Mar", [2023, 2023, 2024, 2024]),
        ("14. dec,4. jan,28. dec,18. jan", [2023, 2024, 2023, 2024]),
        ("5 Apr,1 Nov,19 Apr,4 Oct", [2023] * 4),
        ("4 Jan,1 Feb,1 Nov,6 Dec", [2023] * 4),
    ],
)
@pytest.mark.parametrize("form", ["grid", "tables"])
def test_dates_with_no_year_stay_one_series_in_any_order(days, years, form):
    lines = f"Boat,{days} / A,1,2,1,2 / B,2,1,2,1"
    if form == "tables":
        lines = " / ".join(f"{day} / {FAST}" for day in days.split(","))
    source = read(f"Sunday Series 2023 / {lines}")
    dates = FileDates(source, Answers(today=dt.date(2026, 1, 1)), FileHabits(), "dmy")
    found = {
        race.date: day.year
        for race, day in dates.of(races(source), Course("c", "Dinghies"), lambda: None)
    }
    assert [found[day] for day in days.split(",")] == years


@pytest.mark.parametrize(
    "heading",
    ["R2 (postponed from 10 May) 13 May", "R2 13 May (12 boats)", "R2 (13 May)", "13 May (R2)"],
)
def test_a_note_in_a_races_heading_is_no_part_of_its_date(heading):
    last = races(read(f"Boat,R1 6 May,{heading} / A,1,2 / B,2,1"))[-1]
    assert (last.label, last.date) == ("R2", "13 May")


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("13 May 15 kn", "13 May"),
        ("May 13 12 Boats", "May 13"),
        ("13. maj 10-12 m/s", "13. maj"),
        ("13 May 12 yachts", "13 May"),
        ("13. maj 14 deltagere", "13. maj"),
        ("13 May (12 turned out)", "13 May"),
        ("13 May 26 15 knots", "13 May 26"),
        ("13 May 26 windy", "13 May 26"),
    ],
)
def test_the_wind_or_the_turnout_after_a_date_is_not_its_year(written, date):
    for file in (f"Race 1 {written} / {FAST}", f"Boat,R1 {written},R2 / A,1,2 / B,2,1"):
        assert races(read(file))[0].date == date


@pytest.mark.parametrize("line", ["Discards: 1", "Fratrækkere: 1"])
def test_a_line_of_discards_is_no_title(line):
    (series,) = read(f"{line} / Boat,R1,R2 / A,1,2 / B,2,1").series
    assert (series.title, series.discards) == ("", 1)
