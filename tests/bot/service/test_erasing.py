"""`boats erase`: the names go from every byte, and the results stay."""

import pytest

from bot.service.admin import boats, erasing
from bot.service.members import profile
from tests.support.club import weeks
from tests.support.histories import as_seen, tables_of
from tests.support.pages import listed
from tests.support.series import set_series

QUILL = "Quetzal,Nora Quill,DEN 7731"
RACES = [
    f"{QUILL} / Brant,Bo Keel,2",
    f"Brant,Bo Keel,2 / {QUILL}",
    "Brant,Nora Quill,2 / Coot,Cy,3",
]
NAMES = ["quetzal", "quill", "7731", "zephyr", "norrie", "xavier"]


async def erase(club, typed):
    context = await club.context()
    await erasing.erase(context, await erasing.plan_erasure(context, typed))


def names_on_disk(tmp_path):
    """Digests hold digits by chance, so the sail number is looked for with its nation."""
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("club.db*") if file.is_file())
    return [name for name in NAMES if name.replace("77", "den 77").encode() in stored.lower()]


@pytest.fixture
async def sailed(club):
    await club.load(listed(*RACES))
    await club.load(listed("", "", "", "Quetzal,Xavier Guest,DEN 7731 / Coot,Cy,3"))
    await club.undo()
    await boats.rename(await club.context(), "Quetzal", "Zephyr")
    await boats.nickname(await club.context(), "Zephyr", "Norrie")
    await club.edit("R1", "Zephyr", code="DSQ")
    await club.void("R2")
    await set_series(club, discards="2")
    await profile.set_own_boat(await club.context(), 1, "Zephyr")


async def test_no_byte_holds_the_names_and_every_table_is_as_before(club, sailed, tmp_path):
    before = await tables_of(club)
    assert names_on_disk(tmp_path) == NAMES
    await erase(club, "Zephyr")
    assert names_on_disk(tmp_path) == []
    renamed = {key: [x.replace("Zephyr", "Boat 1") for x in lines] for key, lines in before.items()}
    assert await tables_of(club) == renamed
    assert await club.orders() == ["Brant", "Brant Coot"]
    assert [boat.name for boat in await profile.own_boats(await club.context(), 1)] == ["Boat 1"]


async def test_it_holds_for_later_uploads_and_through_undo_and_redo(club, sailed, tmp_path):
    await erase(club, "Zephyr")
    await club.redo()
    assert not (await club.preview(listed(*RACES), edits="keep")).new_boats
    await club.load(weeks("Quetzal Coot", start="2026-06-03"), race_is="new")
    await club.load(listed("Quetzal,Nora Quill,99 / Coot,Cy,3").replace("05-06,R1", "06-10,R9"))
    assert (await club.orders())[2:] == ["Boat 1 Coot"] * 3
    for number in (1, 3):
        await club.undo(number)
    await club.load(listed(*RACES), edits="keep")
    assert await club.boats() == ["Boat 1", "Brant", "Coot"]
    assert names_on_disk(tmp_path) == []


async def test_a_namesake_and_the_hulls_next_helm_keep_their_names(club):
    await club.load(listed("Frida,Ann Oar,1 / Frida,Dan Poe,2"))
    await club.load(listed("Eve Jib,5 / Gus Rig,6", course="Pond", columns="helm,sail"))
    await erase(club, "Ann Oar")
    await erase(club, "Eve Jib")
    await club.load(listed("", "Frida,Dan Poe,2 / Frida,Ann Oar,1"))
    await club.load(listed("", "Hal Tack,5 / Eve Jib,6", course="Pond", columns="helm,sail"))
    assert await club.orders("Bay") == ["Boat 1 Frida", "Frida Boat 1"]
    assert await club.orders("Pond") == ["Boat 2 Gus Rig", "Hal Tack Boat 2"]
    assert "Oar" not in str(await as_seen(club))


async def test_a_name_that_an_admin_gave_or_types_is_erased_too(club, sailed, tmp_path):
    await erase(club, "Zephyr")
    await club.load("date,boat,place\n2026-06-03,Zephyr,1\n2026-06-03,Coot,2", course="Bay")
    await club.edit("R3", "Quetzal", place=1)
    assert (await club.orders())[-2:] == ["Boat 1 Brant Coot", "Boat 1 Coot"]
    assert names_on_disk(tmp_path) == []


async def test_the_same_boat_goes_from_other_courses_and_from_later_ones(club, tmp_path):
    await club.load(listed(f"{QUILL} / Brant,Bo Keel,2"))
    await club.load(listed(f"Coot,Cy,3 / {QUILL} / Eider,Di,4", course="Offshore"))
    context = await club.context()
    await erasing.erase(context, await erasing.plan_erasure(context, "Quetzal", "Bay"))
    await club.load(listed(f"Fulmar,Ed,5 / Gull,Flo,6 / {QUILL}", course="Pond"))
    assert await club.orders("Offshore") == ["Coot Boat 1 Eider"]
    assert await club.orders("Pond") == ["Fulmar Gull Boat 1"]
    assert names_on_disk(tmp_path) == []


async def test_a_namesake_on_another_course_keeps_its_name(club):
    await club.load(listed(f"{QUILL} / Brant,Bo Keel,2"))
    await club.load(listed("Coot,Cy,3 / Quetzal,Dan Poe,88", course="Offshore"))
    await erase(club, "Nora Quill")
    assert await club.orders("Offshore") == ["Coot Quetzal"]
