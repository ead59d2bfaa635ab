from bot.service.demo_club import simulated_results
from tests.support.chat import text_of


async def test_upload_ask_and_see_the_weekly_post(chat, server, clock, data):
    clock.set("2026-09-23 21:00")
    await server.set_up()
    preview = await server.preview(data / "club/results.csv")
    assert preview.ephemeral
    assert "no results yet" in await server.ask("fleet")
    assert "68 new" in text_of(await server.press(preview, "Save"))

    for options in ({"boat": "Casper Christian"}, {"boat": "Casper", "opponent": "Christian"}):
        reply = await server.run("odds", server.member, **options)
        assert not reply.ephemeral
        for phrase in (
            "2.7% Casper Lunde",
            "97.3% Christian HAVØRN",
            "91% Casper Lunde",
            "Head to head 0–13",
            "Head to head 10–0",
            "odds 36.98",
            "23 Sep",
            "if both finish",
        ):
            assert phrase in text_of(reply)
        assert "Skråpe" not in text_of(reply)

    await chat.tick_at("2026-09-23 21:59")
    assert not server.posts()
    await chat.tick_at("2026-09-23 22:00")
    await chat.tick_at("2026-09-23 22:01")
    lille, stor = server.posts()
    assert "Lille Bane" in text_of(lille)
    assert "1. Christian HAVØRN · " in text_of(stor)
    fleet = text_of(await server.press(stor, "Who beats whom"))
    assert "Christian HAVØRN\n  if all sail: 83%" in fleet
    assert "among the 14 boats" in fleet
    assert "Søren Hejre: 0 of 3 finishes so far" in fleet
    assert (await stor.attachments[0].read()).startswith(b"\x89PNG")


async def test_a_member_is_refused_every_admin_command(chat, server):
    await server.upload(simulated_results())
    before = await server.club.export()
    needed = {
        "file": ("a.csv", b"x"),
        "race": "R1",
        "boat": "Casper",
        "name": "X",
        "into": "Astrid",
        "nickname": "C",
        "course": "Long",
        "series": "Long",
    }
    commands = [c for c in chat.bot.tree.walk_commands() if c.parent or c.name == "setup"]
    assert len(commands) >= 19
    seen = server.member.available_commands(server.channel)
    assert "odds" in seen
    assert not {command.qualified_name for command in commands}.intersection(seen)
    await server.show_admin_commands(server.guild.default_role)
    for command in commands:
        options = {p.name: needed[p.name] for p in command.parameters if p.required}
        reply = await server.run(command.qualified_name, server.member, **options)
        assert reply.ephemeral
        assert "for admins" in text_of(reply)
    assert await server.club.export() == before


async def test_a_second_server_sees_nothing(chat, server, club):
    await club.load(simulated_results())  # the operator's local club
    await server.upload(simulated_results())
    other = await chat.server("other")
    assert "no results yet" in await other.ask("odds", boat="Casper Christian")
    assert await other.member.autocomplete(other.channel, "odds", "boat", "Cas") == []
    assert "nothing to undo" in text_of(await other.run("results undo"))
    assert "Casper Gannet" in await server.ask("odds", boat="Casper Christian")
