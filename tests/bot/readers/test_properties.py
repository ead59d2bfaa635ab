import asyncio
import csv
import io
import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.names import name_key, tidy
from bot.present.preview import preview_card
from bot.readers.tables.export import RESULT_COLUMNS
from bot.service.admin.export import as_csv
from bot.service.context import Service
from bot.text import UserError
from storage.database import Database
from tests.bot.readers.test_publishers import BIG
from tests.bot.readers.test_tables import CLEAN, SAVED_AS
from tests.support.club import ENGLISH, Clock, Club, as_bytes, in_every_language, weeks
from tests.support.samples import halsail_page, sailwave_page

AWKWARD = [
    "=SUM(A1)",
    "+45",
    "-",
    "@all",
    "'=x",
    'say "hi"',
    "a,b;c",
    "08",
    "8",
    "NA",
    "DNF",
    "Boat",
    "Total",
    "2026-05-06",
    "Åse",
    "⛵",
]
names = (st.sampled_from(AWKWARD) | st.text(max_size=12).map(tidy)).filter(bool)


@st.composite
def results_files(draw):
    boats = draw(st.lists(names, min_size=1, max_size=5, unique_by=name_key))
    course, rows = draw(names), []
    for number in range(draw(st.integers(1, 4))):
        date = draw(st.sampled_from(["", "2026-05-06", "2026-06-05"]))
        timed = draw(st.booleans())
        for place, boat in enumerate(draw(st.permutations(boats)), 1):
            code = draw(st.sampled_from(["", "", "", "DNF", "SCP", "XYZ"]))
            seconds = f"{draw(st.integers(1, 10**7)) / 1000:.4f}" if timed else ""
            rows.append(
                [
                    2026,
                    course,
                    date,
                    f"R{number}",
                    boat,
                    code,
                    place,
                    seconds,
                    draw(st.sampled_from(["", "=Big"])) if timed else "",
                ]
            )
    return as_csv(rows, RESULT_COLUMNS)


def with_clubs(work):
    async def run():
        with tempfile.TemporaryDirectory() as folder:
            async with Database.open(Path(folder) / "x.db") as database:
                service = Service(database, Clock("2026-12-01"))
                await work(Club(service, 1), Club(service, 2))

    asyncio.run(run())


@settings(max_examples=80)
@given(results_files())
def test_export_then_import_changes_nothing(file):
    async def work(club, fresh):
        await club.load(file)
        exported = await club.export()
        assert len(exported.splitlines()) == len(file.splitlines())
        assert not any(
            cell.startswith(tuple("=+-@"))
            for row in csv.reader(io.StringIO(exported))
            for cell in row
        )
        assert not (await club.preview(exported)).records
        await fresh.load(exported)
        assert await fresh.export() == exported
        assert [race.results for race in await fresh.races()] == [
            race.results for race in await club.races()
        ]

    with_clubs(work)


SAMPLES = {
    "long": CLEAN,
    "grid": "Gold Fleet\nRank,Helm,SailNo,R1,13/05/2026,Nett\n"
    "1st,A,1,1.0,(2.0),1\n2nd,B,2,3 DNF,1.0,4\n",
    "json": BIG,
    "xlsx": SAVED_AS["xlsx"],
    "ods": SAVED_AS["ods"],
    "sailwave": sailwave_page({"R1 - Gold Fleet - 13/05": ["1,A,1,1", "2,B,DNF,3"]}),
    "halsail": halsail_page(["1,1,A,1:00:00", "2,2,B,1:01:00"]),
}


def damaged(file, dice):
    """Cut short, or with a few stretches lost, changed or moved."""
    for _ in range(dice.randint(1, 3)):
        at, source = dice.randrange(len(file) + 1), dice.randrange(len(file) + 1)
        signs = "".join(dice.choices(',;"\n<>09:/.-²(', k=dice.randint(0, 3))).encode()
        added = dice.choice([b"", dice.randbytes(1), signs, file[source : source + 20]])
        file = file[:at] + added + file[at + dice.choice([0, 0, 1, 1, 7, len(file)]) :]
    return file


@pytest.mark.parametrize("kind", SAMPLES)
async def test_a_damaged_file_imports_or_is_refused_with_nothing_saved(club, kind):
    await club.load(weeks("A B", course="Other"))
    before, dice, refusals = await club.export(), random.Random(kind), 0
    for _ in range(150):
        file = damaged(as_bytes(SAMPLES[kind]), dice)
        try:
            plan = await club.preview(file, course="Bay", season=2026)
            assert preview_card(ENGLISH, plan).body()
            if not plan.blocked:
                await club.load(file, course="Bay", season=2026)
                await club.undo()
        except UserError as error:
            refusals += bool(in_every_language(error.text))
        assert await club.export() == before
    assert refusals
