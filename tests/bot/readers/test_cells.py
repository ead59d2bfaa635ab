import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.readers import cells, dates
from tests.support.club import refused


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "3": (3, ""),
        "3rd": (3, ""),
        "2=": (2, ""),
        "T2": (2, ""),
        "3.": (3, ""),
        "2,5": (2.5, ""),
        "(4)": (4, ""),
        "[4]": (4, ""),
        "-4": (4, ""),
        "4*": (4, ""),
        "-": (None, ""),
        "12.0 DNC": (12, "DNC"),
        "(dsq)": (None, "DSQ"),
        "(7/DNC)": (7, "DNC"),
        "DNF (12)": (12, "DNF"),
        "3/SCP_20%": (3, "SCP"),
        "RDG_5": (None, "RDG"),
        "4.3 RDG2": (4.3, "RDG"),
        "XYZ": (None, "XYZ"),
    }.items(),
)
def test_marks(text, expected):
    assert cells.read_mark(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1:22:45",
        "01:22:45",
        "1.22.45",
        "82:45",
        "4965",
        "4965.0",
        "4965,0",
        "4.965",
        "4,965.0",
        "4.965,0",
        "4 965",
        "1h 22m 45s",
        "1t22m45s",
        "0 days 01:22:45",
        "1:22:45 AM",
        "0.0574652778",
        "1:22:45,0",
        "4.965e+03",
    ],
)
def test_spellings_of_one_time(text):
    assert cells.read_time(text) == (4965, "")


def test_times_with_codes_fractions_and_faults():
    assert cells.read_time("dnf") == (None, "DNF")
    assert cells.read_time("1:00:00 SCP") == (3600, "SCP")
    assert cells.read_time("0") == (None, "")
    assert cells.read_time("44:55.5") == (2695.5, "")
    assert cells.read_time("44.55") == (2695, "")
    assert cells.read_time("44.55", in_seconds=True) == (44.55, "")
    for text in ("-5", "1:75:00", "1:22:75", "12x45", "#VALUE!", "1e99", "inf", "about 7507"):
        with pytest.raises(ValueError, match=text):
            cells.read_time(text)


@pytest.mark.parametrize(
    "text",
    [
        "2026-05-06",
        "2026/5/6",
        "20260506",
        "06.05.2026",
        "6.5.26",
        "6 May 2026",
        "May 6th, 2026",
        "06-May-26",
        "onsdag d. 6. maj 2026",
        "Wed, 6 May",
        "2026-05-06T18:30:00+02:00",
        "2026-05-06 at 12.00.00",
        "46148",
    ],
)
def test_spellings_of_one_date(text):
    assert dates.typed_date(text, 2026) == dt.date(2026, 5, 6)


def test_the_order_of_day_and_month_is_never_guessed():
    assert dates.possible_orders(["06/05/2026"]) == ["dmy", "mdy"]
    assert dates.possible_orders(["06/05/2026", "13/05/2026"]) == ["dmy"]
    assert dates.possible_orders(["05/06/26", "05/13/26"]) == ["mdy"]
    assert dates.possible_orders(["26-05-06", "26-05-13"]) == ["dmy", "ymd"]
    assert dates.possible_orders(["13/05/2026", "05/13/2026"]) == []
    with refused("two ways"):
        dates.typed_date("6/5", 2026)
    assert dates.typed_date("6/5", 2026, "dmy") == dt.date(2026, 5, 6)


@given(st.text("'=+-@\"a1 "))
def test_spreadsheet_text_is_never_a_formula_and_comes_back(text):
    safe = cells.as_spreadsheet_text(text)
    assert not safe.startswith(tuple("=+-@"))
    assert cells.from_spreadsheet_text(safe) == text
