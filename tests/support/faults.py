"""Killing the real process while it imports and posts, and checking what is left."""

import asyncio
import datetime as dt
import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from functools import cache

from bot.service.context import Service
from storage.database import Database
from tests.support.club import Club, table
from tests.support.discord_stand_in import channel_of, discord_stand_in, until

SERVER = 100
RACES = 150
BOATS = 20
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


def course_file(number, dice):
    """Each upload is its own course, so each is owed exactly one post."""
    boats = [f"Boat{number}x{n}" for n in range(BOATS)]
    days = (yesterday() - dt.timedelta(days=back) for back in range(RACES))
    return table(
        *((day, f"R{n}", " ".join(dice.sample(boats, BOATS))) for n, day in enumerate(days)),
        course=f"Course {number}",
    ).encode()


def stored_rows(path):
    with closing(sqlite3.connect(path)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert sql.execute("PRAGMA foreign_key_check").fetchall() == []
        rows = dict(
            sql.execute(
                "SELECT course, count(boat) FROM races LEFT JOIN results"
                " ON race_id = id AND results.club_id = races.club_id GROUP BY course"
            )
        )
        assert sql.execute("SELECT count(*) FROM changes").fetchone() == (len(rows),)
    assert set(rows.values()) <= {RACES * BOATS}, "a partial save"
    return rows


async def fault_run(path, kills, seed=0):
    """Returns how many kills fell at each moment, and what became of the interrupted saves."""
    dice = random.Random(seed)
    confirmed = set()
    tally = Counter()
    await prepare_club(path, SERVER)
    async with discord_stand_in([SERVER]) as discord:
        for number in range(kills):
            moment = MOMENTS[number % len(MOMENTS)]
            course = f"Course {number}"
            async with discord.bot(path, TEST_ROUND_SECONDS="0.1") as bot:
                saving = await _killed(discord, bot, moment, course_file(number, dice), dice)
            if (
                saving.answer.done()
                and "Saved" in saving.answer.result()["embeds"][0]["description"]
            ):
                confirmed.add(course)
            stored = stored_rows(path)
            assert confirmed <= stored.keys(), "a confirmed save was lost"
            tally[moment] += 1
            tally[
                "save confirmed"
                if course in confirmed
                else "save kept unconfirmed"
                if course in stored
                else "save rolled back"
            ] += 1
        async with discord.bot(path, TEST_ROUND_SECONDS="0.1"):
            await until(lambda: len(discord.titles(SERVER)) >= len(stored))
            await asyncio.sleep(1)  # time for a double to show
        assert Counter(title.split(" · ")[0] for title in discord.titles(SERVER)) == Counter(
            stored.keys()
        )
        tally["posts"] = len(stored)
    return tally


async def _killed(discord, bot, moment, file, dice):
    async def kill(delay=0.0):
        await asyncio.sleep(delay)
        with suppress(ProcessLookupError):
            bot.kill()
        await bot.wait()

    async def on_post(stage):
        if stage == moment:
            await kill()
        elif (stage, moment) == ("after", "recording"):
            killing.append(asyncio.create_task(kill(dice.uniform(0, 0.006))))
        return stage == moment

    killing = []
    preview = await discord.slash(SERVER, "results upload", file=file)
    saving = await discord.press(SERVER, await asyncio.wait_for(preview.answer, 60), "Save")
    if moment == "import":  # saving plans again and then writes, so it lasts about as long
        await kill(dice.uniform(0, 1.1) * (preview.last - preview.sent))
    else:
        discord.on_post = on_post
        await asyncio.wait_for(bot.wait(), 60)
        discord.on_post = None
    return saving
