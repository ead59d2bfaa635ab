import json

import pytest

from tests.support.club import refused, table
from tests.support.samples import class_file, class_payload, halsail_page, sailwave_page

BIG = class_file(
    "Big", {"2026-05-06": {"A": 3000, "B": 3200}, "2026-05-13": {"A": 3100, "B": "DNF"}}
)
SMALL = class_file(
    "Small", {"2026-05-06": {"C": 3100, "D": 3200}, "2026-05-13": {"C": 3000, "D": 3300}}
)


async def test_classes_combine_on_time_and_the_course_is_remembered(club):
    await club.load(BIG, SMALL, course="Bay")
    assert await club.orders() == ["A C B=D", "C A D"]
    await club.load(class_file("Big", {"2026-05-06": {"A": 3300}}))
    assert await club.orders("Bay") == ["C D A", "C A D"]


async def test_a_class_that_is_given_another_course_moves(club):
    await club.load(BIG, SMALL)
    assert len(await club.races()) == 4
    await club.load(BIG, SMALL, course="Bay")
    assert await club.orders() == await club.orders("Bay") == ["A C B=D", "C A D"]


async def test_a_boat_that_changed_class_keeps_its_finish(club):
    await club.load(
        BIG,
        SMALL.replace('"D"', '"B"').replace(
            '"Rank": 2, "CorrectedTimeMs": 3200000', '"RaceStatusCode": "DNC"'
        ),
        course="Bay",
    )
    assert await club.orders() == ["A C B", "C A B"]


async def test_without_times_classes_cannot_be_combined(club):
    one_design = class_file("Small", {"2026-05-06": {"C": 2, "D": 1}}, timed=False)
    with refused("cannot be combined"):
        await club.load(BIG, one_design, course="Bay")
    await club.load(one_design)
    assert await club.orders("Small") == ["D C"]


async def test_a_race_keeps_its_id_through_any_change(club):
    await club.load(BIG)
    await club.load(
        class_file("Big", {"2026-05-07": {"A": 9000, "B": 100}}).replace('"R1"', '"Opener"')
    )
    assert [(str(race.date), race.label) for race in await club.races()] == [
        ("2026-05-07", "Opener"),
        ("2026-05-13", "R2"),
    ]


async def test_internal_scorings_are_chosen_between(club):
    def scoring(name, a, b):
        return {"Name": name, "Result": class_payload("x", {"2026-05-06": {"A": a, "B": b}})}

    junk = class_payload("Big", {"2026-05-06": {"Junk": 1, "A": 2}})
    file = json.dumps(
        junk
        | {"IsInternal": True, "ScoringResults": [scoring("ORC", 10, 20), scoring("DH", 20, 10)]}
    )
    assert await club.asks(file, course="Bay") == ["scoring"]
    await club.load(file, course="Bay", scoring="DH")
    assert await club.orders() == ["B A"]
    assert not (await club.preview(file)).records


async def test_gold_and_silver_are_separate_starts_and_unscored_races_are_skipped(club):
    payload = class_payload(
        "Big", {"2026-05-06": {"A": 1, "B": 2, "C": 3, "D": 4}, "2026-05-13": {}}
    )
    for entry, fleet in zip(payload["EntryResults"], ["gold", "silver"] * 2, strict=True):
        entry["EntryRaceResults"][1]["Fleet"] = fleet
        entry["EntryRaceResults"].append({"OverallRaceIndex": 2, "Points": "", "Rank": None})
    plan = await club.load(json.dumps(payload))
    assert await club.orders() == ["A C", "B D"]
    assert plan.skipped == [("empty_races", "R2")]


async def test_two_handicaps_on_one_page(club):
    page = sailwave_page(
        {
            "R1 - IRC Fleet - 13/05": ["1,A,1,1", "2,B,2,2"],
            "R1 - ECHO Fleet - 13/05": ["1,B,1,1", "2,A,2,2"],
        }
    )
    assert (await club.preview(page)).new_siblings == [["IRC Fleet", "ECHO Fleet"]]
    await club.load(page, scoring="echo fleet")
    assert await club.orders() == ["B A"]


async def test_fleets_that_only_the_race_titles_name(club):
    titles = {"R1 - Laser - 13/05": ["1,A,1,1", "2,B,2,2"], "R1 - Solo - 13/05": ["1,C,1,1"]}
    await club.load(sailwave_page(titles))
    assert (await club.orders("Laser"), await club.orders("Solo")) == (["A B"], ["C"])


async def test_a_rank_is_not_a_finish(club):
    await club.load(
        sailwave_page(
            {"R1 - 13/05": ["1,A,1,1", "2,B,RDG,2", "2,C,2,2", "2,D,2,2", "5,E,SCP,7", "6,F,DNF,9"]}
        ),
        course="Bay",
    )
    assert await club.orders() == ["A C=D"]


async def test_halsail_ties_penalties_and_namesakes(club):
    await club.load(
        halsail_page(["1,08,,", "2=,1,Gull,", "2=,2,Gull,", "4/SCP_20%,8,,", "RDG_5,3,Tern,"])
    )
    assert await club.orders("Cruisers") == ["08 Gull (1)=Gull (2) 8"]


async def test_a_page_that_was_cut_off_is_refused(club):
    with refused("cut short"):
        await club.load(halsail_page(["1,1,A,", "2,2,B,", "3,3,C,"])[:-50])


async def test_paste_as_typed_on_a_phone(club):
    await club.load(
        table(("2026-05-06", "R1", "Casper_Lund Christian_Holm Christian_Dahl 49_North Søren_Bak"))
    )
    typed = "1. casper 1:02:03\n\n2) christian dahl\n2) 49 North\n3 soeren\nChristian Holm - dnf"
    await club.load(typed=typed, course="bay", date="2026-05-13")
    assert (await club.orders())[1] == "Casper Lund 49 North=Christian Dahl Søren Bak"
    assert await club.asks(typed="Casper\nChristian", course="Bay") == ["boat-is"]
    await club.load(
        typed="49 North\nChristian\n= Casper", course="Bay", boat_is="Christian=Christian Holm"
    )
    assert (await club.orders())[2] == "49 North Casper Lund=Christian Holm"
    assert str((await club.races())[2].date) == "2026-12-01"
    assert (await club.context()).results.every_boat.known_as("Christian") == []
    with refused("Row 2", "finishing order"):
        await club.load(typed="Casper 1:10:00\nSøren 1:05:00", course="Bay")


@pytest.mark.parametrize(
    "typed",
    [
        "Onsdag 20/5\n1. Alfa\n2. Bravo\nCara udgået\nDora did not finish",
        "Results:\n1 Alfa\n2 Bravo\nDNF: Cara, Dora",
        "#1 Alfa 58m10s\n2-Bravo\nret Cara\nDora (retired)",
        "Alfa, Bravo, Cara dnf, Dora dnf",
        "Results:\nAlfa\nBravo\nCara DNS\nDora dsq",
    ],
)
async def test_notes_in_a_paste_are_no_finishers(club, typed):
    await club.load(typed=typed, course="Bay")
    (race,) = await club.races()
    assert sorted(race.results) == ["Alfa", "Bravo", "Cara", "Dora"]
    assert await club.orders() == ["Alfa Bravo"]
    with refused("Row 3"):
        await club.load(typed="1. Alfa\n2. Bravo\nCara broke her mast", course="Bay")


async def test_races_that_only_the_summary_has_are_read_too(club):
    rows = ["Rank,Boat,R1,R2", "1,A,1,2", "2,B,2,1"]
    grid = "".join(f"<tr><td>{row.replace(',', '<td>')}" for row in rows)
    page = sailwave_page({"Race 2 - Class Captains Prize - 20/05": ["1,B,1,1", "2,A,2,2"]})
    await club.load(
        page.replace("</h1>", f"</h1><table class='summarytable'>{grid}</table>"), course="Bay"
    )
    assert await club.orders() == ["A B", "B A"]
