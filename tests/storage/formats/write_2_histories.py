"""Have release 0.2.0 write seeded random histories, with several edits to one race.

This runs on that release's code and not on today's, so unpack it first:

    mkdir /tmp/release && git archive 2d74806 | tar x -C /tmp/release
    PYTHONPATH=/tmp/release python tests/storage/formats/write_2_histories.py 16 OUT.json.xz

OUT holds a dump of one database with a club for each seed, and what the release showed of each
club: as it stood, and after each undo.
"""

import asyncio
import datetime as dt
import json
import lzma
import random
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from bot.service.admin import boats, undoing
from bot.service.context import Service
from bot.service.forecasts.when import Moment
from bot.service.importing import uploads
from bot.service.series.standings import every_series
from bot.text import UserError
from storage.database import Database
from tests.bot.service.test_random_histories import change_something
from tests.support.club import Clock, Club, order_of
from tests.support.pages import series_page

FLEET = ["Auk", "Brant", "Coot", "Diver", "Eider", "Fulmar"]
DAYS = [dt.date(2026, 5, 6) + dt.timedelta(weeks=week) for week in range(4)]
# Seeds of the release's own random changes that the upgrade once got wrong. They mix layouts, guest
# helms, renames and merged courses.
TANGLED_SEEDS = (4, 8, 9, 12, 17, 37, 40, 43, 55, 63, 98, 101)
LAST_SEED = 36  # a series scores a plain `Frida` in a race that has only other Fridas


def random_season(dice):
    """Each day's minutes or code, by boat."""
    return {
        day: {
            boat: dice.choice(["DNF", "DNC"]) if dice.random() < 0.12 else minutes
            for boat, minutes in zip(FLEET, dice.sample(range(30, 59), len(FLEET)), strict=True)
        }
        for day in DAYS
    }


def file_of(season, sailed, layout):
    """The season's first races, as a page or a table. Either may have times."""
    races = {f"R{week + 1} - {day}": season[day] for week, day in enumerate(DAYS[:sailed])}
    if "page" in layout:
        return series_page("Summer", races, "Bay", timed="timed" in layout)
    rows = ["course,date,race,boat,status,place,corrected"]
    for week, day in enumerate(DAYS[:sailed]):
        times = sorted(each for each in season[day].values() if isinstance(each, int))
        for boat, result in season[day].items():
            if result not in times:
                cells = f"{result},,"
            elif "timed" in layout:
                cells = f",,0:{result}:00"
            else:
                cells = f",{times.index(result) + 1},"
            rows.append(f"Bay,{day},R{week + 1},{boat},{cells}")
    return "\n".join(rows)


async def edit_at_random(club, dice):
    race = dice.choice(["R1", "R1", "R1", "R2"])
    boat = dice.choice([*FLEET, *FLEET, "Gannet"])
    wanted = dice.choice(
        [
            *({"place": place} for place in range(1, 6)),
            *({"code": code} for code in ("DSQ", "RET", "RDG", "SCP", "FIN")),
            {"code": "RDG", "points": 2.5},
            {"points": 1.5},
            {"time": f"0:{dice.randint(25, 59)}:30"},
            {"remove": True},
        ]
    )
    await club.edit(race, boat, **wanted)


async def paste_at_random(club, dice):
    first, second, third = dice.sample(FLEET, 3)
    typed = dice.choice([f"{first} DSQ", f"2. {first}\n4. {second}", f"{first}\n{second}\n{third}"])
    await load_unless_asked(club, typed=typed, date=DAYS[0], course="Bay", race_is="same")


async def load_unless_asked(club, *files, **options):
    if not await club.questions(*files, **options):
        await club.load(*files, **options)


async def random_history(club, dice):
    """Make a season's uploads, with many edits to its first races."""
    season = random_season(dice)
    layout = dice.choice(["table", "timed table", "page", "timed page"])
    sailed = 2
    await club.load(file_of(season, sailed, layout))
    if layout == "timed page" and dice.random() < 0.5:
        race = {boat: season[DAYS[0]][boat] for boat in dice.sample(FLEET, 4)}
        trophy = series_page("Trophy", {f"R1 - {DAYS[0]}": race}, "Bay", timed=False)
        await load_unless_asked(club, trophy)
    for _ in range(dice.randint(4, 9)):
        roll = dice.random()
        with suppress(UserError):
            if roll < 0.72:
                await edit_at_random(club, dice)
            elif roll < 0.8:
                await paste_at_random(club, dice)
            elif roll < 0.88:
                sailed = min(sailed + 1, len(DAYS))
                await club.load(file_of(season, sailed, layout), edits="keep")
            elif roll < 0.94:
                await boats.merge(await club.context(), "Gannet", dice.choice(FLEET), "Bay")
            elif len([c for c in await undoing.history(await club.context()) if not c.undone]) > 1:
                await club.undo()


async def tangled_history(club, dice):
    for _ in range(16):
        with suppress(UserError):
            await change_something(club, dice)


async def races_and_points(club):
    """Each race's order and codes, and the points of each boat in each race of each series."""
    context = await club.context()
    seen = {}
    for course in context.results.courses.values():
        for race in course.races:
            codes = {boat: line.code for boat, line in race.results.items() if line.code}
            seen[race.title] = [order_of(race), codes]
        for standings in every_series(context, Moment(course, 2026, None)):
            seen[f"{course.name}: {standings.name}"] = {
                line.name: [score.points for score in line.scores] for line in standings.lines
            }
    return seen


async def as_released(club):
    """Return what the release shows of the club, as it stands and after each undo."""
    standing = [each for each in await undoing.history(await club.context()) if not each.undone]
    states = [await races_and_points(club)]
    for change in standing:
        await club.undo(change.id)
        states.append(await races_and_points(club))
    return states


def dump_of(path):
    with closing(sqlite3.connect(path)) as sql:
        marks = [
            f"PRAGMA {name} = {sql.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        return "\n".join([*marks, *sql.iterdump()])


async def main(seeds, out):
    uploads.read_safely = lambda read, *given: read(*given)  # a process for each file is slow
    with tempfile.TemporaryDirectory() as folder:
        async with Database.open(Path(folder, "clubs.db")) as database:
            service = Service(database, Clock("2026-12-01 12:00"))
            histories = [(random_history, seed) for seed in range(1, seeds + 1)]
            histories += [(tangled_history, seed) for seed in (*TANGLED_SEEDS, LAST_SEED)]
            clubs = [Club(service, server_id) for server_id in range(1, len(histories) + 1)]
            for club, (make_history, seed) in zip(clubs, histories, strict=True):
                await make_history(club, random.Random(seed))
            dump = dump_of(database.path)
            shown = [await as_released(club) for club in clubs]
    Path(out).write_bytes(lzma.compress(json.dumps({"dump": dump, "clubs": shown}).encode()))


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), sys.argv[2]))
