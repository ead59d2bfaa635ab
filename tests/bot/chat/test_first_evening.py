"""From an empty server to the first post, by doing only what the bot says."""

import discord
import pytest

from bot.chat.jobs import greeting
from tests.support.chat import items_of, labels_of, last_message, running_chat, text_of
from tests.support.club import table, weeks
from tests.support.following import publish
from tests.support.sites import EVENT, stand_in

FOUR_WEEKS = weeks(*["Alk Brand Cirkel"] * 4)  # the last is on 27 May 2026


async def cannot_record(database, server_id):
    raise OSError("No space left on device")


async def hellos(server):
    await server.chat.bot.greeter.greet_new_servers()
    await server.chat.env.settle()
    return server.posts()


async def choose_channel(server, message, channel=None):
    (menu,) = items_of(message)
    chosen = [channel or server.channel]
    return last_message(await server.admin.select(message, chosen, custom_id=menu["custom_id"]))


async def fill_in(server, message, label, **values):
    form = await server.admin.click(message, label=label)
    return last_message(await server.admin.submit_modal(form, values))


async def with_a_channel(server):
    (hello,) = await hellos(server)
    return await choose_channel(server, await server.press(hello, "Choose a channel"))


async def saved(server, message, file):
    upload = ("results.csv", file.encode())
    return await server.press(await fill_in(server, message, "Upload results", file=upload), "Save")


async def test_a_danish_admin_reaches_the_first_post_without_a_command(
    chat, server, clock, in_danish
):
    clock.set("2026-05-27 21:00")
    await chat.bot.get_guild(server.guild.id).edit(preferred_locale=discord.Locale.danish)
    await chat.env.settle()
    (hello,) = await hellos(server)
    assert "En admin trykker på knappen" in text_of(hello)
    assert "kun for admins" in text_of(await server.press(hello, "Vælg en kanal", server.member))

    reply = await server.press(hello, "Vælg en kanal")
    assert "Næste skridt: Vælg den kanal" in text_of(reply)
    await chat.restart()
    reply = await choose_channel(server, reply)
    assert "Næste skridt: Giv mig jeres resultater" in text_of(reply)
    reply = await fill_in(server, reply, "Indlæs resultater", file=("r.csv", FOUR_WEEKS.encode()))
    reply = await server.press(reply, "Gem")
    assert "Opslaget kommer af sig selv ons. 27. maj 2026 kl. 22.00" in text_of(reply)
    reply = await server.press(reply, "Send opslaget nu")
    assert "Så er I i gang" in text_of(reply)
    assert not items_of(reply)

    await chat.tick_at("2026-05-27 22:00")
    _, post = server.posts()
    assert "27. maj" in text_of(post)
    assert "% Alk" in text_of(post)
    later = await server.press(await server.preview(weeks("Due Edder", course="Vig")), "Gem")
    assert "Næste skridt" not in text_of(later)


async def test_the_hello_comes_once_even_if_it_is_deleted(chat, server):
    (hello,) = await hellos(server)
    assert "Hello!" in text_of(hello)
    await chat.restart()
    assert len(await hellos(server)) == 1
    await chat.bot.get_channel(server.channel.id).get_partial_message(hello.id).delete()
    await chat.restart()
    assert await hellos(server) == []


async def test_a_stop_just_after_the_hello_does_not_repeat_it(chat, server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(greeting, "register", cannot_record)
        assert len(await hellos(server)) == 1
    await chat.restart()
    assert len(await hellos(server)) == 1


async def test_a_club_that_is_set_up_or_has_results_gets_no_hello(chat, server):
    await server.set_up()
    other = await chat.server("other")
    await other.club.load(FOUR_WEEKS)
    assert await hellos(server) == await hellos(other) == []


async def test_with_no_channel_to_write_in_the_owner_is_told_once_even_on_a_full_disk(
    chat, monkeypatch
):
    guild = chat.env.create_guild("closed")
    closed = {guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    guild.create_text_channel("board", overwrites=closed)
    await chat.env.settle()
    with monkeypatch.context() as patch:
        patch.setattr(greeting, "register", cannot_record)
        await chat.bot.greeter.greet_new_servers()
    for _ in range(2):
        await chat.bot.greeter.greet_new_servers()
    (told,) = guild.owner.dm_channel.history()
    assert "not allowed to post in any channel" in text_of(told)


async def test_a_channel_that_the_bot_cannot_use_is_refused_with_the_reason(chat, server):
    no_files = {server.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    strict = server.guild.create_text_channel("strict", overwrites=no_files)
    await chat.env.settle()
    (hello,) = await hellos(server)
    menu = await server.press(hello, "Choose a channel")
    assert "Attach Files" in text_of(await choose_channel(server, menu, strict))
    assert "give me your results" in text_of(await choose_channel(server, menu))


async def test_an_old_season_still_ends_in_a_post(server, clock):
    clock.set("2027-03-01 19:00")
    reply = await saved(server, await with_a_channel(server), FOUR_WEEKS)
    assert "27 May 2026, which is too long ago" in text_of(reply)
    assert "Upload results" in labels_of(reply)
    await server.press(reply, "Send the post now")
    assert "27 May" in text_of(server.posts()[-1])


async def test_each_course_with_undated_races_is_asked_for_its_day(chat, server, clock):
    clock.set("2026-05-29 12:00")
    races = [("", f"R{number}", "A B C") for number in range(1, 5)]
    rows = table(*races).splitlines() + table(*races, course="Cove").splitlines()[1:]
    file = "\n".join([f"season,{rows[0]}", *(f"2026,{row}" for row in rows[1:])])
    reply = await saved(server, await with_a_channel(server), file)
    assert "the latest race on Bay and Cove has no date" in text_of(reply)
    assert "not a date" in text_of(await fill_in(server, reply, "Date for Bay", text="lately"))
    reply = await fill_in(server, reply, "Date for Bay", text="27 May")
    reply = await server.press(reply, "Send the post now")
    reply = await fill_in(server, reply, "Date for Cove", text="28 May")
    assert "goes out by itself in a moment" in text_of(reply)
    await chat.tick()
    _, bay, cove = server.posts()
    assert "27 May" in text_of(bay)
    assert "28 May" in text_of(cove)


async def test_one_date_serves_two_scorings_of_the_same_start(server, data):
    page = data / "howth/2024_mini_tue_pup.htm"
    await server.set_up()
    reply = await server.upload(page)
    (ask,) = labels_of(reply)
    reply = await fill_in(server, reply, ask, text="17 September")
    await server.press(reply, "Send the post now")
    (post,) = server.posts()
    assert "HPH" in text_of(post)
    assert "Scratch" in text_of(post)


async def test_an_admin_who_begins_with_the_upload_is_led_on_too(server, clock):
    clock.set("2026-05-28 09:00")
    cancelled = await server.press(await server.preview(FOUR_WEEKS), "Cancel")
    assert "choose the channel" in text_of(cancelled)
    reply = await choose_channel(server, await server.upload(FOUR_WEEKS))
    await server.press(reply, "Send the post now")
    assert len(server.posts()) == 1


async def test_a_link_leads_to_the_first_post(service, clock):
    clock.set("2026-05-06 21:00")
    async with stand_in(clock) as site, running_chat(service, site.origin) as chat:
        publish(site, Bay={"2026-05-06": {"Anna": 30, "Bo": 31}})
        server = await chat.server()
        reply = await fill_in(server, await with_a_channel(server), "Follow a link", text=EVENT)
        reply = await server.press(reply, "Follow like this")
        assert "Next: load the races" in text_of(reply)
        for label in ("Load the season so far", "Save", "Send the post now"):
            reply = await server.press(reply, label)
        assert "Anna" in text_of(server.posts()[-1])


@pytest.mark.parametrize(
    ("earlier", "given", "language"),
    [
        ({}, {}, "da"),
        ({}, {"language": "en"}, "en"),
        ({"language": "en"}, {}, "en"),
        ({"channel_id": 1}, {}, "en"),  # it has had English posts without ever choosing them
    ],
)
async def test_only_a_new_club_takes_its_admins_language(
    server, in_danish, earlier, given, language
):
    await server.club.set(**earlier)
    await server.set_up(**given)
    assert (await server.club.context()).settings.language == language
