import datetime as dt
import io
import zipfile

import openpyxl
import pytest

from bot.readers import read_file
from tests.bot.readers.reading import orders, read
from tests.support.club import refused, table
from tests.support.workbooks import ods, xlsx

CLEAN = """course,date,race,boat,status,corrected
Bay,2026-05-06,R1,Søren,,1:00:05
Bay,2026-05-06,R1,Åge,,0:59:00
Bay,2026-05-06,R1,08,DNF,
Bay,2026-05-13,R2,08,,1:10:00
Bay,2026-05-13,R2,Åge,,1:10:00
Bay,2026-05-13,R2,Søren,DSQ,0:50:00
"""
EXPORT = """season,course,date,race,boat,status,place,corrected_seconds,class,\
series,points,helm,sail,boat_name,start,discards,standing
2026,Bay,2026-05-06,R1,Åge,,,3540,,,,,,Åge,,,
2026,Bay,2026-05-06,R1,Søren,,,3605,,,,,,Søren,,,
2026,Bay,2026-05-06,R1,08,DNF,,,,,,,,08,,,
2026,Bay,2026-05-13,R2,08,,,4200,,,,,,08,,,
2026,Bay,2026-05-13,R2,Åge,,,4200,,,,,,Åge,,,
2026,Bay,2026-05-13,R2,Søren,DSQ,,3000,,,,,,Søren,,,
"""
HEADER, *LINES = CLEAN.splitlines()
ROWS = [line.split(",") for line in CLEAN.splitlines()]
TYPED = [ROWS[0]] + [
    [c, dt.date.fromisoformat(d), r, b, s, t and dt.time.fromisoformat(f"0{t}")]
    for c, d, r, b, s, t in ROWS[1:]
]
SAVED_AS = {
    "clean": CLEAN,
    "danish excel": CLEAN.replace(HEADER, "Bane,Dato,Sejlads,Båd,Kode,Beregnet tid")
    .replace(",", ";")
    .replace("\n", "\r\n")
    .encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "titles and gaps": f"Wednesdays, 2026\n\n,,,,,\n{CLEAN}\n,,,,,\nPrinted by the club\n",
    "capitals and spaces": CLEAN.replace(HEADER, HEADER.upper())
    .replace(",", " , ")
    .replace("DNF", "dnf"),
    "day first": CLEAN.replace("2026-05-06", "6/5/26").replace("2026-05-13", "13/5/26"),
    "month first": CLEAN.replace("2026-05-06", "5/6/2026").replace("2026-05-13", "5/13/2026"),
    "dotted times": CLEAN.replace(":", "."),
    "rows reversed": "\n".join([HEADER, *LINES[::-1]]),
    "header repeated": "\n".join([HEADER, *LINES[:2], HEADER, *LINES[2:]]),
    "merged cells": "\n".join(
        [HEADER]
        + [line if n % 3 == 0 else ",,," + line.split(",", 3)[3] for n, line in enumerate(LINES)]
    ),
    "codes under another heading": CLEAN.replace("status", "Bemærkning"),
    "xlsx": xlsx(Notes=[["Thanks to the committee"]], Results=[["Wednesdays"], [], *TYPED]),
    "xlsx by race": xlsx(One=ROWS[:4], Two=[ROWS[0], *ROWS[4:]]),
    "ods": ods(ROWS),
    "html": "<html><table>" + "".join(f"<tr><td>{'<td>'.join(row)}" for row in ROWS) + "</table>",
}


@pytest.mark.parametrize("form", SAVED_AS)
async def test_a_file_as_people_save_it(club, form):
    await club.load(SAVED_AS[form])
    assert await club.export() == EXPORT


@pytest.mark.parametrize(
    ("old", "new", "phrases"),
    [
        ("R1,Åge", 'R1,"Åge', ["Row 3", "never closed"]),
        ("2026-05-13", "2027-05-13", ["Row 5", "future"]),
    ],
)
async def test_a_bad_file_names_the_row_and_the_cause(club, old, new, phrases):
    with refused(*phrases):
        await club.load(CLEAN.replace(old, new))
    assert await club.races() == []


async def test_a_named_heading_is_remembered(club):
    await club.load(CLEAN.replace("boat", "Jolle"), columns=["jolle=båd"])
    assert not (await club.preview(CLEAN.replace("boat", "Jolle"))).records
    assert await club.export() == EXPORT


async def test_a_formatted_sail_number_is_the_same_boat(club):
    await club.load(
        "Race;Sail;Place\n1;1242;1\n1;08;2\n2.0;1.242;1\n2;8,0;2\n3;1242.0;1",
        course="Bay",
        season=2026,
    )
    assert await club.orders() == ["1242 08", "1242 8", "1242"]


async def test_codes(club):
    file = "course,date,boat,status,place,observed\n" + "".join(
        f"Bay,2026-05-13,{row}\n"
        for row in [
            "A,FIN,1,",
            "B,scp,2,",
            "C,ZFP,,",
            "D,RDGa,3,",
            "E,XYZ,4,",
            "F,,5,False",
            "G,,6,True",
        ]
    )
    plan = await club.load(file)
    assert await club.orders() == ["A B G"]
    assert plan.unknown_codes == ["XYZ"]
    assert ("points_only", "Bay 2026-05-13: C") in plan.skipped


async def test_places_never_compare_across_classes(club):
    rows = ["A,Big,1", "B,Big,2", "C,Small,1", "D,Small,2"]
    with refused("cannot be combined"):
        await club.load(
            "course,date,boat,class,place\n" + "\n".join(f"Bay,2026-05-13,{row}" for row in rows)
        )
    with refused("several fleets"):
        await club.load(
            "course,date,boat,kind,place\n" + "\n".join(f"Bay,2026-05-13,{row}" for row in rows)
        )
    await club.load("date,boat,class,place\n" + "\n".join(f"2026-05-13,{row}" for row in rows))
    assert (await club.orders("Big"), await club.orders("Small")) == (["A B"], ["C D"])


async def test_elapsed_time_orders_nobody(club):
    await club.load(
        "Plac.;Bådnavn;Sejlet tid\n1;Slow;2:00:00\n2;Fast;1:00:00", course="Bay", date="2026-05-13"
    )
    assert await club.orders() == ["Slow Fast"]


async def test_races_stacked_under_their_titles(club):
    await club.load(
        "Race 1 - 13 May 2026\nPlace,Boat\n1,A\n2,B\n\nRace 2 - 20 May 2026\nPlace,Boat\n1,B\n2,A",
        course="Bay",
    )
    assert [(race.label, race.date.day) for race in await club.races()] == [
        ("Race 1", 13),
        ("Race 2", 20),
    ]
    assert await club.orders() == ["A B", "B A"]


async def test_grid_points_are_an_order_and_not_places(club):
    await club.load(
        "Boat;R1;R2;R3;R4\nA;(2,5);0,75;4 SCP;\nB;2,5;[4];1;\nC;1;3 RDG;-2;\nD;5 dnf;6*;;",
        course="Bay",
        season=2026,
    )
    assert await club.orders() == ["C A=B", "A B D", "B C"]


async def test_a_grid_in_which_high_points_win(club):
    await club.load(
        "Rank,Boat,R1,R2,Total\n1,A,10,8,18\n2,B,6,10,16\n3,C,8,6,14", course="Bay", season=2026
    )
    assert await club.orders() == ["A C B", "B A C"]


async def test_a_winter_series_asks_about_the_new_year(club):
    grid = "Boat,14 Dec,11 Jan\nA,1,2\nB,2,1"
    assert await club.asks(grid, course="Bay", season=2025) == ["season-start"]
    await club.load(grid, course="Bay", season=2025, stray_dates="keep")
    assert [str(race.date) for race in await club.races()] == ["2025-12-14", "2026-01-11"]


async def test_what_a_file_leaves_open_is_asked(club):
    grid = "Boat,06/05,07/05,22/0/24\nA,1,2,1\nB,2,1,2"
    answers = {}
    for option, answer in {
        "course": "Bay",
        "date-order": "dmy",
        "date-is": "22/0/24=2024-09-22",
        "season": None,
    }.items():
        assert await club.asks(grid, **answers) == ([option] if answer else [])
        answers[option] = answer
    await club.load(grid, **answers)
    assert [str(race.date) for race in await club.races()] == [
        "2024-05-06",
        "2024-05-07",
        "2024-09-22",
    ]


async def test_limits(club):
    with refused("10 MB"):
        await club.load(b"x" * 10_000_001)
    with refused("200000"):
        await club.load("boat,place\n" + "A,1\n" * 200_001)
    with refused("500 boats"):
        await club.load(table(("2026-05-13", "R1", " ".join(f"B{n}" for n in range(501)))))
    await club.load(table(("2026-05-13", "R1", " ".join(f"B{n}" for n in range(500)))))
    with refused("500 boats"):
        await club.load(table(("2026-05-20", "R2", "B1 Late")))
    with zipfile.ZipFile(
        bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("content.xml", bytes(100_000_001))
    with refused("100 MB"):
        await club.load(bomb.getvalue())
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD90000"] = "x"
    book.save(stray := io.BytesIO())
    with refused("far from the table"):
        await club.load(stray.getvalue())


TWO_RACES = ["A B C", "B A C"]


@pytest.mark.parametrize(
    "lines",
    [
        "Pos,Boat,Week 1,Week 2 / 1,A,1,2 / 2,B,2,1 / 3,C,3,3",
        "Rank,Boat,Spring Cup,Commodore,Nett / 1,A,1,2,3 / 2,B,2,1,3 / 3,C,3,3,6",
        "Båd;Uge 19;Uge 20 / A;1;2 / B;2;1 / C;3;3",
        "Plac;Båd;6.5;13.5 / 1;A;1;2 / 2;B;2;1 / 3;C;3;3",
        "Boat,Handicap 1/5,R1,R2 (Cup) / A,0.98,1,2 / B,1.02,2,1 / C,1.1,3,3",
        ",Race 1,,Race 2, / Boat,Place,Pts,Place,Pts / A,1,0.75,2,2 / B,2,2,1,0.75 / C,3,3,3,3",
        "Rank,Boat,Dato,R1,R2 / 1,A,,1,2 / 2,B,,2,1 / 3,C,,3,3",
        "Boat,R1,R2 / Date,13/05/2026,20/05/2026 / A,1,2 / B,2,1 / C,3,3 / Starters,3,3",
        "Boat,R1,R2 / A,1,2 / B,2,1 / C,3,3 / D,0,5",
        "Plac;Båd;R1;R2;Sum / 1;A;10;9;19 / 2;B;8;10;18 / 3;C;6;6;12",
        "Båd;R1;R2;I alt / A;10;9;19 / B;8;10;18 / C;6;6;12",
        "Series,Race,Boat,Place / X,1,A,1 / X,1,B,2 / X,1,C,3 / Y,1,B,1 / Y,1,A,2 / Y,1,C,3",
        "Onsdag 13. maj 2026 resultat / Plac;Båd / 1;A / 2;B / 3;C /"
        " Aften 20. maj / Plac;Båd / 1;B / 2;A / 3;C",
        "Uge 20 / Plac;Båd / 1;A / 2;B / 3;C / Uge 21 / Plac;Båd / 1;B / 2;A / 3;C",
        "Race,Boat,Time / 1,A,59.50 / 1,B,60.30 / 1,C,61.75 / 2,B,1.10 / 2,A,2.20 / 2,C,3.30",
    ],
)
async def test_home_made_layouts(club, lines):
    await club.load(lines.replace(" / ", "\n"), course="Bay", season=2026)
    assert await club.orders() == await club.orders("Bay") == TWO_RACES


@pytest.mark.parametrize(
    "file",
    [
        "Boat,R1,R2 / Lasers / A,1,1 / B,2,2 / Toppers / C,1,1 / D,2,2",
        "Boat,R1,R2 / Lasers,,Sailed: 2 / A,1,1 / B,2,2 / Toppers,,Sailed: 2 / C,1,1 / D,2,2",
        "Plac;Løb;Båd;13/5;20/5 / 1;Lasers;A;1;1 / 2;Lasers;B;2;2 /"
        " 1;Toppers;C;1;1 / 2;Toppers;D;2;2",
        "Fleet,Course,Boat,Place / Lasers,W,A,1 / Lasers,W,B,2 / Toppers,W,C,1 / Toppers,W,D,2",
        "Klasse,Båd,Plac,Beregnet / Lasers,A,1,91 / Lasers,B,2,92 /"
        " Toppers,C,1,41 / Toppers,D,2,42",
        xlsx(
            Lasers=[["Date", "Boat", "Place"], ["13 May", "A", 1], ["13 May", "B", 2]],
            Toppers=[["Date", "Boat", "Place"], ["13 May", "C", 1], ["13 May", "D", 2]],
        ),
    ],
    ids=range(6),
)
async def test_fleets_stay_apart(club, file):
    await club.load(file.replace(" / ", "\n") if isinstance(file, str) else file, season=2026)
    assert (set(await club.orders("Lasers")), set(await club.orders("Toppers"))) == (
        {"A B"},
        {"C D"},
    )


@pytest.mark.parametrize(
    ("lines", "phrase"),
    [
        ("Boat,R1,R2 / A,1,1 / B,2,2 /  / C,1,1 / D,2,2", "several fleets"),
        (
            "Start,Boat,Place,Corrected / 1,A,1,91 / 1,B,2,92 / 2,C,1,41 / 2,D,2,42",
            "several fleets",
        ),
        ("Boat,PY,Time / A,1100,45:00 / B,1400,50:00", "--columns"),
    ],
)
async def test_what_would_order_boats_wrongly_is_refused(club, lines, phrase):
    with refused(phrase):
        await club.load(lines.replace(" / ", "\n"), course="Bay", season=2026)


async def test_standings_beside_the_races_are_not_more_races(club):
    races = {
        day: [["Plac", "Båd"], *enumerate(order.split(), 1)]
        for day, order in zip(["13 maj", "20 maj"], TWO_RACES, strict=True)
    }
    grid, ranking = (
        [["Båd", "R1", "R2"], ["A", 1, 2], ["B", 2, 1]],
        [["Plac", "Båd"], [1, "A"], [2, "B"]],
    )
    plan = await club.load(xlsx(**races, Samlet=grid, Stilling=ranking), course="Bay", season=2026)
    assert await club.orders() == TWO_RACES
    assert plan.skipped == [("scorings", "Stilling")]


@pytest.mark.parametrize(
    ("old", "new", "reason", "named", "races"),
    [
        ("1:00:05", "1:0x:05", "unreadable", "R1 2026-05-06: Søren “1:0x:05”", 1),
        ("1:00:05", "1:05", "mixed_times", "R1 2026-05-06: Søren “1:05”", 1),
        ("1:00:05", "3605,5", "too_wide", "R1 2026-05-06: Søren", 1),
        ("R1,Åge", "R1,SØREN", "boat_twice", "R1 2026-05-06: Søren", 1),
        ("2026-05-06,R1,Åge", ",R1,Åge", "blank", "R1 2026-05-06: Åge", 1),
        ("1:00:05", "", "no_result", "R1 2026-05-06: Søren", 2),
        ("R1,Åge", "R1,", "no_boat", "0:59:00", 2),
        ("R1,Åge", "R1," + "x" * 101, "long_name", "xxx", 2),
    ],
)
def test_one_odd_row_is_listed_and_the_rest_is_read(old, new, reason, named, races):
    source = read_file(CLEAN.replace(old, new).encode(), {})
    assert any(named in what for why, what in source.skipped if why == reason)
    assert len(source.series[0].races) == races


def test_fleets_in_merged_cells_are_not_taken_for_prize_groups():
    source = read(
        "Date,Fleet,Helm,Pos / 2026-04-19,Fast,A,1 / ,,B,2 / ,Slow,C,1 / ,,D,2 / "
        "2026-04-26,Fast,B,1 / ,,A,2 / ,Slow,D,1 / ,,C,2"
    )
    assert [series.fleet for series in source.series] == ["Fast", "Slow"]
    assert orders(source) == ["A B", "B A", "C D", "D C"]


@pytest.mark.parametrize("heading", ["Fleet", "Class"])
@pytest.mark.parametrize(
    "lines",
    [
        "{},Rank,Helm,R1,R2 / Laser,1,A,1,1 / ,2,B,2,2 / Solo,1,C,1,1 / ,2,D,2,2",
        "Race,{},Helm,Pos / 1,Laser,A,1 / ,,B,2 / ,Solo,C,1 / ,,D,2 / "
        "2,Laser,A,1 / ,,B,2 / ,Solo,C,1 / ,,D,2",
    ],
)
def test_a_merged_fleet_or_class_holds_for_the_rows_beside_it(lines, heading):
    source = read(lines.format(heading))
    assert [series.fleet for series in source.series] == ["Laser", "Solo"]
    assert orders(source) == ["A B", "A B", "C D", "C D"]
