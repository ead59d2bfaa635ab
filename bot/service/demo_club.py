"""A simulated club, for the demo, the tests and the benchmarks. None of its sailors exists."""

import datetime as dt
from collections.abc import Mapping, Sequence

import numpy as np

from bot.readers.tables.export import RESULT_COLUMNS
from bot.service.admin import series
from bot.service.context import Context, Service
from bot.service.forecasts.when import When
from bot.service.importing import uploads

LAST_DAY = dt.date(2025, 7, 2)
SERIES = "Wednesday Series"
COURSES = {
    "Long Course": (
        "Casper Gannet", "Christian Osprey", "Astrid Puffin", "Bjørn Heron", "Freja Petrel",
        "Henrik Curlew", "Ida Fulmar", "Jens Plover", "Karen Skua", "Lars Eider",
    ),
    "Short Course": (
        "Mette Dunlin", "Nils Grebe", "Oda Avocet", "Per Godwit", "Rikke Teal", "Søren Wigeon",
        "Tina Knot", "Uffe Smew",
    ),
}  # fmt: skip


def simulated_results(
    last_day: dt.date = LAST_DAY,
    weeks: int = 10,
    courses: Mapping[str, Sequence[str]] = COURSES,
    seed: int = 7,
) -> bytes:
    """A results file with a race a week up to `last_day`, drawn from the `season` model."""
    random = np.random.default_rng(seed)
    lines = [",".join(RESULT_COLUMNS)]
    for course, boats in courses.items():
        strengths = random.normal(0, 1.1, len(boats))
        for week in range(weeks):
            day = last_day - dt.timedelta(weeks=weeks - 1 - week)
            seconds = random.uniform(4500, 6500) - 90 * (strengths + random.gumbel(size=len(boats)))
            codes = random.choice(["", "DNC", "DNF"], len(boats), p=[0.84, 0.13, 0.03])
            for boat, code, time in zip(boats, codes, seconds, strict=True):
                result = f"{code},," if code else f",,{time:.0f}"
                lines.append(f"{day.year},{course},{day},R{week + 1},{boat},{result},")
    return "\n".join(lines).encode()


async def load_demo(service: Service, server_id: int | None = None) -> Context:
    """The simulated club, ten races into a series of sixteen."""
    context = await service.context(server_id)
    draft = uploads.read_files(context, [("simulated.csv", simulated_results())])
    await uploads.save(context, draft, await uploads.preview(context, draft))
    for course in COURSES:
        await series.change(await service.context(server_id), None, When(course), 16, "4,8,12")
        await series.rename(await service.context(server_id), course, SERIES, When(course))
    return await service.context(server_id)
