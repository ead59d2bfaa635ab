"""Every real page against a second reader, which shares no code or parser with the first."""

import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from tests.bot.readers.reading import races, read

PENALTIES = ("SCP", "ZFP", "DPI", "STP", "PTP", "PRP")
NAMES = ("boat", "boat name", "name", "jachta")
HELMS = ("helmname", "helm", "owner name", "owner")
SAILS = ("sailno", "sail number", "sail", "burës nr.")


def tables(page, selector):
    """Each table that has boats, as its headings and its rows of cells."""
    found = []
    for table in page.select(selector):
        rows = [
            [" ".join(cell.get_text(" ").split()) for cell in row.find_all(["th", "td"])]
            for row in table.find_all("tr")
        ]
        body = [row for row in rows[1:] if len(row) == len(rows[0]) and any(row[:3])]
        if body:
            found.append(([heading.lower() for heading in rows[0]], body))
    return found


def cell(headings, row, *names):
    return next((row[headings.index(name)] for name in names if name in headings), "")


def tag(headings, row):
    """Enough to know a boat by: its sail number and helm, if they are real."""
    sail = cell(headings, row, *SAILS)
    return sail if re.search(r"\d", sail) else "", cell(headings, row, *HELMS)


def tag_of(entrant):
    return entrant.sail, entrant.helm


def number(text):
    found = re.search(r"\d+(\.\d+)?", text)
    return float(found[0]) if found else None


def code_in(*texts):
    return next((found[0] for text in texts if (found := re.search("[A-Z]{3}", text))), "")


def seconds(text):
    parts = re.fullmatch(r"(\d+)[:.](\d\d)[:.](\d\d)", text)
    return int(parts[1]) * 3600 + int(parts[2]) * 60 + int(parts[3]) if parts else None


def as_places(marks):
    return sorted((1 + sum(other < mark for other, _ in marks), boat) for mark, boat in marks)


def race_table(headings, rows):
    """The finishers' places, on time if there are times, and their times."""
    finishers = []
    for row in rows:
        code = code_in(*(cell(headings, row, h) for h in ("place", "elapsed", "points")))
        time = seconds(cell(headings, row, "corrected", "corr- ected"))
        if not code or code in PENALTIES:
            finishers.append(
                (time, number(cell(headings, row, "place", "rank")), tag(headings, row))
            )
    timed = all(time for time, _, _ in finishers)
    places = as_places([(time if timed else place, boat) for time, place, boat in finishers])
    return tuple(places), tuple(sorted(time for time, _, _ in finishers if time))


def race_as_read(race):
    finishers = [result for result in race.results if result.finished]
    places = as_places([(result.place, tag_of(result.entrant)) for result in finishers])
    return tuple(places), tuple(sorted(result.seconds for result in finishers if result.seconds))


def race_columns(headings, rows):
    """The columns between the boats' details and the totals that hold any points."""
    last = next(at for at, h in enumerate(headings) if h in ("total", "taðkai", "net pts", "score"))
    details = (
        *NAMES,
        *HELMS,
        *SAILS,
        "py",
        "rating",
        "hcap",
        "balas",
        "club",
        "lyc phrf",
        "sailns phrf",
    )
    first = max(at for at, heading in enumerate(headings) if heading in details) + 1
    return [at for at in range(first, last) if any(number(row[at]) is not None for row in rows)]


def pages(data):
    return sorted([*data.glob("uploads/*.htm*"), *data.glob("seasons/*/*.htm*")])


@pytest.fixture(scope="module")
def both_readings(data):
    found = []
    for path in pages(data):
        halsail = b"summarytable" not in path.read_bytes()
        page = BeautifulSoup(path.read_text("utf-8" if halsail else "cp1252"), "html.parser")
        page = page.select_one(".sizeframe.d-xl-block") or page
        summaries = tables(page, "table")[:1] if halsail else tables(page, ".summarytable")
        race_tables = tables(page, ".racetable, table[id^=race], table[class^=R]")
        found.append((path.name, read(path), summaries, race_tables))
    assert len(found) == 52
    return found


def test_every_race_table(both_readings):
    for name, source, _, race_tables in both_readings:
        expected = Counter(race_table(*table) for table in race_tables)
        assert not expected - Counter(map(race_as_read, races(source))), name


def test_every_summary_with_its_ranks_totals_points_codes_and_discards(both_readings):
    for name, source, summaries, _ in both_readings:
        for series, (headings, rows) in zip(source.series, summaries, strict=True):
            ranks = [number(cell(headings, row, "rank", "vieta")) for row in rows]
            assert [
                (tag_of(who), line.rank or None, line.net) for who, line in series.table.items()
            ] == [
                (tag(headings, row), rank, number(row[-1]))
                for row, rank in zip(rows, ranks, strict=True)
            ], name
            for race, at in zip(series.races, race_columns(headings, rows), strict=True):
                by_boat = {result.entrant: result for result in race.results}
                assert by_boat.keys() == series.table.keys(), name
                assert [
                    (by_boat[who].points, by_boat[who].code, by_boat[who].discarded)
                    for who in series.table
                ] == [(number(row[at]), code_in(row[at]), "(" in row[at]) for row in rows], name
                if race.on_points:
                    plain = [(number(r[at]), tag(headings, r)) for r in rows if not code_in(r[at])]
                    assert list(race_as_read(race)[0]) == as_places(plain), name


def test_a_penalised_boat_keeps_the_place_that_it_sailed(data):
    source = read(data / "uploads/sailwave-penalty.htm")
    penalised = [r for race in races(source) for r in race.results if r.code in PENALTIES]
    assert [result.place for result in penalised] == [1]
    assert penalised[0].points >= 10


def test_what_the_pages_say_of_their_series(data):
    def series(name):
        return read(data / name).series[0]

    assert series("seasons/lunenburg/2024_july_tns.htm").title == "LYC Handicap / July TNS"
    assert series("uploads/sailwave-summary-only.html").title == ""
    assert series("uploads/halsail-times.html").discards == 2
    live = series("uploads/halsail-live.html")
    assert (live.fleet, live.title) == ("Glen-Mermaid PY", "Tuesday Overall")
    assert (live.rules.races, live.race_days[0]) == (2 + 9, "30 Jun 2026")  # Races 10 to 18
