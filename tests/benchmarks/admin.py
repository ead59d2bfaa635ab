"""Each admin action at three awkward clubs, and how long a small club waits meanwhile."""

import asyncio
import random
import time

from tests.benchmarks import load
from tests.benchmarks.bench import answered, bench
from tests.benchmarks.neighbours import SMALL, waits_during

SERVER = 1
FILES = ("large-club.csv", "undated.csv", "duplicates.csv")


def actions(file):
    """Each is a command, its options and the button to press. They work in this order."""
    lines = [line.split(",") for line in file.decode().splitlines()]
    *_, race, boat, _ = [line for line in lines if line[0] == "F0"][-1]
    course = {"course": "F0"}
    return [
        ("results upload", {"file": file}, "Save"),
        ("results upload", {"file": file}, None),
        ("results show", {}, None),
        ("results show", course | {"race": race}, None),
        ("results edit", course | {"race": race, "boat": boat, "code": "DSQ"}, None),
        ("results void", course | {"race": "R1"}, None),
        ("results undo", {}, "Take it back"),
        ("results export", {}, None),
        ("boats list", {}, "Merge the boats listed twice"),
        ("boats rename", course | {"boat": boat, "name": "Skua"}, None),
        ("boats split", course | {"boat": "Skua", "other": boat}, None),
        ("series set", course | {"races": 70}, None),
        ("courses set", course | {"season_start": "July"}, None),
        ("courses merge", {"course": "F1", "into": "F0"}, None),
        ("results undo", {}, "Take it back"),
        ("results undo", {"change": "2"}, "Take it back"),  # the upload, after the small club's
        ("results redo", {}, None),
        ("boats erase", course | {"boat": "Skua"}, "Erase for good"),
    ]


async def act(discord, command, options, button):
    """The last reply. The button is pressed if it is offered."""
    message = await answered(await discord.slash(SERVER, command, **options))
    if any(
        item.get("label") == button for row in message["components"] for item in row["components"]
    ):
        message = await answered(await discord.press(SERVER, message, button))
    return message


async def main(bench):
    load.add_club(bench, SMALL)
    saved = bench.saved_as("small.db")
    dice = random.Random(18)
    for name in FILES:
        print(name)
        bench.start_afresh(saved)
        async with bench.serving([SERVER, SMALL]) as (discord, bot):
            for action in actions(bench.file(name).read_bytes()):
                began = time.perf_counter()
                busy = asyncio.ensure_future(act(discord, *action))
                waits = await waits_during(busy, discord, bot, dice)
                lasted = time.perf_counter() - began
                said = " ".join(busy.result()["embeds"][0].get("description", "").split())[:50]
                print(f"  {action[0]}: {lasted:.1f} s, longest wait {max(waits):.2f} s: {said}")


if __name__ == "__main__":
    with bench(__doc__) as ready:
        asyncio.run(main(ready))
