import pytest

from bot.readers.paste import read_paste
from tests.bot.readers.reading import listed, order, races
from tests.support.club import refused


@pytest.mark.parametrize(
    ("typed", "expected"),
    {
        "Viggo DSQ": [("Viggo", "DSQ", None)],
        "Viggo SCP": [("Viggo", "SCP", None)],
        "3. Viggo": [("Viggo", "", 3)],
        "3. Viggo\n5. Ida": [("Viggo", "", 3), ("Ida", "", 5)],
        "A\n= B\nC": [("A", "", 1), ("B", "", 1), ("C", "", 3)],
        "Happily Retired\nRetired Rascal\nRetired": [
            ("Happily Retired", "", 1),
            ("Retired Rascal", "", 2),
            ("Retired", "", 3),
        ],
        "1. Retired\n2. Wind\n3. Total": [("Retired", "", 1), ("Wind", "", 2), ("Total", "", 3)],
        "Semi-Retired DNF": [("Semi-Retired", "DNF", None)],
        "Happily Retired (retired)": [("Happily Retired", "RET", None)],
        "Ida retired\nBo - Retired\nRetired: Cy": [(n, "RET", None) for n in ("Ida", "Bo", "Cy")],
    }.items(),
)
def test_names_codes_and_places(typed, expected):
    (race,) = races(read_paste(typed))
    assert [(r.entrant.name, r.code, r.place) for r in race.results] == expected


@pytest.mark.parametrize(
    "typed",
    [
        "Auk\nBrant\nCoot\nDNF:\nDunlin\nEider",
        "Auk\nBrant\nCoot\nDid not finish:\nDunlin, Eider",
        "Results tonight\nAuk\nBrant\nCoot\nDNF - Dunlin, Eider",
        "🥇 Auk\n🥈 Brant\nCoot\nDNF Dunlin, Eider",
        "1️⃣ Auk\n2️⃣ Brant\n3️⃣ Coot\nDunlin DNF (broken mast)\nEider DNF - capsized",
        "```\n> **1. Auk**\n> (2) Brant\n> T3. Coot\nDNF: Dunlin, Eider\n```",
        "1 Auk 2 Brant 3 Coot 4 Dunlin DNF 5 Eider DNF",
        "Auk > Brant > Coot; Dunlin; DNF; Eider DNF",
    ],
)
def test_one_race_as_people_type_it(typed):
    (race,) = races(read_paste(typed))
    assert order(race) == "Auk Brant Coot"
    assert [(r.entrant.name, r.code) for r in race.results[3:]] == [
        ("Dunlin", "DNF"),
        ("Eider", "DNF"),
    ]


def test_a_tie_on_one_line():
    (race,) = races(read_paste("Results May Vary\nAuk = Brant\nCoot"))
    assert order(race) == "Results May Vary Auk=Brant Coot"


def test_a_boat_above_the_winner_is_not_taken_for_a_title():
    with refused("Row 2"):
        read_paste("2. Brant\n1. Auk\n3. Coot")


def test_a_name_that_may_hold_a_code_is_pointed_out():
    assert listed(read_paste("Ida\nViggo Retired"), "name_or_code") == ["Viggo Retired"]
