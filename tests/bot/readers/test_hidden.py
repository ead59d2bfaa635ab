"""What a page or a workbook hides is not read."""

import io
import zipfile

import openpyxl
import pytest

from tests.bot.readers.reading import listed, orders, read
from tests.support.workbooks import ods, xlsx


def page(cell="", style="", columns="", row="", above=""):
    return (
        f"<html><head><style>{style}</style></head><body>{above}<table>{columns}"
        f"<tr><th>Place</th><th>Sail</th><th {cell}>Helm</th></tr>"
        f"<tr><td>1</td><td>101</td><td {cell}>Nora</td></tr>"
        f"<tr><td>2</td><td>102</td><td {cell}>Rui</td></tr>"
        f"<tr {row}><td>3</td><td>103</td><td {cell}>Ada</td></tr></table></body></html>"
    )


async def test_a_helm_that_halsail_hides_is_not_stored(club, data):
    await club.load(data / "layouts/hidden-column.html")
    assert await club.boats() == ["101", "102"]
    assert "Quill" not in repr((await club.context()).results.courses["Optimist"].family.entries)


@pytest.mark.parametrize(
    "how",
    [
        {"cell": "class='d-none'"},
        {"cell": "class='text-left hidden'"},
        {"cell": "class='is-hidden'"},
        {"cell": "class='h'", "style": "@media screen, print { .h {display: none} }"},
        {"cell": "hidden"},
        {"cell": "style='DISPLAY: none'"},
        {"cell": "style='visibility:hidden'"},
        {"cell": "class='helm'", "style": "/* a { } */ p {color: red} .x, .helm {display: none}"},
        {"style": "td:nth-child(3), th:nth-child(3) {display:none} a:-odd(1) {display:none}"},
        {"columns": "<col span=2><col style='display:none'>"},
    ],
)
def test_a_hidden_column_is_not_read(how):
    assert orders(read(page(**how))) == ["101 102 103"]


@pytest.mark.parametrize(
    "how",
    [
        {"cell": "class='d-none d-md-table-cell'"},
        {"cell": "class='hidden md:table-cell'"},
        {"cell": "class='hidden-xs'"},
        {"cell": "class='h'", "style": "@media (max-width: 400px) { .h {display: none} }"},
        {"cell": "class='h'", "style": ".h{display:none} @media screen {.h{display: table-cell}}"},
    ],
)
def test_a_column_that_only_small_screens_hide_is_read(how):
    assert orders(read(page(**how))) == ["Nora Rui Ada"]


def test_a_hidden_row_is_left_out_and_the_preview_says_so():
    source = read(page(row="style='display:none'"))
    assert (orders(source), listed(source, "hidden_rows")) == (["Nora Rui"], ["1"])


def test_a_hidden_title_names_nothing():
    (series,) = read(page(above="<h1>Bay Series</h1><h3 hidden>Gold Fleet</h3>")).series
    assert (series.title, series.fleet) == ("Bay Series", "")


GRID = [
    ["Sail", "Helm", "R1", "R2"],
    [101, "Nora Quill", "DNC", 1],
    [102, "Rui Sand", 1, 2],
    [103, "Ada Marsh", "DNC", 3],
]


def xlsx_hiding(first, last):
    """The grid begins at B2 of the second sheet."""
    rows = [[], *([None, *row] for row in GRID)]
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Notes=[], Bay=rows)))
    book["Bay"].column_dimensions.group("BCDE"[first], "BCDE"[last], hidden=True)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods_hiding(first, last):
    column = '<table:table-column table:number-columns-repeated="{}" table:visibility="{}"/>'
    columns = column.format(first + 1, "visible") + column.format(last - first + 1, "collapse")
    plain = zipfile.ZipFile(io.BytesIO(ods([["", *row] for row in GRID])))
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as book:
        for name in plain.namelist():
            row = b"<table:table-row"
            book.writestr(name, plain.read(name).replace(row, columns.encode() + row, 1))
    return saved.getvalue()


@pytest.mark.parametrize("hiding", [xlsx_hiding, ods_hiding])
def test_a_workbooks_hidden_names_are_not_read_but_its_hidden_races_count(hiding):
    for last in (1, 2):
        source = read(hiding(1, last))
        assert orders(source) == ["102", "101 102 103"]
        assert "Quill" not in repr(source)
    assert orders(read(hiding(2, 2))) == ["Rui Sand", "Nora Quill Rui Sand Ada Marsh"]
