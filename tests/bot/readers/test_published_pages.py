"""Real pages. Each expected order is read off the page by a few lines that share no code."""

import csv
import re

import pytest
from bs4 import BeautifulSoup

from tests.support import real_data
from tests.support.club import order_of


def page_tables(path, kind, encoding="cp1252"):
    page = BeautifulSoup(path.read_text(encoding), "html.parser")
    tables = [
        [[cell.text.strip() for cell in row.select("th, td")] for row in table.select("tr")]
        for table in page.select(kind)
    ]
    return [table for table in tables if table]


def by_value(pairs):
    values = sorted({value for value, _ in pairs})
    return " ".join(
        "=".join(sorted(name for each, name in pairs if each == value)) for value in values
    )


def on_corrected_time(table, name_heading):
    headings, *rows = table
    name, time = (
        headings.index(name_heading),
        next((at for at, h in enumerate(headings) if h.startswith("Corr")), None),
    )
    return by_value(
        [
            (tuple(map(int, re.split("[:.]", row[time]))), row[name])
            for row in rows
            if time and row[time]
        ]
    )


RACE_TABLES = "table.racetable"
HALSAIL = "table[id^=race]"


@pytest.mark.parametrize(
    ("file", "kind", "name", "first_day", "options"),
    [
        ("sailwave-redress.htm", RACE_TABLES, "Boat Name", "2014-04-22", {}),
        ("sailwave-penalty.htm", RACE_TABLES, "Boat Name", "2017-07-18", {}),
        ("sailwave-prose-dates.htm", RACE_TABLES, "Boat Name", "2022-05-28", {}),
        ("sailwave-script-headings.htm", RACE_TABLES, "boat name", "2013-05-15", {"season": 2013}),
        ("sailwave-two-divisions.htm", RACE_TABLES, "Boat", "2021-07-01", {"stray_dates": "fix"}),
        ("sailwave-week1.html", RACE_TABLES, "Jachta", "2023-05-13", {"encoding": "cp1257"}),
        ("sailwave-week2.html", RACE_TABLES, "Jachta", "2023-05-13", {"encoding": "cp1257"}),
        ("halsail-times.html", HALSAIL, "Name", "2025-06-26", {}),
        ("halsail-redress.html", HALSAIL, "Name", "2022-04-01", {}),
        (
            "halsail-live.html",
            ".d-xl-block table[class^=R]",
            "Name",
            "2026-06-02",
            {},
        ),
    ],
)
async def test_every_race_of_a_timed_page(club, data, file, kind, name, first_day, options):
    path = data / "uploads" / file
    await club.load(path, **options)
    tables = page_tables(path, kind, options.get("encoding", "cp1252"))
    assert await club.orders() == [on_corrected_time(table, name) for table in tables]
    assert str((await club.races())[0].date) == first_day
    assert len({race.season for race in await club.races()}) == 1
    assert not (await club.preview(path, **options)).records


def on_points(rows, name, column):
    plain = [(re.fullmatch(r"[-(]?([\d.]+)\)?", row[column]), row[name]) for row in rows]
    return by_value([(float(points[1]), boat) for points, boat in plain if points])


def csv_rows(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


async def test_a_page_of_grids_counts_each_race_once(club, data):
    path = data / "uploads/sailwave-summary-only.html"
    assert await club.asks(path) == ["season"]
    plan = await club.load(path, season=2023)
    overall = page_tables(path, "table.summarytable")[0][1:]
    races = await club.races()
    assert len(races) == 10
    assert len(plan.new_series) == 5  # the classes' tables
    assert order_of(races[1]) == on_points(overall, 1, 6)
    assert {len(race.results) for race in races} == {len(overall) - 1}  # one boat is ranked twice


async def test_a_grid_with_dates_for_headings(club, data):
    path = data / "uploads/grid-date-headers.csv"
    await club.load(path)
    for fleet in ("DART 18", "LASER"):
        rows = [row for row in csv_rows(path) if row[1] == fleet]
        assert await club.orders(fleet) == [
            on_points(rows, 4, column) for column in (7, 9, 10, 11, 12, 13, 8)
        ]
    assert len((await club.races("MONO"))[0].race.results) == sum(
        row[1] == "MONO" for row in csv_rows(path)
    )


async def test_stacked_fleets(club, data):
    path = data / "uploads/grid-stacked-fleets.csv"
    await club.load(path)
    rows = csv_rows(path)
    for fleet, boats in (("Gold Fleet", rows[6:27]), ("Silver Fleet", rows[30:])):
        assert await club.orders(fleet) == [on_points(boats, 1, column) for column in range(3, 7)]


async def test_negative_discards(club, data):
    path = data / "uploads/grid-negative-discards.csv"
    await club.load(path, course="Omega", season=2018)
    assert await club.orders() == [
        on_points(csv_rows(path)[1:], 2, column) for column in range(8, 15)
    ]


async def test_a_date_outside_the_season_is_asked_about(club, data):
    assert await club.asks(data / "uploads/sailwave-two-divisions.htm") == ["stray-dates"]


async def test_halsail_gives_the_orders_of_the_dublin_file(club, data):
    path = data / "uploads/halsail-times.html"
    await club.load(path)
    sail = {row[2]: row[1] for table in page_tables(path, HALSAIL) for row in table}
    dublin = [
        row
        for row in real_data.rows("dublin/results.csv")
        if row["course"] == "Cruisers 1 IRC" and not row["status"]
    ]
    assert len(await club.races()) == 9
    for race in await club.races():
        expected = by_value(
            [(int(row["place"]), row["boat"]) for row in dublin if row["date"] == str(race.date)]
        )
        assert by_value([(place, sail[boat]) for boat, place in race.places.items()]) == expected


async def test_halsail_on_top_of_the_dublin_file_counts_nothing_twice(club, data):
    await club.load(data / "dublin/results.csv")
    before = await club.orders()
    await club.load(
        data / "uploads/halsail-times.html"
    )  # the boats are known by their sail numbers
    assert await club.orders() == before


async def test_week_two_rewrites_a_race_and_undo_restores_week_one(club, data):
    await club.load(data / "uploads/sailwave-week1.html", encoding="cp1257")
    week_one = await club.export()
    plan = await club.load(data / "uploads/sailwave-week2.html")
    rewritten = [change for change in plan.races if change.before and not change.is_same]
    assert [(len(c.before.places), len(c.after.places)) for c in rewritten] == [(1, 0), (3, 4)]
    assert sum(not change.before for change in plan.races) == 4
    await club.undo()
    assert await club.export() == week_one


async def test_a_page_with_only_its_grids_and_heading_text_gives_the_same_orders(club, data):
    path = data / "uploads/sailwave-two-divisions.htm"
    page = re.sub(r"<colgroup.*?</colgroup>", "", path.read_text("cp1252"), flags=re.DOTALL)
    await club.load(page[: page.index('<h3 class="racetitle')], stray_dates="fix")
    assert await club.orders() == [
        on_corrected_time(t, "Boat") for t in page_tables(path, RACE_TABLES)
    ]
