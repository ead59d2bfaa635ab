"""Which series a course has, and their tables. Expected points are worked by hand."""

import json

import pytest

from bot.service.admin import boats
from bot.service.series.wins import wins
from tests.support.club import Club, refused, weeks
from tests.support.samples import class_payload
from tests.support.series import as_json, names, reply, series_page, set_series, standings, table

JUNE = "2026-06-03"
MAY = ["2026-05-06", "2026-05-13", "2026-05-20"]
SPRING = series_page(
    "Spring Series",
    MAY,
    [
        "1,Auk,1,1.0,(2.0),1.0,4,2",
        "2,Brant,2,2.0,1.0,(9.0 DNC),12,3",
        "3,Coot,3,(3.0),3.0,2.0,8,5",
    ],
    discards=1,
)
CLASSES = """course,date,race,boat,class,corrected_seconds,status
Bay,2026-05-06,R1,A,Big,3000,
Bay,2026-05-06,R1,B,Big,3200,
Bay,2026-05-06,R1,C,Small,3100,
Bay,2026-05-06,R1,D,Small,3300,
Bay,2026-05-13,R2,A,Big,3100,
Bay,2026-05-13,R2,B,Big,,DNF
Bay,2026-05-13,R2,C,Small,3000,
Bay,2026-05-13,R2,D,Small,3200,
"""


def payload(name, races, **more):
    """With no points, so that they are worked out."""
    return json.dumps(class_payload(name, races) | more).replace('"Points": "1.0", ', "")


async def test_races_in_no_series_are_scored_under_appendix_a(club):
    await club.load(weeks("A B=C D:DNF", "B A", "C A B"))
    assert await table(club) == "1 A 5, 2 B 6.5, 3 C 8.5, 4 D 15"
    await set_series(club, discards="3", non_finishers="starters")
    assert await table(club) == "1 A 3, 2 C 3.5, 3 B 3.5, 4 D 10"
    assert await table(club, date="2026-05-13") == "1 A 3, 2 B 3.5, 3 C 7.5, 4 D 10"


async def test_a_broken_tie_says_how(club):
    await club.load(weeks("A B C", "C B A"))
    assert await table(club) == "1 C 4, 2 A 4, 3 B 4"
    assert (
        "1 C · 4\n   wins the tie on the last race, R2\n"
        "2 A · 4\n   wins the tie with more 1-point races, 1 to 0\n3 B · 4"
    ) in await reply(club)


async def test_published_points_and_discards_stand_on_an_earlier_day_too(club):
    await club.load(SPRING)
    assert await table(club) == "1 Auk 2, 2 Brant 3, 3 Coot 5"
    assert await table(club, date=MAY[1]) == "1 Brant 3, 2 Auk 3, 3 Coot 6"


async def test_an_edit_or_a_void_race_moves_a_published_table(club):
    await club.load(SPRING)
    await club.edit("R1", "Auk", place=3)
    assert await table(club) == "1 Brant 2, 2 Auk 3, 3 Coot 4"
    await club.undo()
    await club.void("R1")
    assert await table(club) == "1 Auk 3, 2 Coot 5, 3 Brant 10"


async def test_an_admins_points_count_in_a_race_that_is_in_no_series(club):
    await club.load(weeks("A B C", "A B C"))
    await club.edit("R2", "C", code="RDG", points=0.5)
    assert await table(club) == "1 A 2, 2 C 3.5, 3 B 4"


async def test_ranks_that_the_scores_do_not_give_stand_but_make_nothing_certain(club):
    rows = ["1,Brant,2,2.0,2.0,1.0,6,6", "2,Auk,1,1.0,1.0,2.0,7,7", "DNQ,Coot,3,3.0,3.0,3.0,9,9"]
    await club.load(series_page("Weighted Cup", MAY, rows))
    assert await table(club) == "1 Brant 6, 2 Auk 7, 3 Coot 9"
    assert "\n– Coot · 9" in await reply(club)
    assert await table(club, date=MAY[1]) == "1 Auk 2, 2 Brant 4, 3 Coot 6"
    await set_series(club, races=4, discards="none")
    assert not any(line["cannot_win"] for line in await as_json(club))
    await set_series(club, races=3)
    assert [line["title"] for line in await as_json(club)] == [1, 0, 0]


async def test_a_boat_that_the_club_ranks_twice_keeps_both_lines(club, clock):
    clock.set("2026-05-20 22:00")
    rows = [
        "1,Auk,1,1.0,1.0,4.0 DNC,6,6",
        "2,Brant,2,2.0,2.0,2.0,6,6",
        "3,Auk II,7,4.0 DNC,4.0 DNC,1.0,9,9",
    ]
    await club.load(series_page("Spring Series", MAY, rows))
    await boats.merge(await club.context(), "Auk II", "Auk")
    assert await table(club) == "1 Auk 6, 2 Brant 6, 3 Auk (7) 9"
    await set_series(club, races=5)
    assert sum(line["title"] for line in await as_json(club)) == pytest.approx(1)


async def test_a_boat_that_a_file_with_points_leaves_out_of_a_race_did_not_come(club):
    rows = ["2026-05-06,A,1,1", "2026-05-06,B,2,2", "2026-05-13,B,1,1", "2026-05-13,C,2,2"]
    await club.load("\n".join(["date,boat,place,points", *rows]), course="Bay")
    assert await table(club) == "1 B 3, 2 A 5, 3 C 6"


async def test_a_file_with_classes_has_a_table_for_each(club, clock):
    clock.set("2026-05-20 22:00")
    await club.load(CLASSES)
    assert await names(club) == ["Bay", "Big", "Small"]
    assert await table(club) == "1 C 3, 2 A 3, 3 D 7, 4 B 8"
    assert await table(club, "big") == "1 A 2, 2 B 5"
    assert await table(club, "small") == "1 C 2, 2 D 4"
    assert wins(await club.races(), "C") == (1, {"Small": 2})
    assert (await set_series(club, "big", races=6)).name == "Bay"
    assert (await standings(club, "small")).races_left == 4


async def test_points_by_class_are_not_the_combined_courses(club):
    points = ["points", "1", "2", "1", "2", "1", "7", "1", "2"]
    await club.load("\n".join(map(",".join, zip(CLASSES.split(), points, strict=True))))
    assert await table(club) == "1 C 3, 2 A 3, 3 D 7, 4 B 8"
    assert await table(club, "big") == "1 A 2, 2 B 9"


async def test_a_combined_course_takes_its_rules_from_its_classes(club, clock, service):
    clock.set("2026-05-13 22:00")
    big = {MAY[0]: {"A": 3000, "B": 3200}, MAY[1]: {"A": 3100, "B": "DNF"}, MAY[2]: {}, JUNE: {}}
    small = {MAY[0]: {"C": 3100, "D": 3300}, MAY[1]: {"C": 3000, "D": 3200}, MAY[2]: {}, JUNE: {}}
    await club.load(payload("Big", big, Discards="2;"), course="Bay")
    assert await names(club) == ["Big"]
    await club.load(payload("Small", small, Discards="2;"), course="Bay")
    assert await names(club) == ["Bay", "Big", "Small"]
    assert await table(club) == "1 C 1, 2 A 1, 3 D 3, 4 B 3"
    combined = await standings(club)
    assert (combined.races_left, combined.assumed) == (2, [])

    copy = Club(service, 2)
    await copy.load(await club.export())
    for name in ("Bay", "Big", "Small"):
        assert await table(copy, name) == await table(club, name)


async def test_a_typed_race_joins_the_only_class(club):
    await club.load(payload("Big", {MAY[0]: {"Auk": 3000, "Brant": 3200}}), course="Bay")
    await club.load(typed="Brant\nAuk", date=MAY[1])
    assert await names(club) == ["Big"]
    assert await table(club) == "1 Brant 3, 2 Auk 3"


async def test_the_first_clubs_classes_have_their_published_ranks(club, data):
    published = {}
    for file in sorted((data / "club/manage2sail").iterdir()):
        await club.load(file, course=file.stem[:-2])
        content = json.loads(file.read_text("utf-8"))
        published[content["RegattaName"]] = [e["Rank"] for e in content["EntryResults"]]
    for name, ranks in published.items():
        found = await standings(club, name)
        assert [line.rank for line in found.lines] == sorted(map(int, ranks))
        assert (found.table.discards, found.assumed) == (5, ["discards"])


async def test_an_export_keeps_the_tables_of_series_that_share_races(club, service, data):
    for page in sorted((data / "seasons/lunenburg").glob("2023_j*")):
        await club.load(page, season=2023)
    copy = Club(service, 2)
    await copy.load(await club.export())

    def tables(lines):
        return sorted((x["course"], x["series"], x["rank"], x["boat"], x["net"]) for x in lines)

    assert tables(await as_json(copy)) == tables(await as_json(club))


async def test_the_series_of_the_latest_race_is_the_one_that_is_running(club):
    await club.load(SPRING)
    rows = ["1,Coot,3,1.0,1,1", "2,Auk,1,2.0,2,2"]
    await club.load(series_page("2026 Summer Series / Lough", ["2026-06-03"], rows))
    assert (await standings(club)).name == "2026 Summer Series / Lough"
    assert (await standings(club, date="2026-05-30")).name == "Spring Series"
    assert (await standings(club, "spr")).name == "Spring Series"
    assert len(await as_json(club)) == 5
    with refused("Autumn", "Spring Series"):
        await table(club, "Autumn")
    with refused("no results"):
        await table(club, date="2026-04-01")
    await club.load(weeks("Auk Coot", start="2025-05-07"))
    assert await table(club, "Bay") == "1 Auk 1, 2 Coot 2"  # only last season has it


async def test_a_winter_series_runs_through_new_year(club):
    await club.load(weeks("A B", "A B", "B A", start="2025-12-24"), season_start=7)
    assert await table(club) == "1 A 4, 2 B 5"
    assert "2025/26" in await reply(club)
    assert await table(club, date="2025-12-31") == "1 A 2, 2 B 4"


@pytest.mark.parametrize(
    ("columns", "second_race", "nets"),
    [
        ("place", ["A,,1", "B,RDG,2", "C,,3", "D,,4"], [2, 4, 6, 8]),
        ("place", ["A,,1", "B,RDG,", "C,,3", "D,,4"], [2, 4, 6, 8]),
        ("corrected_seconds", ["A,,3000", "B,RDG,3100", "C,,3200", "D,,3300"], [2, 4, 6, 8]),
        ("place", ["A,,1", "B,RDG,2", "C,,2", "D,,3"], [2, 4, 5, 7]),  # it never finished
        ("place", ["A,,1", "B,DSQ,2", "C,,3", "D,,4"], [2, 7, 5, 7]),  # A6.1 moves them up
    ],
)
async def test_redress_moves_no_other_boat(club, columns, second_race, nets):
    await club.load(weeks("A B C D"))
    rows = [f"Bay,2026-05-13,R2,{row}" for row in second_race]
    await club.load("\n".join([f"course,date,race,boat,status,{columns}", *rows]))
    found = await standings(club)
    assert [found.line_of(boat).net for boat in "ABCD"] == nets


async def test_redress_with_no_points_is_the_average_and_moves_nobody(club):
    await club.load(weeks("B A C", "A C B", "A B C"))
    await club.edit("R2", "C", code="RDG")
    found = await standings(club)
    assert found.line_of("C").scores[1] == (3, "RDG", False)
    assert (found.line_of("A").net, found.line_of("B").net) == (4, 6)
