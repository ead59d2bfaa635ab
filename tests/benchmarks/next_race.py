"""The next race's winner scored on Dublin 2023-25, form's outsiders, and the time it takes."""

import asyncio
import tempfile
import time
from pathlib import Path

import numpy as np

from bot.service.context import Service
from bot.service.forecasts.accuracy import evaluate
from bot.service.forecasts.forecast import forecast_after, numbered
from model import forecaster_for
from model.forecaster import MODEL_NAMES
from model.next_race import next_race_chances
from model.orders import finishers
from model.sobol import sobol_draws
from storage.database import Database
from tests.benchmarks.inputs import FILES
from tests.support import dublin, real_data
from tests.support.club import Club

OUTSIDER = 0.03  # a boat with less than this chance


def report_scores(context, name):
    races, own, if_all_sail = evaluate(
        context, dublin.SEASONS, None, forecaster_for(name)
    ).next_race
    print(f"{name}, {races} race days: Brier {1 - own.brier / if_all_sail.brier:.1%} lower")
    for label, (brier, given, won) in (("with turnout", own), ("if all sail", if_all_sail)):
        print(f"  {label}: Brier {brier:.4f}, favourites given {given:.1%}, won {won:.1%}")


def report_outsiders(context, name, club):
    """Among each race's real finishers, so that turnout plays no part."""
    given = []
    won = []
    for course in context.results.courses.values():
        index, history = numbered(course.races)
        for season in sorted({race.season for race in history} & set(dublin.SEASONS)):
            orders = [race.order for race in history if race.season == season]
            beliefs = forecaster_for(name).walk(history, len(index), season)
            for order, belief in zip(orders, beliefs, strict=False):
                if field := finishers(order):
                    draws = sobol_draws(len(field), 2**12)
                    chances = next_race_chances(belief.of(field), np.ones(len(field)), draws)
                    given += chances.tolist()
                    won += [boat == field[0] for boat in field]
    outsiders = np.array(given) < OUTSIDER
    given, won = (np.mean(each, where=outsiders) for each in (given, won))
    print(f"  {club}: {outsiders.sum()} outsiders given {given:.1%}, won {won:.1%}")


def report_time(context, name):
    """CPU time, once the odds as if all sail have been worked out."""
    course = next(iter(context.results.courses.values()))
    season = course.races[-1].season
    forecast = forecast_after(course, len(course.races), season, forecaster_for(name))
    forecast.outlooks_among(forecast.qualified)
    began = time.process_time()
    forecast.next_race(frozenset(), frozenset(), None)
    seconds = time.process_time() - began
    print(f"  {len(forecast.qualified)} boats after {forecast.sailed} races: {seconds:.3f} s")


async def main(folder):
    async with Database.open(folder / "clubs.db") as database:
        small, large, killaloe = (Club(Service(database), server) for server in (1, 2, 3))
        await small.load(real_data.FOLDER / "dublin/results.csv")
        await large.load(FILES["large-club.csv"]())
        for page in sorted((real_data.FOLDER / "seasons/killaloe").iterdir()):
            await killaloe.load(page, course="Dinghies", season=page.name[:4])
        for name in MODEL_NAMES:
            report_scores(await small.context(), name)
            report_outsiders(await small.context(), name, "Dublin")
            report_outsiders(await killaloe.context(), name, "Killaloe")
            for club in (small, large):
                report_time(await club.context(), name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
