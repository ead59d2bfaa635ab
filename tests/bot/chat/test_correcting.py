from tests.bot.chat.test_admins import choose
from tests.bot.service.test_corrections import fetch
from tests.support.chat import labels_of, text_of
from tests.support.club import table, weeks
from tests.support.pages import listed, series_page

FLEET = "Anna Viggo Bo Carl Dea"


async def paste(server, text, **options):
    form = await server.admin.slash(server.channel, "results paste", **options)
    return (await server.admin.submit_modal(form, {"text": text})).response


async def test_a_results_officers_bad_week(chat, server, clock):
    await server.upload(table(("2026-06-10", "R2", FLEET), course="Long Course"))

    clock.set("2026-06-18 07:30")  # Wednesday's order is typed in on Thursday, as Thursday's
    preview = await paste(server, "Viggo\nAnna\nBo\nDea")
    assert "Which day" in text_of(preview)
    await server.press(await choose(server, preview, "18 Jun 2026"), "Save")

    official = table(("2026-06-17", "R3", "Viggo Anna Bo Dea Carl"), course="Long Course")
    preview = await server.preview(official)
    assert "may be one that I already have" in text_of(preview)
    await server.press(await choose(server, preview, "The same: count it once"), "Save")

    preview = await paste(server, "Viggo DSQ", date="2026-06-17")  # the protest
    assert "\nViggo no. 1 → DSQ" in text_of(preview)
    await server.press(preview, "Save")

    preview = await server.preview(official.replace("Long Course", "Long Coarse"))
    preview = await choose(server, preview, "Yes, it is Long Course")
    assert "An admin has corrected" in text_of(preview)
    await server.press(await choose(server, preview, "Keep the corrections"), "Save")

    await server.upload(table(("2026-06-10", "R2", "Dea Carl Bo Viggo Anna"), course="Long Course"))
    clock.set("2026-06-24 21:00")
    await fetch(server.club, table(("2026-06-24", "R4", FLEET), course="Long Course"))
    asked = await server.run("results undo")
    assert "Anna no. 5 → no. 1" in text_of(asked)
    await chat.restart()
    assert "Undone" in text_of(await server.press(asked, "Take it back"))

    assert [(race.label, race.date.day) for race in await server.club.races()] == [
        ("R2", 10),
        ("R3", 17),
        ("R4", 24),
    ]
    assert await server.club.orders() == [FLEET, "Anna Bo Dea Carl", FLEET]


async def test_undo_asks_again_if_the_results_have_changed_and_redo_follows(server):
    await server.upload(weeks("A B"))
    asked = await server.run("results undo")
    assert "This removes 1 race" in text_of(asked)
    await server.upload(weeks("X Y", course="Sound"))
    asked = await server.press(asked, "Take it back")
    assert "have changed since" in text_of(asked)
    await server.press(asked, "Take it back")
    assert await server.club.orders() == ["X Y"]
    (offer,) = await server.admin.autocomplete(server.channel, "results redo", "change", "")
    assert "Brought back" in text_of(await server.run("results redo", change=offer["name"]))
    assert "Nothing was" in text_of(await server.press(await server.run("results undo"), "Cancel"))
    assert await server.club.orders() == ["A B", "X Y"]


async def test_edit_lists_what_moved(server):
    await server.upload(weeks(FLEET))
    reply = text_of(await server.run("results edit", race="R1", boat="carl", code="DSQ"))
    assert "\nDea no. 5 → no. 4\nCarl no. 4 → DSQ" in reply


async def test_a_preview_that_removes_results_says_so_first(server):
    race = {"Auk": 50, "Brant": 51, "Coot": 52}
    await server.upload(series_page("May 2026", {"R1": race}), course="Bay")
    del race["Brant"]
    preview = await server.preview(series_page("May 2026", {"R1": race}))
    assert text_of(preview).startswith(
        "Check before saving\nThis removes 1 result from 1 race.\nBrant: "
    )


async def test_boats_and_courses(chat, server):
    await server.upload(listed("Quark,Allan Holm,DEN 204 / Xenia,Bo,7", "Qvark,, / Xenia,Guest,7"))
    await server.upload(listed("", "", "Xennia,, / Quark,,"))
    shown = await server.run("boats list")
    assert "Quark · Allan Holm, DEN 204" in text_of(shown)
    assert labels_of(shown) == ["Merge the boats listed twice"]
    await chat.restart()
    assert "Merged 1 boat" in text_of(await server.press(shown, "Merge the boats listed twice"))
    (offer,) = await server.member.autocomplete(server.channel, "boat", "boat", "204")
    assert (offer["name"], offer["value"]) == ("Quark · DEN 204", "Quark")
    assert "Quark" in await server.ask("boat", boat=offer["name"])
    await server.run("boats merge", boat="Qvark", into="204")
    assert "two boats" in text_of(await server.run("boats split", boat="Quark", other="Qvark"))
    await server.run("courses rename", course="Bay", name="Sound")
    reply = await server.run("courses set", rate="helms", season_start="oktober")
    assert text_of(reply) == "Sound: the odds follow the helms, and a season starts in October."
    assert "Allan Holm" in await server.club.boats()


async def test_erasing_asks_first_and_its_button_outlives_a_restart(chat, server):
    await server.upload(listed("Quark,Allan Holm,DEN 204 / Xenia,Bo,7"))
    asked = await server.run("boats erase", boat="Allan")
    assert "Quark · Allan Holm · DEN 204" in text_of(asked)
    assert "Nothing was erased" in text_of(await server.press(asked, "Cancel"))
    asked = await server.run("boats erase", boat="Allan")
    await chat.restart()
    assert "is now Boat 1" in text_of(await server.press(asked, "Erase for good"))
    assert await server.club.orders() == ["Boat 1 Xenia"]


async def test_a_preview_sets_the_discards_in_one_step(server):
    preview = await server.preview(weeks("A B", "A B", "B A", "A B"))
    menu = preview.components[0]["components"][0]
    answered = await server.admin.select(preview, ["1"], custom_id=menu["custom_id"])
    await server.press(answered.response, "Save")
    assert "1\u00a0discard" in await server.ask("standings")
