"""Title chances at three clubs, with their pages uploaded week by week and no `/series set`."""

import asyncio
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from bot.service.context import Service
from bot.service.forecasts.when import Moment
from bot.service.importing.questions import NO_DATE
from bot.service.programme.catalogue import catalogue_of
from bot.service.series.standings import Standings, every_series
from model.series import PastForecast
from storage.database import Database
from tests.benchmarks.titles import report, without_streaks_and_drift
from tests.bot.service.test_real_seasons import answer_to
from tests.support import real_data
from tests.support.club import Clock, Club
from tests.support.series import set_series
from tests.support.weekly_pages import weekly_pages

CLUBS = {
    "Howth": ("howth", {"scoring": "all"}),
    "Killaloe": ("seasons/killaloe", {"course": "Dinghies"}),
    "Lunenburg": ("seasons/lunenburg", {}),
}


class Said(NamedTuple):
    """What was said of a series on a day that it raced."""

    series_id: str
    latest_race: str  # the course's
    standings: Standings
    titles: dict


async def upload(club, weekly, options):
    options = options | {"season": weekly.page.name[:4], "date_order": "dmy"}
    while blocking := await club.questions(weekly.content, **options):
        question = blocking[0]
        option = question.option.replace("-", "_")
        is_undated = option == "date_is" and weekly.page.parent.name == "killaloe"
        answer = NO_DATE if is_undated else answer_to(question)
        options[option] = [*options.get(option, []), f"{question.subject}={answer}"]
    await club.load(weekly.content, **options)


def titles_of(standings):
    return {line.name: c.title for line in standings.lines if (c := standings.chance(line))}


async def replay(club, clock, folder, options):
    """What was said after each race day, and the series for which a champion was named."""
    said = {}
    crowned = set()
    pages = weekly_pages(real_data.FOLDER / folder)
    for day in sorted({each.day for each in pages}):
        clock.set(f"{day} 23:00")
        for weekly in pages:
            if weekly.day == day:
                await upload(club, weekly, options)
        context = await club.context()
        for course in context.results.courses.values():
            latest = course.races[-1]
            for each in every_series(context, Moment(course, latest.season, None)):
                if each.champions:
                    crowned.add(each.series.id)
                key = each.series.id, len(each.races)
                if key not in said:
                    said[key] = Said(each.series.id, latest.id, each, titles_of(each))
    return list(said.values()), crowned


def all_series(context):
    catalogues = [catalogue_of(context.results, each) for each in context.results.courses.values()]
    return {
        s.id: s for c in catalogues for season in c.course.seasons for s in c.starting_in(season)
    }


def in_hindsight(series, day):
    """That day's standings, worked out from the club as it is now."""
    now = series[day.series_id]
    return Standings(now, now.catalogue.position[day.latest_race], day.standings.forecaster)


def as_forecast(standings):
    course = standings.series.course
    final = Standings(standings.series, len(course.races), standings.forecaster)
    return PastForecast(standings.simulation.chances(), standings.table.rows, final.table.rows)


def has_moved(then, now):
    """Names are left aside, as a later page may respell one."""
    return sorted(then.values()) != sorted(now.values())


async def measure(name, scratch):
    clock = Clock("2023-01-01 12:00")
    async with Database.open(scratch / f"{name}.db") as database:
        club = Club(Service(database, clock))
        said, crowned = await replay(club, clock, *CLUBS[name])
        series = all_series(await club.context())
        for each in series.values():
            await set_series(club, each.name, each.course.name, each.season, races=len(each.races))
        with_lengths = all_series(await club.context())

    with_odds = [day for day in said if any(map(day.standings.qualifies, day.standings.lines))]
    without = Counter(day.standings.name for day in with_odds if not day.titles)
    moved = [day for day in said if has_moved(day.titles, titles_of(in_hindsight(series, day)))]
    early = [day for day in said if len(day.standings.races) < len(series[day.series_id].races)]
    print(f"{name}: {len(series)} series, {len(with_odds)} days on which boats had odds")
    print(f"  days with no title chances: {dict(without)}")
    print(f"  days whose chances moved later: {len(moved)} of {len(said)}")
    print(f"  series with a champion named: {len(crowned)}")
    print(
        f"  champions named with races to come: {sum(bool(d.standings.champions) for d in early)}"
    )
    scored = [day for day in early if day.titles]
    drawn = [as_forecast(in_hindsight(series, day)) for day in scored]
    known = [as_forecast(in_hindsight(with_lengths, day)) for day in scored]
    with without_streaks_and_drift():
        plain = [as_forecast(in_hindsight(series, day)) for day in scored]
    return {"as given": drawn, "with the true length": known, "without streaks and drift": plain}


async def main(names, scratch):
    together = defaultdict(list)
    for name in names:
        for kind, forecasts in (await measure(name, scratch)).items():
            report(f"{name}, {kind}", forecasts)
            together[kind] += forecasts
    for kind, forecasts in together.items():
        report(f"Together, {kind}", forecasts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(sys.argv[1:] or CLUBS, Path(folder)))
