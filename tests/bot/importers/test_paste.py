import pytest

from bot.importers.paste import read_paste
from tests.bot.importers.reading import listed, races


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


def test_a_name_that_may_hold_a_code_is_pointed_out():
    assert listed(read_paste("Ida\nViggo Retired"), "name_or_code") == ["Viggo Retired"]
