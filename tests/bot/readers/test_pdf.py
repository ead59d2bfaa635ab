"""PDFs: ruled tables are read, and a file from which a boat might be lost is refused."""

import io
import random

import pytest
from PIL import Image as Picture
from reportlab.platypus import Image

from bot.readers.printed.pages import MAX_PAGES
from tests.bot.readers.reading import listed, orders, races, read
from tests.support.chat import running_chat
from tests.support.club import refused
from tests.support.pdfs import NEW_PAGE, RULED, pdf_of, ruled
from tests.support.real_data import rows
from tests.support.series import standings

REPORT = "layouts/first-club-report.pdf"
RACE = "Place,Boat / 1,Auk / 2,Brant / 3,Coot"


def published_orders(course):
    """The first club's 2025 races from its own CSV, each as its helms' names and times."""
    times = {}
    for row in rows("club/results.csv"):
        if (row["year"], row["group"], row["observed"]) == ("2025", course, "True"):
            race = times.setdefault(row["race_local"], {})
            race[row["competitor"]] = float(row["beregnet_seconds"])
    return list(times.values())


async def test_the_first_clubs_report_gives_its_races_and_its_table(club, data):
    await club.load(data / REPORT, season=2025)
    for course, boats in (("Stor Bane", 15), ("Lille Bane", 17)):
        assert len(await club.boats(course)) == boats
        entries = (await club.context()).results.courses[course].family.entries
        helms = {entry.record.id: entry.record.entrant.helm for entry in entries}
        sailed = await club.races(course)
        assert [race.date for race in sailed] == [None] * 8
        for race, times in zip(sailed, published_orders(course), strict=False):
            order = [[helms[race.results[boat].entry_id] for boat in tie] for tie in race.order]
            assert {helm for tie in order for helm in tie} == times.keys()
            assert [times[tie[0]] for tie in order] == sorted(set(times.values()))
    leader = (await standings(club, course="Stor Bane")).lines[0]
    assert (leader.name, leader.net) == ("Orkan", 6)


@pytest.mark.parametrize("report_first", [True, False])
async def test_the_report_beside_the_clubs_csv_doubles_nothing(club, data, report_first):
    uploads = [(data / REPORT, {"season": 2025}), (data / "club/results.csv", {})]
    for file, options in uploads if report_first else uploads[::-1]:
        await club.load(file, accept=True, race_is="same", **options)
    for course in ("Stor Bane", "Lille Bane"):
        own = [row for row in rows("club/results.csv") if row["group"] == course]
        assert len(await club.races(course)) == len({(r["year"], r["race_local"]) for r in own})
        assert len(await club.boats(course)) == len({row["competitor"] for row in own})


async def test_a_pdf_is_uploaded_in_discord(service):
    async with running_chat(service) as chat:
        server = await chat.server()
        file = ("results.pdf", pdf_of("Gold Fleet", "13 May 2026", ruled(RACE)))
        await server.press(await server.run("results upload", file=file), "Save")
        assert await server.club.orders("Gold Fleet") == ["Auk Brant Coot"]


def test_a_pdf_is_imported_in_the_terminal(run, tmp_path):
    (tmp_path / "race.pdf").write_bytes(pdf_of("Gold Fleet", "13 May 2026", ruled(RACE)))
    run("import", "race.pdf", "--yes")
    assert "Gold Fleet,2026-05-13,,Brant,,2" in run("export")


def test_a_title_with_a_race_officer_is_no_stamp():
    titles = [
        f"Race {n} (provisional) {n + 12}/05/2026, race officer was Off Duty 2" for n in (1, 2)
    ]
    source = read(pdf_of(titles[0], ruled(RACE), titles[1], ruled(RACE)))
    assert [race.title for race in races(source)] == ["Race 1 13/05/2026", "Race 2 14/05/2026"]


def test_a_printed_page_with_striped_rows_is_refused(data):
    with refused("1 Nora Quill", "Upload the spreadsheet"):
        read(data / "layouts/striped.pdf")


@pytest.mark.parametrize("seed", range(4))
def test_races_are_the_same_wherever_the_pages_break(seed):
    chance = random.Random(seed)
    boats = [f"Boat {letter}{number}" for letter in "ABCDEF" for number in range(9)]
    sailed = [chance.sample(boats, chance.randint(2, 50)) for _ in range(3)]
    parts = ["Gold Fleet"]
    for number, order in enumerate(sailed, start=1):
        lines = " / ".join(f"{place},{boat}" for place, boat in enumerate(order, start=1))
        table = ruled(f"Place,Boat / {lines}", width=90)
        table.repeatRows = seed % 2
        parts += [f"Race {number} - {number + 12} May 2026", table]
    source = read(pdf_of(*parts, in_margins=[(40, "Page {page}")]))
    assert orders(source) == [" ".join(order) for order in sailed]
    assert [race.date for race in races(source)] == ["13 May 2026", "14 May 2026", "15 May 2026"]
    assert [series.fleet for series in source.series] == ["Gold Fleet"]


@pytest.mark.parametrize("stamp", [(822, "14/05/2026, 10:30"), (40, "14/05/2026")])
def test_the_day_of_printing_is_no_races_date(stamp):
    parts = "Race 1", ruled(RACE), NEW_PAGE, "Race 2", ruled(RACE)
    source = read(pdf_of(*parts, in_margins=[stamp]))
    assert [race.title for race in races(source)] == ["Race 1", "Race 2"]


@pytest.mark.parametrize("line", ["4 Diver", "4. Diver 1:02:03", "Diver DNF", "Diver 1:02:03"])
def test_a_result_outside_the_tables_refuses_the_file(line):
    with refused(line, "outside"):
        read(pdf_of(ruled(RACE), line))


@pytest.mark.parametrize(
    "title", ["420 Fleet", "13 May 2026", "3. sejlads", "2026 Bay Series", "Start 19:00:00"]
)
def test_a_title_with_a_number_is_no_result(title):
    assert orders(read(pdf_of(title, ruled(RACE)))) == ["Auk Brant Coot"]


def test_a_key_to_the_codes_is_skipped():
    source = read(pdf_of(ruled(RACE), "Codes", ruled("Code,Meaning,Score / DNC,Did not come,4")))
    assert orders(source) == ["Auk Brant Coot"]
    assert listed(source, "sheets") == ["Code Meaning Score"]


def scan():
    picture = io.BytesIO()
    Picture.new("L", (9, 9)).save(picture, "PNG")
    return Image(picture)


NO_ROW_LINES = [
    ("BOX", (0, 0), (-1, -1), 0.5, "black"),
    ("LINEAFTER", (0, 0), (0, -1), 0.5, "black"),
    ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black"),
]
GRID = "Boat,R1,R2 / Auk,1,2 / Brant,2,1"


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ([scan()], "no text"),
        ([ruled(RACE), NEW_PAGE, scan()], "no text"),
        ([ruled(RACE, style=[])], "lines around every cell"),
        ([ruled(RACE), "Race 2", ruled(RACE, style=[])], "outside"),
        ([ruled(RACE, NO_ROW_LINES)], "cells apart"),
        ([ruled("Boat,Place / Auk of the Northern Isles,1 / Coot,2", RULED, 60)], "cells apart"),
        ([ruled(GRID, width=60), NEW_PAGE, ruled("R3,R4,R5 / 1,1,1 / 2,2,2", width=60)], "wide"),
        ([ruled("Date,Fleet / 13/5,Gold / 13/5,Gold / 20/5,Gold"), NEW_PAGE, ruled(RACE)], "wide"),
        ([ruled(GRID), NEW_PAGE, ruled("R3 / 1 / 2")], "wide"),
    ],
)
def test_a_pdf_that_might_lose_a_result_is_refused(parts, reason):
    with refused(reason):
        read(pdf_of(*parts))


def test_too_many_pages_are_refused():
    with refused(f"limit of {MAX_PAGES}"):
        read(pdf_of(*["Race", NEW_PAGE] * (MAX_PAGES + 1)))


def test_a_pdf_that_is_cut_short_is_refused():
    with refused("damaged"):
        read(pdf_of(ruled(RACE))[:900])
