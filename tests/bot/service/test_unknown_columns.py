"""Headings in a language that the bot does not know are a question, which is asked once."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.readers import read_upload
from bot.readers.unknown_columns import UnknownColumns
from bot.service.importing import uploads
from tests.support.club import as_bytes, in_every_language, refused
from tests.support.pdfs import pdf_of, ruled
from tests.support.samples import page_of, sailwave_table
from tests.support.workbooks import xlsx

WEEK = "Päivä;Vene;Sija\n13.5.2026;Tiira;2\n13.5.2026;Haahka;1\n13.5.2026;Kuikka;3"


async def answer(club, *files, say):
    """Save the files with these answers in turn, each of which must be among the choices."""
    context = await club.context()
    draft = uploads.read_files(context, [("file", as_bytes(file)) for file in files])
    draft.answers.give_all({"course": "Bay", "season": "2026"})
    for value in say:
        question = (await uploads.preview(context, draft)).questions[0]
        for text in (question.text, *(choice.label for choice in question.choices)):
            in_every_language(text)
        assert value in [choice.value for choice in question.choices]
        draft.answers.give(question.option, value)
    await uploads.save(context, draft, await uploads.preview(context, draft))


async def test_next_weeks_file_asks_nothing(club, data):
    file = data / "layouts/unknown-headings.csv"
    await answer(club, file, say=["Vene=boat", "Tasoitettu aika=time", "Päivä=date"])
    await club.load(file.read_text().replace("13.5.", "20.5.").replace("1:02:10", "1:09:10"))
    assert await club.orders() == ["Haahka Tiira Kuikka", "Tiira Kuikka Haahka"]
    assert [str(race.date) for race in await club.races()] == ["2026-05-13", "2026-05-20"]


def as_page(rows):
    lines = ("".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<html><h1>Keskiviikko</h1><table>{''.join(f'<tr>{line}' for line in lines)}</table>"


ROWS = [line.split(";") for line in WEEK.splitlines()]


@pytest.mark.parametrize(
    "file",
    [
        WEEK.replace(";", ","),
        WEEK.replace(";", "\t").encode("cp1252"),
        f"# Exported: 2026-05-14\nKeskiviikkokisat\nSeura;HSK\n\n{WEEK}\n\n",
        WEEK.replace("Sija\n", "Sija\n13.5.2026;Lokki;DNF\n"),
        as_page(ROWS),
        xlsx(Ohje=[["Lue tämä"]], Tulokset=ROWS),
        pdf_of(ruled(" / ".join(map(",".join, ROWS)))),
    ],
    ids=["commas", "tabs", "titles", "code first", "web page", "second sheet", "PDF"],
)
async def test_however_the_table_is_saved(club, file):
    await answer(club, file, say=["Vene=boat", "Sija=place", "Päivä=date"])
    assert await club.orders() == ["Haahka Tiira Kuikka"]


async def test_only_what_is_unknown_is_asked(club):
    file = "Date,Boat,Elapsed,Sija\n2026-05-13,Auk,1:00:00,2\n2026-05-13,Brant,1:01:00,1"
    await answer(club, file, say=["Sija=place"])
    assert await club.orders() == ["Brant Auk"]


@pytest.mark.parametrize("races", ["1;2", "Lähtö 1;Lähtö 2", "R1;R2", "6.5.2026;13.5.2026"])
async def test_a_grid_needs_only_its_boats(club, races):
    file = f"Sija;Vene;{races};Yht\n1;Haahka;1;2;3\n2;Tiira;3;1;4\n3;Kuikka;2;3;5"
    await answer(club, file, say=["Vene=boat"])
    assert await club.orders() == ["Haahka Kuikka Tiira", "Tiira Haahka Kuikka"]


async def test_a_sailwave_page_with_translated_headings(club):
    rows = ["Sija,Vene,R1,R2", "1,Haahka,1,2", "2,Tiira,2,1"]
    await answer(club, page_of(sailwave_table("summary", "Bay", "", rows)), say=["Vene=boat"])
    assert await club.orders() == ["Haahka Tiira", "Tiira Haahka"]


async def test_two_races_and_two_fleets_in_one_table(club):
    orders = {"1;Iso": "Auk Brant", "1;Pieni": "Coot Diver", "2;Iso": "Brant Auk"}
    orders["2;Pieni"] = "Diver Coot"
    rows = [
        f"{start};{boat};{place}"
        for start, order in orders.items()
        for place, boat in enumerate(order.split(), 1)
    ]
    file = "\n".join(["Lähtö;Luokka;Vene;Sija", *rows])
    await answer(club, file, say=["Vene=boat", "Sija=place", "Lähtö=race", "Luokka=course"])
    assert await club.orders("Iso") == ["Auk Brant", "Brant Auk"]
    assert await club.orders("Pieni") == ["Coot Diver", "Diver Coot"]


async def test_columns_that_only_look_like_a_date_or_a_fleet(club):
    file = """Vene;Seura;Syntynyt;Aika
        Auk;HSK;1.2.1980;1:04:00
        Brant;NJK;3.4.1975;1:01:00
        Coot;HSK;5.6.1990;1:02:00
        Diver;NJK;7.8.1966;1:03:00"""
    await answer(club, file, say=["Vene=boat", "Aika=time", "Syntynyt=ignore", "Seura=ignore"])
    assert await club.orders() == ["Brant Coot Diver Auk"]


async def test_files_keep_their_order_while_one_waits(club):
    first = "Race,Vene,Place\nA,Auk,1\nA,Brant,2\nA,Coot,3"
    second = "Race,Boat,Place\nB,Coot,1\nB,Brant,2\nB,Auk,3"
    await answer(club, first, second, say=["Vene=boat"])
    assert [race.label for race in await club.races()] == ["A", "B"]


@pytest.mark.parametrize(
    "file",
    [
        "1,Haahka\n2,Tiira\n3,Kuikka",
        "13.5.2026;Haahka;1:02:10\n13.5.2026;Tiira;1:03:45",
        "Haahka,1,2,4\nTiira,2,1,3",
        "Lokki,DNF\nHaahka,1\nTiira,2",
        "Vene,Kippari\nHaahka,Aino\nTiira,Eero",
        "Vene,LYS\nHaahka,112\nTiira,108",
    ],
)
async def test_a_file_with_no_headings_or_no_results_is_still_refused(club, file):
    with refused("no headings"):
        await club.preview(file)


WORDS = st.text("bcdfgjkqvwxzåø", min_size=4, max_size=9)


@given(st.lists(WORDS, min_size=3, max_size=3, unique_by=str.casefold), st.permutations(range(3)))
def test_any_headings_in_any_order_are_shown_with_their_own_values(headings, order):
    rows = [headings, *ROWS[1:]]
    text = "\n".join(";".join(row[at] for at in order) for row in rows)
    read = read_upload(text.encode(), {}, "cp1252")
    assert isinstance(read, UnknownColumns)
    found = {column.heading: (column.examples, column.could_hold) for column in read.table.columns}
    assert [found[heading] for heading in headings] == [
        (["13.5.2026"], ["date"]),
        (["Tiira", "Haahka", "Kuikka"], []),
        (["2", "1", "3"], ["place"]),
    ]
