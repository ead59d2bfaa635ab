from itertools import permutations

import pytest

from bot.service.admin import boats, courses
from bot.service.members import intentions, profile
from tests.support.club import Club, doubts, refused, table, weeks
from tests.support.pages import listed


async def history(club):
    """Each boat's places, race by race."""
    races = await club.races()
    return {boat: [race.places.get(boat) for race in races] for boat in await club.boats()}


@pytest.mark.parametrize("order", list(permutations("123")))
async def test_two_fridas_in_any_order_together_or_not(club, service, data, order):
    files = [data / f"faults/namesakes-{number}.csv" for number in order]
    await (together := Club(service, 2)).load(*files)
    for file in files:
        await club.load(file)
    expected = {"Brant": [2, 1, 3], "Frida (101)": [1, None, 2], "Frida (202)": [None, 2, 1]}
    assert await history(club) == await history(together) == expected


async def test_namesakes_with_only_sail_numbers_are_parted_when_they_meet(club):
    races = ["Gull,DEN 1 / Auk,7", "Auk,7 / Gull,den2", "Gull,2 / Gull,1"]
    plan = await club.load(listed(*races[:2], columns="boat,sail"))
    assert [boat.name for boat in plan.relisted] == ["Gull"]
    await club.load(listed(*races, columns="boat,sail"))
    assert await club.orders() == [
        "Gull (DEN 1) Auk",
        "Auk Gull (den2)",
        "Gull (den2) Gull (DEN 1)",
    ]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("second-entry-*", ["Ann Oar", "Bo Keel"]),
        ("placeholder-*", ["Ann Oar", "Brant", "Cy Mast"]),
        ("blank-name.csv", ["Auk", "Brant", "Coot"]),
        ("class-as-boat.html", ["Ann Lee", "Bob Ray", "Cat Day", "Dan Poe"]),
    ],
)
async def test_who_is_in_the_faulty_files(club, data, files, names):
    for file in sorted((data / "faults").glob(files)):
        assert not doubts(await club.load(file, course="Bay"))
    assert await club.boats() == names


@pytest.mark.parametrize(
    ("second", "names"),
    [
        ("Auk,Guest,11", ["Auk"]),
        ("Sponsor,Ann,IRL 11", ["Auk"]),
        ("Auk,Ann,99", ["Auk"]),
        ("Uden navn,Ann,11", ["Auk"]),
        ("Auk,,", ["Auk"]),
        ("Auk,Dan,011", ["Auk (011)", "Auk (11)"]),
        ("Tern,Ann,12", ["Auk", "Tern"]),
        ("TBA,Dan,12", ["Auk", "Dan"]),
    ],
)
async def test_two_of_name_helm_and_sail_decide(club, second, names):
    await club.load(listed("Auk,Ann,11"))
    await club.load(listed("", second))
    assert await club.boats() == names


async def test_where_helms_are_rated_the_hull_is_nothing(club):
    await club.load(listed("Ann,1 / Bo,2", "Bo,1 / ann,2 ", columns="helm,sail"))
    assert await club.orders() == ["Ann Bo", "Bo Ann"]
    await club.load(listed("", "", "Ann,1 / Ann,2", columns="helm,sail"))
    assert await club.boats() == ["Ann (1)", "Bo", "ann (2)"]  # they finished the same race


@pytest.mark.parametrize("own_file", [False, True])
async def test_helms_are_offered_where_hulls_change_hands(club, data, own_file):
    file = data / "faults/club-boats.csv"
    if own_file:
        file = listed(
            "Red,Mira Holt,1 / Blue,Otto Vang,2 / Green,Pia Skov,3",
            "Blue,Mira Holt,2 / Green,Otto Vang,3 / Red,Pia Skov,1",
            "Green,Mira Holt,3 / Red,Otto Vang,1 / Blue,Pia Skov,2",
        )
    plan = await club.load(file, course="Bay")
    assert [(question.option, question.blocking) for question in doubts(plan)] == [("rate", False)]
    assert await club.boats() == ["Blue", "Green", "Red"]
    by_helm = ["Mira Holt Otto Vang Pia Skov"] * 3
    await courses.change(await club.context(), None, "helms", None)
    assert await club.orders() == by_helm
    await club.undo()
    assert not doubts(await club.load(file, course="Bay", rate="helms"))
    assert await club.orders() == by_helm


async def test_a_name_that_two_boats_have_is_asked_about_each_time(club):
    await club.load(listed("Frida,Ann,1 / Frida,Dan,2"))
    bare = table(("2026-05-13", "R2", "Frida Auk"))
    assert await club.asks(bare) == ["boat-is"]
    await club.load(bare, boat_is="Frida=Frida (2)")
    assert (await club.orders())[1] == "Frida (2) Auk"
    assert await club.asks(table(("2026-05-20", "R3", "Auk Frida"))) == ["boat-is"]


@pytest.mark.parametrize("typed", ["Quark", "204", "DEN 204", "den204", "christian", "Ørn"])
async def test_a_member_may_use_any_of_a_boats_names(club, typed):
    await club.load(listed(*["Quark,Christian Ørn,DEN 204 / Xenia,Casper Lund,452"] * 3))
    assert [(m.boat, m.opponent) for m in await club.odds(f"Casper {typed}")] == [
        ("Xenia", "Quark")
    ]


async def test_namesakes_on_two_courses_are_two_boats(club):
    await club.load(weeks("Frida Auk Coot"), weeks("Tern Frida Skua", course="Sound"))
    with refused("Frida (Bay)", "Frida (Sound)"):
        await boats.rename(await club.context(), "Frida", "Freja")
    await boats.rename(await club.context(), "Frida", "Freja", course="Sound")
    assert await club.orders() == ["Frida Auk Coot", "Tern Freja Skua"]
    with refused("different courses"):
        await boats.merge(await club.context(), "Freja", "Auk")


async def test_split_parts_what_was_fused_and_later_uploads_keep_it(club):
    file = listed("Gull,Ann / Auk,Bo", "Auk,Bo / Gull,Dan", columns="boat,helm")
    await club.load(file)
    with refused("cannot tell two boats apart"):
        await boats.split(await club.context(), "Auk", None)
    await boats.split(await club.context(), "Gull", "Dan")
    await club.load(file + "\nBay,2026-05-20,R3,Gull,Dan,1")
    assert await club.orders() == ["Gull (Ann) Auk", "Auk Gull (Dan)", "Gull (Dan)"]


async def test_split_takes_a_merge_apart_with_the_name_it_had(club):
    await club.load(listed("Auk,Ann,1 / Coot,Cy,3", "Tern,Bo,2 / Coot,Cy,3", "Tern,Guest,2"))
    await boats.rename(await club.context(), "Tern", "Arctic Tern")
    before = await club.orders()
    await boats.merge(await club.context(), "Arctic Tern", "Auk")
    assert await club.boats() == ["Auk", "Coot"]
    await boats.split(await club.context(), "Auk", "Arctic Tern")
    assert await club.orders() == before


async def test_iam_survives_renames_merges_splits_and_undo(club):
    async def mine():
        return [boat.name for boat in await profile.own_boats(await club.context(), 1)]

    await club.load(weeks("Kasper Bo", "Casper Bo"))
    await profile.set_own_boat(await club.context(), 1, "Kasper")
    await boats.rename(await club.context(), "Kasper", "Kaspar")
    assert await mine() == ["Kaspar"]
    await boats.merge(await club.context(), "Kaspar", "Casper")
    assert await mine() == ["Casper"]
    for expected in (["Kaspar"], ["Kasper"], []):
        await club.undo()
        assert await mine() == expected
    await club.load(weeks("Kasper Bo"))
    assert await mine() == ["Kasper"]


async def test_iam_picks_no_helm_for_a_member_who_named_a_shared_hull(club):
    rows = ["1,Auk,Ann,1,1", "1,Coot,Cy,2,2", "2,Auk,Bo,1,1", "2,Coot,Cy,2,2"]
    listing = "\n".join(["Race,Boat,Helm,Sail,Place", *rows])
    await club.load(listing, course="Bay", season=2026)
    for member, typed in enumerate(["Auk", "Bo"]):
        await profile.set_own_boat(await club.context(), member, typed)
    await courses.change(await club.context(), "Bay", "helms", None)
    context = await club.context()
    assert {boat.name for boat in await profile.own_boats(context, 0)} == {"Ann", "Bo"}
    bay = context.results.course("Bay").id
    with refused("Ann", "Bo", "iam"):
        await intentions.declare(context, 0, bay, sailing=False)
    assert (await intentions.declare(context, 1, bay, sailing=False)).name == "Bo"


async def test_likely_duplicates_are_one_list_that_never_merges_rivals(club):
    await club.load(weeks(*["Allan_Holm Birthe_Lund"] * 2))
    slips = table(("2026-06-03", "R5", "Alan_Holm Allan_Hom Birte_Lund"))
    plan = await club.load(slips)
    assert len(plan.answerable_at_once("duplicates")) == 2
    await boats.merge_duplicates(await club.context(), None)
    assert len(await club.boats()) == 3
    await club.undo()
    await club.undo()
    await club.load(slips, accept="duplicates")
    assert (await club.orders())[2].endswith("Birthe Lund")


async def test_a_boat_in_void_races_alone_is_in_nobodys_way(club):
    await club.load(weeks(*["Casper_Lund Bo"] * 3))
    await club.load(table(("2026-06-03", "R9", "Casper Bo")))
    await club.void("R9")
    assert [m.boat for m in await club.odds("Casper Bo")] == ["Casper Lund"]
    await club.load(typed="Bo\nCasper", date="2026-06-10")
    assert (await club.orders())[-1] == "Bo Casper Lund"
    await boats.rename(await club.context(), "Casper", "Casper")
    assert (await club.orders())[-1] == "Bo Casper"
