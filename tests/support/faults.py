"""Killing the real process while it imports and posts, and checking what is left."""

import asyncio
import csv
import datetime as dt
import io
import os
import random
import signal
import sqlite3
from collections import Counter
from contextlib import asynccontextmanager, closing
from functools import cache

from bot.service.context import Service
from storage.database import Database
from tests.support.club import Club, table
from tests.support.discord_stand_in import channel_of, discord_stand_in, until
from tests.support.series import set_series

SERVER = 100
RACES = 12
BOATS = 8
COURSES = (
    "Alfa", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel", "India", "Juliett",
    "Kilo", "Lima", "Mike", "November", "Oscar", "Papa", "Quebec", "Romeo", "Sierra", "Tango",
    "Uniform", "Victor", "Whiskey", "Yankee", "Zulu",
)  # fmt: skip
MOMENTS = ("import", "before", "after", "recording")


@cache  # one day for a whole run, even across midnight
def yesterday():
    return dt.datetime.now(dt.UTC).date() - dt.timedelta(days=1)


async def prepare_club(path, server_id, *files):
    """A club whose weekly slot was yesterday."""
    async with Database.open(path) as database:
        club = Club(Service(database), server_id)
        await club.set(
            channel_id=channel_of(server_id),
            weekday=yesterday().weekday(),
            time="00:00",
            timezone="UTC",
        )
        for file in files:
            await club.load(file)


def course_file(course, dice):
    """Each upload is its own course, so each is owed exactly one post."""
    boats = [f"{dice.getrandbits(48):x}{course}" for _ in range(BOATS)]
    new_year = yesterday().replace(month=1, day=1)
    days = [max(yesterday() - dt.timedelta(days=back), new_year) for back in range(RACES)]
    races = [(day, f"R{n}", " ".join(dice.sample(boats, BOATS))) for n, day in enumerate(days)]
    return table(*races, course=course).encode()


async def stored_courses(path):
    """The courses in the database, each of which must be whole."""
    with closing(sqlite3.connect(path)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert sql.execute("PRAGMA foreign_key_check").fetchall() == []
        (changes,) = sql.execute("SELECT count(*) FROM changes").fetchone()
        listings = "SELECT count(*) FROM statements WHERE key LIKE 'Listing/%'"
        (races,) = sql.execute(listings).fetchone()
    assert races == changes * RACES, "a partial save"
    if not races:
        return set()
    async with Database.open(path) as database:
        export = await Club(Service(database), SERVER).export()
    rows = Counter(row["course"] for row in csv.DictReader(io.StringIO(export)))
    assert list(rows.values()) == [RACES * BOATS] * changes, "a partial save"
    return set(rows)


class ForkedBot:
    """One `fleetodds serve`, forked from the launcher."""

    def __init__(self, launcher, pid):
        self._pid = pid
        self.ended = asyncio.create_task(launcher.stdout.readuntil(b"ended\n"))
        self._killed = False

    async def kill(self, delay=0.0):
        await asyncio.sleep(delay)
        if not self._killed and not self.ended.done():
            self._killed = True
            os.kill(self._pid, signal.SIGKILL)
        await asyncio.shield(self.ended)  # the stand-in cancels a request whose sender has died


@asynccontextmanager
async def forked_bot(launcher):
    launcher.stdin.write(b"\n")
    pid = int(await asyncio.wait_for(launcher.stdout.readline(), 60))
    greeting = await asyncio.wait_for(launcher.stdout.readline(), 60)
    assert b"oauth2/authorize" in greeting, "the bot did not start"
    bot = ForkedBot(launcher, pid)
    try:
        yield bot
    finally:
        await bot.kill()


@asynccontextmanager
async def _club_and_launcher(path):
    """A new club's stand-in for Discord, and the process from which its bots are forked."""
    await prepare_club(path, SERVER)
    settings = {"TEST_ROUND_SECONDS": "0.1", "TEST_FORKING": "yes"}
    with path.with_name("bot.log").open("w") as log:
        async with (
            discord_stand_in([SERVER]) as discord,
            discord.bot(path, wait=False, log=log, **settings) as launcher,
        ):
            yield discord, launcher


async def fault_run(path, kills, seed=0):
    """Returns how many kills fell at each moment, and what became of the interrupted saves."""
    dice = random.Random(seed)
    confirmed = set()
    tally = Counter()
    async with _club_and_launcher(path) as (discord, launcher):
        for number in range(kills):
            course = COURSES[number]
            moment = MOMENTS[(seed + number) % len(MOMENTS)]
            async with forked_bot(launcher) as bot:
                answer = await _killed(discord, bot, moment, course_file(course, dice), dice)
            stored = await stored_courses(path)
            if answer.done() and "Saved" in answer.result()["embeds"][0]["description"]:
                confirmed.add(course)
                tally["save confirmed"] += 1
            else:
                tally["save kept unconfirmed" if course in stored else "save rolled back"] += 1
            assert confirmed <= stored, "a confirmed save was lost"
            tally[moment] += 1
        async with forked_bot(launcher):
            await until(lambda: len(discord.titles(SERVER)) >= len(stored))
            await asyncio.sleep(1)  # time for a double to show
    posted = Counter(title.split(" · ")[0] for title in discord.titles(SERVER))
    assert posted == Counter(stored), "a post was doubled or lost"
    tally["posts"] = len(stored)
    return tally


async def _killed(discord, bot, moment, file, dice):
    """Upload the file, press Save, and kill the bot. Returns the future of the answer to Save."""
    preview = await discord.slash(SERVER, "results upload", file=file)
    saving = await discord.press(SERVER, await asyncio.wait_for(preview.answer, 60), "Save")
    if moment == "import":  # saving plans again and then writes, so it lasts about as long
        await bot.kill(dice.uniform(0, 1.1) * (preview.last - preview.sent))
    else:
        await _kill_at(discord, bot, moment, dice)
    return saving.answer


async def _kill_at(discord, bot, moment, dice, message_number=0):
    """Kill the bot at that moment of sending a message, once the channel has so many before it."""

    async def on_post(stage):
        before_it = len(discord.messages[channel_of(SERVER)]) - (stage == "after")
        if before_it < message_number:
            return False
        if stage == moment:
            await bot.kill()
        elif (stage, moment) == ("after", "recording"):
            killing.append(asyncio.create_task(bot.kill(dice.uniform(0, 0.006))))
        return stage == moment

    killing = []
    discord.on_post = on_post
    await asyncio.wait_for(asyncio.shield(bot.ended), 60)
    discord.on_post = None


async def announcement_run(path, courses, seed=0):
    """Kill the bot once at each post, finale and reply to a protest. Returns the kills made."""
    dice = random.Random(seed)
    kills = Counter()
    async with _club_and_launcher(path) as (discord, launcher):
        sent = discord.messages[channel_of(SERVER)]

        async def kill_while_sending(number):
            moment = MOMENTS[1:][(seed + number) % 3]
            async with forked_bot(launcher) as bot:
                await _kill_at(discord, bot, moment, dice, message_number=number)
            kills[moment] += 1

        for at, course in enumerate(COURSES[:courses]):
            async with _ten_minutes_ago(path) as club:
                order = f"{course}_Auk {course}_Brant {course}_Coot"
                await club.load(table((yesterday(), "R1", order), course=course), accept="new")
                await set_series(club, course=course, races=1, discards="none")
            await kill_while_sending(3 * at)
            await kill_while_sending(3 * at + 1)
            async with forked_bot(launcher):
                await until(lambda at=at: len(sent) >= 3 * at + 2)
            async with _ten_minutes_ago(path) as club:
                await club.edit("R1", f"{course} Auk", course, code="DSQ")
            await kill_while_sending(3 * at + 2)
            async with forked_bot(launcher):
                await until(lambda at=at: len(sent) >= 3 * at + 3)
                await asyncio.sleep(0.7)  # time for a double to show
    texts = [message["embeds"][0]["description"] for message in sent]
    kinds = ["🏆" if "🏆" in t else "reply" if "Corrected:" in t else "post" for t in texts]
    assert kinds == ["post", "🏆", "reply"] * courses, "a message was doubled or lost"
    return kills


@asynccontextmanager
async def _ten_minutes_ago(path):
    """The club for an admin whose change is old enough for its reply to be due."""
    async with Database.open(path) as database:
        then = dt.datetime.now(dt.UTC) - dt.timedelta(minutes=10)
        yield Club(Service(database, lambda: then), SERVER)
