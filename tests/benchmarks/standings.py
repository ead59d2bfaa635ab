"""Title chances as members get them, from Dublin's results uploaded as series of 12 races."""

import asyncio
import csv
import io
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from bot.present.standings import table_page
from bot.service.context import Service
from bot.service.forecasts.when import When, moments
from bot.service.series import choosing
from bot.service.series.standings import Standings, every_series
from model import forecaster_for
from model.forecaster import MODEL_NAMES
from model.series import PastForecast, score_title_forecasts
from storage.database import Database
from tests.support import dublin, real_data
from tests.support.club import ENGLISH, Club
from tests.support.series import set_series

LENGTH = dublin.RULES.races


def cut_into_series():
    """Each season's races with a finisher, twelve at a time. Those left over are in no series."""
    rows = real_data.rows("dublin/results.csv")
    starts = defaultdict(set)
    for row in rows:
        if row["place"] and int(row["season"]) in dublin.SEASONS:
            starts[row["course"], row["season"]].add((row["date"], int(row["race"])))
    names = {
        (course, *start): f"Series {at // LENGTH + 1}"
        for (course, _), own in starts.items()
        for at, start in enumerate(sorted(own)[: len(own) // LENGTH * LENGTH])
    }
    file = io.StringIO()
    writer = csv.DictWriter(file, [*rows[0], "series"])
    writer.writeheader()
    for row in rows:
        writer.writerow(row | {"series": names.get((row["course"], row["date"], int(row["race"])))})
    return file.getvalue()


def named_series(context):
    asked = (moment for year in dublin.SEASONS for moment in moments(context, When(season=year)))
    return [
        each for moment in asked for each in every_series(context, moment) if each.series.members
    ]


def forecasts(context, model):
    for final in named_series(context):
        for race in final.races[2:-1]:
            reached = final.series.catalogue.position[race.id]
            day = Standings(final.series, reached, forecaster_for(model))
            yield PastForecast(day.simulation.chances(), day.table.rows, final.table.rows)


def seconds_to_answer(context, when):
    began = time.process_time()
    for asked in choosing.to_show(context, when, None):
        table_page(ENGLISH, asked)
    return time.process_time() - began


async def main(folder):
    async with Database.open(folder / "club.db") as database:
        club = Club(Service(database))
        await club.load(cut_into_series())
        for each in named_series(await club.context()):
            where = each.name, each.series.course.name, each.series.season
            await set_series(club, *where, races=LENGTH, discards="4,8,12")
        context = await club.context()

    midway = named_series(context)[-1]
    when = When(midway.series.course.name, date=str(midway.races[5].date))
    first = seconds_to_answer(context, when)
    again = max(seconds_to_answer(context, when) for _ in range(20))
    print(f"a table of {len(midway.lines)} boats: {first:.2f} s, again {1000 * again:.1f} ms")
    for model in MODEL_NAMES:
        print(model, score_title_forecasts(list(forecasts(context, model))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
