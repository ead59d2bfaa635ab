import discord

from tests.support.chat import labels_of, text_of
from tests.support.club import Club, table, weeks


async def choose(server, message, label, menu=0):
    select = message.components[menu]["components"][0]
    (value,) = [option["value"] for option in select["options"] if option["label"] == label]
    return (await server.admin.select(message, [value], custom_id=select["custom_id"])).response


async def test_the_preview_shows_what_would_change_and_saves_after_a_restart(chat, server):
    await server.upload(weeks("Allan_Holm B C", "B C Allan_Holm"))
    preview = await server.preview(
        weeks("Allan_Holm B C", "C B Allan_Holm", "Alan_Holm B C:XYZ") + "\nTotal"
    )
    for phrase in (
        "1 new, 1 changed, 1 the same",
        "B no. 1 → no. 2",
        "New boat (1): Alan Holm",
        "looks like Allan Holm",
        "XYZ",
        "Skipped rows",
    ):
        assert phrase in text_of(preview)
    assert len(await server.club.races()) == 2
    await chat.restart()
    await server.press(await choose(server, preview, "It is Allan Holm"), "Save")
    assert (await server.club.orders())[1:] == ["C B Allan Holm", "Allan Holm B"]
    assert "admin-club" in text_of(await server.run("results show", race="R3"))


async def test_questions_come_before_the_save_button(server):
    preview = await server.preview("Date,Boat,Place\n06/05/2026,A,1\n06/05/2026,B,2")
    assert "Save" not in labels_of(preview)
    form = await server.admin.click(preview, label="Type the answer")
    preview = (await server.admin.submit_modal(form, {"text": "Bay"})).response
    await server.press(await choose(server, preview, "The month"), "Save")
    assert [(race.course.name, str(race.date)) for race in await server.club.races()] == [
        ("Bay", "2026-06-05")
    ]


async def test_all_proposals_can_be_accepted_at_once(server):
    await server.upload(weeks("A B C", "B A C"))
    preview = await server.press(
        await server.preview(weeks("X Y C")), "Yes to all with the same results"
    )
    await server.press(preview, "Save")
    assert await server.club.orders() == ["A B C", "B A C"]


async def test_a_stale_preview_does_not_overwrite_newer_results(server):
    stale = await server.preview(weeks("A B"))
    await server.upload(weeks("B A"))
    fresh = await server.press(stale, "Save")
    assert "nothing was saved" in text_of(fresh)
    assert await server.club.orders() == ["B A"]
    assert "Cancelled" in text_of(await server.press(fresh, "Cancel"))


async def test_an_old_preview_expires(server, clock):
    preview = await server.preview(weeks("A B"))
    clock.advance(days=2)
    assert "out of date" in text_of(await server.press(preview, "Save"))


async def test_the_role_gives_rights_but_not_over_itself_and_buttons_check_again(chat, server):
    role = server.guild.create_role("Results")
    officer = server.guild.add_member(chat.env.create_user("officer"), roles=[role])
    assert "Server Settings → Integrations" in text_of(await server.run("setup", role=role))
    assert "results upload" not in officer.available_commands(server.channel)
    await server.show_admin_commands(role)
    preview = await server.run("results upload", officer, file=("a.csv", weeks("A B").encode()))
    assert "Only a member with Manage Server" in text_of(
        await server.run("setup", officer, role=server.guild.default_role)
    )
    await server.run("setup", role=server.guild.default_role)
    assert "for admins" in text_of(await server.press(preview, "Save", officer))
    assert await server.club.races() == []


async def test_paste(server):
    await server.upload(weeks("Casper_Lund Bo_Dahl"))
    form = await server.admin.slash(server.channel, "results paste", course="Bay")
    preview = (await server.admin.submit_modal(form, {"text": "bo\ncasper"})).response
    assert "bo → Bo Dahl" in text_of(preview)
    await server.press(preview, "Save")
    assert await server.club.orders() == ["Casper Lund Bo Dahl", "Bo Dahl Casper Lund"]


async def test_corrections_and_export(server, service):
    await server.upload(
        table(
            ("2026-05-06", "R1", "+A B"),
            ("2026-05-13", "R2", "Bee +A"),
            ("2026-05-20", "R3", "+A B"),
        )
    )
    await server.run("boats merge", boat="Bee", into="B")
    await server.run("boats nickname", boat="B", nickname="Buzz")
    newest, *_ = await server.admin.autocomplete(server.channel, "results void", "race", "")
    await server.run("results void", race=newest["value"])
    shown = text_of(await server.run("results show"))
    assert all(phrase in shown for phrase in ("R3 · void", "Merged Bee → B", "Nickname Buzz"))
    exported = await (await server.run("results export")).attachments[0].read()
    assert b",'+A," in exported
    await (fresh := Club(service, 5)).load(exported)
    assert await fresh.orders() == ["+A B", "B +A"]
    asked = await server.run("results undo")
    assert "Voided" in text_of(asked)
    assert len(await server.club.races()) == 2
    await server.press(asked, "Take it back")
    assert len(await server.club.races()) == 3


async def test_a_file_past_the_limit_is_refused_unread(server, monkeypatch):
    monkeypatch.delattr(discord.Attachment, "read")
    assert "10 MB" in text_of(await server.preview(bytes(10_000_001)))


async def test_a_bad_setting_changes_nothing(server):
    for options, phrase in (
        ({"time": "25:00"}, "time of day"),
        ({"timezone": "Atlantis"}, "time zone"),
        ({"prior_sd": 0.0}, "between"),
    ):
        assert phrase in text_of(await server.run("setup", weekday=0, **options))
    assert "On each race day at 22:00 (Europe/Copenhagen)" in text_of(await server.run("setup"))
