"""Containers, encodings, refusals, and the club's own export."""

import datetime as dt
import gzip
import io
import zipfile

import openpyxl
import pytest

from bot.readers import read_file
from bot.readers.source import Season, SourceResult
from model.records import Entrant
from tests.bot.readers.reading import orders, races, read
from tests.support.club import refused
from tests.support.workbooks import ods, xlsx

RACE = "Boat,Place\nŠøren,1\nÅge,2\n"
EXPORT = """\
season,course,date,race,boat,status,place,corrected_seconds,class,series,points,helm,sail,\
boat_name,start,discards
2025/26,Bay,2026-01-04,R1,1.000,,1,6.3450,Big, | Cup,1 | 10,,,No Name,11:00:00,2 | from 6 9 high
2025/26,Bay,2026-01-04,R1,Total,,1,,Small, | Cup,auto | 9.5,'=Ann,xx,Laser,11:00:00,\
2 | from 6 9 high
2025/26,Bay,,R1,Total,DNF,,,,,,,,,,
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_needs_no_option(encoding):
    assert orders(read(RACE.encode(encoding))) == ["Šøren Åge"]
    assert orders(read(gzip.compress(RACE.encode(encoding)))) == ["Šøren Åge"]


@pytest.mark.parametrize(
    ("name", "written_in", "stated"),
    [
        ("Žvejys", "cp1257", "windows-1257"),
        ("Šøren", "cp1252", "ISO-8859-1"),
        ("Šøren", "utf-8", "ISO-8859-1"),
        ("Šøren", "cp1252", "utf-8"),
        ("Šøren", "cp1252", "klingon"),
    ],
)
def test_the_charset_that_a_server_states(name, written_in, stated):
    data = f"Boat,Place\n{name},1".encode(written_in)
    assert orders(read_file(data, {}, charset=stated)) == [name]


def test_a_named_code_page_gives_way_to_unicode():
    for encoding in ("cp1250", "utf-8", "utf-16"):
        assert orders(read("Boat,Place\nŻagiel,1".encode(encoding), "cp1250")) == ["Żagiel"]
    for unknown in ("klingon", "base64"):
        with refused("not a character set"):
            read(RACE, unknown)


@pytest.mark.parametrize(
    ("file", "phrase"),
    [
        (b"%PDF-1.7 ...", "PDF"),
        (b'"serversion","2.29.0","",""\r\n"comphelmname","Ann","4",""\r\n', "Publish"),
        (b"\xd0\xcf\x11\xe0", "XLSX"),
        (b"\x89PNG", "picture"),
        (b" \n", "empty"),
        (bytes(range(8)) * 50, "neither text"),
        (b"<html><body><p>Results soon</p></body></html>", "no table"),
        (b"<html><select id='ddRacingClasses'></select></html>", "HalSail"),
        (gzip.compress(RACE.encode())[:-12], "cut short"),
        (b"<html><frameset><frame src='a.htm'></frameset></html>", "frame"),
        (b"Pos  Boat    R1  R2\n  1  Auk      1   2\n  2  Brant    2   1\n", "lined up"),
        (b"<table><tr><td><pre>Pos  Boat\n1  Auk\n2  Brant</pre></table>", "lined up"),
        (b'[["Boat", "Place"], ["Auk", 1]]', "JSON file"),
        (b'{"RegattaName": "Big", "EntryResults": [', "Manage2Sail"),
        (b"<?xml version='1.0'?><Event><Boat>Auk</Boat></Event>", "I can read"),
        (b"PK\x03\x04", "damaged"),
    ],
    ids=range(16),
)
def test_a_refusal_names_the_cause(file, phrase):
    with refused(phrase):
        read(file)


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("fixed-width.html", "lined up with spaces"),
        ("other-json.json", "JSON file is of a kind"),
        ("scored-blw.blw", "a format that I do not read"),
    ],
)
def test_the_shared_files_are_refused_for_what_they_are(data, name, phrase):
    with refused(phrase):
        read(data / "cases" / name)


def test_an_archive_that_is_no_workbook_is_not_called_damaged():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as document:
        document.writestr("word/document.xml", "<document/>")
    with refused("I can read"):
        read(saved.getvalue())


def test_a_spreadsheets_numbers_are_not_guessed_at():
    def seconds(heading, *times):
        rows = [["Boat", heading], *([f"B{n}", time] for n, time in enumerate(times))]
        return [result.seconds for result in races(read(xlsx(Race=rows)))[0].results]

    assert seconds("Corrected seconds", 12.345, 59.5) == [12.345, 59.5]
    assert seconds("Corrected", dt.timedelta(hours=26), dt.time(23, 0, 1, 500000)) == [
        93600,
        82801.5,
    ]
    assert seconds("Corrected", 0.05, 0.0625) == [4320, 5400]
    assert seconds("Corrected", 44.5, 45, 45.05) == [44 * 60 + 50, 45 * 60, 45 * 60 + 5]


def test_empty_space_costs_nothing():
    assert orders(read("\n" * 100_000 + RACE.replace("Place", "Place" + "," * 3000))) == [
        "Šøren Åge"
    ]
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Race=[["Boat", "Place"], ["A", 1]])))
    book.create_sheet("Notes")["AD199000"] = "x"
    book.save(saved := io.BytesIO())
    assert orders(read(saved.getvalue())) == ["A"]


def test_a_far_cell_in_an_ods_file_is_refused_before_it_is_unpacked():
    far = (
        '<table:table-row table:number-rows-repeated="9000"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="1000"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    plain = zipfile.ZipFile(io.BytesIO(ods([["Boat", "Place"], ["A", 1]])))
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as book:
        for name in plain.namelist():
            end = b"</table:table>"
            book.writestr(name, plain.read(name).replace(end, far.encode() + end))
    with refused("far from the table"):
        read(saved.getvalue())


@pytest.mark.parametrize("save", [str.encode, lambda text: gzip.compress(text.encode())])
def test_an_export_is_taken_as_it_stands(save):
    source = read(save(EXPORT))
    unnamed, cup = source.series
    assert source.exported
    assert (unnamed.title, unnamed.discards, unnamed.high_points) == ("", 2, False)
    assert (cup.title, cup.rules.discards_from, cup.high_points) == ("Cup", (6, 9), True)
    assert [race.row for race in races(source)] == [2, 4, 2]
    assert (cup.races[0].season, cup.races[0].start) == (Season(2025, True), dt.time(11))
    assert cup.races[0].results == [
        SourceResult(Entrant("No Name", team="1.000"), "", 1, 6.345, "Big", 10, False),
        SourceResult(Entrant("Laser", "=Ann", "xx", "Total"), "", 1, None, "Small", 9.5, False),
    ]
    assert [result.points for result in unnamed.races[0].results] == [1, None]


def test_a_name_in_the_nine_column_export_is_no_number():
    top = "season,course,date,race,boat,status,place,corrected_seconds,class"
    assert orders(read(f"{top} / 2026,Bay,,R1,1.000,,1,, / 2026,Bay,,R1,1000,,2,,")) == [
        "1.000 1000"
    ]
