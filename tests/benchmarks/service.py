"""Importing, evaluating and drawing, after start-up."""

import asyncio
import resource
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from bot.present import charts
from bot.present.accuracy import accuracy_card
from bot.present.boat import profile_card
from bot.present.fleet import fleet_card
from bot.present.odds import trend_card
from bot.present.post import post_card
from bot.present.preview import preview_card
from bot.service.context import Service
from bot.service.forecasts import accuracy, odds
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.fleet import fleet_view
from bot.service.forecasts.when import When
from bot.service.members import profile
from bot.service.posting.report import as_if_posted_weekly
from model import forecaster_for
from model.forecaster import MODEL_NAMES
from storage.database import Database
from tests.support.club import ENGLISH, Club
from tests.support.real_data import FOLDER


@contextmanager
def timed(name):
    start = time.perf_counter()
    yield
    print(f"{name}: {time.perf_counter() - start:.3f} s")


async def importing(service):
    header, *rows = (FOLDER / "dublin/results.csv").read_text("utf-8").splitlines()
    for copies in (1, 10):
        file = "\n".join(
            [header] + [f"{row[:5]}{copy} {row[5:]}" for copy in range(copies) for row in rows]
        )
        seconds = []
        for attempt in range(3):
            start = time.perf_counter()
            preview_card(ENGLISH, await Club(service, copies + attempt).load(file))
            seconds.append(time.perf_counter() - start)
        print(f"import {len(rows) * copies} rows, median of three: {sorted(seconds)[1]:.2f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


async def evaluating(club):
    with timed("tune on both seasons, and evaluate both under both models, with intervals"):
        context = await club.context()
        for season in (2025, 2026):
            accuracy.tune(context, season)
            for name in MODEL_NAMES:
                _ = accuracy.evaluate(context, [season], None, forecaster_for(name)).advantage


async def drawing(club):
    context, (forecast, _), (matchup, _) = (
        await club.context(),
        await club.forecasts(),
        await club.odds("Casper Christian"),
    )
    cards = {
        "weekly": post_card(
            ENGLISH, as_if_posted_weekly(context, forecast.results, forecast.last_day)
        ),
        "heat map": fleet_card(ENGLISH, fleet_view(forecast)),
        "trend": trend_card(ENGLISH, *odds.trend(context, odds.reference(matchup))),
        "boat": profile_card(ENGLISH, *profile.profiles(context, "Casper", When(), Asker(), {})),
        "calibration": accuracy_card(ENGLISH, *accuracy.both_models(context, None), None),
    }
    with timed("load matplotlib, once per process"):
        charts.counts(charts.Titles("", ""), (("", 1),), 3)
    for name, card in cards.items():
        with timed(f"draw {name}"):
            card.chart.draw()


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with Database.open(Path(folder) / "x.db") as database:
            club = Club(Service(database))
            await importing(club.service)
            await club.load(FOLDER / "club/results.csv")
            await evaluating(club)
            await drawing(club)


if __name__ == "__main__":
    asyncio.run(main())
