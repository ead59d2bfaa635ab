"""The question whether a series has ended, and the finale when it has."""

import pytest

from tests.support.chat import labels_of, last_message, text_of
from tests.support.club import table, weeks
from tests.support.replays import custom_ids, direct_messages, finales
from tests.support.samples import class_file
from tests.support.series import titled

FOUR = ["B A C D", "A C B D", "A B C D", "A B D C"]  # Wednesdays, 6 to 27 May
YES = "Yes, it was the last"
MORE = "More races to come"


@pytest.fixture
async def may(chat, server, clock):
    """A series whose fourth race has been posted."""
    clock.set("2026-05-27 22:00")
    await server.set_up()
    await server.club.load(titled("the May Series", *FOUR))
    await chat.tick()
    return server


@pytest.fixture
async def question(chat, may):
    await chat.tick_at("2026-06-12 09:00")
    (message,) = await direct_messages(may)
    return message


async def press(server, message, label):
    return last_message(await server.admin.user.click(message, label=label))


async def say_more(server, message, typed):
    form = await server.admin.user.click(message, label=MORE)
    return text_of(last_message(await server.admin.user.submit_modal(form, {"text": typed})))


async def test_the_admin_is_asked_once_when_a_series_starts_to_rest(chat, may):
    for moment in ("2026-06-11 23:00", "2026-06-12 08:00"):
        await chat.tick_at(moment)
    assert await may.told() == []
    for moment in ("2026-06-12 09:00", "2026-06-13 12:00", "2026-08-01 12:00"):
        await chat.tick_at(moment)
        await chat.restart()
    (told,) = await may.told()
    assert "Was 27 May the last race of the May Series (Bay)?" in told
    setup = await may.run("setup")
    assert "Was 27 May the last race" in text_of(setup)
    await may.press(setup, YES)
    assert "last race" not in text_of(await may.run("setup"))


async def test_yes_brings_one_finale_and_can_be_undone(chat, may, question):
    await chat.restart()
    assert "That ends the May Series" in text_of(await press(may, question, YES))
    for _ in range(2):
        await chat.tick()
        await chat.restart()
    post, finale = may.posts()
    assert "Chance to win" not in text_of(post)
    assert "(corrected)" not in text_of(post)
    assert "🏆 A wins the May Series\nFinal, after 4 races" in text_of(finale)
    assert "A won 3 races and led from R2 on.\n2 of 4 boats won at least one" in text_of(finale)
    assert "A won the series" in text_of(await may.press(finale, "Final table", may.member))

    await may.club.undo()
    await chat.tick()
    assert "withdrawn" in text_of(may.posts()[1])
    await may.press(await may.run("setup"), YES)
    await chat.tick()
    assert (len(may.posts()), len(finales(may))) == (2, 1)


async def test_more_to_come_takes_their_number(chat, may, question):
    assert "not a number of races" in await say_more(may, question, "a few")
    assert "That leaves 3 races" in await say_more(may, question, "3")
    assert "After 4 of 7 races" in await may.ask("standings")
    await chat.tick_at("2026-08-05 12:00")
    assert len(await may.told()) == 1
    await chat.tick_at("2026-08-06 12:00")  # ten weeks, and the three were never sailed
    assert len(await may.told()) == 2


async def test_more_to_come_with_no_number_holds_until_the_next_race(chat, may, question, clock):
    await say_more(may, question, "")
    await chat.tick_at("2026-08-05 12:00")
    assert "last race" not in text_of(await may.run("setup"))
    await may.club.load(titled("the May Series", "B A C D", start="2026-08-05").replace("R1", "R5"))
    await chat.tick_at("2026-08-21 12:00")
    assert "Was 5 August" in (await may.told())[1]


async def test_an_old_question_does_not_end_a_series_that_has_raced_since(may, question):
    await may.club.load(titled("the May Series", "B A C D", start="2026-06-10").replace("R1", "R5"))
    assert "has raced since" in text_of(await press(may, question, YES))
    assert "Final" not in await may.ask("standings")


async def test_only_an_admin_can_answer(chat, may, question):
    member = await chat.bot.get_guild(may.guild.id).fetch_member(may.admin.id)
    await member.edit(roles=[])
    assert "for admins" in text_of(await press(may, question, YES))


async def test_series_that_reach_last_seasons_length_share_a_message(chat, server, clock):
    clock.set("2026-05-27 20:00")
    await server.set_up()
    for course, title in (("Bay", "Evenings"), ("Sound", "Evenings"), ("Lake", "Dinghies")):
        orders = [" ".join(course + boat for boat in order.split()) for order in FOUR]
        for start in ("2025-05-07", "2026-05-06"):
            file = titled(title, *orders, start=start).replace("Bay,", f"{course},")
            await server.club.load(file, accept="new")
        await chat.tick()
    await chat.tick_at("2026-05-27 22:00")
    (message,) = await direct_messages(server)
    assert "Was 27 May the last race of Evenings (Bay and Sound)?" in text_of(message)
    assert labels_of(message) == [f"{n}. {label}" for n in (1, 2) for label in (YES, MORE)]
    assert labels_of(await press(server, message, f"1. {YES}")) == [YES, MORE]
    await chat.tick_at("2026-06-20 12:00")
    assert (len(await server.told()), len(finales(server))) == (1, 2)


async def test_discards_that_decide_the_champion_are_asked_for(chat, server, clock):
    clock.set("2026-05-27 22:00")
    await server.set_up()
    await server.club.load(weeks("A B C D", "A B C D", "A B C D", "B C D A:DNF"))
    await chat.tick_at("2026-06-12 12:00")
    reply = await press(server, *await direct_messages(server), YES)
    assert "How many of the 4 races in the series on Bay may each boat discard?" in text_of(reply)
    await chat.tick()
    assert (len(await server.told()), finales(server)) == (1, [])
    (menu,) = custom_ids(reply, "ending:discards")
    await server.admin.user.select(reply, ["1"], custom_id=menu)
    await chat.tick()
    assert "A wins the series\nFinal, after 4 races · 1\xa0discard" in text_of(*finales(server))


@pytest.mark.parametrize("start", ["2025-05-07", "2026-05-06"])
async def test_history_brings_no_question_and_no_finale(chat, server, start):
    await server.set_up()
    await server.club.load(weeks(*FOUR, start=start))
    await chat.tick()
    await server.run("series set", races=4)
    await chat.tick_at("2027-06-01 12:00")
    assert (await server.told(), server.posts()) == ([], [])


async def test_the_finale_follows_the_last_races_post(chat, may, clock):
    await may.run("series set", races=5, discards="none")
    clock.set("2026-06-03 20:30")
    await may.club.load(titled("the May Series", *FOUR, "A B C D"))
    await chat.tick()
    assert len(may.posts()) == 1
    await chat.tick_at("2026-06-03 22:00")
    _, post, finale = may.posts()
    assert "Final, after 5 races\n1. A · 6 pts" in text_of(post)
    assert "Chance to win" not in text_of(post)
    assert finales(may) == [finale]


async def test_a_new_series_brings_the_last_ones_finale_unasked(chat, may, clock):
    clock.set("2026-06-03 22:00")
    await may.club.load(titled("June", "D C B A", start="2026-06-03"))
    await chat.tick()
    assert "A wins the May Series" in text_of(may.posts()[-1])
    assert await may.told() == []


async def test_a_cup_for_one_night_brings_no_false_finale(chat, may, clock):
    await may.club.load(titled("the May Series", *FOUR * 2, start="2025-05-07"))
    clock.set("2026-06-03 22:00")
    await may.club.load(titled("the Cup", "D C B A", start="2026-06-03"))
    await chat.tick()
    await chat.tick_at("2026-06-11 21:00")
    await may.club.load(titled("the May Series", "B A C D", start="2026-06-10").replace("R1", "R5"))
    await chat.tick_at("2026-06-12 09:00")
    assert [text_of(post).splitlines()[0] for post in may.posts()] == [
        f"Bay · {day} 2026" for day in ("27 May", "3 Jun", "10 Jun")
    ]


async def test_an_overall_series_is_not_ended_by_its_second_part(chat, may, clock):
    await may.club.load(titled("Overall", *FOUR), race_is="same")
    clock.set("2026-06-03 22:00")
    await may.club.load(titled("June", "D C B A", start="2026-06-03").replace("R1", "R5"))
    await chat.tick()
    await may.club.load(titled("Overall", *FOUR, "D C B A"), race_is="same")
    await chat.tick_at("2026-06-12 09:00")
    (finale,) = may.posts()[2:]
    assert "A wins the May Series" in text_of(finale)


async def test_a_restored_backup_does_not_send_the_finale_again(chat, may, service):
    await may.run("series set", races=4)
    await chat.tick()
    async with service.database.write() as sql:
        await sql.execute("DELETE FROM finales")
    await chat.restart()
    await chat.tick()
    assert len(finales(may)) == 1


async def test_only_the_seasons_last_finale_crowns_the_best_picker(chat, server, clock):
    clock.set("2026-05-27 22:00")
    await server.set_up()
    await server.club.load(weeks(*["A B C", "B A C"] * 2))
    await server.club.load(weeks("X Y", course="Sound", start="2026-05-27"), accept="new")
    await server.press(
        await server.run("picks", server.member, course="Bay"), "1. A", server.member
    )
    clock.set("2026-06-03 22:00")
    await server.club.load(table(("2026-06-03", "R5", "A B C")))
    for course, races in (("Bay", 5), ("Sound", 1)):
        await server.run("series set", course=course, races=races, discards="none")
        await chat.tick()
    bay, sound = map(text_of, finales(server))
    assert "picker" not in bay
    assert "Best picker of 2026: member-club, with 50 points" in sound


async def test_a_pasted_race_beside_a_titled_series_has_no_champion(chat, may, clock):
    clock.set("2026-06-03 22:00")
    await may.club.load(typed="B\nA\nC", course="Bay", date="2026-06-03")
    assert (await may.ask("standings")).startswith("the May Series")
    for moment in ("2026-06-03 22:00", "2026-06-20 12:00", "2027-02-01 12:00"):
        await chat.tick_at(moment)
    (told,) = await may.told()
    assert "the series on Bay" not in told
    assert "A wins the May Series" in text_of(*finales(may))


async def test_a_race_that_is_voided_after_the_finale_opens_the_question(chat, may, question):
    await press(may, question, YES)
    await chat.tick()
    await may.club.void("R1")
    await chat.tick()
    assert finales(may) == []
    await press(may, (await direct_messages(may))[1], YES)
    await chat.tick()
    assert "A wins the May Series\nFinal, after 3 races" in text_of(*finales(may))


@pytest.mark.parametrize("has_last_season", [True, False])
async def test_no_picker_stays_crowned_between_two_series(chat, may, clock, has_last_season):
    if has_last_season:
        await may.club.load(titled("Autumn", "D A B C", start="2025-09-03"))
    duels = await may.run("picks", may.member)
    for label in labels_of(duels)[:6]:
        if label.endswith(("A", "B", "C")):
            await may.press(duels, label, may.member)
    clock.set("2026-06-03 22:00")
    await may.club.load(titled("the May Series", *FOUR, "A B C D"))
    await may.run("series set", races=5, discards="none")
    await chat.tick()
    assert "Leading picker" in text_of(may.posts()[1])
    assert ("Best picker of 2026" in text_of(*finales(may))) == (not has_last_season)

    clock.set("2026-09-02 22:00")
    await may.club.load(titled("Autumn", "D C B A", start="2026-09-02"))
    await chat.tick()
    assert "picker" not in text_of(*finales(may))
    await may.run("series set", series="Autumn", races=1, discards="none")
    await chat.tick()
    assert "Best picker of 2026" in text_of(finales(may)[1])


async def test_the_question_tells_of_a_class_whose_results_never_came(chat, server, clock):
    clock.set("2026-05-13 22:00")
    await server.set_up()
    days = ("2026-05-06", "2026-05-13")
    for name, course, sailed in (("Big", "Bay", 2), ("Small", "Bay", 1), ("Kites", "Kites", 2)):
        races = {day: {f"{name} A": 3000, f"{name} B": 3100} for day in days[:sailed]}
        await server.club.load(class_file(name, races), course=course, accept="new")
    await chat.tick_at("2026-05-29 09:00")
    (told,) = await server.told()
    assert "the series on Bay?\nR2 is left out until Small has its results." in told
    assert "the last race of Kites?" in told
