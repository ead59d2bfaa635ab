"""A whole course's programme: its main series, and the race that it sails soonest."""

import datetime as dt

from bot.service.programme.catalogue import Catalogue, CourseSeries
from bot.service.programme.next_race import NextRace
from bot.service.programme.race_days import races_sailed
from bot.service.programme.state import programme
from bot.service.results.sheet import RaceSheet


def series_begun(catalogue: Catalogue, season: int, reached: int) -> list[CourseSeries]:
    """Return the season's series that had raced, classes too. The latest to race comes first.

    `reached` is the number of races that the course had sailed, in all seasons.
    """
    begun = [series for series in catalogue.sailed_in(season) if races_sailed(series, reached)]
    return sorted(begun, key=lambda series: _claim_to_lead(series, reached), reverse=True)


def _claim_to_lead(series: CourseSeries, reached: int) -> tuple[int, ...]:
    """Return a sort key that is highest for the main series of the latest race.

    Where a race counts in several, as in a season's series and a cup, the main one is the one
    whose length an admin has set, then the longest, then the largest. A class follows its course.
    """
    whole = series.whole or series
    sailed = races_sailed(whole, reached)
    last = sailed[-1]
    member = whole.members.get(last.id)
    return (
        whole.catalogue.position[last.id],
        whole.record.chosen.races is not None,
        len(sailed),
        len(member.scores if member else last.results),
        whole is series,
    )


def races_ahead(catalogue: Catalogue, season: int, day: dt.date, reached: int) -> list[NextRace]:
    """Return the next races of the course's running series, the soonest first.

    There are none once the season is over. Before its first race there is one, of unknown day.
    """
    begun = series_begun(catalogue, season, reached)
    if not begun:
        return [] if catalogue.course.course.season_of(day) > season else [NextRace()]
    wholes = (series for series in begun if not series.whole)
    ahead = [race for series in wholes for race in programme(series, day, reached).next_races]
    return sorted(ahead, key=lambda race: race.earliest_day or dt.date.max)


def races_ahead_now(catalogue: Catalogue, today: dt.date) -> list[NextRace]:
    """Return `races_ahead` for the course's latest season, with all of its results in view."""
    races = catalogue.course.races
    return races_ahead(catalogue, races[-1].season, today, len(races)) if races else []


def main_series_of(catalogue: Catalogue, race: RaceSheet) -> CourseSeries:
    """Return the main series that a race counts in. The race must not be void."""
    return series_begun(catalogue, race.season, catalogue.position[race.id])[0]
