"""Dublin's four fleets as the model sees them, and their seasons cut into series."""

from collections import defaultdict
from typing import NamedTuple

from model.finishing import PENALTY_CODES
from model.orders import SeasonOrder
from model.records import SeriesRules
from model.series import PastForecast, RaceToScore, SeriesSoFar, standings, title_chances
from tests.support import real_data

SEASONS = (2023, 2024, 2025)
RULES = SeriesRules(races=12, discards_from=(4, 8, 12))


class Course(NamedTuple):
    history: list[SeasonOrder]
    races: list[RaceToScore]
    boats: int


def courses():
    starts = defaultdict(lambda: defaultdict(list))
    for row in real_data.rows("dublin/results.csv"):
        starts[row["course"]][int(row["season"]), row["date"], int(row["race"])].append(row)
    return {name: _course(dict(sorted(races.items()))) for name, races in sorted(starts.items())}


def _course(starts):
    names = sorted({row["boat"] for rows in starts.values() for row in rows})
    number = {name: index for index, name in enumerate(names)}
    races = [_race(rows, number) for rows in starts.values()]
    history = [SeasonOrder(start[0], race.order) for start, race in zip(starts, races, strict=True)]
    return Course(history, races, len(names))


def _race(rows, number):
    ties = defaultdict(list)
    for row in rows:
        if row["place"] and row["status"] in {"", *PENALTY_CODES}:
            ties[int(row["place"])].append(number[row["boat"]])
    codes = {number[row["boat"]]: row["status"] for row in rows if row["status"]}
    return RaceToScore([tuple(ties[place]) for place in sorted(ties)], codes)


def title_forecasts(forecaster, draws=None):
    """After races 3 to 11 of each whole series, from the earlier races and the entries so far."""
    for history, races, boats in courses().values():
        for year in SEASONS:
            season = [index for index, race in enumerate(history) if race.season == year]
            beliefs = list(forecaster.walk(history, boats, year))
            scored = [index for index in season if races[index].order]
            for first in range(0, len(scored) - RULES.races + 1, RULES.races):
                cut = scored[first : first + RULES.races]
                final_table = standings(SeriesSoFar([races[index] for index in cut], RULES))
                for sailed in range(3, RULES.races):
                    series = SeriesSoFar([races[index] for index in cut[:sailed]], RULES)
                    orders = [race.order for race in history[season[0] : cut[sailed - 1] + 1]]
                    chances = title_chances(series, beliefs[len(orders)], orders, draws=draws)
                    yield series, PastForecast(chances, standings(series), final_table)
