"""Each boat's points in each race: as published, or else by the low-point system."""

import math
from statistics import fmean

from model.finishing import PENALTY_CODES
from model.orders import blocks
from model.series.races import RaceToScore, SeriesSoFar

AVERAGED_CODES = frozenset({"RDG", "RDF", "OOD", "AP", "RC"})  # redress and duty
UNDISCARDABLE_CODES = frozenset({"DNE", "DGM"})
SCORING_PENALTY = 0.2  # of the score for DNF


def series_points(series: SeriesSoFar) -> dict[int, list[float | None]]:
    """Each entry's points, race by race. None is no score: a blank, or a race not scored."""
    entries = series.entries
    by_race = [_race_points(series, race, entries) for race in series.races]
    points = {}
    for boat in entries:
        known = [race[boat] for race in by_race if boat in race]
        average = _average(known, otherwise=0 if series.high_points else len(entries) + 1)
        points[boat] = [race.get(boat, average) for race in by_race]
    return points


def code_of(race: RaceToScore, boat: int, finished: bool) -> str:
    """The code that the table shows. A boat with no result and no points did not come."""
    code = race.codes.get(boat)
    if code == "RDF":  # redress for a finisher, which scores like any other redress
        return "RDG"
    return code or ("" if finished or boat in race.points else "DNC")


def awaits_average(race: RaceToScore, boat: int) -> bool:
    """A9: redress or duty with no stated points."""
    return race.is_scored and race.codes.get(boat) in AVERAGED_CODES and boat not in race.points


def started_without_finishing(race: RaceToScore) -> set[int]:
    """Boats that came to the starting area, and have no place."""
    came = {boat for boat, code in race.codes.items() if code not in {"", "DNC", *AVERAGED_CODES}}
    return came.difference(*blocks(race.order))


def _race_points(
    series: SeriesSoFar, race: RaceToScore, entries: list[int]
) -> dict[int, float | None]:
    """The points of every entry but those that await an average."""
    if not race.is_scored:
        return dict.fromkeys(entries)
    places = _place_points(race)
    did_not_come = len(entries) + 1  # A5.2
    did_not_finish = did_not_come
    if series.rules.non_finishers == "starters":  # A5.3
        did_not_finish = len(places) + len(started_without_finishing(race)) + 1

    points: dict[int, float | None] = {}
    for boat in entries:
        code = code_of(race, boat, boat in places)
        if boat in race.points or code in AVERAGED_CODES:
            continue
        if code == "DNC":
            score: float = did_not_come
        elif not code:
            score = places[boat]
        elif code in PENALTY_CODES and boat in places:  # 44.3(c)
            penalty = _to_a_tenth(SCORING_PENALTY * did_not_finish)
            score = min(round(places[boat] + penalty, 2), did_not_finish)
        else:
            score = did_not_finish
        points[boat] = did_not_come - score if series.high_points else score
    return points | dict(race.points)


def _place_points(race: RaceToScore) -> dict[int, float]:
    """A4 and A7: points equal places, and tied boats share their places' points."""
    points: dict[int, float] = {}
    for tied in blocks(race.order):
        first = len(points) + 1
        last = len(points) + len(tied)
        points.update(dict.fromkeys(tied, (first + last) / 2))
    return points


def _average(other_races: list[float | None], otherwise: float) -> float:
    """A9: the mean of the boat's other races."""
    scores = [points for points in other_races if points is not None]
    return _to_a_tenth(fmean(scores)) if scores else otherwise


def _to_a_tenth(points: float) -> float:
    """0.05 is rounded upward."""
    return math.floor(round(points * 10, 6) + 0.5) / 10
