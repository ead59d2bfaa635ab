"""Picks, as members play them."""

import asyncio
import datetime as dt
import re
import sqlite3
from collections import Counter
from contextlib import closing

import discord
import pytest

from bot.chat.buttons.picks import SideButton
from bot.service.admin.clubs import delete_club
from bot.service.demo_club import simulated_results
from bot.service.forecasts.forecast import forecast_after
from bot.service.picks import playing
from bot.service.picks.pairing import pairings
from storage import erasure
from tests.support.chat import labels_of, last_message, text_of
from tests.support.club import table, weeks

FOUR = ["A B C D E F", "B A D C F E", "A B C D E F", "B A D C F E"]  # Wednesdays, 6 to 27 May
NEXT = "2026-06-03"


class Game:
    """A club whose duels are A or B, C or D, and E or F."""

    def __init__(self, server, clock):
        self.server = server
        self.clock = clock

    async def slate(self, who=None):
        return await self.server.run("picks", who or self.server.member)

    async def pick(self, label, who=None):
        who = who or self.server.member
        return await self.server.press(await self.slate(who), label, who)

    async def sail(self, order):
        self.clock.set(f"{NEXT} 21:00")
        await self.server.club.load(table((NEXT, "R5", order)))

    async def table(self, who=None, **options):
        result = await (who or self.server.member).slash(self.server.channel, "picks", **options)
        return text_of(result.response)

    async def percent(self, boat):
        return int(re.search(rf"{boat} \((\d+)%\)", text_of(await self.slate()))[1])


@pytest.fixture
async def game(server, clock):
    clock.set("2026-05-27 22:00")
    await server.club.load(weeks(*FOUR))
    return Game(server, clock)


def stored(service, table_name):
    with closing(sqlite3.connect(service.database.path)) as sql:
        return sql.execute(f"SELECT * FROM {table_name}").fetchall()


async def test_a_week_of_picks_from_post_to_post_through_restarts(chat, server, game):
    await server.set_up()
    await chat.tick()
    await chat.restart()
    slate = await server.press(server.posts()[0], "Picks", server.member)
    assert slate.ephemeral
    assert labels_of(slate)[:6] == ["1. A", "1. B", "2. C", "2. D", "3. E", "3. F"]
    await chat.restart()
    assert "A: 50 points if you are right" in text_of(
        await server.press(slate, "1. A", server.member)
    )
    await game.pick("2. D")
    await game.pick("1. B", server.admin)
    assert "✅ A" not in text_of(await game.slate(server.admin))
    assert "member-club" not in await game.table(server.admin)

    await game.sail("A B D C E F")
    await chat.tick_at(f"{NEXT} 22:00")
    assert "Leading picker: member-club, 100 points\n" in text_of(server.posts()[1])
    await chat.restart()
    text = text_of(await server.press(slate, "Table of pickers", server.member))
    assert "1. member-club · 100 · 2 of 2 right\n2. admin-club · 0 · 0 of 1 right" in text
    assert "3 picks scored 25 points more than the odds expected. That could be luck." in text
    assert "A beat B: 1 of 2 right. You scored 50." in text
    assert "has been sailed" in text_of(await server.press(slate, "1. B", server.member))


@pytest.mark.parametrize(("order", "is_right"), [("A B C D E F", True), ("B A C D E F", False)])
async def test_a_pick_scores_by_the_chance_when_the_duel_was_set(server, game, order, is_right):
    await server.club.load(table(("2026-05-02", "R0", "A B C D E F")))
    (matchup,) = await server.club.odds("A", "B")
    percent = round(100 * matchup.chance.probability)
    assert await game.percent("A") == percent != 50
    await game.pick("1. A")
    await server.club.set(prior_sd=0.1)
    await game.sail(order)
    points = 100 - percent if is_right else 0
    assert f"member-club · {points} ·" in await game.table()


async def test_a_double_press_is_one_pick_and_a_change_of_mind_counts(server, game, service):
    slate = await game.slate()
    for _ in range(2):
        assert "✅ A" in text_of(await server.press(slate, "1. A", server.member))
    assert len(stored(service, "picks")) == 1
    await game.pick("1. B")
    await game.sail("B A C D E F")
    assert "· 50 · 1 of 1 right" in await game.table()


@pytest.mark.parametrize(
    ("usual_starts", "closes"),
    [([""] * 4, "12:00"), (["18:00", "18:30", "18:30", "19:45"], "18:30")],
)
async def test_picks_close_at_the_usual_start_whatever_the_result_says(
    server, clock, usual_starts, closes
):
    days = ("2026-05-06", "2026-05-13", "2026-05-20", "2026-05-27")
    races = zip(days, usual_starts, FOUR, strict=True)
    await server.club.load(table(*((f"{d} {start}".strip(), d, o) for d, start, o in races)))
    game = Game(server, clock)
    clock.set(f"{NEXT} {closes}")
    clock.advance(minutes=-1)
    assert f"Picks close at {closes} on the Wednesday" in text_of(await game.pick("1. A"))
    clock.advance(minutes=1)
    assert f"Picks closed at {closes} today" in text_of(await game.pick("1. B"))
    clock.set(f"{NEXT} 21:00")
    await server.club.load(table((f"{NEXT} 11:00", "R5", "A B C D E F")))
    assert "1 of 1 right" in await game.table()


async def test_a_change_of_mind_while_results_are_late_is_warned_of_and_does_not_count(game):
    await game.pick("1. A")
    game.clock.set("2026-06-04 09:00")
    assert "If there was a race on Wednesday 3 Jun" in text_of(await game.pick("1. B"))
    await game.sail("B A C D E F")
    text = await game.table()
    assert ("0 of 1" in text, "too late" in text) == (True, True)


async def test_a_correction_a_void_and_an_undo_settle_it_again(chat, server, game):
    await server.set_up()
    await game.pick("1. A")
    await game.sail("A B C D E F")
    await chat.tick_at(f"{NEXT} 22:00")
    await server.club.edit("R5", "A", place=3)
    await chat.tick()
    assert "· 0 · 0 of 1" in await game.table()
    assert "member-club" not in text_of(server.posts()[0])
    await server.club.undo()
    assert "· 50 · 1 of 1" in await game.table()
    await server.club.void("R5")
    game.clock.set("2026-06-10 22:00")
    await server.club.load(table(("2026-06-10", "R6", "A B C D E F")))
    assert "No pick has scored" in await game.table()


@pytest.mark.parametrize("order", ["A C D E F B:DNF", "A C D E F", "A=B C D E F"])
async def test_a_duel_with_no_winner_scores_nothing(game, order):
    await game.pick("1. A")
    await game.sail(order)
    text = await game.table()
    assert "No pick has scored" in text
    assert "A and B: no score" in text


async def test_a_redated_race_does_not_settle_the_duels_that_came_after_it(server, game):
    await game.pick("1. B")
    game.clock.set("2026-05-29 10:00")
    await server.club.edit("R4", date="2026-05-28")
    assert "No pick has scored" in await game.table()
    assert "✅ B" in text_of(await game.slate())


async def test_duels_follow_a_rename_and_are_off_once_their_boats_are_merged(server, clock):
    clock.set("2026-06-10 22:00")
    await server.club.load(weeks(*["A C"] * 3, *["B D"] * 3))
    game = Game(server, clock)
    slate = await game.slate()
    number = re.search(r"(\d)\. [AB] \(\d+%\) or [AB] ", text_of(slate))[1]
    await server.run("boats rename", boat="A", name="Zed")
    assert "✅ Zed" in text_of(await server.press(slate, f"{number}. A", server.member))
    await server.run("boats merge", boat="Zed", into="B")
    assert "This duel is off" in text_of(await game.slate())
    assert "have changed" in text_of(await server.press(slate, f"{number}. B", server.member))
    clock.set("2026-06-17 22:00")
    await server.club.load(table(("2026-06-17", "R7", "B C D")))
    assert "No pick has scored" in await game.table()


async def test_another_servers_button_picks_nothing(chat, game, service):
    await game.slate()
    other = await chat.server("other")
    await other.club.load(weeks(*FOUR))
    view = discord.ui.View()
    view.add_item(SideButton(f"picks:side:{stored(service, 'duels')[0][1]}:0", "1. A"))
    await chat.bot.get_channel(other.channel.id).send("copied", view=view)
    assert "have changed" in text_of(await other.press(other.posts()[0], "1. A"))
    assert not stored(service, "picks")


async def test_a_member_erases_their_own_picks_and_no_others(chat, server, game, service):
    await game.pick("1. A")
    slate = await game.pick("1. A", server.admin)
    pickers = await server.press(await game.slate(), "Table of pickers", server.member)
    question = await server.press(pickers, "Erase my picks", server.member)
    assert len(stored(service, "picks")) == 2
    await chat.restart()
    assert "erased" in text_of(await server.press(question, "Erase them", server.member))
    files = b"".join(path.read_bytes() for path in service.database.path.parent.glob("club.db*"))
    assert b"member-club" not in files
    assert [row[2] for row in stored(service, "picks")] == [server.admin.id]
    assert "✅ A" in text_of(slate)


@pytest.mark.parametrize("deleted", [False, True])
async def test_picks_go_with_the_server_or_the_club(server, game, service, deleted):
    await game.pick("1. A")
    club = (await server.club.context()).club
    if deleted:
        await delete_club(service.database, club.id)
    else:
        async with service.database.write() as sql:
            await erasure.erase_discord(sql, club)
    assert [stored(service, name) for name in ("duels", "picks", "pickers")] == [[], [], []]


async def test_many_courses_are_a_menu_and_a_members_own_needs_none(chat, server, game):
    for course in ("Sound", "Sea"):
        orders = [re.sub(r"\w", rf"{course}_\g<0>", order) for order in FOUR]
        await server.club.load(weeks(*orders, course=course), accept="new")
    menu = await game.slate()
    await chat.restart()
    sea = (await server.club.context()).results.course("Sea")
    reply = last_message(await server.member.select(menu, [sea.id], custom_id="picks:courses"))
    assert reply.ephemeral
    assert "Picks · Sea" in text_of(reply)
    await server.run("iam", server.member, boat="Sound A")
    assert "Picks · Sound" in text_of(await game.slate())


async def test_members_who_look_at_once_get_the_same_duels(server, game, service):
    context = await server.club.context()
    course = context.results.course("Bay")
    slates = await asyncio.gather(*(playing.open_slate(context, course, n) for n in range(5)))
    assert len({tuple(view.duel.id for view in slate.duels) for slate in slates}) == 1
    assert len(stored(service, "duels")) == 3


async def test_there_are_no_duels_before_there_are_odds(server, clock):
    clock.set("2026-05-13 22:00")
    await server.club.load(weeks(*FOUR[:2]))
    assert "There are no duels now" in await server.ask("picks")


async def test_there_are_no_duels_once_the_season_is_over(server, game):
    await server.run("series set", races=4)
    assert "There are no duels now" in await server.ask("picks")


async def test_in_danish(game, in_danish):
    assert "Hvem kommer foran" in text_of(await game.pick("1. A"))


async def test_over_a_season_every_regular_boat_has_a_duel(club):
    boats = [f"Boat {letter * 4}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    await club.load(simulated_results(dt.date(2026, 9, 23), 17, {"Bay": boats}))
    context = await club.context()
    course = context.results.course("Bay")
    turns = Counter()
    gaps = []
    for sailed in range(4, 17):
        forecast = forecast_after(course, sailed, 2026, context.settings.forecaster)
        found = pairings(forecast, forecast.turnout(), turns)
        assert len({frozenset(each.boats) for each in found}) == 3
        turns.update(boat for each in found for boat in each.boats)
        gaps += [abs(each.chance - 0.5) for each in found]
    assert sorted(turns) == boats
    assert sum(gap <= 0.15 for gap in gaps) > 0.85 * len(gaps)


async def test_a_boat_that_has_said_it_stays_ashore_gets_no_duel(chat, server, game):
    await server.set_up()
    await chat.tick()
    await server.run("iam", server.member, boat="A")
    await server.answer_under(server.posts()[0], "Not this week", server.member)
    assert {label[3:] for label in labels_of(await game.slate())[:6]} <= set("BCDEF")


async def test_a_seasons_last_duels_are_not_settled_by_the_next_season(server, game, clock):
    await game.pick("1. A")
    clock.set("2027-05-05 22:00")
    await server.club.load(table(("2027-05-05", "R1", "A B C D E F")))
    assert await game.table(season=2026) == "Pickers 2026\nNo pick has scored yet."
