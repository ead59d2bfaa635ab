"""Each kind of fault: the file in `faults/` that shows it, then other spellings of it."""

import datetime as dt

import pytest

from bot.readers.points import settled
from bot.readers.source import Season
from model.records import Entrant, Placing
from tests.bot.readers.reading import listed, order, orders, races, read
from tests.support.samples import grid_page, halsail_page, page_of, sailwave_page, sailwave_table

SIX = "Ann Oar Bo Keel Cy Mast Di Boom Ed Jib Flo Vang"
BIRDS = "Auk Brant Coot"


@pytest.fixture
def fault(data):
    return lambda name: read(data / "faults" / name)


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "high-point-percent.csv": [f"{BIRDS} Dunlin", "Brant Dunlin Coot", "Auk Coot Brant Dunlin"],
        "high-point-places.csv": [f"{BIRDS} Dunlin", "Coot Auk=Brant Dunlin"],
        "bare-points.html": [SIX, "Bo Keel Ann Oar Cy Mast Di Boom Ed Jib"],
        "unclosed-tags.html": [" ".join(f"Boat {n}" for n in range(1, 21))],
        "lapped-boat.csv": [f"{BIRDS} Dunlin"],
        "status-is-category.html": ["Ann Oar Bo Keel Cy Mast"],
        "tie-code.csv": ["Auk=Brant Coot Dunlin", "Auk Coot Brant Dunlin"],
        "discard-word.csv": [BIRDS, "Brant Coot Auk"],
        "unsailed-columns.csv": [BIRDS, "Brant Coot Auk"],
        "named-race.csv": [f"{BIRDS} Dunlin", "Brant Auk Dunlin Coot", "Coot Brant Auk Dunlin"],
        "race-note.html": [f"{BIRDS} Dunlin"],
        "stray-byte.html": [BIRDS],
        "odd-time.html": [f"{BIRDS} Dunlin"],
        "blank-row.html": [BIRDS],
        "dash-code.html": ["Ann Oar Bo Keel", "Ann Oar"],
        "year-is-age.html": ["Ann Oar Bo Keel"] * 2,
        "days-prefix.html": ["Auk Brant"],
        "old-sailwave.html": ["Auk Brant"] * 2,
        "fleet-at-time.html": [BIRDS, "Coot Brant Auk"],
        "flights.csv": ["Auk Coot Eider", "Brant Dunlin Fulmar"],
    }.items(),
)
def test_the_order_in_each_fault_file(fault, name, expected):
    source = fault(name)
    assert orders(source) == expected
    assert len(source.series) == 1
    assert not source.points_unsettled


@pytest.mark.parametrize(
    "file",
    [
        # High points
        "Pos,Boat,R1,R2,Average / 1,A,100,90,95 / 2,B,80,100,90 / 3,C,60,60,60",
        "Boat,R1,R2 / A,3 (1st),2 (2nd) / B,2 (2nd),3 (1st) / C,1 (3rd),1 (3rd)",
        "Boat,R1,R2 / C,6,6 / B,8,10 / A,10,8 / D,0 DNF,0 DNC",
        "Boat,R1,R2 / C,6,(5) / B,(8),10 / A,10,(8)",
        # The cells are places, though the total is of points that rise
        "Rank,Boat,R1,R2,Score / 1,A,1,2,190 / 2,B,2,1,189 / 3,C,3,3,160",
        # Points for absence
        "Boat,R1,R2 / A,1,2 / B,2,1 / C,3,3 / D,5,7 / E,7,5 / F,7,7",
        "Boat,R1,R2 / A,1,2 / B,2,1 / C,3,3 / D,4,4 / E,4,4 / F,4,4",
        "Boat,R1,R2 / A,1,2 / B,2,1 / C,3,3 / D,54,54 / E,54,DNF",
        "Boat,R1,R2 / A,1,2 / B,2,1 / C,3,3 / D,2.3,1.7",
        # Prize groups in one start
        "Fleet,Boat,R1,R2 / Youth,A,1,2 / Open,B,2,1 / Youth,C,3,3",
        # Discards in words
        "Båd;R1;R2 / A;1;2 fratrukket / B;2 (drop);1 / C;3;throwout 3",
        grid_page("Cup", ["Boat,R1,R2", "A,1,<s>2</s>", "B,<del>2</del>,1", "C,3,3"]),
        # Races that were not sailed
        "Boat,R1,R2,R3,R4 / A,1,aflyst,2,TBD / B,2,aflyst,1,TBD / C,3,,3,TBD",
        # A race with a name
        "Boat,Opener,R2,Total / A,2,2,4 / B,4,1,5 / C,6,3,9",
        "Boat,R1,Long Distance,Bonus,Total / A,1,6,0,7 / B,2,3,1,5 / C,3,9,2,12",
        # Signs for codes
        "Boat,R1,R2 / A,1,2 / B,2,1 / C,3,3 / D,4.0 ?,[5 –]",
        # Status and Year that are about the sailor
        "Race,Name,Status,Place / 1,A,Member,1 / 1,B,,2 / 1,C,,3 / 1,D,DNF,4 /"
        " 2,B,,1 / 2,A,Member,2 / 2,C,,3",
        "Race,Name,Status,Place / 1,A,Gold,1 / 1,B,Bronze,2 / 1,C,Gold,3 /"
        " 2,B,Bronze,1 / 2,A,Gold,2 / 2,C,Gold,3",
        "Race,Name,Year,Place / 1,A,2011,1 / 1,B,2012,2 / 1,C,2011,3 /"
        " 2,B,2012,1 / 2,A,2011,2 / 2,C,2011,3",
        "Date,Name,Year,Place / 13/5/2026,A,1987,1 / 13/5/2026,B,1987,2 / 13/5/2026,C,2003,3 /"
        " 20/5/2026,B,1987,1 / 20/5/2026,A,1987,2 / 20/5/2026,C,2003,3",
        "Helm,Year,R1,R2 / A,2011,1,2 / B,2009,2,1 / C,U15,3,3",
        # Codes under any heading, among other words
        "Race,Boat,Pntly,Place / 1,A,N/A,1 / 1,B,,2 / 1,C,spinnaker,3 / 1,D,DNS,4 /"
        " 2,B,,1 / 2,A,,2 / 2,C,,3 / 2,D,TLE,4",
        # Untidy HTML
        "<table><tr><td><b>Boat<td>R1<td>R2"
        + "<div><font>" * 300
        + "<tr><td><i>A<td>1<td>2<tr><td>B<td>2<td>1<tr><td>C<td>3<td>3</table>",
        "<table><tr><td>Menu<td><table><tr><th>Race<th>Boat<th>Place"
        "<tr><td rowspan=3>1<td>A<td>1<tr><td>B<td>2<tr><td>C<td>3"
        "<tr><td rowspan=3>2<td>B<td>1<tr><td>A<td>2<tr><td>C<td>3</table></table>",
        # Two races on one day, told apart by their starts alone
        "Date,Start,Boat,Place / 13/5,18:00,A,1 / 13/5,18:00,B,2 / 13/5,18:00,C,3 /"
        " 13/5,19:00,B,1 / 13/5,19:00,A,2 / 13/5,19:00,C,3",
    ],
    ids=lambda file: file[:60],
)
def test_other_spellings_of_two_races(file):
    source = read(file)
    assert orders(source) == ["A B C", "B A C"]
    assert len(source.series) == 1
    assert not source.points_unsettled


def test_points_that_may_run_either_way_are_a_question(fault):
    others = ["Boat,R1,R2 / Coot,6,6 / Auk,10,8 / Dunlin,4,4 / Brant,8,10"]
    others.append("Race,Boat,Pts / 1,Auk,4 / 1,Brant,3 / 1,Coot,2 / 1,Dunlin,1")
    for source in [fault("high-point-long.csv"), *map(read, others)]:
        assert source.points_unsettled
        high = settled(source, high_wins=True)
        assert orders(high)[0] == f"{BIRDS} Dunlin"
        assert high.series[0].high_points
        assert not high.points_unsettled
        assert orders(settled(source, high_wins=False))[0] == "Dunlin Coot Brant Auk"
        assert source.points_unsettled


def test_gaps_in_an_extract_and_weighted_ties_are_finishes():
    extract = "Boat,R1,R2 / A,1,2 / B,3,7 / C,4,9 DNC / D,9 DNC,5"
    assert orders(read(extract)) == ["A B C", "A D B"]
    assert orders(read("Boat,R1,R2 / A,1,2 / B,2,4 / C,3,7 / D,4,7")) == ["A B C D", "A B C=D"]


@pytest.mark.parametrize("tie", ["1.5 tie", "T1.5", "1.5T", "=1.5", "1,5 delt"])
def test_a_tie_is_no_code(tie):
    assert orders(read(f"Boat;R1;R2 / A;1.5;1 / B;{tie};2 / C;3;3"))[0] == "A=B C"


def test_places_stand_where_the_times_disagree(fault):
    source = fault("lapped-boat.csv")
    assert listed(source, "times_disagree") == ["R1 2026-05-06: Dunlin"]
    assert [result.seconds for result in races(source)[0].results] == [2700, 3120, 4260, 4140]
    page = read(halsail_page(["1,1,A,0:50:00", "2,2,B,0:40:00", "3,3,C,0:55:00"]))
    assert orders(page) == ["A B C"]
    assert listed(page, "times_disagree") == ["Cruisers Race 1 23/06/2026: B"]


def test_an_absurd_or_unreadable_time_leaves_the_place(fault):
    assert listed(fault("odd-time.html"), "odd_cell") == ["R1 15/05/2025: Dunlin “16:25:41”"]
    for odd in ("0:00:12", "-0:10:00", "#VALUE!"):
        source = read(halsail_page(["1,1,A,0:50:00", f"2,2,B,{odd}", "3,3,C,0:55:00"]))
        assert orders(source) == ["A B C"]
        assert [result.seconds for result in races(source)[0].results] == [3000, None, 3300]
        assert listed(source, "odd_cell") == [f"Race 1 23/06/2026: B “{odd}”"]


def test_what_is_left_out_is_listed(fault):
    assert listed(fault("bare-points.html"), "bare_points") == ["Race 2: Flo Vang"]
    assert listed(fault("blank-row.html"), "no_result") == ["R2 22/05/2025: Brant"]
    assert listed(fault("race-note.html"), "rows") == ["“Race note: short course”"]
    unsailed = fault("unsailed-columns.csv")
    assert unsailed.skipped == [("abandoned", "R2"), ("empty_races", "R4")]
    assert unsailed.series[0].rules.races == 3
    page = read(sailwave_page({"R1": ["1,A,1,1", ",B,,", "2,C,2,2", "Protest pending"]}))
    assert orders(page) == ["A C"]
    assert [what for _, what in page.skipped] == ["“Protest pending”", "R1: B"]
    grid = read("Boat,R1,R2 / A,1,#REF! / B,2,1")
    assert orders(grid) == ["A B"]
    assert grid.skipped == [("unreadable", "R2: A “#REF!”")]


def test_a_date_with_the_races_number(fault):
    def named(source):
        return [(race.date, race.label) for race in races(source)]

    assert named(fault("date-and-number-1.html")) == [("May 11", "1"), ("May 25", "3")]
    assert named(fault("date-and-number-2.html")) == [("18/07/24", "1"), ("18/07/24", "2")]
    headings = "11 May-1;13/5b;2026-05-20-2;27/5 R2;04/07/24-1 #3P,7S;06-May-26;06/07/23 #26"
    assert named(read(f"Boat;{headings} / A{';1' * 7} / B{';2' * 7}")) == [
        ("11 May", "1"),
        ("13/5", "b"),
        ("2026-05-20", "2"),
        ("27/5", "R2"),
        ("04/07/24", "1"),
        ("06-May-26", ""),
        ("06/07/23", ""),
    ]
    assert named(read("Date,Boat,Place / 18/07/24-1,A,1 / 18/07/24-2,A,1")) == [
        ("18/07/24", "1"),
        ("18/07/24", "2"),
    ]


def test_the_day_of_publishing_is_no_season(fault):
    source = fault("year-of-publishing.html")
    assert (source.heading_season, source.published) == (None, dt.date(2022, 7, 6))
    assert fault("date-order.html").published == dt.date(2025, 5, 8)
    rows = ["Boat,R1,R2", "A,1,2", "B,2,1"]
    source = read(grid_page("Frostbite", rows, "<p>Printed 3 March 2026 10:15</p>"))
    assert (source.heading_season, source.published) == (None, dt.date(2026, 3, 3))
    assert read(grid_page("Frostbite 2025-26", rows)).heading_season == Season(2025, True)
    assert read(grid_page("Opener 2011-12-04", rows)).heading_season == Season(2011)
    assert races(fault("winter-labelled.csv"))[0].season == Season(2025, True)


def test_a_start_time_is_no_part_of_the_fleet(fault):
    source = fault("fleet-at-time.html")
    assert source.series[0].fleet == "Skiff Fleet"
    assert [race.start for race in races(source)] == [dt.time(19, 15)] * 2
    rows = ["1,A,1,1", "2,B,2,2"]
    titles = ["R1 - Fast Fleet at 11.00", "R2 - Fast Fleet - 13/05/2026 at 2:30 pm"]
    source = read(sailwave_page(dict.fromkeys(titles, rows)))
    assert [series.fleet for series in source.series] == ["Fast Fleet"]
    assert [race.start for race in races(source)] == [dt.time(11), dt.time(14, 30)]


def test_a_stray_byte_spoils_no_other_letter():
    text = "Boat,Place\nO’Brien Š,1\nHavørn".encode("cp1252") + b"\x81,2"
    assert orders(read(text)) == ["O’Brien Š Havørn"]


def test_old_sailwave_pages(fault):
    assert [r.seconds for r in races(fault("old-sailwave.html"))[1].results] == [3480, 3540]
    summary = [
        "Pl,navn,R1,R2,I alt,Netto",
        "1st,A,1.0,(3.0 DNF),4.0,1.0",
        "2nd,B,(2.0),1.0,3.0,1.0",
    ]
    race = ["Pl,navn,Tid,Pt", "1,A,0:50:00,1.0", "2,B,0:51:00,2.0"]
    fleet = "J24 - Scratch class"
    (series,) = read(
        page_of(
            sailwave_table("", fleet, "rank boat race race total nett", summary, "Discards: 1"),
            sailwave_table("", f"R1 - {fleet}", "rank boat racecorrected nett", race),
            head="<title>Sailwave results for League<br>2011 - </title><h1>League<br>2011</h1>",
        )
    ).series
    assert (series.fleet, series.title, series.discards) == (fleet, "League 2011", 1)
    assert [order(race) for race in series.races] == ["A B", "B"]
    assert series.races[0].results[1][2:] == (2, 3060, "", 2, True, "")
    assert series.table[Entrant("A")] == Placing(1, 1, 4)


def test_races_under_blocks_of_labelled_cells(fault):
    assert [r.seconds for r in races(fault("days-prefix.html"))[0].results] == [8104, 8240]

    def table(number, date, *rows):
        wide = [
            ["Glube Series", ""],
            ["Class", "Thursday Night", "Course", f"{number}9"],
            ["Race Date", date, "Distance", "6.4"],
            ["Start Time", "18:30:00", "Race", f"{number} of 4"],
        ]
        footer = ["Glube Series", f"Race # {number}", "Thursday, Jul 5 2001"]
        lines = ["Name,Sail #,Date,Time,Pntly,Corrected,Pos.,Points", *rows]
        return (
            "<table>"
            + "".join("<tr><td colspan=2>" + "<td colspan=2>".join(row) for row in wide)
            + "".join("<tr><td>" + line.replace(",", "<td>") for line in lines)
            + f"<tr><td colspan=3>{'<td colspan=2>'.join(footer)}</table>"
        )

    first = [
        "A,1,7/5/01,23:31:19,N/A,00 05:16:29,1,0.75",
        "B,2,7/6/01,01:31:35,N/A,00 07:16:47,2,2",
    ]
    second = ["B,2,7/26/01,20:31:19,N/A,01 02:00:00,1,0.75", "A,1,7/26/01,,DNS,00 00:00:00,2,3"]
    head = "<title>Glube Series</title>"
    source = read(page_of(table(1, "7/5/01", *first), table(2, "7/26/01", *second), head=head))
    (series,) = source.series
    assert (series.fleet, series.title) == ("Thursday Night", "Glube Series")
    assert [(race.title, race.start) for race in series.races] == [
        ("R1 7/5/01", dt.time(18, 30)),
        ("R2 7/26/01", dt.time(18, 30)),
    ]
    assert orders(source) == ["A B", "B"]
    assert series.races[1].results[0].seconds == 26 * 3600


def test_a_sail100_page():
    rows = ["Series Place,Sail No,Helm,Prize Age,Series Points,Race 1,Race 2"]
    rows += ["1,11,A,9,1,1,2", "2,22,B,11,1,4,1", "3,XX,C,10,2,2,4"]
    above = "<h1>Ulsters 2011 - Regatta Fleet</h1><h2>Entries: 3 Races Sailed: 2 Discard: 1</h2>"
    stamp = "<h3>Sun 12 Jun 11 12:44<br/><a>Sail100 Sailing Results</a></h3></body>"
    source = read(grid_page("North YC", rows, above).replace("</body>", stamp))
    (series,) = source.series
    assert (series.fleet, series.title) == ("Regatta Fleet", "North YC / Ulsters 2011")
    assert (series.discards, source.published) == (1, dt.date(2011, 6, 12))
    assert orders(source) == ["A C", "B A"]
    assert series.table[Entrant(helm="C")] == Placing(3, 2)


def test_flights_are_races_of_their_own(fault):
    assert [race.label for race in races(fault("flights.csv"))] == ["R1 Blue", "R1 Red"]
    summary = ["Rank,Boat,R1,Nett", "1,A,1,1", "1,C,1,1", "3,B,2,2", "3,D,2,2", "5,E,3 DNC,3"]
    tables = [sailwave_table("summary", "Overall", "rank boat race nett", summary)]
    for flight, boats in (("Blue", ["1,A,1", "2,B,2"]), ("Red", ["1,C,1", "2,D,2"])):
        rows = ["Rank,Boat,Points", *boats]
        tables.append(sailwave_table("race", f"R1 - {flight} Flight", "rank boat points", rows))
    source = read(page_of(*tables))
    assert len(source.series) == 1
    assert [(race.label, order(race)) for race in races(source)] == [
        ("R1 (1)", "A B"),
        ("R1 (2)", "C D"),
    ]


def test_a_class_or_a_placeholder_is_no_name(fault):
    def names(source):
        return {entrant.name for series in source.series for entrant in series.entrants}

    assert names(fault("class-as-boat.html")) == {""}
    assert orders(fault("placeholder-1.html")) == ["Ann Oar Brant"]
    assert races(fault("blank-name.csv"))[1].results[1].entrant == Entrant("", "Mira", "9")
    assert names(read("Boat,Helm,Place / Wombat,A,1 / Wombat,B,2 / Wombat,C,3 / Gull,D,4")) == {""}
    file = "Boat,Helm,Sail,Place / Uden navn,A,??,1 / ILCA 6,B,2,2 / Frida,C,3,3 / Frida,D,4,4 /"
    file += " Solo,E,5,5 / 66,TBA,66,6 / Gull,G,7,7"
    assert [result.entrant[:3] for result in races(read(file))[0].results] == [
        ("", "A", ""),
        ("", "B", "2"),
        ("Frida", "C", "3"),
        ("Frida", "D", "4"),
        ("Solo", "E", "5"),
        ("", "", "66"),
        ("Gull", "G", "7"),
    ]
    assert orders(read("Boat,Place / No Name,1 / Laser,2")) == ["No Name Laser"]


@pytest.mark.parametrize("name", ["Wind", "Total", "Retired", "Date"])
def test_a_boat_may_be_called_anything(name):
    expected = [f"A B {name}", f"{name} A B"]
    assert orders(read(f"Boat,R1,R2 / A,1,2 / B,2,3 / {name},3,1")) == expected
    assert orders(read(f"Rank,Boat,R1,R2 / 1,A,1,2 / 2,{name},3,1 / 3,B,2,3")) == expected
    assert orders(read(f"Boat,Place / A,1 / B,2 / {name},3")) == expected[:1]


def test_rows_about_the_races_are_no_boats():
    source = read("Boat,R1,R2 / A,1,2 / B,2,1 / Wind,12,SW / Total,3,3")
    assert orders(source) == ["A B", "B A"]
    assert listed(source, "rows") == ["4", "5"]


def test_a_summary_and_race_tables_with_other_columns_are_the_same_boats():
    summary = ["Rank,Helm,SailNo,R1,Nett", "1,Ann,1,1,1", "2,Bo,2,2,2", "3,Cy,3,2.5 OOD,2.5"]
    race = ["Rank,Boat,SailNo,Corrected", "1,Auk,1,0:50:00", "2,Brant,2,0:51:00"]
    (series,) = read(
        page_of(
            sailwave_table("summary", "Overall", "rank helmname sailno race nett", summary),
            sailwave_table("race", "R1", "rank boat sailno corrected", race),
        )
    ).series
    boats = [Entrant("Auk", "Ann", "1"), Entrant("Brant", "Bo", "2"), Entrant("", "Cy", "3")]
    assert list(series.table) == boats
    assert [(r.entrant, r.code, r.points) for r in series.races[0].results] == list(
        zip(boats, ["", "", "OOD"], [1, 2, 2.5], strict=True)
    )


def test_a_status_that_rules_out_a_finish_is_no_category():
    top = "Boat,Status,Place"
    assert orders(
        read(f"{top} / A,Senior,1 / B,Capsized,4 / C,Senior,2 / D,Open,3 / E,Open,5")
    ) == ["A C D E"]
    assert orders(read(f"{top} / A,Abandoned,1 / B,Abandoned,2")) == [""]


def test_an_age_groups_year_is_no_season():
    source = read("Under 14 Cup 2025 / Pos,Helm,Year,R1,R2 / 1,A,2012,1,1 / 2,B,2012,2,2")
    assert [race.season for race in races(source)] == [None, None]


def test_labels_above_each_race_in_a_sheet():
    block = "Date:,{} / Class:,Solo / Pos,Helm / 1,{} / 2,{}"
    source = read(f"{block.format('13/5/2026', 'A', 'B')} / {block.format('20/5/2026', 'B', 'A')}")
    assert [series.fleet for series in source.series] == ["Solo"]
    assert [(race.date, order(race)) for race in races(source)] == [
        ("13/5/2026", "A B"),
        ("20/5/2026", "B A"),
    ]


def test_names_that_only_look_like_classes_or_each_other():
    file = "Boat,Helm,Place / Dragon,A,1 / Phantom,B,2 / Gull,C,3"
    assert orders(read(file)) == ["Dragon Phantom Gull"]
    source = read("Boat,R1,R2 / A,1,2 / B,2,1 / A,3,3")
    assert orders(source)[0] == "A B A (2)"
    assert listed(source, "twins") == ["A (2)"]
