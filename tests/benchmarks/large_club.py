"""Each answer at a club with ten seasons, from the event to the whole reply, chart included.

Cold is a new process that has to load the club. Then another process saves one race.
"""

import asyncio
import datetime as dt
import os
import time

from tests.benchmarks.bench import answered, bench
from tests.benchmarks.inputs import HEADINGS, LAST_SEASON, as_csv
from tests.support.discord_stand_in import channel_of

SERVER = 1
MODELS = ("season", "form")
ANSWERS = ("odds", "fleet", "standings", "post", "history", "accuracy")


def boats_of(course):
    return [f"DEN {course + 1}{number:04}" for number in range(60, 90)]


def prepare(bench):
    """Returns the answers that this version has. The series have ten races left to simulate."""
    bench.must("import", bench.file("large-club.csv"), "--yes", "--server", SERVER)
    bench.must("setup", "--channel", channel_of(SERVER))
    planned = (bench.run("series", "set", "--course", f"F{n}", "--races", 70) for n in range(4))
    has_series = all(run.status == 0 for run in planned)
    return [answer for answer in ANSWERS if has_series or answer != "standings"]


def in_mid_season():
    """Start the bot on a day when those series are running, but too late for a post to be due."""
    os.environ["TEST_TODAY"] = f"{LAST_SEASON}-10-10"


async def ask(discord, answer, course=0):
    """History is timed with the `/odds` that gives its button."""
    boat, opponent, *_ = boats_of(course)
    command, options = {
        "odds": ("odds", {"boat": boat, "opponent": opponent}),
        "history": ("odds", {"boat": boat, "opponent": opponent}),
        "post": ("results post", {"course": f"F{course}"}),
        "accuracy": ("accuracy", {}),
    }.get(answer, (answer, {"course": f"F{course}"}))
    posts = len(discord.titles(SERVER))
    began = time.perf_counter()
    message = await answered(await discord.slash(SERVER, command, member=course, **options))
    if answer == "history":
        label = message["components"][0]["components"][0]["label"]
        message = await answered(await discord.press(SERVER, message, label, member=course))
    seconds = time.perf_counter() - began
    if answer == "post":
        assert len(discord.titles(SERVER)) > posts, message
    else:
        assert "%" in str(message["embeds"]), message
    return seconds


def new_race():
    start = f"F0,{dt.date(LAST_SEASON, 9, 20)},R61"
    return [f"{start},{boat},{place}" for place, boat in enumerate(boats_of(0), 1)]


async def cold_and_after_a_race(bench, answer):
    race = bench.scratch / "race.csv"
    race.write_bytes(as_csv(HEADINGS, *new_race()))
    async with bench.serving([SERVER], cold=SERVER) as (discord, _):
        cold = await ask(discord, answer)
        await asyncio.to_thread(bench.must, "import", race, "--yes")
        return cold, await ask(discord, answer)


async def weekly_upload(bench):
    """One course's season so far with a race more, from the upload to the reply to Save."""
    season = [
        line
        for line in bench.file("large-club.csv").read_text().splitlines()
        if line.startswith(f"F0,{LAST_SEASON}")
    ]
    async with bench.serving([SERVER]) as (discord, _):
        await ask(discord, "odds")
        began = time.perf_counter()
        said = await discord.upload(SERVER, as_csv(HEADINGS, *season, *new_race()))
        print(f"a weekly upload: {time.perf_counter() - began:.2f} s")
        assert "1 new, 0 changed" in said, said


async def large_fleet(bench):
    bench.start_afresh()
    bench.must("import", bench.file("large-fleet.csv"), "--yes", "--server", SERVER)
    bench.must("setup", "--model", "form")
    async with bench.serving([SERVER], cold=SERVER) as (discord, _):
        print(f"large-fleet.csv, form, odds: cold {await ask(discord, 'odds'):.2f} s")


async def main(bench):
    answers = prepare(bench)
    in_mid_season()
    for model in MODELS:
        bench.must("setup", "--model", model)
        saved = bench.saved_as(f"{model}.db")
        for answer in answers:
            cold, later = await cold_and_after_a_race(bench, answer)
            print(f"{model}, {answer}: cold {cold:.2f} s, after one new race {later:.2f} s")
            bench.start_afresh(saved)
    await weekly_upload(bench)
    await large_fleet(bench)


if __name__ == "__main__":
    with bench(__doc__) as ready:
        asyncio.run(main(ready))
