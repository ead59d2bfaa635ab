"""An erased name is gone wherever the history had it, and what is left is said."""

import random
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import pytest

from bot.service.admin import boats, erasing, undoing, upkeep
from bot.service.context import Service
from bot.text import UserError
from model.records import Entry
from storage import schema, statements
from storage.bodies import record_in
from storage.database import Database
from storage.errors import StorageError
from tests.bot.test_disk import files_limited_to, no_room
from tests.support.chat import items_of, last_message, running_chat, text_of
from tests.support.club import Club, refused, weeks
from tests.support.histories import change_something
from tests.support.pages import listed, series_page
from tests.support.web_pages import traces_of, write_pages

VERA = "Quetzal,Vera Stone,DEN 7731"
BRANT = "Brant,Bo Keel,2"
ERASE = "Erase for good"


def is_stored(name, folder):
    """Whether it is in any byte of the database or of its log."""
    files = [folder / "club.db", folder / "club.db-wal"]
    return any(name.lower().encode() in f.read_bytes().lower() for f in files if f.exists())


async def plan(club, typed, course=None):
    return await erasing.plan_erasure(await club.context(), typed, course)


async def erase(club, typed, course=None):
    return await erasing.erase(await club.context(), await plan(club, typed, course))


def ticks(erasure):
    return {
        f"{match.boat.course.name} {match.boat.name}": erasure.is_ticked(at)
        for at, match in enumerate(erasure.matches)
    }


async def test_it_goes_from_an_undone_upload_to_a_course_that_is_gone(club, tmp_path):
    await club.load(weeks("Vera_Stone Brant"))
    await club.load(weeks("Coot Vera_Stone", course="Pond"))
    await club.undo()
    await erase(club, "Vera Stone")
    assert not is_stored("Stone", tmp_path)
    await club.redo()
    assert await club.orders("Pond") == ["Coot Boat 1"]


@pytest.mark.parametrize("how", ["taken off the page", "undone"])
async def test_a_sailor_who_is_in_no_race_any_more_can_be_erased(club, tmp_path, how):
    others = {"Brant": 31, "Coot": 32, "Eider": 33}
    await club.load(series_page("Summer", {"R1 - 2026-05-06": {"Vera Stone": 30, **others}}, "Bay"))
    if how == "undone":
        await club.undo()
    else:
        await club.load(series_page("Summer", {"R1 - 2026-05-06": others}, "Bay"))
    assert "Vera Stone" not in await club.boats()
    await erase(club, "Vera Stone")
    assert not is_stored("Stone", tmp_path)
    await (club.redo if how == "undone" else club.undo)()
    assert await club.orders() == ["Boat 1 Brant Coot Eider"]


async def test_it_goes_from_an_earlier_edition_that_listed_her_otherwise(club, tmp_path):
    await club.load(listed(f"{VERA} / {BRANT}"))
    await club.load(listed("", f"Tern,Vera Stone,5 / {BRANT}"))
    await club.undo()
    await club.load(listed("", f"Tern,Ed Jib,5 / {BRANT}"))
    await erase(club, "Vera Stone")
    assert not is_stored("Stone", tmp_path)
    assert await club.orders() == ["Boat 1 Brant", "Tern Brant"]


@pytest.mark.parametrize(
    ("joint", "left"),
    [
        ("Vera Stone & Tove Marsh", "Sailor 1 & Tove Marsh"),
        ("Tove Marsh/VERA STONE", "Tove Marsh/Sailor 1"),
        ("Tove Marsh og Vera Stone (J)", "Tove Marsh og Sailor 1 (J)"),
        ("Vera & Tom Stone", "Sailor 1 & Tom Stone"),
    ],
)
@pytest.mark.parametrize("has_own_boat", [True, False])
async def test_it_goes_from_a_joint_helm_and_the_other_sailor_stays(
    club, tmp_path, joint, left, has_own_boat
):
    await club.load(listed(f"Indian,{joint},9 / {BRANT}" + f" / {VERA}" * has_own_boat))
    await erase(club, "Vera Stone")
    await club.load(listed("", f"{BRANT} / Indian,{joint},9"))
    await club.load(listed(f"Mata,{joint},44 / Coot,Cy,3", course="Pond"))
    assert not is_stored("Vera", tmp_path)
    results = (await club.context()).results
    assert results.boat("Indian").helms == results.boat("Mata").helms == [left]
    assert (await club.orders("Bay"))[1] == "Brant Indian"


async def test_what_is_ticked_and_what_is_only_listed(club, tmp_path):
    await club.load(listed(f"{VERA} / {BRANT} / Coot,Vera Stome,3 / Quetzal II,Di Boom,4"))
    await club.load(weeks("Quetzal Gull V._Stone", course="Pond"))
    await club.load(listed("Quetzal,Dan Poe,88 / Tern,Vera Stone,6", course="Sound"))
    erasure = await plan(club, "DEN 7731")
    assert ticks(erasure) == {
        "Bay Quetzal": True,
        "Pond Quetzal": True,
        "Sound Tern": True,
        "Sound Quetzal": False,
        "Bay Coot": False,
        "Bay Quetzal II": False,
        "Pond V. Stone": False,
    }
    done = await erasing.erase(await club.context(), erasure)
    assert [match.boat.name for match in done.left] == ["Quetzal", "Coot", "Quetzal II", "V. Stone"]
    assert not is_stored("Vera Stone", tmp_path)
    await club.load(listed("", "Quetzal,Dan Poe,99 / Tern,Vera Stone,6", course="Sound"))
    assert await club.orders() == [
        "Boat 1 Brant Coot Quetzal II",
        "Boat 1 Gull V. Stone",
        "Quetzal Tern",
        "Quetzal Tern",
    ]


async def test_a_slip_is_listed_even_on_a_boat_that_also_has_the_name_itself(club, tmp_path):
    await club.load(
        listed(f"{VERA} / {BRANT}", *(f"Tern,Vera {n},6 / {BRANT}" for n in ("Stone", "Stome")))
    )
    erasure = await plan(club, "Quetzal")
    assert [match.only for match in erasure.ticked] == [(), ("Vera Stone",)]
    assert [match.only for match in erasure.left] == [("Vera Stome",)]
    await erasing.erase(await club.context(), erasure.changing([2]))
    assert not is_stored("Vera", tmp_path)
    assert await club.boats() == ["Boat 1", "Brant", "Tern"]


async def test_a_plain_name_that_two_different_boats_have_ticks_neither(club):
    await club.load(weeks("Frida Gull", course="Pond"))
    await club.load(listed("Frida,Ann Oar,1 / Coot,Cy,3"))
    await club.load(listed("Frida,Dan Poe,2 / Tern,Ed,6", course="Sound"))
    erasure = await plan(club, "Frida", "Pond")
    assert ticks(erasure) == {"Pond Frida": True, "Bay Frida": False, "Sound Frida": False}
    with refused("Frida (Bay)", "Frida (Sound)"):
        await plan(club, "Frida")


async def test_two_sailors_of_one_name_who_have_met_are_not_taken_for_one(club):
    await club.load(listed("Jo Ek,1 / Jo Ek,2 / Al,3", columns="helm,sail"))
    with refused("Jo Ek (1)", "Jo Ek (2)"):
        await plan(club, "Jo Ek")
    await erase(club, "Jo Ek (1)")
    await club.load(listed("", "Jo Ek,2 / Jo Ek,1 / Al,3", columns="helm,sail"))
    assert await club.orders() == ["Boat 1 Jo Ek Al", "Jo Ek Boat 1 Al"]


async def test_a_name_that_could_be_either_of_two_boats_does_not_join_the_one_that_is_left(club):
    await club.load(
        listed("Frida,Ann Oar,1 / Frida,Dan Poe,2", "Frida,, / Coot,Cy,3"), boat_is=["Frida=new"]
    )
    assert len(await club.boats()) == 4
    erasure = await plan(club, "Ann Oar")
    ticked = [at for at in range(1, len(erasure.matches)) if erasure.is_ticked(at)]
    await erasing.erase(await club.context(), erasure.changing(ticked))
    assert await club.orders() == ["Boat 1 Frida (2)", "Frida Coot"]


async def test_a_guest_helm_keeps_his_name_on_his_own_boat(club):
    await club.load(listed(f"{VERA} / {BRANT}", "Quetzal,Bo Keel,DEN 7731 / Coot,Cy,3"))
    await erase(club, "Vera Stone")
    await club.load(listed("Tern,Bo Keel,6 / Gull,Flo,7", course="Pond"))
    results = (await club.context()).results
    assert results.boat("Brant").helms == results.boat("Tern").helms == ["Bo Keel"]


async def test_a_sailor_of_two_boats_goes_from_both_and_they_keep_their_names(club, tmp_path):
    await club.load(listed(f"{VERA} / {BRANT}"))
    await club.load(listed("Tern,Vera Stone,6 / Gull,Flo,7", course="Pond"))
    await boats.nickname(await club.context(), "Gull", "Vera Stone & Flo")
    done = await erase(club, "Vera Stone")
    assert (done.boats, done.sailors) == ([], ["Sailor 1"])
    assert not is_stored("Stone", tmp_path)
    assert await club.orders() == ["Quetzal Brant", "Tern Gull"]


async def test_later_uploads_stay_erased_on_a_new_course(club, tmp_path):
    await club.load(weeks("Vera_Stone Brant"))
    await erase(club, "Vera Stone")
    await club.load(weeks("Coot VERA_STONE", course="Pond"))
    await club.load(listed("Vera Stone,5 / Al,3", course="Laser", columns="helm,sail"))
    await club.load(listed("Tern,Vera Stone,6 / Gull,Flo,7", course="Sound"))
    assert await club.orders() == ["Boat 1 Brant", "Boat 1 Al", "Coot Boat 1", "Tern Gull"]
    assert not is_stored("Stone", tmp_path)


@pytest.mark.parametrize("erased", ["René Åberg", "Rene Aberg"])
@pytest.mark.parametrize("guest_on", ["", " / Coot,{},3"])  # with two boats, only her name goes
async def test_later_uploads_stay_erased_with_other_accents(club, tmp_path, erased, guest_on):
    await club.load(listed(f"Quetzal,{erased},1 / {BRANT}{guest_on.format(erased)}"))
    await erase(club, erased)
    later = "Tern,Rene Aaberg,6 / Gull,RENÈ ÅBERG,7 / Skua,Al Oar og René Åberg,8 / Teal,René Ås,9"
    await club.load(listed(later, course="Sound"))
    assert not is_stored("berg", tmp_path)
    assert "Al Oar og Sailor 1" in await club.export()
    assert "René Ås" in await club.export()


@pytest.mark.parametrize("file", ["rene_aberg.csv", "Rene Aaberg.csv"])
def test_it_goes_from_a_files_name_that_has_no_accents(run, tmp_path, file):
    load(run, listed(f"Quetzal,René Åberg,1 / {BRANT}"), file)
    assert is_stored(file, tmp_path)
    run("boats", "erase", "René Åberg", "--yes")
    assert not is_stored("berg", tmp_path)


@pytest.mark.parametrize("joint", ["Al Oar - {}", "{} med Al Oar", "Al Oar with {}"])
async def test_it_goes_from_a_joint_helm_with_a_dash_or_a_word(club, tmp_path, joint):
    helm = joint.format("Vera Stone")
    await club.load(listed(f"{VERA} / Tern,{helm},6"))
    await erase(club, "Vera Stone")
    await club.load(listed(f"Gull,{helm},7 / {BRANT}", course="Sound"))
    assert not is_stored("Stone", tmp_path)
    assert joint.format("Sailor 1") in await club.export()


async def test_a_name_without_its_middle_name_is_listed_as_near(club):
    await club.load(listed("Quetzal,Vera May Stone,1 / Tern,Vera Stone,6 / Gull,Vera Oar,7"))
    assert ticks(await plan(club, "Quetzal")) == {"Bay Quetzal": True, "Bay Tern": False}


async def test_erasing_an_erased_boat_again_finds_what_was_left(club, tmp_path):
    await club.load(weeks("Vera_Stone Brant"))
    await club.load(weeks("Coot Vera_Stone", course="Pond"))
    await erasing.erase(await club.context(), (await plan(club, "Vera", "Bay")).changing([1]))
    assert is_stored("Stone", tmp_path)
    await erase(club, "Boat 1")
    assert not is_stored("Stone", tmp_path)
    assert await club.orders() == ["Boat 1 Brant", "Coot Boat 1"]


async def test_the_menu_changes_the_ticks_and_the_reply_names_what_is_left(service, tmp_path):
    async with running_chat(service) as chat:
        server = await chat.server()
        race = {"R1 - 2026-05-06": {"Vera Stone": 30, "Vera Stome": 31, "Vera Stones": 32}}
        await server.club.load(series_page("Vera Stone Cup", race, "Bay"))
        asked = await server.run("boats erase", boat="Vera Stone")
        assert "☐ 2. Bay: Vera Stome\n☐ 3. Bay: Vera Stones" in text_of(asked)
        await chat.restart()
        menu = items_of(asked)[0]["custom_id"]
        asked = last_message(await server.admin.select(asked, ["1"], custom_id=menu))
        assert "☑ 2. Bay: Vera Stome\n☐ 3." in text_of(asked)
        reply = text_of(await server.press(asked, ERASE))
        assert "left as they were:\nBay: Vera Stones\n" in reply
        assert "also part of Vera Stone Cup" in reply
        assert await server.club.orders() == ["Boat 1 Boat 2 Vera Stones"]
        assert not is_stored("Stome", tmp_path)


async def test_a_later_upload_in_discord_leaves_no_trace_of_its_preview(service, tmp_path):
    async with running_chat(service) as chat:
        server = await chat.server()
        await server.upload(weeks("Vera_Stone Brant"))
        asked = await server.run("boats erase", boat="Vera Stone")
        await server.upload(weeks("Coot Vera_Stone", course="Pond"), course="Pond")
        again = await server.press(asked, ERASE)
        assert "☑ 2. Pond: Vera Stone" in text_of(again)
        await server.press(again, ERASE)
        await server.upload(weeks("Vera_Stone Brant", "Brant Vera_Stone"))
        assert len(await server.club.races()) == 3
        assert not is_stored("Stone", tmp_path)


def load(run, text, name="results.csv"):
    Path(name).write_text(text)
    run("import", name, "--yes")


def test_the_terminal_takes_the_ticked_ones_or_changes_ticks_by_number(run, tmp_path):
    load(run, weeks("Vera_Stone Vera_Stome Tove_Marsh Tove_Marsch"), "vera_stone.csv")
    reply = run("boats", "erase", "Vera Stone", "--yes")
    assert "left as they were:\nBay: Vera Stome" in reply
    assert not is_stored("stone", tmp_path)
    run("boats", "erase", "Tove Marsh", typed="2\nn\n", fails=True)
    assert is_stored("Marsh", tmp_path)
    assert "left as" not in run("boats", "erase", "Tove Marsh", typed="2\ny\n")
    assert not is_stored("Tove", tmp_path)


def test_restore_erases_again_what_was_erased_since_the_backup(run, tmp_path):
    load(run, listed(f"{VERA} / {BRANT} / Indian,Vera Stone & Tove Marsh,9 / Quetzal,Dan Poe,8"))
    run("boats", "rename", "DEN 7731", "Zephyr")
    run("backup", "saved.db")
    assert "erased" not in run("restore", "saved.db")
    run("boats", "erase", "Zephyr", "--yes")
    erased = run("export")
    assert "erased again." in run("restore", "saved.db")
    assert not any(is_stored(name, tmp_path) for name in ("Stone", "Zephyr", "DEN 7731"))
    assert run("export") == erased
    load(run, listed("Tern,Vera Stone,6 / Gull,Flo,7", course="Pond"))
    assert not is_stored("Stone", tmp_path)


def test_restore_keeps_erased_a_name_that_the_backup_never_had(run, tmp_path):
    load(run, listed(f"{BRANT} / Coot,Cy,3"))
    run("backup", "saved.db")
    load(run, later := listed("", f"{VERA} / {BRANT}"))
    run("boats", "erase", "Vera Stone", "--yes")
    run("restore", "saved.db")
    load(run, later)
    assert "Boat 1" in run("export")
    assert not is_stored("Stone", tmp_path)


def test_restoring_a_newer_backup_over_an_older_database_brings_no_name_back(run, tmp_path):
    load(run, listed(f"Indian,Vera Stone & Tove Marsh,9 / {BRANT}"))
    run("boats", "erase", "Vera Stone", "--yes")
    run("backup", "older.db")
    run("boats", "erase", "Indian", "--yes")
    run("backup", "newer.db")
    (tmp_path / "club.db").unlink()
    run("restore", "older.db")
    run("restore", "newer.db")
    assert not is_stored("Marsh", tmp_path)


async def test_a_sailor_who_was_erased_by_release_0_3_stays_erased(club, tmp_path, clock):
    """It kept no `erased_sailors`, and gave her the neutral name of her boat on other boats."""
    await club.load(listed(f"{VERA} / {BRANT}", f"Tern,Vera Stone,6 / {BRANT}"))
    upkeep.back_up(tmp_path / "club.db", tmp_path / "saved.db")
    await erase(club, "Quetzal")
    async with club.service.database.write() as sql:
        for body in await statements.ever_stated(sql, 1, [Entry]):
            entry = record_in(body.replace("Sailor 1", "Boat 1"))
            await statements.rewrite(sql, 1, {body: replace(entry, erased_sailors=None)})
    (tmp_path / "old").mkdir()
    upkeep.back_up(tmp_path / "club.db", tmp_path / "old/club.db")
    await upkeep.restore(tmp_path / "saved.db", tmp_path / "old/club.db", clock())
    async with Database.open(tmp_path / "old/club.db") as database:
        restored = Club(Service(database, clock))
        await restored.load(listed("Mata,Vera Stone & Tove Marsh,44 / Coot,Cy,3", course="Pond"))
        assert await restored.orders("Bay") == ["Boat 1 Brant", "Tern Brant"]
    assert not is_stored("Stone", tmp_path / "old")


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"rubbish" * 100)])
def test_restore_says_so_if_it_cannot_tell_what_was_erased(run, tmp_path, lose):
    load(run, weeks("Vera_Stone Brant"))
    run("backup", "saved.db")
    lose(tmp_path / "club.db")
    assert "may be back" in run("restore", "saved.db")
    assert "Vera Stone" in run("export")


async def test_a_disk_too_full_to_save_erases_nothing(club, service):
    await club.load(weeks("Vera_Stone Brant"))
    async with no_room(service.database):
        with pytest.raises(StorageError):
            await erase(club, "Vera Stone")
    assert await Club(Service(service.database)).orders() == ["Vera Stone Brant"]


async def test_a_disk_with_room_to_save_but_not_to_tidy_says_that_it_saved(service, tmp_path):
    async with running_chat(service) as chat:
        server = await chat.server()
        await server.club.load(weeks("Vera_Stone Brant"))
        async with service.database.write() as sql:
            await sql.execute("CREATE TABLE ballast AS SELECT zeroblob(900000)")
        await service.database.empty_log()
        asked = await server.run("boats erase", boat="Vera Stone")
        async with files_limited_to(500_000):
            reply = text_of(await server.press(asked, ERASE))
        assert "The erasure is saved, but" in reply
        assert await server.club.orders() == ["Boat 1 Brant"]
        assert "still in unused parts" in text_of(await server.run("setup"))
        await chat.bot.rounds.keep_house()
        assert not is_stored("Stone", tmp_path)
        assert "still in unused parts" not in text_of(await server.run("setup"))


async def test_a_program_that_is_reading_the_old_pages_leaves_it_unfinished(tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "BUSY_SECONDS", 0.05)
    async with Database.open(tmp_path / "club.db") as database:
        club = Club(Service(database))
        await club.load(weeks("Vera_Stone Brant"))
        with closing(sqlite3.connect(database.path, isolation_level=None)) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM bodies").fetchall()
            assert not (await erase(club, "Vera Stone")).is_finished
        await upkeep.DailyUpkeep(club.service).run()
        assert not is_stored("Stone", tmp_path)


async def change_some(club, dice, times):
    for _ in range(times):
        with suppress(UserError):
            await change_something(club, dice)


async def flip_some(club, dice, times):
    for _ in range(times):
        change = dice.choice(await undoing.history(await club.context()))
        with suppress(UserError):
            await (club.redo if change.undone else club.undo)(change.id)


async def erase_every_match(club, name):
    """As an admin would who ticks everything, and picks a boat when asked which."""
    try:
        erasure = await plan(club, name)
    except UserError as question:
        boat = question.text.values["fitting"][0]
        erasure = await erasing.plan_again(await club.context(), erasing.Wanted(boat.lead.id))
    unticked = (at for at in range(len(erasure.matches)) if not erasure.is_ticked(at))
    await erasing.erase(await club.context(), erasure.changing(unticked))


async def finishes(club):
    """Each race's order and codes, with each boat known by its entries and not by its name."""
    return {
        race.id: {
            frozenset(course.boats[boat].entry_ids): (race.places.get(boat), line.code)
            for boat, line in race.results.items()
        }
        for course in (await club.context()).results.courses.values()
        for race in course.races
    }


@pytest.mark.parametrize("seed", range(6))
async def test_after_a_random_history_the_name_is_in_no_byte(club, tmp_path, seed):
    dice = random.Random(seed)
    await change_some(club, dice, 18)
    await flip_some(club, dice, 4)
    names = ["Ann Oar", "Bo Keel", "Cy Mast", "Di Boom", "Frida", "Skua", "Tern"]
    name = dice.choice([each for each in names if is_stored(each, tmp_path)])
    before = await finishes(club)
    await erase_every_match(club, name)
    assert await finishes(club) == before
    for _ in range(8):
        assert not is_stored(name, tmp_path)
        assert name not in await club.export()
        await flip_some(club, dice, 1)
    if seed < 2:  # writing the pages takes longer than all the rest
        await write_pages(club, tmp_path / "site")
        assert not traces_of(name, tmp_path / "site")
